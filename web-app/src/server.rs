//! Requests to the server.

use figurines_core::api::{self, ApiError, Join, Joined, SimulatedText, TownView};
use gloo_net::http::{Request, Response};
use serde::Serialize;

#[derive(Debug, Clone, PartialEq)]
pub enum Failure {
    /// It may work if it is tried again.
    Unreachable,
    Refused(ApiError),
}

impl From<gloo_net::Error> for Failure {
    fn from(_: gloo_net::Error) -> Self {
        Self::Unreachable
    }
}

pub async fn town() -> Result<TownView, Failure> {
    Ok(accepted(Request::get(api::TOWN).send().await?).await?.json().await?)
}

pub async fn join(join: &Join) -> Result<Joined, Failure> {
    Ok(post(api::PHONE, join).await?.json().await?)
}

pub async fn send(text: &SimulatedText) -> Result<(), Failure> {
    post(api::SIMULATOR, text).await.map(drop)
}

async fn post(path: &str, body: &impl Serialize) -> Result<Response, Failure> {
    accepted(Request::post(path).json(body)?.send().await?).await
}

async fn accepted(response: Response) -> Result<Response, Failure> {
    match response.status() {
        200..300 => Ok(response),
        400..500 => Err(Failure::Refused(response.json().await?)),
        _ => Err(Failure::Unreachable),
    }
}
