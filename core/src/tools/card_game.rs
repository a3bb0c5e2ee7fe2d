//! Playing the game on the cards many times over, to see whether a spread of traits suits it.
//!
//! In turn a player shows a card from their hand. Each other whose hand has one that shares a trait
//! discards one such. If any did, the card goes too; if none, it lies face up and is safe. It ends when
//! nobody could discard, as only one has a hand left. Whoever has most cards wins.

use serde::Serialize;

use crate::dice::Dice;
use crate::town::card::deck;

pub const HAND: usize = 5;
pub const PLAYERS: std::ops::RangeInclusive<usize> = 3..=6;
pub const GOOD_LENGTH: std::ops::RangeInclusive<u32> = 5..=15;

#[derive(Debug, PartialEq, Serialize)]
pub struct Trial {
    pub players: usize,
    pub mean_turns: f64,
    /// The share of games that were of a good length.
    pub in_range: f64,
    /// The share of games that each seat won. A shared win is split.
    pub wins: Vec<f64>,
}

impl Trial {
    /// None if the deck is too small to deal from.
    pub fn of(spread: &[usize], players: usize, games: u32, seed: u64) -> Option<Self> {
        let mut deck = Some(deck(spread)).filter(|it| it.len() >= players * HAND)?;
        let dice = &mut Dice::new(seed);
        let each = 1.0 / f64::from(games);
        let mut trial = Self { players, mean_turns: 0.0, in_range: 0.0, wins: vec![0.0; players] };
        for _ in 0..games {
            dice.shuffle(&mut deck);
            let (turns, left) =
                play(deck.chunks(HAND).take(players).map(|it| it.iter().collect()).collect());
            trial.mean_turns += each * f64::from(turns);
            trial.in_range += each * f64::from(GOOD_LENGTH.contains(&turns));
            let winners = Vec::from_iter(
                (0..players).filter(|&seat| left.iter().all(|&it| it <= left[seat])),
            );
            winners.iter().for_each(|&seat| trial.wins[seat] += each / winners.len() as f64);
        }
        Some(trial)
    }

    /// How far the luckiest or unluckiest seat is from its fair share.
    pub fn favour(&self) -> f64 {
        self.wins.iter().map(|it| (it - 1.0 / self.players as f64).abs()).fold(0.0, f64::max)
    }
}

/// The turns that it takes, and the cards that each has left. The hands are in no order, so the first
/// card is as good as one at random.
fn play(mut hands: Vec<Vec<&Vec<usize>>>) -> (u32, Vec<usize>) {
    let mut safe = vec![0; hands.len()];
    let mut turns = 0;
    for seat in (0..hands.len()).cycle() {
        if hands.iter().filter(|it| !it.is_empty()).count() < 2 {
            break;
        }
        let Some(shown) = hands[seat].pop() else { continue };
        turns += 1;
        let others = hands.iter_mut().enumerate().filter(|it| it.0 != seat).map(|it| it.1);
        let discarded = others.filter_map(|hand| {
            let at = hand.iter().position(|card| card.iter().zip(shown).any(|(a, b)| a == b))?;
            Some(hand.remove(at))
        });
        safe[seat] += usize::from(discarded.count() == 0);
    }
    (turns, hands.iter().zip(safe).map(|(hand, safe)| hand.len() + safe).collect())
}
