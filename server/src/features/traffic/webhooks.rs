//! Where a gateway brings texts and reports.

use std::sync::Arc;

use axum::body::Bytes;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use figurines_core::protocol::{Access, word_for};

use crate::http::{Answer, Api, Caller, Failure, Route};
use crate::messaging::Messaging;
use crate::messaging::channels::{Unheard, Webhook};
use crate::settings::{GatewayKind, Settings};

pub fn routes(api: &mut Api) {
    let summary = "Texts and reports that Twilio has signed.";
    api.add(Route::post("/sms/twilio", Access::Public, summary), hear);
    let summary = "Texts and reports that have Kannel's token.";
    api.add(Route::get("/sms/kannel", Access::Public, summary), hear);
    let summary = "Texts and reports that the Android app has signed.";
    api.add(Route::post("/sms/android", Access::Public, summary), hear);
}

/// It answers once what it heard is on disk.
async fn hear(
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Answer<Response> {
    let kind = settings.gateway_kind();
    if !uri.path().ends_with(&word_for(kind)) {
        return Err(Failure::not_found("This run uses another gateway."));
    }
    let bad = |words| Err(Failure::new(StatusCode::BAD_REQUEST, words));
    let webhook = Webhook { uri: &uri, headers: &headers, body: &body, now: caller.now() };
    match messaging.hear(&webhook).await? {
        Ok(()) if kind == GatewayKind::Twilio => {
            Ok(([(header::CONTENT_TYPE, "text/xml")], "<Response/>").into_response())
        }
        // Kannel repeats after anything but 200, and may text the body to the sender.
        Ok(()) => Ok(StatusCode::OK.into_response()),
        Err(Unheard::Unsigned) => Err(Failure::forbidden(
            "The signature is missing or wrong. Check `public_url` and the gateway's keys.",
        )),
        Err(Unheard::Incomplete(field)) => bad(format!("The request has no `{field}`.")),
        Err(Unheard::LongId { most }) => bad(format!("A text's id has from 1 to {most} bytes.")),
    }
}
