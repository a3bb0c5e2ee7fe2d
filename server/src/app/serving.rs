//! Running the engine, the outbox and the routes, until the server is told to stop.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use figurines_core::protocol::runs::RunId;
use figurines_core::protocol::traffic::Trouble;
use tokio::net::TcpListener;
use tokio::task::{JoinHandle, JoinSet};

use super::chores;
use super::wiring::ROUTES;
use crate::engine::state;
use crate::http::{self, Door, Services, connections};
use crate::settings::Settings;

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

/// What outlasts a restart: the listeners, and the connections that they have taken.
pub struct Server {
    door: Door,
    /// Where a player on this machine would reach it, if it listens on one address only.
    own_site: Option<String>,
    /// It is listened for throughout, so that none is missed during a restart.
    stop: JoinHandle<std::io::Result<()>>,
    #[cfg(feature = "hosting")]
    https: Option<super::https::Secured>,
}

#[derive(PartialEq)]
pub enum Ending {
    Stop,
    Restart,
}

impl Server {
    pub fn on(listener: TcpListener) -> Result<Self> {
        if !http::PAGES_ARE_BUILT {
            tracing::warn!(
                "this build has no browser bundles, so its pages stay blank; use `./x run` or `./x build`"
            );
        }
        let own_site = Some(link(&listener)?)
            .filter(|_| listener.local_addr().is_ok_and(|it| !it.ip().is_unspecified()));
        let door = Door::default();
        tokio::spawn(connections::serve(listener, door.clone()));
        Ok(Self {
            door,
            own_site,
            stop: tokio::spawn(stop_signal()),
            #[cfg(feature = "hosting")]
            https: None,
        })
    }

    pub fn is_told_to_stop(&self) -> bool {
        self.stop.is_finished()
    }

    /// Starts, changes or stops HTTPS, as the settings now have it.
    #[cfg(feature = "hosting")]
    pub async fn secure(&mut self, settings: &Settings) {
        if let Some(old) = self.https.take_if(|it| it.settings != settings.https) {
            old.stop().await;
        }
        if self.https.is_none() {
            self.https = super::https::Secured::start(settings, self.door.clone());
        }
    }

    #[cfg(not(feature = "hosting"))]
    pub async fn secure(&mut self, settings: &Settings) {
        if settings.https.domain.is_some() {
            tracing::warn!("this build cannot serve HTTPS; use `./x build`");
        }
    }

    /// Serves until Ctrl-C, SIGTERM or a restart, and then finishes what is in hand.
    pub async fn serve(
        &mut self,
        services: Services,
        engine: impl Future<Output = Result<()>> + Send + 'static,
        beside: impl Future<Output = ()> + Send + 'static,
    ) -> Result<Ending> {
        let Services { db, messaging, notifier, settings, .. } = services.clone();
        let last_alive = state::alive_at(&db).await?.context("there is no run")?;
        let run = RunId(state::created_at(&db).await?);
        // Only a start reads the town's folder, so what was wrong with it still is.
        let of_town =
            self.door.notifier().and_then(|it| it.troubles().all().remove(&Trouble::Town));
        of_town.into_iter().for_each(|words| notifier.troubles().raise(Trouble::Town, words));
        // A batch keeps a thread busy for milliseconds, and would hold up the webhooks that shared it.
        let runtime = tokio::runtime::Handle::current();
        let mut engine = tokio::task::spawn_blocking(move || runtime.block_on(engine));
        let outbox = tokio::spawn(messaging.clone().deliver());
        let site = settings.public_url().map(str::to_owned).or(self.own_site.clone());
        let mut tasks = JoinSet::new();
        tasks.spawn(chores::keep_house(services.clone(), run, site));
        tasks.spawn(messaging.clone().keep_up(last_alive));
        tasks.spawn(beside);
        self.door.open(http::router(services, ROUTES), notifier.clone());
        let ending = tokio::select! {
            ended = &mut engine => Err(ended),
            signal = &mut self.stop => Ok(signal?.map(|()| Ending::Stop).context("cannot listen for signals")?),
            () = notifier.restart_called_for() => {
                self.door.see_out().await;
                Ok(Ending::Restart)
            }
        };
        notifier.stop();
        let (ending, ended) = match ending {
            Ok(ending) => (ending, engine.await),
            Err(ended) => (Ending::Stop, ended),
        };
        tasks.shutdown().await;
        outbox.await?;
        messaging.ledger().write().await;
        ended?.map(|()| ending)
    }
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
