//! Two authors' changes to one draft, and what follows from a rename.

use figurines_core::tools::studio::causes::Causes;
use figurines_core::tools::studio::{Edits, UndoOrRedo, merge};
use figurines_core::town::draft::{Draft, Key};
use serde_json::{Value, json};

use crate::support::{BASES, files, release_of};

fn starter() -> Draft {
    Draft::of(release_of(&files("../content/starter", "toml")).authored())
}

fn changed(draft: &Draft, key: &str, change: impl FnOnce(&mut Value)) -> Draft {
    let mut value = draft.value(&key.into()).clone();
    change(&mut value);
    draft.clone().with(draft.with_consequences(vec![draft.setting(key.into(), value)]))
}

fn set(draft: &Draft, key: &str, field: &str, value: impl Into<Value>) -> Draft {
    changed(draft, key, |it| it[field] = value.into())
}

fn renamed(draft: &Draft, path: &str, id: &str) -> Draft {
    draft.clone().with(draft.rename(path, id).unwrap())
}

#[test]
fn a_description_and_an_event_follow_another_authors_rename_of_their_place() {
    let base = starter();
    let one = set(&base, "destination.green.description.early", "outside", "Mud.");
    let one = changed(&one, "event.fog", |it| {
        *it = json!({ "id": "fog", "text": "Fog.", "scopes": [{ "at": "green" }] });
    });
    let other = renamed(&base, "destination.green", "common");
    for merged in [merge(&base, &one, &other), merge(&base, &other, &one)] {
        assert_eq!(merged.conflicts, []);
        assert_eq!(merged.draft.at("destination.common.description.early.outside"), "Mud.");
        assert_eq!(merged.draft.at("event.fog.scopes.0.at"), "common");
        assert!(merged.draft.load(&BASES).release.is_some());
    }
}

#[test]
fn only_the_same_field_conflicts_and_then_both_versions_are_kept() {
    let (base, key) = (starter(), "event.mother-calls");
    let ours = set(&set(&base, key, "text", "Ours."), key, "health", 5);
    let merged = merge(&base, &ours, &set(&base, key, "text", "Theirs."));
    let fields = |draft: &Draft| {
        json!([draft.value(&key.into())["text"], draft.value(&key.into())["health"]])
    };
    assert_eq!(fields(&merged.draft), json!(["Theirs.", 5]));
    assert_eq!(fields(&merged.conflicts[0].ours.over(&merged.draft)), json!(["Ours.", 5]));
}

#[test]
fn what_one_removes_and_the_other_edits_is_a_conflict() {
    let base = starter();
    let edited = set(&base, "destination.cairn.description.clear", "outside", "Sky.");
    let removed = base.clone().with(base.delete(&"destination.cairn".into()));
    let spared = merge(&base, &removed, &edited);
    assert_eq!((spared.draft.differences(&edited), spared.conflicts.len()), (vec![], 1));
    let gone = merge(&base, &edited, &removed);
    assert_eq!(gone.conflicts[0].ours.over(&gone.draft).differences(&edited), []);
}

#[test]
fn undo_takes_back_only_my_own_act() {
    let (base, key) = (starter(), "event.mother-calls");
    let mut edits = Edits::default();
    let mine = set(&set(&base, key, "health", 5), key, "description_add", "damp");
    edits.act(&base, base.changes_to(&mine), None);
    let since = set(&set(&mine, key, "text", "Theirs."), key, "description_add", "soaked");
    let since = renamed(&since, key, "thunder");
    let (changes, spared) = edits.go(&since, UndoOrRedo::Undo);
    let undone = since.with(changes);
    let fields = ["text", "description_add", "health"]
        .map(|it| undone.at(&format!("event.thunder.{it}")).clone());
    assert_eq!(
        fields,
        [json!("Theirs."), json!("soaked"), base.at("event.mother-calls.health").clone()]
    );
    assert_eq!(spared, [Key::from("event.thunder")]);
}

#[test]
fn a_steps_translation_goes_with_it_and_the_others_keep_their_own() {
    let (base, mission) = (starter(), "mission.a-rope-for-gerald");
    let german = |draft: &Draft| {
        let texts = draft.under(&format!("translation.de.text.{mission}.criterion"));
        Vec::from_iter(texts.map(|(key, item)| (key.to_string(), item.value.clone())))
    };
    let shorter =
        changed(&base, mission, |it| drop(it["criterion"].as_array_mut().unwrap().remove(0)));
    let mut expected = german(&base);
    assert!(expected.extract_if(.., |it| it.0.contains(".got-one.")).count() > 0);
    assert_eq!(german(&shorter), expected);
    let renamed = renamed(&base, &format!("{mission}.criterion.got-one"), "roped");
    assert_eq!(renamed.load(&BASES).problems, []);
    assert!(german(&renamed).iter().any(|it| it.0.contains(".roped.")));
}

#[test]
fn the_story_runs_from_a_quality_through_a_turning_point_to_an_ending() {
    let draft = starter();
    let causes = Causes::of(&draft);
    let thread =
        ["qualities.buckets", "turning_point.gerald-fills-out", "ending.home"].map(Key::from);
    assert_eq!(causes.leading_to(&thread[0]), [Key::from("thing.bucket")]);
    assert!(thread.iter().all(|it| causes.thread(&thread[1]).contains(it)));
    let columns = causes.columns(&draft);
    assert!(
        thread
            .map(|key| columns.iter().position(|it| it.contains(&key)).unwrap())
            .is_sorted_by(|a, b| a < b)
    );
}
