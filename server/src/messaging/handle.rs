//! What the two ways of a text share.

use std::sync::Arc;

use anyhow::Result;
use figurines_core::time::WallTime;
use futures_util::future::BoxFuture;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::registry::Registry;

use super::channels::{self, Gateway};
use super::incoming::gap::WebhookGap;
use super::incoming::storing::{PhoneText, Storing};
use super::ledger::LedgerFile;
use super::push::{PushClient, ServerKey};
use crate::address::Address;
use crate::db::{Db, sql};
use crate::engine::EngineHandle;
use crate::notifier::Notifier;
use crate::settings::Settings;

/// A feature's first look at each text. It says whether it took the text, which then goes no further.
pub type Interceptor =
    for<'a> fn(&'a Db, &'a Messaging, &'a PhoneText) -> BoxFuture<'a, Result<bool>>;

#[derive(Clone)]
pub struct Messaging(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub db: Db,
    pub engine: EngineHandle,
    pub notifier: Notifier,
    pub settings: Arc<Settings>,
    pub gateway: Option<Arc<dyn Gateway>>,
    pub push: PushClient,
    pub interceptor: Interceptor,
    pub storing: Storing,
    pub gap: WebhookGap,
    pub ledger: LedgerFile,
    pub webhooks_refused: Counter,
}

impl Messaging {
    /// It takes texts in from now on. Nothing is sent until [`deliver`](Self::deliver) is run.
    pub fn new(
        db: Db,
        engine: EngineHandle,
        notifier: Notifier,
        settings: Arc<Settings>,
        key: ServerKey,
        interceptor: Interceptor,
    ) -> Self {
        Self(Arc::new(Shared {
            gateway: channels::of(&settings),
            push: PushClient::new(key),
            storing: Storing::start(db.clone(), notifier.clone(), engine.clock().clone()),
            gap: WebhookGap::default(),
            ledger: LedgerFile::new(db.clone(), notifier.clone()),
            webhooks_refused: Counter::default(),
            db,
            engine,
            notifier,
            settings,
            interceptor,
        }))
    }

    pub fn engine(&self) -> &EngineHandle {
        &self.0.engine
    }

    /// Whether the run would text this address.
    pub async fn may_text(&self, to: &Address) -> Result<bool> {
        let Shared { db, settings, .. } = &*self.0;
        let has_stopped = sql!("SELECT 1 FROM contacts WHERE address = $1 AND is_stopped = 1", to);
        let is_barred = db.has(has_stopped).await? || super::old_stops::holds(db, to).await?;
        Ok(!is_barred && (to.number().is_none() || settings.vet(to).is_ok()))
    }

    pub fn now(&self) -> WallTime {
        self.0.engine.now()
    }

    /// What a browser subscribes with. None in a build that has no TLS to reach push services by.
    pub fn push_key(&self) -> Option<String> {
        cfg!(feature = "hosting").then(|| self.0.push.key.public())
    }

    pub fn ledger(&self) -> &LedgerFile {
        &self.0.ledger
    }

    pub fn register_metrics(&self, registry: &mut Registry) {
        let help = "Webhooks that were refused for their signature";
        registry.register("webhooks_refused", help, self.0.webhooks_refused.clone());
    }
}
