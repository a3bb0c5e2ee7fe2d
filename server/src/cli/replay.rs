//! `figurines replay`.

use std::collections::VecDeque;
use std::io::{Write, stdout};
use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::figures::counted;
use figurines_core::rules::GameEvent;
use figurines_core::run::{Outcome, Run};
use figurines_core::time::WallTime;

use crate::db::Db;
use crate::engine::archive::{self, Filed, Happened, Written};
use crate::engine::{Stored, journal, state};

#[derive(clap::Args)]
pub struct Replay {
    #[command(flatten)]
    location: super::Location,
    /// Stop at this moment, such as 2027-03-01T15:30Z [default: the last that was played]
    #[arg(long, value_name = "TIME", value_parser = read_moment)]
    until: Option<jiff::Timestamp>,
}

impl Replay {
    pub async fn run(self) -> Result<()> {
        let db = self.location.open_run().await?;
        let until = self.until.map_or(WallTime(i64::MAX), WallTime::from);
        let Stored { mut run, progress } = state::load_checkpoint(&db).await?;
        let stored = state::load(&db).await?;
        ensure!(
            until >= run.now(),
            "the journal can be replayed only from its checkpoint, at {}",
            moment(run.now())
        );
        let mut done = progress.last_input;
        let mut events = 0;
        let mut texts = 0;
        let mut is_over = false;
        let mut kept = Kept::default();
        while !is_over && done < stored.progress.last_input {
            let page = journal::page(&db, done).await?;
            ensure!(!page.is_empty(), "the journal lacks input {}", done + 1);
            let mut given = Given::default();
            for played in page.iter().take((stored.progress.last_input - done).try_into()?) {
                ensure!(played.seq == done + 1, "the journal lacks input {}", done + 1);
                is_over = played.at > until;
                if is_over {
                    break;
                }
                done = played.seq;
                given.add(done, played.entry.play(&mut run, played.at, Run::step));
            }
            given.compare(&db, &mut kept).await?;
            events += given.events.len() as u64;
            texts += given.texts.len() as u64;
        }
        let kept = count_events(&db, progress.last_input + 1..=done).await?;
        ensure!(kept == events, "{kept} events were stored, and the replay gives {events}");
        let is_whole = done == stored.progress.last_input;
        ensure!(
            !is_whole || run == stored.run,
            "the replay gives the stored events, but not the stored state"
        );
        Ok(writeln!(
            stdout(),
            "Replayed {}, to {}. It matches what was stored: {}{} {}{}.",
            counted((done - progress.last_input).unsigned_abs(), "input"),
            moment(run.now()),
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

    async fn compare(&self, db: &Db, kept: &mut Kept) -> Result<()> {
        const DIFFERS: &str = "the replay differs from what was stored, first at";
        for (input, event) in &self.events {
            let stored = read_on(db, &mut kept.events, event.id.0).await?;
            let is_same = stored.is_some_and(|it| it.input == *input && it.event == *event);
            ensure!(
                is_same,
                "{DIFFERS} event {} of input {input}, at {}",
                event.id,
                moment(event.wall)
            );
        }
        for text in &self.texts {
            let stored = read_on(db, &mut kept.texts, text.id.0).await?;
            ensure!(
                stored.is_some_and(|it| it.text == *text),
                "{DIFFERS} text {}, at {}",
                text.id,
                moment(text.wall)
            );
        }
        Ok(())
    }
}

/// What has been read of the histories, and has yet to be compared.
#[derive(Default)]
struct Kept {
    events: VecDeque<Happened>,
    texts: VecDeque<Written>,
}

/// The next row, which should have this number.
async fn read_on<T: Filed>(db: &Db, read: &mut VecDeque<T>, number: u64) -> Result<Option<T>> {
    if read.is_empty() {
        read.extend(archive::after(db, number - 1).await?);
    }
    Ok(read.pop_front())
}

async fn count_events(db: &Db, inputs: RangeInclusive<i64>) -> Result<u64> {
    let (mut count, mut last) = (0, 0);
    loop {
        let events = archive::after::<Happened>(db, last).await?;
        let Some(next) = events.last() else { return Ok(count) };
        last = next.number();
        count += events.iter().filter(|it| inputs.contains(&it.input)).count() as u64;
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
