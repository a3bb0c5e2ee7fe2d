//! Everyday turns of phrase, as the bundled towns read them.

use figurines_core::tools::explaining::{Asking, Scene, explain};
use figurines_core::town::{Release, SourceFile};

use crate::support::{bundled, files, hamlet, path, release_of};

/// From `named lantern, pier; no-question`.
pub fn scene(options: &str) -> Scene {
    let mut scene = Scene::default();
    let mut words = Vec::new();
    for option in options.split("; ").filter(|it| !it.is_empty()) {
        let (key, value) = option.split_once(' ').unwrap_or((option, ""));
        let list = Vec::from_iter(value.split(", ").map(str::to_owned));
        match key {
            "at" => scene.at = Some(value.into()),
            "came-from" => scene.came_from = Some(value.into()),
            "holding" => scene.holding = Some(value.into()),
            "last" => scene.last = Some(value.into()),
            "lying" => scene.lying = list,
            "with" => scene.with = list,
            "elsewhere" => scene.elsewhere = list,
            "named" => scene.named = list,
            "which" => scene.which = list,
            "question" => scene.question = Asking::Id(value.into()),
            "no-question" => scene.question = Asking::Nothing,
            "option" => {
                words.push(value.to_owned());
                scene.question = Asking::Options(words.clone());
            }
            _ => panic!("there is no option `{key}`"),
        }
    }
    scene
}

fn check(release: &Release, table: &str) {
    let table = std::fs::read_to_string(path(&format!("tests/phrasings/{table}.txt"))).unwrap();
    let mut situation = Scene::default().in_town(release).unwrap();
    let mut wrong = Vec::new();
    for line in table.lines().filter(|it| !it.is_empty() && !it.starts_with('#')) {
        let Some((text, expected)) = line.rsplit_once(" => ") else {
            situation = scene(line.trim_matches(['[', ']'])).in_town(release).unwrap();
            continue;
        };
        let read = explain(release, &situation, &text.replace("\\n", "\n")).in_words();
        wrong.extend((read != expected).then(|| format!("{line}\n    is read as {read}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn english_is_read_as_it_is_meant() {
    check(&bundled(), "english");
}

#[test]
fn german_is_read_as_it_is_meant() {
    check(&release_of(&files("../content/starter", "toml")), "german");
}

#[test]
fn no_name_swallows_the_command_after_it() {
    let release = bundled();
    let anywhere = Scene::default().in_town(&release).unwrap();
    let town = &release.town;
    let takes = town
        .things
        .iter()
        .map(|it| (format!("take the {}", &*it.name), format!("PICK UP {}", it.id)));
    let uses =
        town.things.iter().map(|it| (format!("use {}", &*it.name), format!("USE {}", it.id)));
    let journeys =
        town.destinations.iter().map(|it| (format!("go {}", it.label()), format!("GO {}", it.id)));
    let commands = Vec::from_iter(takes.chain(uses).chain(journeys));
    let mut joints = [" and ", ", ", ". ", " then ", "\n", " ", ", and then "].into_iter().cycle();
    let mut wrong = Vec::new();
    for (first, second) in
        commands.iter().flat_map(|one| commands.iter().map(move |other| (one, other))).step_by(3)
    {
        let text = [&first.0, joints.next().unwrap(), &second.0].concat();
        let read = explain(&release, &anywhere, &text).in_words();
        wrong.extend(
            (read != format!("{}; then {}", first.1, second.1))
                .then(|| format!("{text:?}: {read}")),
        );
    }
    assert!(wrong.is_empty(), "{}, such as {:#?}", wrong.len(), &wrong[..wrong.len().min(30)]);
}

#[test]
fn an_address_is_suspected_but_the_towns_own_streets_are_not() {
    let files = [
        hamlet(),
        vec![SourceFile::new(
            "lane.toml",
            "[[destination]]\nid = 'lane'\nname = 'Eel Lane'\n[translation.de]",
        )],
    ];
    let release = release_of(&files.concat());
    let is_suspected = |text| release.lexicon().may_hold_an_address(text);
    for text in [
        "I live by the gasworks",
        "come to Acacia Ave.",
        "ACACIA LANE",
        "number 7",
        "Akazienstraße",
    ] {
        assert!(is_suspected(text), "{text}");
    }
    for text in ["go to eel lane", "the plane is abroad", "ich bin weg"] {
        assert!(!is_suspected(text), "{text}");
    }
}

/// An author's name for something may be any of the parser's own words.
#[test]
fn a_name_that_is_a_keyword_can_still_be_named() {
    let words = [
        "well", "old well", "fine", "back", "watch", "rest", "drink", "thing", "place", "home",
        "map", "look", "next", "morning", "outside", "round", "walk", "love", "drop", "seat",
        "piece", "k",
    ];
    let mut wrong = Vec::new();
    for word in words {
        let town = |content: String| {
            let head = "format = 2\n[town]\nname = 'Odd'\nlanguage = 'en'\n\
                        [[destination]]\nid = 'pier'\nname = 'the pier'\nentry = true\n";
            release_of(&[SourceFile::new("town.toml", format!("{head}{content}"))])
        };
        let place = town(format!("[[destination]]\nid = 'odd'\nname = 'the {word}'\n"));
        let thing = town(format!(
            "[[thing]]\nid = 'odd'\nname = 'a {word}'\nplural = 'oddments'\nkind = 'other'\n"
        ));
        let last = word.rsplit(' ').next().unwrap();
        for (release, text, expected) in [
            (&place, format!("go {word}"), "GO odd"),
            (&place, format!("go to the {last}"), "GO odd"),
            (&place, format!("can I go to the {word} please"), "GO odd"),
            (&thing, format!("pick up {word}"), "PICK UP odd"),
            (&thing, format!("pick the {word} up"), "PICK UP odd"),
            (&thing, format!("use the {last}"), "USE odd"),
        ] {
            let read =
                explain(release, &Scene::default().in_town(release).unwrap(), &text).in_words();
            wrong.extend((read != expected).then(|| format!("{text} is read as {read}")));
        }
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}
