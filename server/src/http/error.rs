//! How a request fails. The sender's mistakes are named; the server's own are only logged.

use axum::extract::rejection::{JsonRejection, QueryRejection};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use figurines_core::protocol::ApiError;
use figurines_core::rules::{RegistrationError, Rejection};
use figurines_core::town::parser::MAX_TEXT_LENGTH;

use crate::address::NotANumber;
use crate::engine::Stopped;
use crate::settings::Fault;

/// Far above the longest text, even with every character escaped.
pub const MOST_BODY_BYTES: usize = 64 << 10;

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

    pub fn forbidden(message: &str) -> Self {
        Self::new(StatusCode::FORBIDDEN, message)
    }

    pub fn conflict(why: impl ToString) -> Self {
        Self::new(StatusCode::CONFLICT, sentence(why))
    }

    pub fn new(status: StatusCode, message: impl Into<String>) -> Self {
        Self(status, ApiError { message: message.into(), field: None })
    }

    pub fn in_field(field: impl Into<String>, message: impl Into<String>) -> Self {
        let error = ApiError { message: message.into(), field: Some(field.into()) };
        Self(StatusCode::UNPROCESSABLE_ENTITY, error)
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        // Requests go on coming while the server stops.
        if !error.is::<Stopped>() {
            tracing::error!("a request failed: {error:#}");
        }
        // An alert cannot be read out of a database that is away, so pages learn of it here.
        let message = match error.is::<sqlx::Error>() {
            true => {
                "The server cannot use its database just now. Nothing is lost, and play resumes \
                 by itself. Please try again."
            }
            false => "The server could not do that just now. Please try again.",
        };
        Self::new(StatusCode::SERVICE_UNAVAILABLE, message)
    }
}

impl From<JsonRejection> for Failure {
    fn from(rejection: JsonRejection) -> Self {
        let status = rejection.status();
        if status == StatusCode::PAYLOAD_TOO_LARGE {
            let usual = MOST_BODY_BYTES >> 10;
            let upload = figurines_core::protocol::studio::MAX_UPLOAD_BYTES >> 20;
            let words = format!("A request can have up to {usual} kB, and an upload {upload} MB.");
            return Self::new(status, words);
        }
        let words = rejection.body_text();
        let preamble = "Failed to deserialize the JSON body into the target type: ";
        let Some(fault) = words.strip_prefix(preamble) else { return Self::new(status, words) };
        match fault.split_once(": ") {
            Some((field, why)) if !field.contains(' ') => Self::in_field(field, sentence(why)),
            _ => Self::new(status, sentence(fault)),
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
        ApiError::from(error).into()
    }
}

impl From<ApiError> for Failure {
    fn from(mistake: ApiError) -> Self {
        Self(StatusCode::UNPROCESSABLE_ENTITY, mistake)
    }
}

impl From<Fault> for Failure {
    fn from(Fault { key, why }: Fault) -> Self {
        Self::in_field(key, sentence(why))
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

pub fn check_text_length(text: &str) -> Answer<()> {
    if text.chars().count() > MAX_TEXT_LENGTH {
        let words = format!("A text can have up to {MAX_TEXT_LENGTH} characters.");
        return Err(Failure::in_field("text", words));
    }
    Ok(())
}

/// An error's clause, with its capital and its stop.
pub fn sentence(clause: impl ToString) -> String {
    let clause = clause.to_string();
    let mut letters = clause.trim_end_matches('.').chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, Extension(self.1.clone()), Json(self.1)).into_response()
    }
}
