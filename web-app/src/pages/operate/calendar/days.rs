//! Days and their hours, in words and as a list.

use figurines_core::protocol::calendar::{CalendarView, OpenDay, Pattern};
use figurines_core::protocol::figures::{counted, roughly};
use figurines_core::protocol::settings::Key;
use figurines_core::time::{LocalDay, WallTime, Zone};
use leptos::prelude::*;

pub fn date(day: LocalDay) -> String {
    day.date().strftime("%a %-d %b %Y").to_string()
}

pub fn moment(zone: &Zone, at: WallTime) -> String {
    format!("{}, {}", date(zone.day(at)), zone.time(at))
}

pub fn summary(days: &[OpenDay], zone: &Zone) -> String {
    let mut sessions = days.iter().flat_map(|it| &it.sessions);
    let Some((first, last)) = sessions.clone().next().zip(sessions.next_back()) else {
        return "No day is still to come.".to_owned();
    };
    let count = counted(days.len() as u64, "open day");
    format!("{count}, from {} to {}", moment(zone, first.opens), moment(zone, last.closes))
}

pub fn in_words(it: &Pattern) -> String {
    let when = if it.hosted { "from when you press Start" } else { "at once" };
    let usual = || format!("{}, {}–{}", counted(it.days, "day"), it.opens, it.closes);
    format!(
        "{}: {}",
        it.schedule,
        it.lasts.map_or_else(usual, |it| format!("{}, {when}", roughly(it)))
    )
}

pub fn hours(day: Option<&OpenDay>, zone: &Zone) -> String {
    let Some(day) = day else { return "Dark".to_owned() };
    let each =
        day.sessions.iter().map(|it| format!("{}–{}", zone.time(it.opens), zone.time(it.closes)));
    Vec::from_iter(each).join(", ")
}

pub fn story(day: Option<&OpenDay>) -> String {
    day.and_then(|it| it.story).map(|[from, to]| format!("{from}–{to} in town")).unwrap_or_default()
}

/// From today, or the first day, to the last, with the dark days between.
fn dates(CalendarView { days, dark_days, zone, now, .. }: &CalendarView) -> Vec<LocalDay> {
    let Some((first, last)) = days.first().zip(days.last()) else { return Vec::new() };
    let today = zone.day(*now);
    let named = || dark_days.iter().copied().filter(|&it| it >= today);
    let from = named().fold(first.day, LocalDay::min).max(today);
    let to = named().fold(last.day, LocalDay::max);
    (0..=to.days_since(from)).map(|days| from.plus(days)).collect()
}

pub fn list(calendar: Memo<CalendarView>, change: Callback<LocalDay>) -> impl IntoView {
    let lock = move || calendar.read().locks.get(&Key::SpecialDays).copied();
    let is_fixed = move || lock().is_some() || calendar.read().pattern.lasts.is_some();
    let row = move |day: LocalDay| {
        let open = move || calendar.read().days.iter().find(|it| it.day == day).cloned();
        view! {
            <li class:dark=move || open().is_none()>
                <div>
                    <b>{date(day)}</b>
                    <span class="what">
                        {move || hours(open().as_ref(), &calendar.read().zone)}
                    </span>
                    <span class="aside">{move || story(open().as_ref())}</span>
                    <button
                        hidden=is_fixed
                        aria-label=format!("Change {}", date(day))
                        on:click=move |_| change.run(day)
                    >
                        "Change…"
                    </button>
                </div>
            </li>
        }
    };
    view! {
        <section>
            <h2>"Days to come"</h2>
            <ul class="rows days">
                <For each=move || dates(&calendar.read()) key=|it| it.date() children=row />
            </ul>
            <p class="hint">
                {move || lock().map(|it| format!("Single days are locked. {}", it.reason()))}
            </p>
        </section>
    }
}
