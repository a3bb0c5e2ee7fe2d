//! What one send costs, behind a short queue and a long one.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::http::StatusCode;
use axum::routing::post;
use figurines_core::rules::StaffAction;
use tokio::net::TcpListener;
use tokio::sync::RwLock;
use tokio::time::{Instant, sleep};

use crate::phones::Connection;
use crate::run::Run;
use crate::{GLANCE, at_rest, row};

const PLAYERS: u32 = 10_000;
const GATEWAY_TAKES: Duration = Duration::from_millis(200);

pub async fn measure() -> Result<()> {
    println!("\n| Sending to a gateway that takes {GATEWAY_TAKES:?} | |\n|---|---|");
    let taken = Arc::new(AtomicU32::new(0));
    let gate = Arc::new(RwLock::new(()));
    let shared = (taken.clone(), gate.clone());
    let gateway = Router::new().fallback(post(async move |_form: String| {
        drop(shared.1.read().await);
        sleep(GATEWAY_TAKES).await;
        shared.0.fetch_add(1, Relaxed);
        (StatusCode::CREATED, "{}")
    }));
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(axum::serve(listener, gateway).into_future());

    for broadcasts in [1, 10] {
        let run = Run::of(PLAYERS).await?;
        at_rest(&run.serve(&[])?).await?;
        run.send_to(address)?;
        let shut = gate.write().await;
        let server = run.serve(&[])?;
        for nth in 0..broadcasts {
            run.order(StaffAction::Broadcast {
                translations: Default::default(),
                at: None,
                text: format!("Notice {nth}"),
                speaker: None,
            })
            .await?;
        }
        let mut watcher = Connection::to(server.address).await?;
        let queue = PLAYERS * broadcasts;
        while watcher.metrics().await?["outbox"] < f64::from(queue) {
            sleep(GLANCE * 10).await;
        }
        let before = taken.load(Relaxed);
        let used = server.cpu_seconds()?;
        let start = Instant::now();
        drop(shut);
        while taken.load(Relaxed) - before < PLAYERS {
            sleep(GLANCE / 10).await;
        }
        let sent = f64::from(PLAYERS);
        row(
            &format!("With {queue} waiting"),
            format!(
                "{:.0} a second, at {:.2} ms of CPU each",
                sent / start.elapsed().as_secs_f64(),
                1e3 * (server.cpu_seconds()? - used) / sent
            ),
        );
    }
    Ok(())
}
