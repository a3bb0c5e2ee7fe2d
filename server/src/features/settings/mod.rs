//! Keeping what is set in the console. A server takes its settings up when it starts, so a change
//! has it restart, which no request notices.

use anyhow::Result;
use figurines_core::protocol::settings::Key;

use crate::db::{Act, Db, Fact, Tx};
use crate::http::{Answer, Failure};
use crate::notifier::Notifier;
use crate::settings::{Settings, Sources, Stored};

const STORED: Fact<Stored> = Fact::named("settings");

/// Those of `sources`, with the console's.
pub async fn load(db: &Db, sources: &Sources) -> Result<Settings> {
    sources.with(STORED.get(db).await?).settings()
}

/// Whether they have been changed since they were loaded, at any server.
pub async fn are_stale(db: &Db, settings: &Settings) -> Result<bool> {
    Ok(STORED.get(db).await?.revision != settings.sources.stored.revision)
}

/// The settings as they would be, with `stored` from the console. Nothing is stored.
pub fn propose(settings: &Settings, mut stored: Stored) -> Answer<Settings> {
    let before = &settings.sources.stored;
    if let Some(lock) = settings.sources.demo_lock() {
        return Err(Failure::conflict(lock.reason()));
    }
    stored.revision = before.revision + 1;
    for &key in Key::ALL {
        let is_set_anew =
            stored.values.get(&key).is_some_and(|it| before.values.get(&key) != Some(it));
        if let Some(lock) = settings.sources.lock(key).filter(|_| is_set_anew) {
            return Err(Failure::in_field(
                key.to_string(),
                format!("`{key}` is locked. {}", lock.reason()),
            ));
        }
    }
    Ok(settings.sources.with(stored).checked()?)
}

/// Stores a proposal, unless another came first.
pub async fn write(tx: &mut Tx, proposed: &Settings) -> Answer<()> {
    let new = &proposed.sources.stored;
    let replace =
        |old: &mut Stored| std::mem::replace(old, new.clone()).revision + 1 == new.revision;
    if STORED.change(tx, replace).await? { Ok(()) } else { Err(overtaken()) }
}

pub async fn save(db: &Db, notifier: &Notifier, proposed: &Settings, act: &Act) -> Answer<()> {
    let mut tx = db.begin().await?;
    write(&mut tx, proposed).await?;
    act.commit(tx).await?;
    notifier.restart();
    Ok(())
}

/// So that commands which have no such flag know of it too.
pub async fn remember_flag(db: &Db, key: Key, value: &str) -> Result<()> {
    let remember = |it: &mut Stored| {
        it.revision += u64::from(it.values.insert(key, value.into()) != Some(value.into()));
    };
    STORED.update(db, None, remember).await
}

pub fn overtaken() -> Failure {
    Failure::conflict("someone has just changed the set-up, so this was not saved; look again")
}
