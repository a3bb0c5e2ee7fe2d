//! A browser's side of notifications.

use figurines_core::protocol::play::Subscription;
use js_sys::{JSON, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Notification, PushManager, PushSubscription, PushSubscriptionOptionsInit,
    ServiceWorkerRegistration,
};

use super::browser::window;

#[derive(Clone, Copy, PartialEq)]
pub enum PushAbility {
    Able,
    /// Safari on an iPhone, where only an app on the Home Screen is.
    OnceInstalled,
    Unable,
}

pub enum NotSubscribed {
    Blocked,
    Failed,
}

impl From<JsValue> for NotSubscribed {
    fn from(_: JsValue) -> Self {
        Self::Failed
    }
}

pub fn push_ability() -> PushAbility {
    let has = |on: &JsValue, name: &str| Reflect::has(on, &name.into()) == Ok(true);
    let navigator = window().navigator();
    if !window().is_secure_context() {
        PushAbility::Unable
    } else if has(&window(), "PushManager")
        && has(&window(), "Notification")
        && has(&navigator, "serviceWorker")
    {
        PushAbility::Able
    } else if Reflect::get(&navigator, &"standalone".into()) == Ok(JsValue::FALSE) {
        PushAbility::OnceInstalled
    } else {
        PushAbility::Unable
    }
}

/// Safari asks its user only if this is called within their tap.
pub fn subscribe(key: String) -> impl Future<Output = Result<Subscription, NotSubscribed>> {
    let permission = Notification::request_permission();
    async move {
        if JsFuture::from(permission?).await? != "granted" {
            return Err(NotSubscribed::Blocked);
        }
        // An earlier one may be dead, or be for another server's key.
        unsubscribe().await?;
        let options = PushSubscriptionOptionsInit::new();
        options.set_user_visible_only(true);
        Reflect::set(&options, &"applicationServerKey".into(), &key.into())?;
        let made = JsFuture::from(manager().await?.subscribe_with_options(&options)?).await?;
        serde_json::from_str(&String::from(JSON::stringify(&made)?))
            .map_err(|_| NotSubscribed::Failed)
    }
}

pub async fn unsubscribe() -> Result<(), JsValue> {
    let subscription = JsFuture::from(manager().await?.get_subscription()?).await?;
    if !subscription.is_null() {
        JsFuture::from(subscription.unchecked_into::<PushSubscription>().unsubscribe()?).await?;
    }
    Ok(())
}

async fn manager() -> Result<PushManager, JsValue> {
    let worker = JsFuture::from(window().navigator().service_worker().ready()?).await?;
    worker.unchecked_into::<ServiceWorkerRegistration>().push_manager()
}
