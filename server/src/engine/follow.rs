//! A server that does not lead keeps its own copy of the game, by playing the leader's journal.

use std::time::Duration;

use anyhow::Result;
use figurines_core::protocol::traffic::Trouble;

use super::archive::Played;
use super::journal;
use super::turn::contained;
use super::{Engine, Fenced, Step, Stored, lease, state};

const LOOK_EVERY: Duration = Duration::from_millis(200);

impl Engine {
    /// Leads whenever no other server does, and follows otherwise, until the server stops.
    pub async fn run(mut self) -> Result<()> {
        let mut is_in_step = true;
        while !self.shared.notifier.is_stopping() {
            if self.handle().leads() {
                match self.lead().await {
                    Err(error) if error.is::<Fenced>() => {
                        tracing::warn!("{error}, so this one now follows");
                    }
                    ended => {
                        return ended.and(
                            lease::give_up(&self.shared.db, self.stored.progress.fence).await,
                        );
                    }
                }
                self.shared.lead.send_replace(None);
                is_in_step = false;
            }
            let followed = self.follow(is_in_step).await;
            is_in_step = followed.is_ok();
            if let Err(error) = followed {
                if error.is::<lease::OtherVersion>() {
                    return Err(error);
                }
                self.shared.notifier.troubles().cannot_store(&error);
                tokio::time::sleep(LOOK_EVERY).await;
            }
        }
        Ok(())
    }

    async fn follow(&mut self, is_in_step: bool) -> Result<()> {
        if let Some(stored) = lease::take_lapsed(&self.shared.db, &self.id).await? {
            tracing::info!("this server now leads");
            self.adopt(stored);
            self.shared.lead.send_replace(Some(self.stored.progress.fence));
            return Ok(());
        }
        lease::ensure_same_version(&self.shared.db, &self.id).await?;
        if !is_in_step || !self.play_journal().await? {
            self.adopt(state::load(&self.shared.db).await?);
            self.shared.notifier.announce([]);
        }
        self.shared.notifier.troubles().clear(Trouble::Database);
        self.answer_until(tokio::time::sleep(LOOK_EVERY)).await;
        Ok(())
    }

    /// Says whether it could. After a gap, an erasure or a panic, the game must be read afresh.
    async fn play_journal(&mut self) -> Result<bool> {
        loop {
            let Stored { run, progress } = &mut self.stored;
            let mut steps = Vec::new();
            for Played { seq, at, entry, .. } in
                journal::page(&self.shared.db, progress.last_input).await?
            {
                if seq != progress.last_input + 1 {
                    return Ok(false);
                }
                progress.last_input = seq;
                match contained(None, at, || entry.play(run, at, self.rules)) {
                    Ok(outcome) if outcome.erasure.is_none() => {
                        steps.push(Step::own(at, entry, outcome));
                    }
                    // After an erasure, the leader's sweep is about to change the journal.
                    _ => return Ok(false),
                }
            }
            if steps.is_empty() {
                return Ok(true);
            }
            drop(run.take_changes());
            self.show(&steps);
        }
    }
}
