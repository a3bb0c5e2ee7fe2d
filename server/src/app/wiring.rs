//! Joining the features to the shared layers.

use std::sync::Arc;

use anyhow::Result;

use crate::clock::Clock;
use crate::db::Db;
use crate::engine::{Engine, Hook, ServerId};
use crate::features::{
    accounts, calendar, console, exports, groups, home, live, moderation, monitoring, play,
    players, privacy, runs, screen, set_up, sign_up, simulator, statistics, studio, table, traffic,
    walk_in,
};
use crate::http::{Api, Services};
use crate::messaging::push::ServerKey;
use crate::messaging::{Interceptor, Messaging};
use crate::notifier::Notifier;
use crate::settings::Settings;

pub const ROUTES: &[fn(&mut Api)] = &[
    accounts::routes,
    calendar::routes,
    console::routes,
    exports::routes,
    groups::routes,
    home::routes,
    live::routes,
    moderation::routes,
    monitoring::routes,
    play::routes,
    players::routes,
    privacy::routes,
    runs::routes,
    screen::routes,
    set_up::routes,
    sign_up::routes,
    simulator::routes,
    statistics::routes,
    studio::routes,
    table::routes,
    traffic::routes,
    walk_in::routes,
];

/// In the order in which they write.
pub const HOOKS: &[Hook] = &[
    |tx, commit| Box::pin(sign_up::on_commit(tx, commit)),
    |tx, commit| Box::pin(groups::on_commit(tx, commit)),
    |tx, commit| Box::pin(moderation::on_commit(tx, commit)),
    |tx, commit| Box::pin(statistics::on_commit(tx, commit)),
    |tx, commit| Box::pin(screen::on_commit(tx, commit)),
    |tx, commit| Box::pin(privacy::on_commit(tx, commit)),
];

/// Takes up the run in `db`. Nothing is played until the engine is run.
pub async fn start(
    db: Db,
    settings: Settings,
    clock: Clock,
    id: ServerId,
) -> Result<(Services, Engine)> {
    let notifier = Notifier::default();
    let settings = Arc::new(settings);
    let engine = Engine::new(db.clone(), notifier.clone(), clock, id, HOOKS).await?;
    let take_code: Interceptor = |db, it, text| {
        Box::pin(async {
            Ok(sign_up::take_code(db, it, text).await?
                || set_up::take_reply(db, it, text).await?
                || walk_in::take_text(db, it, text).await?)
        })
    };
    let key = ServerKey::of(&db).await?;
    let messaging = Messaging::new(
        db.clone(),
        engine.handle(),
        notifier.clone(),
        settings.clone(),
        key,
        take_code,
    );
    Ok((Services { db, engine: engine.handle(), messaging, notifier, settings }, engine))
}
