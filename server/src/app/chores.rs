//! The small jobs that come round again and again.

use std::time::Duration;

use anyhow::Result;
use figurines_core::protocol::runs::RunId;
use figurines_core::run::Input;
use tokio::time::sleep;

use super::installation;
use crate::engine::InputKey;
use crate::features::{self, calendar, console, live, privacy, runs, screen, sign_up};
use crate::http::{Services, passes};
use crate::messaging::{incoming, notes};

const TIDY_EVERY: Duration = Duration::from_secs(60);
const FOLLOW_EVERY: Duration = Duration::from_secs(1);
const WATCH_EVERY: Duration = Duration::from_secs(2);

/// Runs until the server stops. `site` is where players reach it, if that is known.
pub async fn keep_house(services: Services, run: RunId, site: Option<String>) {
    let Services { db, engine, messaging, notifier, .. } = &services;
    let tidying = async {
        // The settings may have moved players from one channel to another.
        while engine.leading().await.is_some() && messaging.review_reading(None).await.is_err() {
            sleep(FOLLOW_EVERY).await;
        }
        while engine.leading().await.is_some() {
            if let Err(error) = tidy(&services, site.as_deref()).await {
                tracing::error!("housekeeping failed, and will be tried again: {error:#}");
            }
            sleep(TIDY_EVERY).await;
        }
    };
    let watching = async {
        loop {
            console::watch_the_clock(db, engine, notifier).await;
            // Another server may have heard a STOP, and money is spent all the time.
            messaging.ledger().write().await;
            sleep(WATCH_EVERY).await;
        }
    };
    let following = async {
        while services.settings.sources.demo_lock().is_none() {
            // If the database is away, the engine says so.
            if let Err(error) = keep_up_to_date(&services, run).await
                && !error.is::<sqlx::Error>()
            {
                tracing::error!(
                    "the run could not follow its set-up, and will try again: {error:#}"
                );
            }
            sleep(FOLLOW_EVERY).await;
        }
    };
    let sweeping = privacy::keep_sweeping(db, engine, notifier);
    let ticking = live::keep_time(engine, notifier);
    tokio::select! {
        _ = async { tokio::join!(tidying, watching, following, sweeping, ticking) } => {}
        () = notifier.stopped() => {}
    }
}

/// Another server may have changed the settings or the run, and the studio may have changed its schedule.
async fn keep_up_to_date(services: &Services, run: RunId) -> Result<()> {
    let Services { db, engine, notifier, settings, .. } = services;
    if engine.leads() {
        runs::prepare(db, engine, settings).await?;
    }
    // Read first, as what it was made from is stored with any newer settings.
    let basis = calendar::BASIS.get(db).await?;
    if features::settings::are_stale(db, settings).await? || runs::is_outdated(db, run).await? {
        notifier.restart();
    } else if engine.leads() {
        let settings = settings.clone();
        let now = engine.now();
        let decision = engine.ask(move |game| basis.decide_unasked(game, &settings, now)).await?;
        installation::follow(services, decision, now).await?;
    }
    Ok(())
}

async fn tidy(Services { db, engine, settings, .. }: &Services, site: Option<&str>) -> Result<()> {
    let now = engine.now();
    let link = site.map(|site| format!("{site}/map.svg"));
    if engine.ask(|game| game.map_link().map(str::to_owned)).await? != link {
        engine.submit(&InputKey::new("map-link", now.0), Input::SetMapLink(link)).await?;
    }
    notes::forget_strangers(db, now).await?;
    incoming::forget_heard(db, now).await?;
    passes::forget_expired(db, now).await?;
    sign_up::forget_abandoned(db, now).await?;
    runs::forget_expired(db, now).await?;
    screen::forget_old_lines(db).await?;
    privacy::purge_numbers_if_due(db, engine, settings.play.keep_numbers_days).await
}
