//! Town files, sound and broken.

use figurines_core::town::{self, Loaded, SourceFile};

use crate::support::{BASES, bundled, hamlet};

fn load(name: &str, bytes: impl Into<Vec<u8>>) -> Loaded {
    town::load(&[hamlet(), vec![SourceFile::new(name, bytes)]].concat(), &BASES)
}

/// Each line of `extra` that ends in `# !` and some words must raise an error that has those words.
#[track_caller]
fn check(extra: &str) {
    let expected = extra
        .lines()
        .zip(1..)
        .filter_map(|(line, number)| Some((number, line.split_once("# ! ")?.1)));
    let errors: Vec<_> =
        load("extra.toml", extra).problems.into_iter().filter(|it| it.is_error()).collect();
    assert_eq!(errors.len(), expected.clone().count(), "{errors:#?}");
    for ((line, words), error) in expected.zip(&errors) {
        assert!(
            error.file == "extra.toml" && error.line == line && error.message.contains(words),
            "{words}: {error}"
        );
    }
}

#[test]
fn all_mistakes_are_reported_at_once_each_on_its_line() {
    check(
        r#"
        [[event]]
        id = "bell"
        helth = -5 # ! did you mean `health`?
        floor = 300 # ! make it from 0 to 100
        move = "insde" # ! did you mean `inside`?
        text = "{plyer} rings." # ! did you mean `player`?
        scopes = [
          { at = "mil", from = "07:00" }, # ! no destination `mil`; did you mean `mill`?
          { at = "mill", from = "7 o'clock" }, # ! is not a time of day
          { at = "mill", from = "09:00", to = "08:00" }, # ! before it starts
        ]
        [[event]]
        id = "bell" # ! already at extra.toml:2
        [[thing]] # ! has no `plural`
        id = "Rope" # ! is not an id
        kind = "other"
        name = 7 # ! should be text in "quotes"
        "#,
    );
}

#[test]
fn an_item_that_cannot_be_read_does_not_break_references_to_it() {
    check(
        r#"
        [[thing]]
        id = "rope"
        kind = "string" # ! use one of `food`
        name = "rope"
        plural = "ropes"
        [[mission]]
        id = "fetch"
        reminder = "Fetch it."
        criterion = [{ id = "got", when = { picks_up = "rope" }, ends = "success" }]
        "#,
    );
}

#[test]
fn a_template_may_use_only_what_has_a_value() {
    check(
        r#"
        [wording]
        woke = "{>a}" # ! these include each other
        died = "{thing} did it." # ! `{thing}` has no value here
        alone = "{you.answer.pet}" # ! there is no question `pet`
        [snippets]
        a = "{>b}"
        b = "{>a}"
        [translation.de.text]
        "destination.mil.name" = "die Mühle" # ! did you mean `destination.mill.name`?
        "destination.mill.description.always.inside" = "{subject}" # ! has no value here
        "#,
    );
}

#[test]
fn content_that_cannot_be_played_is_refused() {
    check(
        r#"
        health = [{ from = 1, to = 50, phrase = "ill" }] # ! health 51 to 100 has no phrase
        [[dilemma]] # ! has no answers
        id = "mute"
        text = "Well?"
        default = {}
        [[thing]]
        id = "goose"
        kind = "food"
        name = "goose"
        plural = "geese"
        spawns = [{ at = "green", side = "inside" }] # ! has no inside
        [[mission]]
        id = "aid"
        reminder = "Aid."
        criterion = [{ id = "late", when = "in_need_dies" }] # ! `in_need = true`
        "#,
    );
}

#[test]
fn broken_syntax_is_given_its_likely_cause() {
    check("\n[[event]]\ntext = “A bell.” # ! curled the quotes");
    check("\n[[event]]\ntext = A bell # ! in \"quotes\"");
    check("\n[[event]]\nid\u{a0}= 'bell' # ! non-breaking");
    check("```toml # ! copied from");
    check("[wording]\nwoke = ' ' # ! is empty");
    check("format = 3 # ! upgrade Figurines");
}

#[test]
fn files_as_windows_saves_them_give_the_same_town() {
    let plain = "[[event]]\nid = 'bell'\nscopes = [{ at = 'mill', from = '18:10' }]\ntext = \"It's late - Ärger...\"\n";
    let typed = plain
        .replace("18:10", "6.10pm")
        .replace("It's late - Ärger...", "It’s late – Ärger…")
        .replace('\n', "\r\n");
    let utf16 = |mark: &str, order: fn(u16) -> [u8; 2]| {
        [mark, &typed].concat().encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let expected = load("extra.toml", plain).town.unwrap();
    for bytes in [
        format!("\u{feff}{typed}").into_bytes(),
        utf16("\u{feff}", u16::to_le_bytes),
        utf16("\u{feff}", u16::to_be_bytes),
    ] {
        assert_eq!(load("extra.toml", bytes).town.as_ref(), Some(&expected));
    }
    let unmarked = load("extra.toml", utf16("", u16::to_le_bytes)).problems;
    assert!(unmarked[0].message.contains("UTF-8"), "{unmarked:?}");
    let problems = load("extra.toml", &b"[[event]]\ntext = '\xc4rger'"[..]).problems;
    assert!(problems[0].line == 2 && problems[0].message.contains("UTF-8"), "{problems:?}");
}

#[test]
fn a_town_as_one_json_file_is_the_same_town_and_its_problems_have_lines() {
    let json = serde_json::to_string_pretty(bundled().authored()).unwrap();
    let read = |json: &str| town::load(&[SourceFile::new("town.json", json)], &BASES);
    assert_eq!(read(&json).town.as_ref(), Some(bundled().authored()));
    let broken = json.replacen("\"silo_size\"", "\"silo_sise\"", 1);
    let line = broken.lines().position(|line| line.contains("silo_sise")).unwrap() + 1;
    assert_eq!(read(&broken).problems[0].line as usize, line);
}

#[test]
fn words_are_judged_as_they_will_be_stored() {
    check(&format!("[wording]\nwoke = '{}' # ! over 2000 characters", "…".repeat(700)));
    check("[wording]\nwoke = '\u{200b}' # ! is empty");
}

#[test]
fn a_text_of_too_many_parts_to_measure_is_warned_of() {
    let woke = "{>a}".repeat(40) + "{>b}";
    let voice =
        format!("wording.woke = '{woke}'\nsnippets = {{ a = 'x', b = '{}' }}", "y".repeat(900));
    let problems = load("extra.toml", voice).problems;
    assert!(problems.iter().any(|it| it.path == "wording.woke"), "{problems:?}");
}
