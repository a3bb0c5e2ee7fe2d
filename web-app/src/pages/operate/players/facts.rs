//! What is known of one player.

use figurines_core::protocol::figures::counted;
use figurines_core::protocol::players::{Dossier, MissionState};
use figurines_core::rules::{AgeBand, Status};
use leptos::prelude::*;

use crate::pages::operate::layout::page_of;
use crate::pages::operate::venue::console;
use crate::ui::fact;

pub fn status_word(status: Status) -> &'static str {
    match status {
        Status::Registered | Status::Approved => "New",
        Status::Active => "Playing",
        Status::Resting => "Resting",
        Status::Gone => "Gone",
        Status::Dead => "Dead",
    }
}

pub fn list(it: Dossier) -> AnyView {
    let Dossier { row, profile, attendance, .. } = it;
    let state = [
        (true, status_word(row.status)),
        (it.is_dormant, "silent"),
        (it.is_muted, "muted"),
        (profile.age == AgeBand::Minor, "under 18"),
        (profile.is_staff, "staff character"),
    ];
    let consent = &profile.consent;
    let consent =
        [(true, "playing"), (consent.screen, "the screen"), (consent.research, "research")];
    let missions = it.missions.iter().map(|(id, state)| match state {
        MissionState::Current => format!("{id} (under way)"),
        MissionState::Completed => format!("{id} (done)"),
        MissionState::Failed => format!("{id} (failed)"),
    });
    let health = (row.status != Status::Dead).then(|| format!("{}, {}", row.health, it.feeling));
    let answers = profile.answers.iter().map(|(id, answer)| format!("{id}: {answer}"));
    let qualities = it.qualities.iter().map(|(id, level)| format!("{id} = {level}"));
    let joined = console().moment(attendance.joined);
    let sent = counted(attendance.texts_in, "text");
    let stopped = "They texted STOP, and get none until they text START";
    let facts = [
        ("Figurine", Some(format!("No. {}, {}", row.id, profile.description))),
        ("State", Some(those_that_hold(&state))),
        ("Supervised group", it.group.map(|it| it.to_string())),
        ("Where", Some(row.whereabouts)),
        ("Health", health),
        ("Holding", it.holding),
        ("Dilemma", it.dilemma),
        ("Missions", Some(Vec::from_iter(missions).join(", "))),
        ("Qualities", Some(Vec::from_iter(qualities).join(", "))),
        ("Answers", Some(Vec::from_iter(answers).join("; "))),
        ("Plays", it.play_times.map(|it| it.to_string())),
        ("Joined", Some(format!("{joined}; has sent {sent}"))),
        ("Agreed to", Some(those_that_hold(&consent))),
        ("Texts", it.has_stopped.then(|| stopped.to_owned())),
        ("Number", it.number_ends.map(|it| format!("Ends in {it}"))),
    ];
    let facts = facts.into_iter().filter_map(|(name, value)| {
        value.filter(|it| !it.is_empty()).map(|value| fact(name, &value))
    });
    let friends = (!it.friends.is_empty()).then(|| {
        let links =
            it.friends.into_iter().map(|(id, name)| view! { <a href=page_of(id)>{name}</a> });
        view! {
            <dt>"Knows"</dt>
            <dd class="friends">{links.collect_view()}</dd>
        }
    });
    view! { <dl class="facts">{facts.collect_view()}{friends}</dl> }.into_any()
}

fn those_that_hold(words: &[(bool, &str)]) -> String {
    Vec::from_iter(words.iter().filter(|it| it.0).map(|it| it.1)).join(", ")
}
