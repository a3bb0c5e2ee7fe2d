//! A server that does not lead keeps its own copy of the game, by playing the leader's journal.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

use anyhow::Result;
use figurines_core::api::traffic::Trouble;

use super::Engine;
use crate::store::{Batch, Fenced, Holder, Played, Step};

const LOOK_EVERY: Duration = Duration::from_millis(200);

impl Engine {
    /// Leads whenever no other server does, and follows otherwise, until the host stops.
    pub async fn run_in_turn(mut self, holder: Holder) -> Result<()> {
        let mut is_in_step = true;
        while !self.host.is_stopping() {
            if self.host.leads() {
                match self.lead().await {
                    Err(error) if error.is::<Fenced>() => {
                        tracing::warn!("{error}, so this one now follows");
                    }
                    ended => {
                        return ended
                            .and(self.host.store().give_up(self.running.progress.fence).await);
                    }
                }
                self.host.set_lead(None);
                is_in_step = false;
            }
            is_in_step = match self.follow(&holder, is_in_step).await {
                Ok(()) => true,
                Err(error) => {
                    self.host.vitals().cannot_store(&error, self.host.now());
                    tokio::time::sleep(LOOK_EVERY).await;
                    false
                }
            };
        }
        Ok(())
    }

    async fn follow(&mut self, holder: &Holder, is_in_step: bool) -> Result<()> {
        if let Some(running) = self.host.store().take_lapsed(holder).await? {
            tracing::info!("this server now leads");
            (self.noted_alive, self.running) = (running.progress.alive_at, running);
            self.host.show(self.game());
            self.host.set_lead(Some(self.running.progress.fence));
            return Ok(());
        }
        if !is_in_step || !self.play_journal().await? {
            self.running = self.host.store().load().await?;
            self.host.show(self.game());
            self.host.announce([].into());
        }
        self.host.vitals().clear(Trouble::Database);
        self.answer_until(tokio::time::sleep(LOOK_EVERY)).await;
        Ok(())
    }

    /// Says whether it could. After a gap, an erasure or a panic, the game must be read afresh.
    async fn play_journal(&mut self) -> Result<bool> {
        loop {
            let (running, mut batch) = (&mut self.running, Batch::default());
            for Played { seq, at, entry } in
                self.host.store().journal(running.progress.last_input).await?
            {
                if seq != running.progress.last_input + 1 {
                    return Ok(false);
                }
                running.progress.last_input = seq;
                let play = || entry.play(&mut running.game, at, self.rules);
                let outcome = catch_unwind(AssertUnwindSafe(play));
                // The leader's sweep is about to change the journal.
                let Some(outcome) = outcome.ok().filter(|it| it.erasure.is_none()) else {
                    return Ok(false);
                };
                batch.steps.push(Step { key: None, at, entry, outcome, fault: None });
            }
            if batch.steps.is_empty() {
                return Ok(true);
            }
            drop(running.game.take_changes());
            self.host.show(&running.game);
            self.host.committed(&batch);
        }
    }
}
