//! `figurines replay`.

use std::io::{Write, stdout};

use anyhow::{Result, bail, ensure};
use figurines_core::figures::counted;
use figurines_core::game::{Game, GameEvent, Outcome};
use figurines_core::narrator::OutgoingText;
use figurines_core::time::WallTime;

use crate::store::{Running, Store};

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
        let (mut done, mut events, mut texts) = (progress.last_input, 0, 0);
        while done < stored.progress.last_input {
            let page = store.journal(done).await?;
            ensure!(!page.is_empty(), "the journal lacks input {}", done + 1);
            let (mut given, mut is_over) = (Given::default(), false);
            for played in page.iter().take((stored.progress.last_input - done).try_into()?) {
                ensure!(played.seq == done + 1, "the journal lacks input {}", done + 1);
                is_over = played.at > until;
                if is_over {
                    break;
                }
                done = played.seq;
                given.add(done, played.entry.play(&mut game, played.at, Game::step));
            }
            given.compare(&store).await?;
            (events, texts) =
                (events + given.events.len() as u64, texts + given.texts.len() as u64);
            if is_over {
                break;
            }
        }
        let kept = store.count_events_of(progress.last_input + 1..=done).await?;
        ensure!(kept == events, "{kept} events were stored, and the replay gives {events}");
        let is_whole = done == stored.progress.last_input;
        ensure!(
            !is_whole || game == stored.game,
            "the replay gives the stored events, but not the stored state"
        );
        Ok(writeln!(
            stdout(),
            "Replayed {}, to {}. It matches what was stored: {}{} {}{}.",
            counted((done - progress.last_input).unsigned_abs(), "input"),
            moment(game.now()),
            counted(texts, "text"),
            if is_whole { "," } else { " and" },
            counted(events, "event"),
            if is_whole { " and the state" } else { "" },
        )?)
    }
}

/// What a page of the journal gives when it is played again.
#[derive(Default)]
struct Given {
    /// Each with its input.
    events: Vec<(i64, GameEvent)>,
    texts: Vec<OutgoingText>,
}

impl Given {
    fn add(&mut self, input: i64, outcome: Outcome) {
        self.events.extend(outcome.events.into_iter().map(|event| (input, event)));
        self.texts.extend(outcome.texts);
    }

    async fn compare(&self, store: &Store) -> Result<()> {
        const DIFFERS: &str = "the replay differs from what was stored, first at";
        if let (Some((_, first)), Some((_, last))) = (self.events.first(), self.events.last()) {
            let kept = store.events_between(first.id, last.id).await?;
            if let Some((input, event)) = first_difference(&self.events, kept) {
                bail!("{DIFFERS} event {} of input {input}, at {}", event.id, moment(event.wall));
            }
        }
        if let (Some(first), Some(last)) = (self.texts.first(), self.texts.last()) {
            let kept = store.texts_between(first.id, last.id).await?;
            if let Some(text) = first_difference(&self.texts, kept) {
                bail!("{DIFFERS} text {}, at {}", text.id, moment(text.wall));
            }
        }
        Ok(())
    }
}

fn first_difference<T: PartialEq>(given: &[T], kept: Vec<T>) -> Option<&T> {
    let mut kept = kept.into_iter();
    given.iter().find(|&it| kept.next().as_ref() != Some(it))
}

fn moment(at: WallTime) -> String {
    at.timestamp().map(|it| format!("{it:.0}")).unwrap_or_default()
}

fn read_moment(typed: &str) -> Result<jiff::Timestamp, &'static str> {
    typed.parse().map_err(
        |_| "write it like 2027-03-01T15:30Z, or with an offset like 2027-03-01T15:30+01:00",
    )
}
