//! Getting a run ready from the console: its settings, its town, its cost and a checklist.

pub mod checks;
pub mod costing;
mod test_text;
mod town;

use std::collections::BTreeMap;
use std::sync::Arc;

use figurines_core::protocol::set_up::FinishSetUp;
use figurines_core::protocol::settings::{
    Change, ChangeSettings, GetSettings, Key, Kind, MAX_SETTING_LENGTH, Setting,
};
use figurines_core::protocol::studio::MAX_UPLOAD_BYTES;
pub use test_text::{send as send_test_text, take_reply};

use crate::db::{Db, Fact};
use crate::engine::EngineHandle;
use crate::features::{calendar, settings};
use crate::http::{Answer, Api, Caller, Failure};
use crate::notifier::Notifier;
use crate::settings::Settings;

/// The folder was empty at the first start, and no admin has been through the set-up since.
pub const IS_UNFINISHED: Fact<bool> = Fact::named("set_up_unfinished");

pub fn routes(api: &mut Api) {
    api.call(show).call(change).call(finish).call(town::choices).call(costing::costing);
    api.call(test_text::standing).call(test_text::send_from_console).call(checks::checklist);
    // Base64 makes four bytes of three.
    api.allowing(MAX_UPLOAD_BYTES * 3 / 2, |api| api.call(town::choose));
}

async fn show(settings: Arc<Settings>, _: GetSettings) -> Answer<BTreeMap<Key, Setting>> {
    Ok(settings.as_typed())
}

async fn change(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    caller: Caller,
    ChangeSettings { changes }: ChangeSettings,
) -> Answer<()> {
    let present = settings.as_typed();
    let mut stored = settings.sources.stored.clone();
    // A secret goes only to the gateway that it was typed for.
    if changes.contains_key(&Key::BaseUrl) || changes.contains_key(&Key::Gateway) {
        stored.values.retain(|key, _| key.kind() != Kind::Secret);
    }
    for (&key, Change { from, to }) in &changes {
        let refusal = |words: &str| Failure::in_field(key.to_string(), words);
        match present.get(&key) {
            None => return Err(refusal("This is changed under Calendar.")),
            Some(Setting { lock: Some(lock), .. }) => return Err(refusal(lock.reason())),
            _ if key == Key::Domain && caller.is_encrypted() => {
                return Err(refusal(
                    "You reach the server by this name, so a slip would lock you out. Change \
                    it from the server's plain address, or with --domain.",
                ));
            }
            Some(Setting { value, .. }) if value != from => {
                return Err(refusal(&format!(
                    "Someone has just changed this to “{value}”. Save again to overrule them."
                )));
            }
            _ if to.chars().count() > MAX_SETTING_LENGTH => {
                return Err(refusal(&format!(
                    "A setting has up to {MAX_SETTING_LENGTH} characters."
                )));
            }
            _ => stored.set_typed(key, to)?,
        }
    }
    let mut proposed = settings::propose(&settings, stored)?;
    if changes.contains_key(&Key::TimeZone) {
        proposed = calendar::vet(&db, &engine, proposed).await?;
    }
    let keys = Vec::from_iter(changes.keys().map(Key::to_string)).join(", ");
    settings::save(&db, &notifier, &proposed, &caller.act(format!("set {keys}"))?).await
}

async fn finish(db: Db, _: FinishSetUp) -> Answer<()> {
    Ok(IS_UNFINISHED.set(&db, &false).await?)
}
