//! The story as it stands: the town's qualities, its turning points, its votes and its cast.

use figurines_core::ids::QualityId;
use figurines_core::protocol::console::{Order, OrderKind, Seen};
use figurines_core::protocol::figures::{counted, grouped};
use figurines_core::protocol::statistics::{GetUnanswered, Unanswered};
use figurines_core::protocol::story::{Backstage, GetBackstage};
use figurines_core::town::{Branch, Level, Quality, QualityKind};
use leptos::prelude::*;

use crate::pages::operate::layout::Heading;
use crate::pages::operate::venue::console;
use crate::ui::{Bound, Confirmed, Outcome, Task, level_control, tally, titled, watch};

pub fn page() -> impl IntoView {
    let body = watch(|| GetBackstage {}).show(|story| {
        let ending = move || {
            let name = story.get().ending?;
            Some(view! { <p class="notice">"The town's ending is “" {name} "”."</p> })
        };
        view! {
            {ending}
            <div class="split">
                {qualities(story)}
                <div class="form">
                    {move || votes(&story.read())} {move || turning_points(&story.read())}
                </div>
            </div>
            <div class="split">{move || cast(&story.read())}{unanswered(story)}</div>
        }
    });
    view! {
        <Heading title="Story" />
        {body}
    }
}

fn qualities(story: Memo<Backstage>) -> AnyView {
    let task = Task::default();
    let declared = move || Vec::from_iter(story.get().qualities.into_iter().map(|it| (it.0, it.1)));
    let key = |(id, quality): &(QualityId, Quality)| (id.clone(), quality.kind().to_string());
    let turnout = move || {
        let players = counted(story.read().turnout, "player");
        format!("Goals that are a share of the audience count {players} just now.")
    };
    view! {
        <section>
            <h2>"The town's qualities"</h2>
            <Outcome task />
            <p class="empty" hidden=move || !story.read().qualities.is_empty()>
                "This town has none."
            </p>
            <ul class="rows">
                <For each=declared key=key children=move |(id, it)| quality(task, story, id, &it) />
            </ul>
            <p class="hint">{turnout}</p>
        </section>
    }
    .into_any()
}

fn quality(task: Task, story: Memo<Backstage>, id: QualityId, quality: &Quality) -> AnyView {
    let name = id.to_string();
    let public =
        quality.label.as_ref().map(|it| format!("shown as “{}”", it.as_str())).unwrap_or_default();
    let start = quality.start();
    let id = StoredValue::new(id);
    let now = Memo::new(move |_| {
        let found = story.get().qualities.into_iter().find(|it| it.0 == *id.read_value());
        found.map_or(start.clone(), |it| it.2)
    });
    // Players go on changing it, which must not change what is being typed.
    let typed = RwSignal::new(None::<Level>);
    let level = Bound::new(move || typed.get().unwrap_or(now.get()), move |it| typed.set(Some(it)));
    let seen = StoredValue::new(None);
    let on_open = move || seen.set_value(Some(now.get()));
    let on_yes = move || {
        let deed = OrderKind::SetQuality { quality: id.get_value(), level: level.get() };
        typed.set(None);
        let expects = seen.get_value().map(Seen::Level);
        task.run_saying(
            |id| Order { id, deed: deed.clone(), expects: expects.clone() },
            "It is changed.",
        );
    };
    let label = match quality.kind() {
        kind @ QualityKind::Number(_) => format!("{name}: {kind}"),
        QualityKind::Flag | QualityKind::Words(_) => name.clone(),
    };
    let control = level_control(label, quality, level);
    let question = format!("Change {name}?");
    view! {
        <li>
            <div>
                <span class="what">{titled(name, public)}</span>
                <b>{move || in_words(&now.read())}</b>
                <Confirmed
                    label="Change…"
                    question
                    yes="Change it"
                    on_yes
                    on_open
                    warning="It counts at once. A turning point that this sets off is announced \
                    to everyone, and cannot be taken back."
                >
                    {control}
                </Confirmed>
            </div>
        </li>
    }
    .into_any()
}

fn in_words(level: &Level) -> String {
    match *level {
        Level::Flag(is_set) => if is_set { "yes" } else { "no" }.to_owned(),
        Level::Number(number) if let Ok(count) = u64::try_from(number) => grouped(count),
        _ => level.to_string(),
    }
}

fn votes(story: &Backstage) -> Option<AnyView> {
    let tallies = story.votes.iter().map(|it| {
        view! {
            <div class="panel">
                {tally(it.clone())} <p class="hint">{if it.is_open { "Open" } else { "Closed" }}</p>
            </div>
        }
    });
    let section = view! {
        <section class="form">
            <h2>"Votes"</h2>
            {tallies.collect_view()}
        </section>
    };
    (!story.votes.is_empty()).then(|| section.into_any())
}

fn turning_points(story: &Backstage) -> Option<AnyView> {
    let rows = story.turning_points.iter().map(|(id, branch)| {
        let state = match branch {
            Some(Branch::Held) => "Has happened",
            Some(Branch::Otherwise) => "Went the other way",
            None => "",
        };
        (id.clone(), String::new(), state.to_owned())
    });
    section("Turning points", rows.collect())
}

fn cast(story: &Backstage) -> Option<AnyView> {
    let rows = story.characters.iter().map(|(_, name, places)| {
        let places = Vec::from_iter(places.iter().map(|it| console().label(it)));
        (name.clone(), String::new(), places.join(", "))
    });
    section("Where the characters are", rows.collect())
}

fn unanswered(story: Memo<Backstage>) -> impl IntoView {
    let questions = watch(|| GetUnanswered {}).value;
    let row = move |Unanswered { character, words, times }| {
        let found = story.get_untracked().characters.into_iter().find(|it| it.0 == character);
        (found.map_or(character.to_string(), |it| it.1), words, format!("{times}×"))
    };
    move || section("What they could not answer", questions.get()?.into_iter().map(row).collect())
}

/// Each row has a title, some words and an aside. With none there is no section.
fn section(heading: &'static str, rows: Vec<(String, String, String)>) -> Option<AnyView> {
    rows.first()?;
    let rows = rows.into_iter().map(|(title, words, aside)| {
        view! {
            <li>
                <div>
                    <span class="what">{titled(title, words)}</span>
                    <span class="aside">{aside}</span>
                </div>
            </li>
        }
    });
    let section = view! {
        <section>
            <h2>{heading}</h2>
            <ul class="rows">{rows.collect_view()}</ul>
        </section>
    };
    Some(section.into_any())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_reads_as_an_operator_would_say_it() {
        let levels = ["true", "12000", "-3", "out"].map(|it| in_words(&it.into()));
        assert_eq!(levels, ["yes", "12,000", "-3", "out"]);
    }
}
