//! How fast one player's page may ask for things to be done.

use std::sync::LazyLock;
use std::time::Duration;

use figurines_core::ids::PlayerId;

use crate::http::limits::Limit;

pub static PLAYS: LazyLock<Limit<PlayerId>> =
    LazyLock::new(|| Limit::new(30, Duration::from_secs(2)));
