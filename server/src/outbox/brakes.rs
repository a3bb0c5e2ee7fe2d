//! What stops all sending. It is stored, as any server may learn of it.

use anyhow::Result;
use figurines_core::api::traffic::Trouble;
use figurines_core::time::WallTime;
use serde::{Deserialize, Serialize};

use crate::store::{Fact, Store};

/// The gateway has taken a text, and then failed it for a fault of the whole account.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Suspension {
    pub why: String,
    pub at: WallTime,
}

#[derive(Debug, Default)]
pub struct Brakes {
    /// Until an admin says otherwise.
    pub is_held: bool,
    pub suspension: Option<Suspension>,
}

impl Brakes {
    pub async fn read(store: &Store) -> Result<Self> {
        Ok(Self {
            is_held: store.fact(Fact::SendingHeld).await?.unwrap_or(false),
            suspension: store.fact(Fact::Suspension).await?.flatten(),
        })
    }

    /// Unless a later report has renewed it.
    pub async fn lift_suspension(&mut self, store: &Store) -> Result<()> {
        let lift = |stored: &mut Option<Suspension>| {
            stored.take_if(|it| Some(&*it) == self.suspension.as_ref());
            anyhow::Ok(stored.clone())
        };
        self.suspension = store.amend(Fact::Suspension, None, lift).await??;
        Ok(())
    }

    pub fn troubles(self) -> impl Iterator<Item = (Trouble, String)> {
        let held = "No text is being sent. This run was restored without its own ledger, so it may not know who has texted STOP or been erased since the backup, nor what has been spent.";
        let suspended = self.suspension.map(|it| {
            (
                Trouble::Gateway,
                format!(
                    "The SMS gateway takes texts and then fails them: {}. They wait on disk.",
                    it.why
                ),
            )
        });
        self.is_held.then(|| (Trouble::Held, held.to_owned())).into_iter().chain(suspended)
    }
}
