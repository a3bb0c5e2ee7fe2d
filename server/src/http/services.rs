//! What a handler may ask for. It names those that it needs as its first parameters.

use std::sync::Arc;

use anyhow::Context;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;

use super::{Answer, Caller, Failure};
use crate::db::Db;
use crate::engine::EngineHandle;
use crate::messaging::Messaging;
use crate::notifier::Notifier;
use crate::settings::Settings;

#[derive(Clone)]
pub struct Services {
    pub db: Db,
    pub engine: EngineHandle,
    pub messaging: Messaging,
    pub notifier: Notifier,
    pub settings: Arc<Settings>,
}

pub trait Service {
    fn take(services: &Services, caller: &Caller) -> Self;
}

macro_rules! services {
    ($($kind:ty: $take:expr,)*) => {$(
        impl Service for $kind {
            fn take(services: &Services, caller: &Caller) -> Self {
                let take: for<'a> fn(&'a Services, &'a Caller) -> &'a Self = $take;
                take(services, caller).clone()
            }
        }

        impl FromRequestParts<Services> for $kind {
            type Rejection = Failure;

            async fn from_request_parts(parts: &mut Parts, services: &Services) -> Answer<Self> {
                Ok(Self::take(services, parts.extensions.get().context("the route admits nobody")?))
            }
        }
    )*};
}

services! {
    Caller: |_, caller| caller,
    Db: |it, _| &it.db,
    EngineHandle: |it, _| &it.engine,
    Messaging: |it, _| &it.messaging,
    Notifier: |it, _| &it.notifier,
    Arc<Settings>: |it, _| &it.settings,
}
