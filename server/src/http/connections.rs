//! Taking connections, and closing those that only take up room.

use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use axum::extract::ConnectInfo;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{Notify, Semaphore};
use tokio::time::{sleep, timeout};
use tower::ServiceExt;

use crate::open_files;

/// For the next request, or the rest of this one.
pub const IDLE_FOR: Duration = Duration::from_secs(30);
/// Time for a new connection's first request to come.
const NEW_FOR: Duration = Duration::from_millis(500);
const ASK_FOR_ROOM_EVERY: Duration = Duration::from_millis(100);

pub async fn serve(mut listener: TcpListener, router: Router) {
    let places = Arc::new(Semaphore::new(open_files::shares().connections));
    let crowded = Arc::new(Notify::new());
    loop {
        let Ok(Ok(place)) = timeout(ASK_FOR_ROOM_EVERY, places.clone().acquire_owned()).await
        else {
            crowded.notify_waiters();
            continue;
        };
        let (stream, peer) = Listener::accept(&mut listener).await;
        let router = router.clone();
        let crowded = crowded.clone();
        tokio::spawn(async move {
            converse(stream, peer, router, &crowded).await;
            drop(place);
        });
    }
}

/// Returns once the connection has closed, or has become a live page's.
async fn converse(stream: TcpStream, peer: SocketAddr, router: Router, crowded: &Notify) {
    _ = stream.set_nodelay(true);
    let has_asked = AtomicBool::new(false);
    let service =
        hyper::service::service_fn(|mut request: hyper::Request<hyper::body::Incoming>| {
            has_asked.store(true, Ordering::Relaxed);
            request.extensions_mut().insert(ConnectInfo(peer));
            router.clone().oneshot(request)
        });
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(IDLE_FOR)
        .serve_connection(TokioIo::new(stream), service);
    let mut connection = std::pin::pin!(connection.with_upgrades());
    let is_in_the_way = async {
        sleep(NEW_FOR).await;
        crowded.notified().await;
    };
    tokio::select! {
        _ = connection.as_mut() => return,
        () = is_in_the_way => {}
    }
    if has_asked.load(Ordering::Relaxed) {
        // A request in hand is answered first.
        connection.as_mut().graceful_shutdown();
        _ = timeout(IDLE_FOR, connection).await;
    }
}
