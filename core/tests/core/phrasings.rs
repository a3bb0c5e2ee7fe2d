//! Everyday turns of phrase, as Low Marram reads them.

use figurines_core::town::SourceFile;
use figurines_core::town::parser::{Anywhere, Command, Reading, Target};

use crate::support::{bundled, hamlet, release_of};

fn read(text: &str) -> Option<Command> {
    match bundled().lexicon().read(text, &Anywhere) {
        Reading::Command(command) => Some(command),
        _ => None,
    }
}

#[test]
fn a_landmark_is_not_the_goal() {
    for (text, goal) in [
        ("go from the town hall to the pier", "pier"),
        ("go to the pier from the post office", "pier"),
        ("go to the pub near the town hall", "pub"),
        ("go to the pub from the library", "pub"),
        ("go to the pub next to the water tower", "pub"),
        ("drop in at the cafe", "cafe"),
    ] {
        assert_eq!(read(text), Some(Command::Go(Target::One(goal.into()))), "{text}");
    }
    assert_eq!(read("walk out of the church"), Some(Command::Go(Target::Missing)));
    assert!(matches!(read("go pier or town hall"), Some(Command::Go(Target::Several(_)))));
}

#[test]
fn an_idiom_takes_and_drops_nothing() {
    for (text, name) in [
        ("take a look", "update"),
        ("take a break", "rest"),
        ("get help", "help"),
        ("ask for help", "help"),
    ] {
        assert_eq!(read(text).map(|it| it.name()), Some(name), "{text}");
    }
    assert_eq!(read("take the bus"), Some(Command::PickUp(Target::Unknown)));
    assert_eq!(read("drop by the cafe"), None);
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
