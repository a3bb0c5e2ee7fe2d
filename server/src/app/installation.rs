//! Taking up a data folder's settings and its run: at the start, and again whenever either changes.

use std::path::PathBuf;

use anyhow::Result;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::WallTime;

use super::start;
use crate::clock::Clock;
use crate::db::Db;
use crate::engine::{Engine, ServerId, state};
use crate::features::calendar::{BASIS, Decision, REMAKE};
use crate::features::{runs, settings};
use crate::http::Services;
use crate::messaging::ledger::Ledger;
use crate::notifier::Bell;
use crate::settings::{Settings, Sources};

pub struct Installation {
    pub db: Db,
    pub sources: Sources,
    pub clock: Clock,
    pub folder: PathBuf,
}

impl Installation {
    pub async fn take_up(&self) -> Result<(Services, Engine)> {
        let Self { db, sources, clock, folder } = self;
        loop {
            let settings = settings::load(db, sources).await?;
            runs::change_over(db, &settings, clock).await?;
            let (services, engine) =
                start(db.clone(), settings, clock.clone(), ServerId::of(folder)?).await?;
            let basis = BASIS.get(db).await?;
            let decision = basis.decide_unasked(engine.game(), &services.settings, clock.now());
            // A run that has been moved must not first open on a day that passed while the server was off.
            let last_alive = state::alive_at(db).await?.unwrap_or_default();
            follow(&services, decision, last_alive).await?;
            if !services.notifier.is_restarting() {
                let ledger = std::path::absolute(folder.join(Ledger::FILE))?;
                services.messaging.ledger().keep_in(ledger).await?;
                return Ok((services, engine));
            }
            services.notifier.stop();
        }
    }
}

/// Has the run follow its settings, or says why it does not.
pub(super) async fn follow(
    services: &Services,
    decision: Result<Decision>,
    at: WallTime,
) -> Result<()> {
    let Services { db, notifier, settings, .. } = services;
    let troubles = notifier.troubles();
    match decision {
        Ok(Decision::Keep) if settings.sources.is_file_edited() => {
            let words = format!(
                "{} has been edited, which counts once the server is started again.",
                Settings::FILE
            );
            troubles.raise(Trouble::Settings, words);
        }
        Ok(Decision::Keep) => troubles.clear(Trouble::Settings),
        Ok(Decision::Change(change)) => {
            change.carry_out(db, at).await?;
            notifier.ring(Bell::Inbox);
        }
        Ok(Decision::Remake) => {
            REMAKE.set(db, &true).await?;
            notifier.restart();
        }
        Err(why) => {
            let words = format!("The run keeps its calendar, though the settings differ: {why:#}.");
            troubles.raise(Trouble::Settings, words);
        }
    }
    Ok(())
}
