//! Missions that cannot be won, and why.

use std::ops::RangeInclusive;

use crate::ids::{DestinationId, MissionId};
use crate::time::{GameTime, Span};
use crate::town::{Criterion, Mission, Problems, Release, Schedule, Side, Thing, Trigger};

pub fn check(release: &Release, problems: &mut Problems) {
    for mission in &release.town.missions {
        let path = format!("mission.{}", mission.id);
        if let Some(reason) = why_unwinnable(release, mission) {
            problems.warning(&path, format!("`{}` cannot be won: {reason}", mission.id));
        }
        let sees_recovery =
            mission.criteria.iter().any(|it| matches!(it.when, Trigger::InNeedReachesHealth(_)));
        if mission.in_need && mission.time_limit.is_none() && !sees_recovery {
            let message = "if the player in need recovers by other means, this never ends; give it a `time_limit`";
            problems.warning(path, message);
        }
    }
}

fn why_unwinnable(release: &Release, mission: &Mission) -> Option<String> {
    if let Some(circle) = way_back(release, &mission.id, &mission.id, &mut Vec::new()) {
        return Some(format!("its prerequisites go round in a circle ({circle}); remove one"));
    } else if usize::from(mission.after_missions) >= release.town.missions.len() {
        return Some("the town has too few other missions; lower `after_missions`".into());
    } else if mission.ways_to_win().next().is_none() {
        return Some("nothing ends it in success; give a criterion `ends = \"success\"`".into());
    }
    let day = release.day();
    let ranges = || mission.scopes.iter().map(|scope| day.range(scope.from, scope.to));
    let first = ranges().map(|it| *it.start()).min()?;
    let last = ranges().map(|it| *it.end()).max()?;
    let window =
        first..=mission.time_limit.map_or(day.ends(), |limit| day.ends().min(last + limit));
    let attempt = Attempt { release, mission, window };
    // One open way is enough. Otherwise the first way's obstacle is the one to name.
    let obstacles: Option<Vec<String>> =
        mission.ways_to_win().map(|way| attempt.obstacle(way)).collect();
    obstacles?.into_iter().next()
}

/// The way from `from` to `start`, if its prerequisites lead there.
fn way_back<'a>(
    release: &'a Release,
    from: &MissionId,
    start: &MissionId,
    seen: &mut Vec<&'a MissionId>,
) -> Option<String> {
    let mission = release.mission(from)?;
    mission.after_failing.iter().chain(&mission.after_completing).find_map(|earlier| {
        if earlier == start {
            return Some(format!("`{from}` after `{start}`"));
        } else if seen.contains(&earlier) {
            return None;
        }
        seen.push(earlier);
        Some(format!("`{from}` after {}", way_back(release, earlier, start, seen)?))
    })
}

struct Attempt<'a> {
    release: &'a Release,
    mission: &'a Mission,
    /// When anyone can be on the mission.
    window: RangeInclusive<GameTime>,
}

impl Attempt<'_> {
    fn obstacle(&self, way: &Criterion) -> Option<String> {
        let things: Vec<&Thing> =
            self.release.town.things.iter().filter(|it| way.calls_for(it)).collect();
        if way.needs_a_thing() {
            let spawns =
                || things.iter().flat_map(|thing| &thing.spawns).filter(|spawn| spawn.count > 0);
            let name =
                things.first().map_or("thing of that kind".to_owned(), |it| format!("`{}`", it.id));
            let Some(first) = spawns().next() else {
                return Some(format!("no {name} ever spawns; give one `spawns`"));
            };
            if !spawns().any(|spawn| self.can_reach(&spawn.at, spawn.side)) {
                let barrier = self.barrier(&first.at, first.side);
                return Some(format!("every {name} lies where {barrier}; spawn one elsewhere"));
            }
        }
        if let Some((at, side)) = way.destination().zip(way.side())
            && !self.can_reach(&at, side)
        {
            let barrier = self.barrier(&at, side);
            return Some(format!("it must be done where {barrier}; drop `side`, or add a `move`"));
        }
        let has_a_goal = way.destination().is_some() || way.needs_the_player_in_need();
        self.lack_of_time(u32::from(way.needs_a_thing()) + u32::from(has_a_goal))
    }

    /// Whether the door ever lets players to that side in the mission's hours, or content puts them there.
    fn can_reach(&self, at: &DestinationId, side: Side) -> bool {
        let Some(destination) = self.release.destination(at) else { return true };
        let day = self.release.day();
        let ranges = destination.descriptions.iter().map(|it| day.range(it.from, it.to));
        let changes = ranges.flat_map(|it| [*it.start(), *it.end()]);
        let mut moments = changes
            .filter(|it| self.window.contains(it) && it < self.window.end())
            .chain([*self.window.start()]);
        let events = self.release.town.events.iter();
        let events = events.filter(|it| it.scopes.iter().any(|scope| scope.at.contains(at)));
        let mut effects =
            events.map(|it| &it.effect).chain(self.mission.criteria.iter().map(|it| &it.effect));
        let turns = self
            .release
            .town
            .turning_points
            .iter()
            .flat_map(|it| [&it.outcome].into_iter().chain(&it.otherwise));
        let mut conditions =
            destination.descriptions.iter().map(|it| &it.condition).chain([&destination.condition]);
        let may_change = conditions.any(Option::is_some)
            || turns.flat_map(|it| it.open.iter().chain(&it.close)).any(|it| it == at);
        may_change
            || moments.any(|moment| {
                destination.is_open(moment, &**self.release) == (side == Side::Inside)
            })
            || (destination.has_inside() && effects.any(|effect| effect.moves == Some(side)))
    }

    fn barrier(&self, at: &DestinationId, side: Side) -> String {
        let day = self.release.day();
        let hours =
            format!("from {} to {}", day.face(*self.window.start()), day.face(*self.window.end()));
        match side {
            Side::Inside => {
                format!("nobody can go, behind the door of `{at}`, which is shut {hours}")
            }
            Side::Outside => {
                format!("nobody stays, outside `{at}`, whose open door takes everyone in {hours}")
            }
        }
    }

    fn lack_of_time(&self, journeys: u32) -> Option<String> {
        let story = self.release.day().ends() - GameTime(0);
        let schedules = &self.release.town.schedules;
        let left = self.release.day().ends() - *self.window.start();
        let time = self.mission.time_limit.map_or(left, |limit| limit.min(left));
        let usual = [Schedule::default()];
        if schedules.is_empty() { &usual[..] } else { schedules }.iter().find_map(|schedule| {
            let real = i128::from(schedule.tuning.delays.quiet.millis()) * i128::from(journeys);
            let game = real * i128::from(story.millis())
                / i128::from(schedule.open_time().millis().max(1));
            let needed = Span::seconds(i64::try_from(game / 1_000).unwrap_or(i64::MAX));
            (needed > time).then(|| {
                let id = &schedule.id;
                format!(
                    "its destination can't be reached in time, as on schedule `{id}` the way \
                    takes {needed} of its {time}; allow more"
                )
            })
        })
    }
}
