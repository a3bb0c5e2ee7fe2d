//! What the studio does to a draft.

use figurines_core::ids::PlayerId;
use figurines_core::time::Span;
use figurines_core::tools::studio::Sampler;
use figurines_core::tools::studio::timeline::{BarKind, Shift, Timeline};
use figurines_core::tools::studio::trial::{Step, Trial};
use figurines_core::town::draft::{Change, Draft, Key, Shape};
use figurines_core::town::{Level, Source};
use serde_json::json;

use crate::support::{BASES, bundled, files, pieces, release_of, storied_fairground};

fn draft_of(town: &str) -> Draft {
    Draft::of(release_of(&files(town, "toml")).authored())
}

fn with(mut draft: Draft, changes: Vec<Change>) -> Draft {
    changes.into_iter().for_each(|change| drop(draft.apply(change)));
    draft
}

#[test]
fn a_town_cut_into_items_is_the_same_town() {
    for town in &[pieces(), vec!["tests/towns/greek.toml".into()]].concat() {
        let release = release_of(&files(town, "toml"));
        let draft = draft_of(town);
        assert_eq!(draft.load(&BASES).town.as_ref(), Some(release.authored()));
        assert_eq!(draft.iter().find(|(key, _)| key.shape().is_none()).map(|it| it.0), None);
    }
    assert_eq!(
        ["event", "format", "town.name", "event.", "event.a.b"].map(|it| Key::from(it).shape()),
        [None::<&Shape>; 5]
    );
}

#[test]
fn an_ending_is_ranked_anew_and_the_town_has_it_so() {
    let draft = draft_of("../content/low-marram");
    let endings = |draft: &Draft| {
        let keys = draft.ranking(&"ending.any".into());
        Vec::from_iter(keys.into_iter().map(|it| it.id().to_owned()))
    };
    let mut expected = endings(&draft);
    let third = Key::new("ending", &expected[2]);
    let moved = with(draft.clone(), draft.ranked(&third, 0));
    expected[..3].rotate_right(1);
    let town = moved.load(&BASES).town.unwrap();
    assert_eq!(Vec::from_iter(town.endings.iter().map(|it| it.id.as_str())), expected);
    let has_moved = |id: &String| draft.ranks_otherwise(&moved, &Key::new("ending", id));
    assert_eq!(Vec::from_iter(expected.iter().map(has_moved)), [true, true, true, false]);
    assert_eq!(moved.ranked(&third, 0), []);
}

#[test]
fn a_rename_follows_every_reference_and_a_deletion_knows_what_it_breaks() {
    for town in ["../content/low-marram", "../content/starter"] {
        let mut draft = draft_of(town);
        for kind in
            ["destination", "thing", "mission", "dilemma", "arc", "question", "snippets", "event"]
        {
            let most_used = draft
                .members(kind)
                .into_iter()
                .take(5)
                .map(|it| it.0.clone())
                .max_by_key(|it| draft.users_of(it).len());
            let Some(key) = most_used else { continue };
            let broken = with(draft.clone(), draft.delete(&key));
            let users = draft.users_of(&key);
            let errors = broken
                .load(&BASES)
                .problems
                .into_iter()
                .filter(|it| it.is_error() && it.message.contains(&format!("`{}`", key.id())));
            errors.for_each(|it| {
                assert!(
                    kind == "snippets" || users.contains(&broken.locate(&it.path).unwrap().0),
                    "{key}: {it:?}"
                );
            });
            draft =
                with(draft.clone(), draft.rename(&key.0, &format!("{}-too", key.id())).unwrap());
        }
        assert_eq!(draft.load(&BASES).problems, []);
    }
}

#[test]
fn a_bar_is_moved_stretched_and_copied_apart_from_those_that_share_its_scope() {
    let draft = draft_of("tests/towns/sound.toml");
    let bell = Key::from("event.bell");
    let shifted = |key: &Key, place: &str, shift| {
        let (changes, _) = Timeline::of(&draft, &Default::default()).shift(
            &draft,
            |id| id.key == *key && id.place == place,
            shift,
        );
        with(draft.clone(), changes)
    };
    let scopes = |place, shift| shifted(&bell, place, shift).value(&bell)["scopes"].clone();
    let later = json!([{ "at": "green", "from": "07:00", "to": "08:00" }, { "at": "mill", "from": "11:00" }]);
    assert_eq!(scopes("mill", Shift { from: 900, to: 900, ..Shift::default() }), later);
    assert_eq!(
        scopes("mill", Shift { to: -90, ..Shift::default() })[1],
        json!({ "at": "mill", "from": "07:00", "to": "07:00" })
    );
    assert_eq!(
        scopes("green", Shift { rows: -1, is_copy: true, ..Shift::default() })[0]["at"],
        json!(["green", "mill", "hub"])
    );

    let early = Key::from("destination.mill.description.early");
    let late = Key::from("destination.mill.description.late");
    let longer = shifted(&early, "mill", Shift { to: 30, ..Shift::default() });
    assert_eq!([&longer.value(&early)["to"], &longer.value(&late)["from"]], ["09:30"; 2]);
    let (change, bar) = Timeline::of(&draft, &Default::default())
        .create(&draft, BarKind::Mission, 2, (60, 90))
        .unwrap();
    let made = with(draft.clone(), vec![change]);
    assert_eq!(
        made.locate(&made.load(&BASES).problems[0].path),
        Some((bar.key, "/reminder".into()))
    );
}

#[test]
fn a_trial_starts_where_it_is_told_and_a_sample_fills_in_its_elements() {
    let steps =
        vec![Step::Join, Step::Text(PlayerId(2), "say hello".into()), Step::Skip(Span::hours(1))];
    let trial = Trial {
        at: Some("library".into()),
        time: "12:30".parse().ok(),
        health: 40,
        thing: Some(bundled().town.things[0].id.clone()),
        steps,
        language: None,
        qualities: Default::default(),
    };
    let played = trial.play(bundled()).unwrap();
    let lines = &played.phones[0].lines;
    assert_eq!(
        (played.time.to_string(), lines[0].1.to_string(), played.phones.len()),
        ("13:30".into(), "12:30".into(), 2)
    );
    assert!(
        ["library", "hello"].iter().all(|word| lines.iter().any(|it| it.2.contains(word)))
            && played.phones[0].health < 70,
        "{played:#?}"
    );

    let draft = draft_of("../content/starter");
    let base = BASES.get(&"en".into()).unwrap();
    let sampler = Sampler { draft: &draft, base, path: "thing.scarf.on_self.text" };
    assert_eq!(sampler.text("{thing.a} “waits”").unwrap(), "A scarf \"waits\"");
    assert_eq!(
        ["{thing}", "{you.answer.shape}", "{in_need}"]
            .map(|it| sampler.elements().contains(&it.into())),
        [true, true, false]
    );
}

#[test]
fn a_survey_shows_the_town_at_an_hour_under_chosen_qualities() {
    let survey = |time: &str, blows| {
        let qualities = [("blows".into(), Level::Number(blows))].into();
        let trial = Trial { time: time.parse().ok(), qualities, ..Trial::default() };
        trial.survey(storied_fairground()).unwrap()
    };
    let is_shut = |time, blows| survey(time, blows).places[&"tent".into()].is_shut;
    assert_eq!(
        [is_shut("06:10", 0), is_shut("06:10", 6), is_shut("08:00", 0)],
        [false, true, true]
    );
    let is_offered = |time| {
        survey(time, 0).places[&"aid".into()].on_offer.contains(&Source::Dilemma("strength".into()))
    };
    assert_eq!([is_offered("06:10"), is_offered("06:35")], [false, true]);
}
