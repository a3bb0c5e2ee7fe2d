//! How a request fails. The sender's mistakes are named; the server's own are only logged.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use figurines_core::api::ApiError;
use figurines_core::game::Rejection;

#[derive(Debug)]
pub struct Failure(StatusCode, ApiError);

impl Failure {
    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, ApiError { message: message.into(), field: None })
    }

    pub fn in_field(field: impl Into<String>, message: impl Into<String>) -> Self {
        Self(
            StatusCode::UNPROCESSABLE_ENTITY,
            ApiError { message: message.into(), field: Some(field.into()) },
        )
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        tracing::error!("a request failed: {error:#}");
        Self::new(
            StatusCode::SERVICE_UNAVAILABLE,
            "The server could not do that just now. Please try again.",
        )
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Self::new(
                status,
                format!("A request can have up to {} kB.", super::MOST_BODY_BYTES >> 10),
            ),
            status => Self::new(status, rejection.body_text()),
        }
    }
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Registration(error) => Self::in_field(error.field(), error.to_string()),
            Rejection::Ended => {
                Self::new(StatusCode::CONFLICT, "The day is over, so nobody else can join.")
            }
            other => Self::new(StatusCode::CONFLICT, other.to_string()),
        }
    }
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
