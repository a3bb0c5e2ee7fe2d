//! What one server knows of its own health. It is in memory, as the database may be what is wrong.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use figurines_core::api::traffic::Trouble;
use figurines_core::game::{Happening, Input};
use figurines_core::time::{Span, WallTime};

use crate::store::{Batch, Entry};

/// How long a trouble is shown after it was last raised, if nothing clears it.
const SHOWN_FOR: Span = Span::minutes(30);

#[derive(Default)]
pub struct Vitals {
    troubles: Mutex<BTreeMap<Trouble, (String, WallTime)>>,
    counts: Mutex<Counts>,
}

/// Since this server started.
#[derive(Debug, Default, Clone, Copy)]
pub struct Counts {
    pub commits: u64,
    pub texts_played: u64,
    pub refused: u64,
    pub texts_written: u64,
    pub rows: u64,
    pub webhooks_refused: u64,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Vitals {
    pub fn raise(&self, trouble: Trouble, words: String, now: WallTime) {
        if lock(&self.troubles)
            .insert(trouble, (words.clone(), now))
            .is_none_or(|(before, _)| before != words)
        {
            tracing::warn!(?trouble, "{words}");
        }
    }

    pub fn cannot_store(&self, error: &anyhow::Error, now: WallTime) {
        let words = format!(
            "Nothing can be stored, so play has stopped and new texts are refused. It resumes by itself once the disk has room and the database answers. The cause: {}.",
            error.root_cause()
        );
        self.raise(Trouble::Database, words, now);
    }

    pub fn clear(&self, trouble: Trouble) {
        if lock(&self.troubles).remove(&trouble).is_some() {
            tracing::info!(?trouble, "the trouble is over");
        }
    }

    pub fn troubles(&self, now: WallTime) -> Vec<(Trouble, String)> {
        let mut troubles = lock(&self.troubles);
        // Only a start reads the town's folder again.
        troubles
            .retain(|trouble, (_, raised)| *trouble == Trouble::Town || now - *raised < SHOWN_FOR);
        troubles.iter().map(|(trouble, (words, _))| (*trouble, words.clone())).collect()
    }

    pub fn count(&self, batch: &Batch) {
        let mut counts = lock(&self.counts);
        counts.commits += 1;
        counts.rows += (batch.records.len() + batch.screen.len()) as u64;
        for step in &batch.steps {
            let (events, texts) = (&step.outcome.events, &step.outcome.texts);
            counts.texts_played +=
                u64::from(matches!(step.entry, Entry::Input(Input::Text { .. })));
            counts.refused +=
                events.iter().filter(|it| matches!(it.what, Happening::Refused(_))).count() as u64;
            counts.texts_written += texts.len() as u64;
            counts.rows += (1 + events.len() + texts.len()) as u64;
        }
    }

    pub fn refuse_webhook(&self, now: WallTime) {
        lock(&self.counts).webhooks_refused += 1;
        let words = "A request that claims to be from the SMS gateway was refused for its signature. If it was, players' texts are not getting in: check `public_url` and the gateway's keys.";
        self.raise(Trouble::Webhook, words.into(), now);
    }

    pub fn counts(&self) -> Counts {
        *lock(&self.counts)
    }
}
