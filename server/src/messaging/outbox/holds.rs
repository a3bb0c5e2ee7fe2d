//! What stops all sending. It is stored, as any server may learn of it.

use std::collections::BTreeMap;

use anyhow::Result;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::WallTime;
use serde::{Deserialize, Serialize};

use crate::db::{Db, Fact};
use crate::messaging::Messaging;

/// Whether sending waits for an admin, after a restore.
pub const HELD: Fact<bool> = Fact::named("sending_held");
pub(super) const SUSPENSION: Fact<Option<Suspension>> = Fact::named("suspension");
/// What the leader's sender finds wrong, for every server's console.
pub const TROUBLES: Fact<BTreeMap<Trouble, String>> = Fact::named("sending_troubles");

/// The gateway has taken a text, and then failed it for a fault of the whole account.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Suspension {
    pub why: String,
    pub at: WallTime,
}

#[derive(Default)]
pub(super) struct Holds {
    pub is_held: bool,
    pub suspension: Option<Suspension>,
}

impl Holds {
    pub async fn read(db: &Db) -> Result<Self> {
        Ok(Self { is_held: HELD.get(db).await?, suspension: SUSPENSION.get(db).await? })
    }

    /// Unless a later report has renewed it.
    pub async fn lift_suspension(&mut self, db: &Db) -> Result<()> {
        let lift = |stored: &mut Option<Suspension>| {
            stored.take_if(|it| Some(&*it) == self.suspension.as_ref());
            stored.clone()
        };
        self.suspension = SUSPENSION.update(db, None, lift).await?;
        Ok(())
    }
}

/// For a run that has been restored, whose gateway may long since have been mended.
pub async fn forget_troubles(db: &Db) -> Result<()> {
    SUSPENSION.set(db, &None).await?;
    TROUBLES.set(db, &BTreeMap::new()).await
}

impl Messaging {
    /// This server's own, and those of sending.
    pub async fn troubles(&self) -> BTreeMap<Trouble, String> {
        let mut troubles = self.0.notifier.troubles().all();
        // The database would keep whoever asks waiting.
        if !troubles.contains_key(&Trouble::Database) {
            troubles.extend(stored_troubles(&self.0.db).await.unwrap_or_default());
        }
        troubles
    }
}

async fn stored_troubles(db: &Db) -> Result<BTreeMap<Trouble, String>> {
    let mut troubles = TROUBLES.get(db).await?;
    let Holds { is_held, suspension } = Holds::read(db).await?;
    if is_held {
        let words = "No text is being sent. This run was restored without its own ledger, so it \
            may not know who has texted STOP or been erased since the backup, nor what has been \
            spent.";
        troubles.insert(Trouble::Held, words.to_owned());
    }
    if let Some(Suspension { why, .. }) = suspension {
        troubles.insert(
            Trouble::Gateway,
            format!("The SMS gateway takes texts and then fails them: {why}. They wait on disk."),
        );
    }
    Ok(troubles)
}
