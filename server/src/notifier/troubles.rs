//! What is wrong with one server. It is in memory, as the database may be what is wrong.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use figurines_core::protocol::traffic::Trouble;

/// How long a trouble is shown after it was last raised, if nothing clears it.
const SHOWN_FOR: Duration = Duration::from_mins(30);

#[derive(Default)]
pub struct Troubles(Mutex<BTreeMap<Trouble, Raised>>);

struct Raised {
    words: String,
    at: Instant,
}

impl Troubles {
    pub fn raise(&self, trouble: Trouble, words: impl Into<String>) {
        let words = words.into();
        let before =
            self.lock().insert(trouble, Raised { words: words.clone(), at: Instant::now() });
        if before.is_none_or(|it| it.words != words) {
            tracing::warn!(?trouble, "{words}");
        }
    }

    pub fn cannot_store(&self, error: &anyhow::Error) {
        let words = format!(
            "Nothing can be stored, so play has stopped and new texts are refused. It resumes by \
             itself once the disk has room and the database answers. The cause: {}.",
            error.root_cause()
        );
        self.raise(Trouble::Database, words);
    }

    pub fn clear(&self, trouble: Trouble) {
        if self.lock().remove(&trouble).is_some() {
            tracing::info!(?trouble, "the trouble is over");
        }
    }

    pub fn all(&self) -> BTreeMap<Trouble, String> {
        let mut troubles = self.lock();
        // Only a start reads the town's folder again.
        troubles.retain(|trouble, it| *trouble == Trouble::Town || it.at.elapsed() < SHOWN_FOR);
        troubles.iter().map(|(trouble, it)| (*trouble, it.words.clone())).collect()
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<Trouble, Raised>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
