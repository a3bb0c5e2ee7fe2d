//! Running the engine, the outbox and the routes, until the server is told to stop.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use tokio::net::TcpListener;

use super::chores;
use super::wiring::ROUTES;
use crate::engine::state;
use crate::http::{self, Services, connections};

/// Keeps other servers out of a data folder for as long as the file is open.
pub fn lock(folder: &Path) -> Result<File> {
    let file =
        std::fs::create_dir_all(folder).and_then(|()| File::create(folder.join("figurines.lock")));
    let file =
        file.with_context(|| format!("cannot write in the data folder {}", folder.display()))?;
    file.try_lock()
        .map_err(|_| anyhow!("another server is using {}; stop it first", folder.display()))?;
    Ok(file)
}

pub async fn listen(address: &str) -> Result<TcpListener> {
    let listener = TcpListener::bind(address).await;
    listener.with_context(|| {
        format!("cannot listen on {address}; give another with --listen, such as 127.0.0.1:8081")
    })
}

/// The address for a browser on this machine.
pub fn link(listener: &TcpListener) -> Result<String> {
    let mut address = listener.local_addr()?;
    if address.ip().is_unspecified() {
        address.set_ip([127, 0, 0, 1].into());
    }
    Ok(format!("http://{address}"))
}

/// Serves until Ctrl-C or SIGTERM, and then finishes the batch in hand.
pub async fn serve(
    services: Services,
    engine: impl Future<Output = Result<()>> + Send + 'static,
    listener: TcpListener,
) -> Result<()> {
    if !http::PAGES_ARE_BUILT {
        tracing::warn!(
            "this build has no browser bundles, so its pages stay blank; use `./x run` or `./x build`"
        );
    }
    let Services { db, messaging, notifier, .. } = services.clone();
    let last_alive = state::alive_at(&db).await?.context("there is no run")?;
    // A batch keeps a thread busy for milliseconds, and would hold up the webhooks that shared it.
    let runtime = tokio::runtime::Handle::current();
    let mut engine = tokio::task::spawn_blocking(move || runtime.block_on(engine));
    let outbox = tokio::spawn(messaging.clone().deliver());
    let own = Some(link(&listener)?)
        .filter(|_| listener.local_addr().is_ok_and(|it| !it.ip().is_unspecified()));
    let site = services.settings.public_url().map(str::to_owned).or(own);
    tokio::spawn(chores::keep_house(services.clone(), site));
    tokio::spawn(messaging.clone().keep_up(last_alive));
    let routes = tokio::spawn(connections::serve(listener, http::router(services, ROUTES)));
    let ended = tokio::select! {
        ended = &mut engine => ended,
        signal = stop_signal() => {
            signal.context("cannot listen for signals")?;
            notifier.stop();
            engine.await
        }
    };
    notifier.stop();
    routes.abort();
    outbox.await?;
    messaging.ledger().write().await;
    db.close().await;
    ended?
}

/// Waits for Ctrl-C or SIGTERM.
pub async fn stop_signal() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate =
            tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            _ = terminate.recv() => Ok(()),
            interrupt = tokio::signal::ctrl_c() => interrupt,
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}
