//! The checks on what a town remembers, each raised by a few lines added to a sound town.

use figurines_core::town::{self, Problem, SourceFile};

use crate::support::{BASES, files};

fn problems(added: &str) -> Vec<Problem> {
    let mut town = files("tests/towns/sound.toml", "toml");
    town.push(SourceFile::new("story.toml", format!("format = 2\n{added}")));
    town::load(&town, &BASES).problems
}

/// Expects one problem with these words, on the line that ends in `#!`.
#[track_caller]
fn check(added: &str, words: &str) {
    let line = added.lines().position(|it| it.ends_with("#!")).unwrap() as u32 + 2;
    let problems = problems(added);
    let is_it = |it: &Problem| (&*it.file, it.line) == ("story.toml", line);
    assert!(
        matches!(&problems[..], [only] if is_it(only) && only.message.contains(words)),
        "line {line}: {problems:#?}"
    );
}

/// A number that goes up to 3, a word that is never `slack`, and a flag of a player's.
const QUALITIES: &str = "
    [qualities]
    stones = { of = 'town', max = 3, label = 'Stones' }
    tide = { of = 'town', one_of = ['in', 'out', 'slack'], label = 'Tide' }
    muddy = { of = 'player', label = 'Muddy' }
    [[event]]
    id = 'ebb'
    scopes = [{ at = 'green' }]
    add = { stones = 1 }
    set = { tide = 'out', muddy = true }
";

fn event(keys: &str) -> String {
    format!(
        "{QUALITIES}[[event]]\nid = 'it'\nscopes = [{{ at = 'mill', to = '08:00' }}]\nhealth = 1\n{keys}"
    )
}

fn character(keys: &str) -> String {
    format!(
        "{QUALITIES}[[character]]\n{keys}\nid = 'miller'\nname = 'Mrs Quern'\npronouns = 'she'\n\
         look = 'Floury.'\ngreeting = 'Hm.'\nunknown = 'Eh?'"
    )
}

#[test]
fn what_can_hold_raises_nothing() {
    for condition in
        ["stones = 2", "stones >= 30% of players", "tide = out and not muddy", "hour = 7"]
    {
        assert_eq!(problems(&event(&format!("if = '{condition}'"))), [], "{condition}");
    }
}

#[test]
fn a_quality_that_is_never_set_or_never_read() {
    check("[qualities.lost] #!\nof = 'town'\nlabel = 'Lost'", "nothing sets `lost`");
    let set = "[[event]]\nid = 'it'\nscopes = [{ at = 'mill' }]\nset = { lost = true }";
    check(&format!("[qualities.lost] #!\nof = 'town'\n{set}"), "nothing reads `lost`");
}

#[test]
fn a_change_that_cannot_be_made() {
    for (keys, words) in [
        ("add = { stoens = 1 }", "did you mean `stones`?"),
        ("set = { tide = 'high' }", "`tide` cannot be `high`"),
        ("set = { stones = 4 }", "`stones` cannot be `4`"),
        ("add = { muddy = 1 }", "use `set`"),
    ] {
        check(&event(&format!("{keys} #!")), words);
    }
}

#[test]
fn a_condition_that_is_wrong_or_can_never_hold() {
    for (condition, words) in [
        ("mudy", "did you mean `muddy`?"),
        ("carrying(rpoe)", "did you mean `rope`?"),
        ("tide > in", "is not a number"),
        ("answered(dog) = b", "cannot be `b`"),
        ("muddy and", "stops short"),
        ("stones > 3", "can never hold"),
        ("tide = slack", "can never hold"),
        ("muddy and not muddy", "can never hold"),
        ("time > 09:00", "can never hold"),
        ("at(green)", "can never hold"),
        ("seen(it)", "can never hold"),
        ("ending = wet", "there is no ending `wet`"),
    ] {
        check(&event(&format!("if = '{condition}' #!")), words);
    }
}

#[test]
fn what_is_decided_for_the_town_cannot_read_one_player() {
    check(&format!("{QUALITIES}[[turning_point]]\nid = 'it'\nif = 'muddy' #!"), "one player's");
}

#[test]
fn every_variant_of_a_text_is_measured() {
    let long = "a".repeat(161);
    check(&event(&format!("text = '{{if muddy: Mud.|{long}}}' #!")), "161 characters");
    check(&event("text = '{if muddy: A façade.|Dry.}' #!"), "not in the GSM alphabet");
    check(&event("text = '{if tide = slack: Still.|Moving.}' #!"), "can never hold");
    check(&event("text = '{if mudy: Mud.}' #!"), "did you mean `muddy`?");
}

#[test]
fn an_ending_that_nothing_leads_to() {
    let ending = |id: &str, head: &str, keys: &str| {
        format!("[[ending]]{head}\nid = '{id}'\nname = 'It'\ntext = 'It ends.'\n{keys}\n")
    };
    let last = ending("last", "", "");
    let slack = ending("slack", " #!", "if = 'tide = slack'");
    check(&format!("{QUALITIES}{slack}{last}"), "nothing leads to the ending `slack`");
    let [few, many] =
        [ending("few", "", "if = 'stones > 0'"), ending("many", " #!", "if = 'stones > 2'")];
    check(&format!("{QUALITIES}{few}{many}{last}"), "nothing leads to the ending `many`");
    let only = ending("only", "", "if = 'stones > 0' #!");
    check(&format!("{QUALITIES}{only}"), "the last ending is for when no other holds");
}

