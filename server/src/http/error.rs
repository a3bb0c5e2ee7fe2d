//! How a request fails. The sender's mistakes are named; the server's own are only logged.

use axum::Json;
use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use figurines_core::api::ApiError;
use figurines_core::game::{RegistrationError, Rejection};

use crate::accounts::Refusal;
use crate::address::NotANumber;

pub type Answer<T> = Result<T, Failure>;

#[derive(Debug)]
pub struct Failure(StatusCode, ApiError);

impl Failure {
    pub fn status(&self) -> StatusCode {
        self.0
    }

    pub fn not_found(message: &str) -> Self {
        Self::new(StatusCode::NOT_FOUND, message)
    }

    pub fn conflict(why: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, sentence(why))
    }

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
        match error.downcast_ref::<Refusal>() {
            Some(it @ (Refusal::Name | Refusal::NameTaken)) => {
                return Self::in_field("name", it.to_string());
            }
            Some(refusal) => return Self::conflict(refusal),
            None => {}
        }
        tracing::error!("a request failed: {error:#}");
        // An alert cannot be read out of a database that is away, so pages learn of it here.
        let message = match error.is::<sqlx::Error>() {
            true => {
                "The server cannot use its database just now. Nothing is lost, and play resumes by itself. Please try again."
            }
            false => "The server could not do that just now. Please try again.",
        };
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        match rejection.status() {
            status @ StatusCode::PAYLOAD_TOO_LARGE => Self::new(
                status,
                format!(
                    "A request can have up to {} kB, and an upload {} MB.",
                    super::MOST_BODY_BYTES >> 10,
                    figurines_core::api::studio::MAX_UPLOAD_BYTES >> 20
                ),
            ),
            status => {
                let words = rejection.body_text();
                let fault = words
                    .strip_prefix("Failed to deserialize the JSON body into the target type: ");
                match fault.map(|it| (it, it.split_once(": "))) {
                    Some((_, Some((field, why)))) if !field.contains(' ') => {
                        Self::in_field(field, sentence(why))
                    }
                    Some((why, _)) => Self::new(status, sentence(why)),
                    None => Self::new(status, words),
                }
            }
        }
    }
}

impl From<Rejection> for Failure {
    fn from(rejection: Rejection) -> Self {
        match rejection {
            Rejection::Registration(error) => error.into(),
            Rejection::TextOutOfRange => Self::in_field("text", sentence(rejection)),
            Rejection::HealthOutOfRange => Self::in_field("health", sentence(rejection)),
            Rejection::TimeOutOfRange => Self::in_field("until", sentence(rejection)),
            other => Self::conflict(other),
        }
    }
}

impl From<RegistrationError> for Failure {
    fn from(error: RegistrationError) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, error.into())
    }
}

impl From<NotANumber> for Failure {
    fn from(error: NotANumber) -> Self {
        Self::in_field("number", error.to_string())
    }
}

impl From<QueryRejection> for Failure {
    fn from(rejection: QueryRejection) -> Self {
        Self::new(rejection.status(), rejection.body_text())
    }
}

/// An error's clause, with its capital and its stop.
pub fn sentence(clause: impl ToString) -> String {
    let clause = clause.to_string();
    let mut letters = clause.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Json(self.1)).into_response()
    }
}
