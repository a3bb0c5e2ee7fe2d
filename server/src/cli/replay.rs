//! `figurines replay`.

use std::io::{Write, stdout};

use anyhow::{Result, ensure};
use figurines_core::figures::counted;
use figurines_core::game::Game;
use figurines_core::time::WallTime;

use crate::store::Running;

#[derive(Debug, clap::Args)]
pub struct Replay {
    #[command(flatten)]
    place: super::Place,
    /// Stop at this moment, such as 2027-03-01T15:30Z [default: the last that was played]
    #[arg(long, value_name = "TIME", value_parser = read_moment)]
    until: Option<jiff::Timestamp>,
}

impl Replay {
    pub async fn run(self) -> Result<()> {
        let (store, until) =
            (self.place.open_run().await?, self.until.map_or(WallTime(i64::MAX), WallTime::from));
        let Running { mut game, progress } = store.load_checkpoint().await?;
        let stored = store.load().await?;
        ensure!(
            until >= game.now(),
            "the journal can be replayed only from its checkpoint, at {}",
            moment(game.now())
        );
        let (mut done, mut compared) = (progress.last_input, 0);
        loop {
            let (from, mut events) = (done, Vec::new());
            for played in store
                .journal(done)
                .await?
                .iter()
                .take_while(|it| it.seq <= stored.progress.last_input && it.at <= until)
            {
                done = played.seq;
                events.extend(
                    played
                        .entry
                        .play(&mut game, played.at, Game::step)
                        .events
                        .into_iter()
                        .map(|event| (done, event)),
                );
            }
            if done == from {
                break;
            }
            let (Some((_, first)), Some((_, last))) = (events.first(), events.last()) else {
                continue;
            };
            let mut kept = store.events_between(first.id, last.id).await?.into_iter();
            if let Some((seq, event)) = events.iter().find(|&it| kept.next().as_ref() != Some(it)) {
                anyhow::bail!(
                    "the replay differs from what was stored, first at event {} of input {seq}, at {}",
                    event.id,
                    moment(event.wall)
                );
            }
            compared += events.len() as u64;
        }
        let is_whole = done == stored.progress.last_input;
        ensure!(
            !is_whole || game == stored.game,
            "the replay gives the stored events, but not the stored state"
        );
        let (inputs, state) = (
            counted((done - progress.last_input).unsigned_abs(), "input"),
            if is_whole { " and the state" } else { "" },
        );
        Ok(writeln!(
            stdout(),
            "Replayed {inputs}, to {}. It matches what was stored: {}{state}.",
            moment(game.now()),
            counted(compared, "event")
        )?)
    }
}

fn moment(at: WallTime) -> String {
    at.timestamp().map(|it| format!("{it:.0}")).unwrap_or_default()
}

fn read_moment(typed: &str) -> Result<jiff::Timestamp, &'static str> {
    typed.parse().map_err(
        |_| "write it like 2027-03-01T15:30Z, or with an offset like 2027-03-01T15:30+01:00",
    )
}
