//! Requests to the server.

use figurines_core::api::{ApiError, Call, Method};
use gloo_net::http::{Request, Response};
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
            let request = Request::get(&format!("{}?{query}", C::PATH));
            read(request.abort_signal(patience().as_ref()).send().await?).await
        }
    }
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T, Failure> {
    read(Request::post(path).abort_signal(patience().as_ref()).json(body)?.send().await?).await
}

pub async fn read<T: DeserializeOwned>(response: Response) -> Result<T, Failure> {
    match response.status() {
        200..300 => Ok(response.json().await?),
        401 => Err(Failure::SignedOut),
        400..500 => Err(Failure::Refused(response.json().await?)),
        _ => Err(Failure::Unreachable),
    }
}

fn patience() -> Option<AbortSignal> {
    let controller = web_sys::AbortController::new().ok()?;
    let signal = controller.signal();
    gloo_timers::callback::Timeout::new(PATIENCE_MILLIS, move || controller.abort()).forget();
    Some(signal)
}
