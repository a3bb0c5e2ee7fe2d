//! Requests to the server.

use figurines_core::protocol::{ApiError, Call, Method};
use serde::Serialize;
use serde::de::DeserializeOwned;
use web_sys::wasm_bindgen::{JsCast, JsValue};
use web_sys::{AbortSignal, Headers, RequestInit, Response};

/// On venue Wi-Fi a request can hang for ever.
const PATIENCE_MILLIS: u32 = 25_000;

#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    /// It may work if it is tried again.
    Unreachable,
    SignedOut,
    Refused(ApiError),
}

impl From<JsValue> for Failure {
    fn from(_: JsValue) -> Self {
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
        Method::Get => read(&send(&address(request)?, None).await?),
    }
}

fn address<C: Call>(request: &C) -> Result<String, Failure> {
    let query = serde_urlencoded::to_string(request).map_err(|_| Failure::Unreachable)?;
    Ok(format!("{}?{query}", C::PATH))
}

pub async fn post<T: DeserializeOwned>(path: &str, body: &impl Serialize) -> Result<T, Failure> {
    let json = serde_json::to_string(body).map_err(|_| Failure::Unreachable)?;
    read(&send(path, Some(json)).await?)
}

/// It posts `json` if there is any. It has no type parameter, so that a bundle holds it only once.
async fn send(url: &str, json: Option<String>) -> Result<String, Failure> {
    let request = RequestInit::new();
    request.set_signal(patience().as_ref());
    if let Some(json) = json {
        let headers = Headers::new()?;
        headers.set("content-type", "application/json")?;
        request.set_method("POST");
        request.set_headers(&headers);
        request.set_body(&json.into());
    }
    let window = web_sys::window().ok_or(Failure::Unreachable)?;
    let response: Response = window.fetch_with_str_and_init(url, &request).await?.unchecked_into();
    judge(response.status(), response.text()?.await?.as_string().unwrap_or_default())
}

fn judge(status: u16, body: String) -> Result<String, Failure> {
    match status {
        200..300 => Ok(body),
        401 => Err(Failure::SignedOut),
        400..500 => Err(Failure::Refused(read(&body)?)),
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

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::protocol::play::GetStory;

    #[test]
    fn a_query_is_escaped_and_leaves_out_what_is_not_set() {
        let request = GetStory { before: None, search: "fish & £".into(), lines: None };
        assert_eq!(address(&request).unwrap(), "/api/v1/play/story?search=fish+%26+%C2%A3");
    }

    #[test]
    fn a_refusal_keeps_its_message_and_field() {
        let failure = judge(422, r#"{"message":"Taken.","field":"nickname"}"#.into()).unwrap_err();
        let expected = ApiError { message: "Taken.".into(), field: Some("nickname".into()) };
        assert_eq!(ApiError::from(failure), expected);
        assert_eq!(judge(401, String::new()), Err(Failure::SignedOut));
    }

    #[test]
    fn a_server_fault_or_a_page_from_a_proxy_is_worth_another_try() {
        assert_eq!(judge(503, r#"{"message":"Busy."}"#.into()), Err(Failure::Unreachable));
        assert_eq!(judge(403, "<h1>Join the Wi-Fi</h1>".into()), Err(Failure::Unreachable));
    }
}
