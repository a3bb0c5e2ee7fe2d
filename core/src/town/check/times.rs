//! Scopes, descriptions and hours must lie within the town's day.

use crate::time::{GameTime, Span, TimeOfDay};
use crate::town::{Problems, Release, StoryDay};

pub fn check(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    let day = release.day();
    let mut within = |from, to, path: String| {
        if let Some(message) = misfit(day, from, to) {
            problems.error(path, message);
        }
    };
    for (path, scopes) in town.scoped() {
        for (index, scope) in scopes.iter().enumerate() {
            within(scope.from, scope.to, format!("{path}.scopes.{index}"));
        }
    }
    for destination in &town.destinations {
        for it in &destination.descriptions {
            within(it.from, it.to, format!("destination.{}.description.{}", destination.id, it.id));
        }
    }
    for it in &town.hub {
        within(it.from, it.to, format!("hub.{}", it.id));
    }
    for hour in &town.hours {
        let time = day.time(hour.at);
        if time >= day.ends() || time.0 % Span::hours(1).millis() != 0 {
            let message = format!(
                "no hour of the day begins at {}; count whole hours from {}, up to {}",
                hour.at,
                town.about.day_starts,
                day.face(day.ends() - Span::hours(1)),
            );
            problems.error(format!("hour.{}", hour.at), message);
        }
    }
}

fn misfit(day: StoryDay, from: Option<TimeOfDay>, to: Option<TimeOfDay>) -> Option<String> {
    let (start, end) = day.range(from, to).into_inner();
    let hours = format!("the day runs from {} to {}", day.face(GameTime(0)), day.face(day.ends()));
    Some(if start >= day.ends() || end > day.ends() {
        format!("{} is outside the day; {hours}", day.face(start.max(end)))
    } else if end < start {
        let from = day.face(start);
        let to = day.face(end);
        format!("this ends at {to}, before it starts at {from}; swap them, or split it, as {hours}")
    } else {
        return None;
    })
}
