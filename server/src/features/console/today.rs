//! How things stand.

use std::sync::Arc;

use figurines_core::protocol::accounts::{GetVenue, Venue};
use figurines_core::protocol::console::{GetToday, Glance, Today};
use figurines_core::protocol::story::{Backstage, GetBackstage};
use figurines_core::rules::Alert;

use super::holds;
use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::{moderation, screen, sign_up};
use crate::http::{Answer, Caller};
use crate::messaging::Messaging;
use crate::messaging::outbox::outgoing;
use crate::settings::Settings;

pub async fn venue(engine: EngineHandle, settings: Arc<Settings>, _: GetVenue) -> Answer<Venue> {
    let outline = engine.outline();
    Ok(Venue {
        town: outline.town(),
        zone: outline.calendar.zone().clone(),
        tariff: settings.tariff(),
        sending: settings.sending(),
        // The demo stands for a run on the town's usual schedule.
        schedule: settings.schedule.clone().filter(|_| !settings.demo),
    })
}

pub async fn backstage(engine: EngineHandle, _: GetBackstage) -> Answer<Backstage> {
    Ok(engine.ask(|game| Backstage::of(game)).await?)
}

pub async fn today(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    _: GetToday,
) -> Answer<Today> {
    let (mut needs, mut unlisted) = moderation::waiting(&db, &engine, &caller).await?;
    let (sign_ups, more_sign_ups) = sign_up::waiting(&db).await?;
    needs.extend(sign_ups);
    needs.sort_by_key(|need| need.kind);
    unlisted.extend((more_sign_ups > 0).then_some((Alert::SignUp, more_sign_ups)));
    let now = engine.now();
    Ok(Today {
        glance: engine.ask(move |run| Glance::of(run, now)).await?,
        needs,
        unlisted,
        duty: moderation::on_duty(&db).await?.and_then(|address| address.ending()),
        queued: outgoing::count(&db).await?,
        flagged_lines: screen::count_flagged(&db).await?,
        has_gateway: settings.has_gateway(),
        troubles: messaging.troubles().await.into_iter().collect(),
        jump: holds::jump(&engine),
    })
}
