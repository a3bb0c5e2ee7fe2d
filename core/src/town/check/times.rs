//! Scopes, descriptions and hours must lie within the town's day.

use crate::time::{GameTime, Span};
use crate::town::{Problems, Release};

pub fn check(release: &Release, problems: &mut Problems) {
    let town = &release.town;
    let day = release.day();
    let hours = format!("the day runs from {} to {}", day.face(GameTime(0)), day.face(day.ends()));
    let mut within = |from, to, path: String| {
        let (start, end) = day.range(from, to).into_inner();
        if start >= day.ends() || end > day.ends() {
            let outside = day.face(start.max(end));
            problems.error(path, format!("{outside} is outside the day; {hours}"));
        } else if end < start {
            let fault =
                format!("this ends at {}, before it starts at {}", day.face(end), day.face(start));
            problems.error(path, format!("{fault}; swap them, or split it, as {hours}"));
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
    for it in &town.characters {
        for (index, scope) in it.scopes.iter().enumerate() {
            within(scope.from, scope.to, format!("character.{}.scopes.{index}", it.id));
        }
    }
    town.things.iter().for_each(|it| within(it.from, it.to, format!("thing.{}", it.id)));
    town.votes.iter().for_each(|it| within(it.from, it.to, format!("vote.{}", it.id)));
    town.drains.iter().for_each(|it| within(it.from, it.to, format!("drain.{}", it.id)));
    town.asides.iter().for_each(|it| within(it.from, it.to, format!("aside.{}", it.id)));
    town.code_words.iter().for_each(|it| within(it.from, it.to, format!("code_word.{}", it.id())));
    town.turning_points
        .iter()
        .for_each(|it| within(it.at, None, format!("turning_point.{}.at", it.id)));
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
