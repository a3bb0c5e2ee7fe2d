//! `figurines replay`.

use std::io::{Write, stdout};

use anyhow::{Result, bail, ensure};
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::figures::counted;
use figurines_core::rules::GameEvent;
use figurines_core::run::{Outcome, Run};
use figurines_core::time::WallTime;

use crate::db::{Db, Row, sql};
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
            given.compare(&db).await?;
            events += given.events.len() as u64;
            texts += given.texts.len() as u64;
        }
        let count = "SELECT COUNT(*) FROM events WHERE input > $1 AND input <= $2";
        let kept = db.count(sql!(count, progress.last_input, done)).await?;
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

    async fn compare(&self, db: &Db) -> Result<()> {
        const DIFFERS: &str = "the replay differs from what was stored, first at";
        if let (Some((_, first)), Some((_, last))) = (self.events.first(), self.events.last()) {
            let query =
                "SELECT input, version, body FROM events WHERE id >= $1 AND id <= $2 ORDER BY id";
            let query = sql!(query, first.id, last.id);
            let kept = db.all(query, |row| Ok((row.get("input")?, row.body()?))).await?;
            if let Some((input, event)) = first_difference(&self.events, kept) {
                bail!("{DIFFERS} event {} of input {input}, at {}", event.id, moment(event.wall));
            }
        }
        if let (Some(first), Some(last)) = (self.texts.first(), self.texts.last()) {
            let query = "SELECT version, body FROM outbox WHERE id >= $1 AND id <= $2 ORDER BY id";
            let kept = db.all(sql!(query, first.id, last.id), Row::body).await?;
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
