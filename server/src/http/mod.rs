//! What every route shares. The routes themselves are the features'.

mod api;
mod assets;
mod caller;
pub mod connections;
mod door;
mod error;
mod error_pages;
pub mod limits;
pub mod markup;
mod openapi;
pub mod passes;
mod router;
mod services;

pub use api::{Api, Asked};
pub use assets::{ARE_BUILT as PAGES_ARE_BUILT, fingerprint as build_fingerprint};
pub use caller::{Caller, PLAYER_COOKIE, cookie_name};
pub use door::Door;
pub use error::{Answer, Failure, check_text_length, sentence};
pub use openapi::Route;
pub use router::router;
pub use services::Services;
