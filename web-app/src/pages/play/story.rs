//! Every text in and out, by the town's hours.

use figurines_core::protocol::play::{GetStory, Story};
use figurines_core::protocol::{Direction, Line};
use figurines_core::time::TimeOfDay;
use figurines_core::town::Phrase;
use leptos::prelude::*;

use super::site::{Site, say};
use crate::ui::{Bubble, Button, Field, Outcome, Task, watch};

type Lines = Vec<(TimeOfDay, Line)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Together,
    /// The latest hour first.
    ByHour,
}

pub fn view(_: Site) -> AnyView {
    let task = Task::default();
    let search = RwSignal::new(String::new());
    let latest = watch(move || GetStory { before: None, search: search.get() });
    view! {
        <Field task name="search" label=say(Phrase::Search) kind="search" value=search />
        {latest.show(move |latest| pages(latest, search, task))}
    }
    .into_any()
}

fn pages(latest: Memo<Story>, search: RwSignal<String>, task: Task) -> AnyView {
    let known = RwSignal::new(Lines::new());
    let has_earlier = RwSignal::new(None);
    let is_searching = move || !search.read().trim().is_empty();
    // What has been read stays, as newer texts push it off the latest page.
    Effect::new(move || {
        let latest = latest.get();
        if !untrack(is_searching) {
            has_earlier.write().get_or_insert(latest.has_earlier);
            merge(&mut known.write(), latest.lines);
        }
    });
    let take_in = move |page: Story| {
        has_earlier.set(Some(page.has_earlier));
        merge(&mut known.write(), page.lines);
    };
    let earlier = move || {
        let before = known.read().first().map(|it| it.1.at);
        task.run(|_| GetStory { before, search: String::new() }, take_in);
    };
    let lines =
        Signal::derive(move || if is_searching() { latest.get().lines } else { known.get() });
    let is_all = move || is_searching() || has_earlier.get() != Some(true);
    view! {
        {texts(lines, Grouping::ByHour)}
        <Button label=say(Phrase::Earlier) hidden=is_all on_click=earlier />
        <Outcome task />
    }
    .into_any()
}

/// Keeps them in order, each once and in its newest form.
fn merge(known: &mut Lines, lines: Lines) {
    for (time, line) in lines {
        known.retain(|(_, old)| (&old.id, old.direction) != (&line.id, line.direction));
        let place =
            known.partition_point(|(_, old)| (old.at, old.direction) <= (line.at, line.direction));
        known.insert(place, (time, line));
    }
}

pub fn texts(lines: Signal<Lines>, grouping: Grouping) -> AnyView {
    let hour = move |time: TimeOfDay| {
        (grouping == Grouping::ByHour).then(|| time.since_midnight().millis() / 3_600_000)
    };
    let item = |(time, line): &(TimeOfDay, Line)| {
        let text = line.text.clone();
        let more = line.more.clone().map(|more| view! { <i>{more}</i> });
        view! {
            <li class:sent=line.direction == Direction::In>
                <time>{time.to_string()}</time>
                <Bubble>{text} {more}</Bubble>
            </li>
        }
    };
    let groups = move || {
        let lines = lines.get();
        let groups = lines.chunk_by(|a, b| hour(a.0) == hour(b.0)).rev().map(|lines| {
            let heading = hour(lines[0].0).map(|hour| view! { <h2>{format!("{hour:02}:00")}</h2> });
            view! {
                {heading}
                <ol>{lines.iter().map(item).collect_view()}</ol>
            }
        });
        view! {
            {groups.collect_view()}
            <p class="hint">{lines.is_empty().then(|| say(Phrase::Nothing))}</p>
        }
    };
    view! {
        <div class="texts" role="log">
            {groups}
        </div>
    }
    .into_any()
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::time::WallTime;

    fn line(id: &str, direction: Direction, at: i64, text: &str) -> (TimeOfDay, Line) {
        let line = Line {
            id: id.into(),
            direction,
            at: WallTime(at),
            game: None,
            text: text.into(),
            delivery: None,
            reason: None,
            more: None,
        };
        (TimeOfDay::default(), line)
    }

    #[test]
    fn overlapping_pages_merge_in_order_with_a_command_before_its_reply() {
        let mut known =
            vec![line("2", Direction::Out, 5, "stale"), line("3", Direction::Out, 9, "news")];
        let earlier = vec![
            line("1", Direction::Out, 1, "welcome"),
            line("2", Direction::Out, 5, "reply"),
            line("2", Direction::In, 5, "look"),
        ];
        merge(&mut known, earlier);
        let texts = Vec::from_iter(known.into_iter().map(|it| it.1.text));
        assert_eq!(texts, ["welcome", "look", "reply", "news"]);
    }
}
