//! `figurines cards`.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use figurines_core::tools::card_game::{GOOD_LENGTH, HAND, PLAYERS, Trial};
use figurines_core::town::card::Card;

use crate::towns;

const GAMES: u32 = 20_000;

#[derive(clap::Args)]
pub struct Cards {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    /// Try so many values of each trait, such as 6,6,6, in place of the town's
    #[arg(long, value_name = "N,N,N", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u8).range(2..=Card::MOST_VALUES as i64))]
    spread: Vec<u8>,
}

impl Cards {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let spread = match &self.spread[..] {
            [] => towns::release(self.town.as_deref())?.town.card.spread(),
            given => given.iter().map(|&it| it.into()).collect(),
        };
        ensure!(
            !spread.is_empty(),
            "the town's cards have no traits; add [[card.trait]], or give --spread"
        );
        ensure!(spread.len() <= Card::MOST_TRAITS, "a card has up to {} traits", Card::MOST_TRAITS);
        let (least, most) = GOOD_LENGTH.into_inner();
        writeln!(out, "Players  Turns  {least} to {most} turns  Wins by seat, of {GAMES} games")?;
        for players in PLAYERS {
            let trial = Trial::of(&spread, players, GAMES, 1);
            let remedy = "give the first two traits more values";
            let trial = trial.with_context(|| {
                format!("the deck is too small to deal {HAND} each to {players}; {remedy}")
            })?;
            let wins =
                String::from_iter(trial.wins.iter().map(|it| format!("{:6.1}%", 100.0 * it)));
            writeln!(
                out,
                "{players:7}  {:5.1}  {:12.1}%{wins}",
                trial.mean_turns,
                100.0 * trial.in_range
            )?;
        }
        Ok(())
    }
}
