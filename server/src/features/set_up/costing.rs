//! What a run will send. That depends on its town and its calendar, so bots play them.

use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use figurines_core::protocol::set_up::{Costing, GetCosting};
use figurines_core::rules::Setup;
use figurines_core::run::Run;
use figurines_core::time::{Calendar, Span};
use figurines_core::tools::rehearsal::{Mix, Plan, Rehearsal};
use figurines_core::town::{Release, Tuning};
use tokio::sync::watch;

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::calendar::{self, Coming};
use crate::http::Answer;
use crate::settings::Settings;

/// A larger run is rehearsed at this size, with its share of the rate.
const MOST_REHEARSED: u32 = 1_000;

/// One is played at a time. It stops if another takes its place.
static LATEST: Mutex<Option<(Brief, watch::Receiver<Costing>)>> = Mutex::new(None);

/// All that the result depends on.
#[derive(Clone)]
pub struct Brief {
    pub release: Arc<Release>,
    pub calendar: Calendar,
    pub tuning: Tuning,
    pub players: u32,
    pub mix: Mix,
    /// In segments a second.
    pub rate: f64,
}

impl Brief {
    pub fn of(Coming { release, calendar, tuning }: Coming, settings: &Settings) -> Self {
        Self {
            release,
            calendar,
            tuning,
            players: settings.bill.players,
            mix: settings.expected_mix(),
            rate: settings.gateway.rate,
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        let lengths = |it: &Self| {
            Vec::from_iter(it.calendar.sessions().iter().map(|it| it.closes - it.opens))
        };
        (self.players, self.mix, self.rate, &self.tuning, lengths(self))
            == (other.players, other.mix, other.rate, &other.tuning, lengths(other))
            && self.release.authored() == other.release.authored()
    }

    /// `goes_on` is told how far it has come, in thousandths, and may stop it.
    pub fn play(self, goes_on: impl Fn(u64) -> bool) -> Costing {
        let Self { release, calendar, tuning, players, mix, rate } = self;
        let rehearsed = players.min(MOST_REHEARSED);
        let sending_rate =
            (rate * 3_600.0 * f64::from(rehearsed) / f64::from(players)).ceil() as u32;
        let plan = Plan { players: rehearsed, mix, sending_rate, ..Plan::default() };
        let mut now = calendar.sessions().first().map(|it| it.opens).unwrap_or_default();
        let run = Run::new(release, Setup { calendar, tuning, seed: plan.seed, now });
        let mut rehearsal = match Rehearsal::of(run, &plan) {
            Ok(rehearsal) => rehearsal,
            Err(why) => return Costing::Failed(why.to_string()),
        };
        while rehearsal.play_until(now, &mut |_, _, _, _| {}) {
            now = now + Span::minutes(5);
            if !goes_on(rehearsal.progress()) {
                return Costing::Playing(rehearsal.progress());
            }
        }
        let found = rehearsal.finish(&mut |_, _, _, _| {});
        let segments = found.segments_out * u64::from(players) / u64::from(rehearsed);
        Costing::Played { players, segments, longest_wait: found.longest_wait }
    }

    /// How it stands. It is begun if need be.
    pub fn costing(self) -> Costing {
        let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
        latest.take_if(|(brief, _)| !brief.is_like(&self));
        let (_, standing) = latest.get_or_insert_with(|| {
            let (sender, standing) = watch::channel(Costing::Playing(0));
            let brief = self.clone();
            // The runtime would wait for one of its own threads before it stopped.
            std::thread::spawn(move || {
                sender.send(brief.play(|it| sender.send(Costing::Playing(it)).is_ok()))
            });
            (self, standing)
        });
        standing.borrow().clone()
    }
}

pub async fn costing(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    _: GetCosting,
) -> Answer<Costing> {
    let coming: Result<_> = calendar::coming(&db, &engine, settings.clone()).await?;
    Ok(coming.map_or_else(
        |why| Costing::Failed(why.to_string()),
        |it| Brief::of(it, &settings).costing(),
    ))
}