#[test]
fn a_character_whom_nobody_can_meet() {
    assert_eq!(problems(&character("scopes = [{ at = 'mill' }]")), []);
    let with_mark = |keys| character(keys).replace("[[character]]", "[[character]] #!");
    check(&with_mark("scopes = []"), "nobody can meet `miller`");
    check(&with_mark("scopes = [{ at = 'green' }]\nside = 'inside'"), "there is no inside");
    check(&character("scopes = [{ at = 'mill' }]\nif = 'tide = slack' #!"), "nobody can meet");
    let vault = "\n[[destination]]\nid = 'vault'\nname = 'the vault'\nif = 'tide = slack'\nshut = 'No.'\n\
        description = [{ id = 'd', outside = 'Iron.', inside = 'Gold.' }]";
    let shut_in = problems(&(character("scopes = [{ at = 'vault' }]\nside = 'inside'") + vault));
    assert!(shut_in.iter().any(|it| it.message.contains("never opens")), "{shut_in:#?}");
}

#[test]
fn votes_that_are_open_together() {
    let vote = |id: &str, head: &str, keys: &str| {
        format!(
            "[[vote]]{head}\nid = '{id}'\nlabel = 'Tide?'\ntext = 'Text A or B.'\nquality = 'tide'\n\
             tie = 'in'\nempty = 'in'\na = {{ label = 'In', means = 'in' }}\n\
             b = {{ label = 'Out', means = 'out' }}\n{keys}\n"
        )
    };
    let first = vote("first", "", "to = '08:00'");
    assert_eq!(problems(&format!("{QUALITIES}{first}{}", vote("next", "", "from = '08:00'"))), []);
    let early = vote("next", " #!", "from = '07:59'");
    check(&format!("{QUALITIES}{first}{early}"), "open together with `first`");
    let late = vote("late", "", "from = '09:00'");
    check(&format!("{}\n{late}", event("if = 'voted(late)' #!")), "can never hold");
}

#[test]
fn a_code_word_that_collides() {
    for (word, words) in [
        ("Rest", "the command"),
        ("mill", "the command"),
        ("ROPES", "also names `thing.rope`"),
        ("quit", "stopping or starting texts"),
    ] {
        let code_word = "[[code_word]]\nid = 'it'\nonce_for = 'town'\ntext = 'Found.'";
        check(&format!("{code_word}\nword = '{word}' #!"), words);
    }
}

#[test]
fn what_a_short_piece_cannot_do() {
    let counted = "[qualities]
        tide = { of = 'town', one_of = ['in', 'out'], label = 'Tide' }
        wish = { of = 'player', one_of = ['in', 'out'], label = 'Wish' }
        most = { of = 'town', one_of = ['in', 'out'], label = 'Most', follows = { most = 'wish' } }
        [[event]]
        id = 'ebb'
        scopes = [{ at = 'green' }]
        set = { tide = 'out', wish = 'out' }
    ";
    let vote = "[[vote]]\nid = 'it'\nfrom = '07:00'\nto = '08:00'\nlabel = 'Well?'\ntext = 'A or B?'\ntie = 'in'\nempty = 'in'
        a = { label = 'In', means = 'in' }\nb = { label = 'Out', means = 'out' }";
    let point = "[[turning_point]]\nid = 'it'\nat = '07:00'";
    for (added, words) in [
        (format!("{point}\nset = {{ most = 'out' }} #!"), "nothing may `set` it"),
        (format!("{point}\ncopy = {{ most = 'tide' }} #!"), "nothing may `copy` to it"),
        (format!("{point}\ncopy = {{ tide = 'wish' }} #!"), "only the town's qualities"),
        (format!("{point}\ncaption = 'Hello, {{you}}.' #!"), "everyone reads a caption"),
        (format!("{vote}\nquality = 'most' #!"), "cannot take a result"),
        ("[[drain]]\nid = 'it'\nevery = '1s' #!".into(), "at most every 5s"),
        (
            "[[drain]]\nid = 'it'\nevery = '1m'\nset = { wish = 'in' } #!".into(),
            "a drain happens to the town",
        ),
        ("[[schedule]]\nid = 'it'\nlasts = '25h'\nhosted = true #!".into(), "up to 24h"),
        ("[stage]\nteams = 'wish'\ncolours = ['#ff0000'] #!".into(), "each of the 2 teams"),
        ("[stage]\ngauge = 'tide' #!".into(), "it needs `max`"),
        ("[joining]\ncall = 'Hi'\nask = 'When?'\nsorts = 'tide' #!".into(), "`of = \"player\"`"),
        ("[[card.trait]]\nlabel = 'Hat'\nvalues = ['none'] #!".into(), "from 2 to 12 values"),
    ] {
        check(&format!("{counted}{added}"), words);
    }
}
