//! Where a gateway brings texts and reports.

use axum::body::Bytes;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use figurines_core::api::{Access, word_for};

use super::{Answer, Api, Failure, Route};
use crate::catching_up;
use crate::gateway::{GatewayKind, Heard, Hook, Unheard};
use crate::host::Host;
use crate::inbound::{self, Way};

const MAX_ID_BYTES: usize = 128;

pub fn routes(api: &mut Api) {
    api.add(
        Route::post("/sms/twilio", Access::Public, "Texts and reports that Twilio has signed."),
        hear,
    );
    api.add(
        Route::get("/sms/kannel", Access::Public, "Texts and reports that have Kannel's token."),
        hear,
    );
    api.add(
        Route::post(
            "/sms/android",
            Access::Public,
            "Texts and reports that the Android app has signed.",
        ),
        hear,
    );
}

/// It answers once what it heard is on disk.
async fn hear(
    State(host): State<Host>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Answer<Response> {
    let kind = host.settings().gateway_kind();
    let gateway = host
        .gateway()
        .filter(|_| uri.path().ends_with(&word_for(kind)))
        .ok_or_else(|| Failure::not_found("This run uses another gateway."))?;
    let heard = gateway
        .hear(&Hook { uri: &uri, headers: &headers, body: &body, now: host.now() })
        .map_err(|why| match why {
            Unheard::Unsigned => {
                host.vitals().refuse_webhook(host.now());
                Failure::new(
                    StatusCode::FORBIDDEN,
                    "The signature is missing or wrong. Check `public_url` and the gateway's keys.",
                )
            }
            Unheard::Incomplete(field) => {
                Failure::new(StatusCode::BAD_REQUEST, format!("The request has no `{field}`."))
            }
        })?;
    match heard {
        Heard::Text(text) if !(1..=MAX_ID_BYTES).contains(&text.id.len()) => {
            return Err(Failure::new(
                StatusCode::BAD_REQUEST,
                format!("A text's id has from 1 to {MAX_ID_BYTES} bytes."),
            ));
        }
        Heard::Text(text) => {
            catching_up::wait_for_earlier_texts(&host).await;
            let stored = inbound::from_gateway(&host, text, Way::Webhook).await;
            stored.inspect_err(|_| catching_up::fall_behind(&host))?;
        }
        Heard::Report(reference, outcome) => inbound::report(&host, reference, outcome).await?,
        Heard::Nothing => {}
    }
    // Kannel repeats after anything but 200, and may text the body to the sender.
    Ok(match kind {
        GatewayKind::Twilio => {
            ([(header::CONTENT_TYPE, "text/xml")], "<Response/>").into_response()
        }
        _ => StatusCode::OK.into_response(),
    })
}
