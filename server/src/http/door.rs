//! Where requests wait while the server restarts, so that none is refused or half done.

use std::time::Duration;

use axum::Router;
use axum::extract::Request;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use tokio::sync::watch;
use tower::ServiceExt;

use crate::notifier::Notifier;

/// One that takes longer, such as a slow upload, is told to try again.
const TIME_TO_FINISH: Duration = Duration::from_secs(3);

#[derive(Clone, Default)]
pub struct Door(watch::Sender<Option<Inside>>);

#[derive(Clone)]
struct Inside {
    router: Router,
    notifier: Notifier,
    /// Each request in hand has a receiver of it.
    in_hand: watch::Sender<()>,
}

impl Door {
    /// It stays open until `notifier` is told to restart.
    pub fn open(&self, router: Router, notifier: Notifier) {
        self.0.send_replace(Some(Inside { router, notifier, in_hand: watch::Sender::new(()) }));
    }

    pub fn notifier(&self) -> Option<Notifier> {
        Some(self.0.borrow().as_ref()?.notifier.clone())
    }

    /// Waits a while for the requests that have been let in.
    pub async fn see_out(&self) {
        let Some(in_hand) = self.0.borrow().as_ref().map(|it| it.in_hand.clone()) else { return };
        _ = tokio::time::timeout(TIME_TO_FINISH, in_hand.closed()).await;
    }

    pub(super) async fn answer(self, request: Request) -> Response {
        let is_open =
            |it: &Option<Inside>| it.as_ref().is_some_and(|it| !it.notifier.is_restarting());
        let inside = self.0.subscribe().wait_for(is_open).await.ok().and_then(|it| it.clone());
        let Some(Inside { router, in_hand, .. }) = inside else {
            return StatusCode::SERVICE_UNAVAILABLE.into_response();
        };
        let _in_hand = in_hand.subscribe();
        let Ok(response) = router.oneshot(request).await;
        response
    }
}
