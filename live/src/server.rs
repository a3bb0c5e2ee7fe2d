//! Requests to the server.

use figurines_core::api::{ApiError, Call, Method};
use gloo_net::http::Request;
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::AbortSignal;

/// On venue Wi-Fi a request can hang for ever.
const PATIENCE_MILLIS: u32 = 25_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    /// It may work if it is tried again.
    Unreachable,
    SignedOut,
    Refused(ApiError),
}

impl From<gloo_net::Error> for Failure {
    fn from(_: gloo_net::Error) -> Self {
        Self::Unreachable
    }
}

impl From<Failure> for ApiError {
    fn from(failure: Failure) -> Self {
        let message = match failure {
            Failure::Refused(error) => return error,
            Failure::Unreachable => {
                "The server cannot be reached. Nothing is lost; please try again."
            }
            Failure::SignedOut => "You have been signed out. Please sign in again.",
        };
        Self { message: message.into(), field: None }
    }
}

pub async fn call<C: Call>(request: &C) -> Result<C::Answer, Failure> {
    match C::METHOD {
        Method::Post => post(C::PATH, request).await,
        Method::Get => {
            let query = serde_urlencoded::to_string(request).map_err(|_| Failure::Unreachable)?;
            read(&exchange(&format!("{}?{query}", C::PATH), None).await?)
        }
    }
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T, Failure> {
    let json = serde_json::to_string(body).map_err(|_| Failure::Unreachable)?;
    read(&exchange(path, Some(json)).await?)
}

/// It posts `json` if there is any. It has no type parameter, so that a bundle holds it only once.
async fn exchange(url: &str, json: Option<String>) -> Result<String, Failure> {
    let request = if json.is_some() { Request::post(url) } else { Request::get(url) };
    let request = request.abort_signal(patience().as_ref());
    let request = match json {
        Some(json) => request.header("content-type", "application/json").body(json),
        None => request.build(),
    };
    let response = request?.send().await?;
    match (response.status(), response.text().await?) {
        (200..300, answer) => Ok(answer),
        (401, _) => Err(Failure::SignedOut),
        (400..500, refusal) => Err(Failure::Refused(read(&refusal)?)),
        _ => Err(Failure::Unreachable),
    }
}

fn read<T: DeserializeOwned>(json: &str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(|_| Failure::Unreachable)
}

fn patience() -> Option<AbortSignal> {
    let controller = web_sys::AbortController::new().ok()?;
    let signal = controller.signal();
    gloo_timers::callback::Timeout::new(PATIENCE_MILLIS, move || controller.abort()).forget();
    Some(signal)
}
