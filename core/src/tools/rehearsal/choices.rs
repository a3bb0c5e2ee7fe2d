//! What the audience chose, and what came of it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Findings, Plan};
use crate::ids::{EndingId, PlayerId};
use crate::rules::{Game, GameEvent, Happening};
use crate::time::Span;
use crate::town::{Level, Owner, Response};

/// One who texts for longer than this has had a fair chance to choose.
const STAYING: Span = Span::hours(48);

#[derive(Debug, Default)]
pub struct Choices(BTreeMap<PlayerId, u32>);

/// One of the town's qualities through a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct QualityFigures {
    /// At the end of the story.
    pub last: Level,
    /// At the end of each game hour.
    pub by_hour: Vec<Level>,
}

/// How one audience's story came out.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct EndingTrial {
    pub players: u32,
    pub seed: u64,
    pub ending: Option<EndingId>,
}

impl EndingTrial {
    /// A plan for each of so many seeds at each size, counting from the seed of `first`.
    pub fn plans(first: &Plan, sizes: &[u32], seeds: u32) -> Vec<Plan> {
        let seeds = (0..seeds).map(|nth| first.seed.wrapping_add(nth.into()));
        let pairs =
            sizes.iter().flat_map(|&players| seeds.clone().map(move |seed| (players, seed)));
        pairs
            .map(|(players, seed)| Plan { players, seed, stories: Vec::new(), ..first.clone() })
            .collect()
    }
}

impl Choices {
    pub fn count(&mut self, event: &GameEvent) {
        if let Happening::DilemmaAnswered { response: Response::Chosen(_), .. } = event.what {
            event.player.inspect(|&player| *self.0.entry(player).or_default() += 1);
        }
    }

    pub fn end_hour(found: &mut Findings, game: &Game) {
        for (id, _) in game.release().town.qualities.iter().filter(|(_, it)| it.of == Owner::Town) {
            let Some(level) = game.quality(None, id) else { continue };
            let figures = found
                .qualities
                .entry(id.clone())
                .or_insert(QualityFigures { last: level.clone(), by_hour: Vec::new() });
            figures.by_hour.push(level.clone());
            figures.last = level;
        }
    }

    /// A vote counts once, however often it was changed.
    pub fn conclude(&self, found: &mut Findings, game: &Game) {
        let mut made = Vec::new();
        for (id, player) in game.players() {
            let votes = player.past.votes.values().flatten().count() as u32;
            let choices = self.0.get(&id).copied().unwrap_or(0) + votes;
            let attendance = player.attendance;
            let stayed =
                attendance.last_text.is_some_and(|last| last - attendance.joined > STAYING);
            found.stayers += u32::from(stayed);
            found.stayers_without_a_choice += u32::from(stayed && choices == 0);
            let counts = &mut found.players_by_choices;
            counts.resize(counts.len().max(choices as usize + 1), 0);
            counts[choices as usize] += 1;
            made.push(choices);
        }
        made.sort_unstable();
        found.choices_median = made.get(made.len().saturating_sub(1) / 2).copied().unwrap_or(0);
        found.ending = game.ending().map(|it| it.id.clone());
    }
}
