//! The texts that are kept to be read: a few whole stories, and one win of each mission.

use std::collections::BTreeMap;

use super::{MissionFigures, Story, StoryLine};
use crate::ids::{MissionId, PlayerId};
use crate::protocol::Direction;
use crate::rules::{Game, GameEvent, Happening};
use crate::tools::bots::Troupe;
use crate::town::MissionEnd;

#[derive(Debug, Default)]
pub struct Stories {
    wanted: Vec<PlayerId>,
    whole: BTreeMap<PlayerId, Story>,
    missions: BTreeMap<MissionId, MissionFigures>,
    /// Tries at missions that nobody has won yet, and whether they are won and await their last text.
    attempts: BTreeMap<PlayerId, (MissionId, Story, bool)>,
}

fn blank(game: &Game, troupe: &Troupe, player: PlayerId) -> Option<Story> {
    let name = game.player(player)?.profile.nickname.clone();
    Some(Story { player, name, temperament: troupe.temperament(player)?, lines: Vec::new() })
}

impl Stories {
    pub fn new(game: &Game, wanted: Vec<PlayerId>) -> Self {
        let ids = game.release().town.missions.iter().map(|mission| mission.id.clone());
        let missions = ids
            .map(|id| (id.clone(), MissionFigures { id, given: 0, won: 0, failed: 0, win: None }));
        Self { wanted, missions: missions.collect(), ..Self::default() }
    }

    /// Follows a newcomer who was asked for, or who is the first of their kind that will stay.
    pub fn introduce(&mut self, game: &Game, troupe: &Troupe, player: PlayerId) {
        let is_first =
            self.whole.values().all(|story| Some(story.temperament) != troupe.temperament(player));
        if self.wanted.contains(&player) || (is_first && troupe.is_steadfast(player)) {
            self.whole.extend(blank(game, troupe, player).map(|story| (player, story)));
        }
    }

    pub fn follow(&mut self, game: &Game, troupe: &Troupe, event: &GameEvent) -> Option<()> {
        let player = event.player?;
        match &event.what {
            Happening::MissionGiven { mission, .. } => {
                let figures = self.missions.get_mut(mission)?;
                figures.given += 1;
                if figures.win.is_none() {
                    self.attempts
                        .insert(player, (mission.clone(), blank(game, troupe, player)?, false));
                }
            }
            Happening::MissionEnded { mission, ending: MissionEnd::Success, .. } => {
                self.missions.get_mut(mission)?.won += 1;
                self.attempts.get_mut(&player)?.2 = true;
            }
            Happening::MissionEnded { mission, ending: MissionEnd::Failure, .. } => {
                self.missions.get_mut(mission)?.failed += 1;
                self.attempts.remove(&player);
            }
            _ => {}
        }
        Some(())
    }

    pub fn write(&mut self, game: &Game, player: PlayerId, direction: Direction, text: &str) {
        let line = || StoryLine { time: game.town_time(), direction, text: text.to_owned() };
        if let Some(story) = self.whole.get_mut(&player) {
            story.lines.push(line());
        }
        let Some((mission, attempt, is_won)) = self.attempts.get_mut(&player) else { return };
        attempt.lines.push(line());
        let is_over = *is_won && direction == Direction::Out;
        if is_over && let Some(figures) = self.missions.get_mut(mission) {
            figures.win.get_or_insert_with(|| attempt.clone());
            self.attempts.retain(|_, (other, ..)| *other != figures.id);
        }
    }

    pub fn conclude(mut self, game: &Game) -> (Vec<MissionFigures>, Vec<Story>) {
        let missions =
            game.release().town.missions.iter().filter_map(|it| self.missions.remove(&it.id));
        (missions.collect(), self.whole.into_values().collect())
    }
}
