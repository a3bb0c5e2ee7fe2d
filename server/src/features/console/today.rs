//! How things stand.

use std::sync::Arc;

use figurines_core::protocol::accounts::{GetVenue, Venue};
use figurines_core::protocol::console::{GetNeeds, GetToday, Glance, NEEDS_A_PAGE, Needs, Today};
use figurines_core::protocol::sign_up::Language;
use figurines_core::protocol::story::{Backstage, GetBackstage};
use figurines_core::rules::Alert;

use super::holds;
use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::{calendar, moderation, screen, set_up, sign_up};
use crate::http::{Answer, Caller};
use crate::messaging::Messaging;
use crate::messaging::outbox::outgoing;
use crate::settings::Settings;

/// Of each kind of need. Sign-ups are people who stand there waiting, so they have a whole page.
const LISTED: u64 = 5;

pub async fn venue(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    _: GetVenue,
) -> Answer<Venue> {
    let outline = engine.outline();
    Ok(Venue {
        town: outline.town(),
        languages: Language::all(&outline.release),
        is_rehearsal: calendar::BASIS.get(&db).await?.is_rehearsal(),
        is_new: set_up::IS_UNFINISHED.get(&db).await?,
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
    let (mut needs, mut totals) = moderation::waiting(&db, &engine, &caller, 0..LISTED).await?;
    let (sign_ups, all_sign_ups) = sign_up::waiting(&db, 0).await?;
    needs.extend(sign_ups);
    needs.sort_by_key(|need| need.kind);
    totals.insert(Alert::SignUp, all_sign_ups);
    let listed = |kind| needs.iter().filter(|it| it.kind == kind).count() as u64;
    let unlisted =
        totals.into_iter().map(|(kind, total)| (kind, total.saturating_sub(listed(kind))));
    let unlisted = unlisted.filter(|&(_, more)| more > 0).collect();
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

pub async fn needs(
    db: Db,
    engine: EngineHandle,
    caller: Caller,
    GetNeeds { kind, page }: GetNeeds,
) -> Answer<Needs> {
    let now = engine.now();
    if kind == Alert::SignUp {
        let (needs, total) = sign_up::waiting(&db, page).await?;
        return Ok(Needs { now, needs, total });
    }
    let first = NEEDS_A_PAGE * u64::from(page);
    let (mut needs, totals) =
        moderation::waiting(&db, &engine, &caller, first..first + NEEDS_A_PAGE).await?;
    needs.retain(|it| it.kind == kind);
    Ok(Needs { now, needs, total: totals.get(&kind).copied().unwrap_or(0) })
}
