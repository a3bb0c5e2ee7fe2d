//! Taking connections, and closing those that only take up room.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::body::Body;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use futures_util::FutureExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};

use super::Door;
use crate::open_files;

/// For the next request, or the rest of this one.
pub const IDLE_FOR: Duration = Duration::from_secs(30);
/// Time for a new connection's first request to come.
const NEW_FOR: Duration = Duration::from_millis(500);
const ASK_FOR_ROOM_EVERY: Duration = Duration::from_millis(100);

/// All listeners share them.
static PLACES: LazyLock<Semaphore> =
    LazyLock::new(|| Semaphore::new(open_files::shares().connections));
static CROWDED: Notify = Notify::const_new();

/// Marks a request that came by this server's own TLS.
#[derive(Clone, Copy)]
pub struct Encrypted;

pub async fn serve(listener: TcpListener, door: Door) {
    accept(listener, |stream, peer| converse(stream, peer, None, door.clone())).await;
}

/// Gives each connection to `attend`, when there is room for it.
pub async fn accept<F: Future<Output = ()> + Send + 'static>(
    mut listener: TcpListener,
    attend: impl Fn(TcpStream, SocketAddr) -> F,
) {
    loop {
        let (stream, peer) = Listener::accept(&mut listener).await;
        _ = stream.set_nodelay(true);
        let place = loop {
            match timeout(ASK_FOR_ROOM_EVERY, PLACES.acquire()).await {
                Ok(place) => break place,
                Err(_) => CROWDED.notify_waiters(),
            }
        };
        let attending = attend(stream, peer);
        tokio::spawn(async move {
            attending.await;
            drop(place);
        });
    }
}

/// Returns when a connection that was made just now should make room for others.
pub async fn is_in_the_way() {
    sleep(NEW_FOR).await;
    CROWDED.notified().await;
}

/// Returns once the connection has closed, or has become a live page's.
pub async fn converse(
    stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static,
    peer: SocketAddr,
    encrypted: Option<Encrypted>,
    door: Door,
) {
    let has_asked = AtomicBool::new(false);
    let service =
        hyper::service::service_fn(|mut request: hyper::Request<hyper::body::Incoming>| {
            has_asked.store(true, Ordering::Relaxed);
            request.extensions_mut().insert(ConnectInfo(peer));
            encrypted.map(|it| request.extensions_mut().insert(it));
            door.clone().answer(request.map(Body::new)).map(Ok::<_, Infallible>)
        });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_FOR)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = std::pin::pin!(connection.with_upgrades());
    tokio::select! {
        _ = connection.as_mut() => return,
        () = is_in_the_way() => {}
    }
    if has_asked.load(Ordering::Relaxed) {
        // A request in hand is answered first.
        connection.as_mut().graceful_shutdown();
        _ = timeout(IDLE_FOR, connection).await;
    }
}
