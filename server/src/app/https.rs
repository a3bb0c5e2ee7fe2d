//! HTTPS, with a certificate that the server gets and renews by itself. The authority proves the
//! domain over the same port (TLS-ALPN-01).

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use axum::http::Uri;
use axum::response::Redirect;
use figurines_core::protocol::traffic::Trouble;
use futures_util::StreamExt;
use rustls_acme::caches::DirCache;
use rustls_acme::{AcmeConfig, EventOk, is_tls_alpn_challenge};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{sleep, timeout};
use tokio_rustls::LazyConfigAcceptor;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{ClientConfig, RootCertStore, ServerConfig, crypto};

use crate::http::Door;
use crate::http::connections::{self, Encrypted, IDLE_FOR};
use crate::notifier::Notifier;
use crate::settings::{Https, Settings};

const FOLDER: &str = "certificates";
const REPORT_EVERY: Duration = Duration::from_millis(500);
const TRY_AGAIN: Duration = Duration::from_secs(10);

/// What is wrong, if anything is.
type Standing = watch::Sender<Option<String>>;

pub struct Secured {
    pub settings: Https,
    task: JoinHandle<()>,
}

impl Secured {
    /// Nothing that goes wrong here stops the run, as the plain listener may still be reached.
    pub fn start(settings: &Settings, door: Door) -> Option<Self> {
        let https = settings.https.clone();
        let domain = https.domain.clone()?;
        let site = settings.own_url.clone()?;
        let folder = settings.sources.folder()?.to_owned();
        let task = tokio::spawn(async move {
            let standing = Standing::new(None);
            let serving = async {
                loop {
                    if let Err(why) = serve(&https, &domain, &folder, &door, &standing).await {
                        standing.send_replace(Some(format!("HTTPS cannot be served: {why:#}.")));
                    }
                    sleep(TRY_AGAIN).await;
                }
            };
            tokio::join!(serving, report(&door, &standing), redirect(https.redirect_from, site));
        });
        Some(Self { settings: settings.https.clone(), task })
    }

    /// Returns once its ports are free.
    pub async fn stop(self) {
        self.task.abort();
        _ = self.task.await;
    }
}

async fn serve(
    https: &Https,
    domain: &str,
    folder: &Path,
    door: &Door,
    standing: &Standing,
) -> Result<()> {
    let listener = TcpListener::bind(https.listen).await;
    let listener = listener.with_context(|| format!("cannot listen on {}", https.listen))?;
    let mut config = AcmeConfig::new([domain]).directory(&https.directory);
    if let Some(roots) = &https.directory_roots {
        config = config.client_tls_config(
            trusting(&folder.join(roots)).context("cannot read `directory_roots`")?,
        );
    }
    let mut acme = config.cache(DirCache::new(private_folder(folder)?)).state();
    let configs = [acme.default_rustls_config(), acme.challenge_rustls_config()];
    let renewing = async {
        while let Some(event) = acme.next().await {
            match event {
                Ok(EventOk::DeployedCachedCert | EventOk::DeployedNewCert) => {
                    tracing::info!("there is a certificate for {domain}");
                    standing.send_replace(None);
                }
                Ok(EventOk::CertCacheStore | EventOk::AccountCacheStore) => {}
                Err(why) => {
                    tracing::warn!("the certificate authority was asked in vain: {why}");
                    standing.send_replace(Some(format!(
                        "No new certificate could be had for {domain}, and the server keeps trying. \
                         Check that the name leads to this machine, and that port 443 is open to it."
                    )));
                }
            }
        }
    };
    let accepting = connections::accept(listener, |stream, peer| {
        attend(stream, peer, configs.clone(), door.clone())
    });
    tokio::join!(renewing, accepting);
    Ok(())
}

async fn attend(
    stream: TcpStream,
    peer: SocketAddr,
    [usual, challenge]: [Arc<ServerConfig>; 2],
    door: Door,
) {
    let handshake = async {
        let start = LazyConfigAcceptor::new(Default::default(), stream).await.ok()?;
        if is_tls_alpn_challenge(&start.client_hello()) {
            _ = start.into_stream(challenge).await.ok()?.shutdown().await;
            return None;
        }
        start.into_stream(usual).await.ok()
    };
    let stream = tokio::select! {
        stream = timeout(IDLE_FOR, handshake) => stream.ok().flatten(),
        () = connections::is_in_the_way() => None,
    };
    if let Some(stream) = stream {
        connections::converse(stream, peer, Some(Encrypted), door).await;
    }
}

/// Each restart has a notifier of its own, and a trouble fades unless it is raised again.
async fn report(door: &Door, standing: &Standing) {
    loop {
        match (door.notifier(), standing.borrow().clone()) {
            (Some(notifier), Some(words)) => notifier.troubles().raise(Trouble::Certificate, words),
            (Some(notifier), None) => notifier.troubles().clear(Trouble::Certificate),
            (None, _) => {}
        }
        sleep(REPORT_EVERY).await;
    }
}

/// For visitors who type the bare domain.
async fn redirect(from: SocketAddr, site: String) {
    let onwards = async move |uri: Uri| {
        Redirect::temporary(&format!(
            "{site}{}",
            uri.path_and_query().map_or("/", |it| it.as_str())
        ))
    };
    let door = Door::default();
    door.open(axum::Router::new().fallback(onwards), Notifier::default());
    match TcpListener::bind(from).await {
        Ok(listener) => connections::serve(listener, door).await,
        Err(why) => tracing::warn!("plain HTTP on {from} is not sent on to HTTPS: {why}"),
    }
}

fn trusting(roots: &Path) -> Result<Arc<ClientConfig>> {
    let mut store = RootCertStore::empty();
    for root in CertificateDer::pem_file_iter(roots)? {
        store.add(root?)?;
    }
    let config = ClientConfig::builder_with_provider(crypto::aws_lc_rs::default_provider().into());
    Ok(Arc::new(
        config
            .with_safe_default_protocol_versions()?
            .with_root_certificates(store)
            .with_no_client_auth(),
    ))
}

/// It holds the keys.
fn private_folder(data: &Path) -> Result<PathBuf> {
    let folder = data.join(FOLDER);
    let mut builder = std::fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder
        .recursive(true)
        .create(&folder)
        .with_context(|| format!("cannot make {}", folder.display()))?;
    Ok(folder)
}
