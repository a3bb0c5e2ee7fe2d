//! What a page shows of the server's, kept up to date.

use figurines_core::protocol::{ApiError, Beat, Call, Update, Watch};
use figurines_live::server::Failure;
use figurines_live::{LiveEvent, server};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::{spawn_local, spawn_local_scoped_with_cancellation};

use super::reactive::live;

const RETRY_MILLIS: u32 = 2_000;

/// The page's live connection. It beats whenever something has changed.
#[derive(Clone, Copy, Default)]
pub struct Pulse {
    beats: Trigger,
    pub is_offline: RwSignal<bool>,
    pub is_refused: RwSignal<bool>,
}

impl Pulse {
    /// Follows `watch`, for all that is shown within the calling component.
    pub fn provide(watch: Watch) -> Self {
        let pulse = Self::default();
        provide_context(pulse);
        let hear = move |event| pulse.hear(event);
        spawn_local_scoped_with_cancellation(figurines_live::follow_as::<Beat>(watch, hear));
        pulse
    }

    fn hear(self, event: LiveEvent) {
        self.is_offline.set(matches!(event, LiveEvent::Offline));
        match event {
            LiveEvent::Update(Update::Changed) => self.is_refused.set(false),
            // Asking again is how a page learns that it has been signed out.
            LiveEvent::Update(Update::Refused) if !self.is_refused.get_untracked() => {
                self.is_refused.set(true);
            }
            _ => return,
        }
        self.beat();
    }

    /// Has the calling effect run again at each beat.
    pub fn track(self) {
        self.beats.track();
    }

    pub fn beat(self) {
        self.beats.notify();
    }
}

pub struct Remote<T: 'static> {
    pub value: RwSignal<Option<T>>,
    pub failure: RwSignal<Option<Failure>>,
}

impl<T> Clone for Remote<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Remote<T> {}

/// Asks again whenever the request changes, or the pulse beats.
pub fn watch<C: Call<Answer: Sync>>(request: impl Fn() -> C + 'static) -> Remote<C::Answer> {
    let pulse = use_context::<Pulse>();
    fetch(move || {
        pulse.inspect(|pulse| pulse.track());
        request()
    })
}

/// Asks again only when the request changes. One is under way at a time, and the latest is next.
pub fn fetch<C: Call<Answer: Sync>>(request: impl Fn() -> C + 'static) -> Remote<C::Answer> {
    let remote = Remote { value: RwSignal::new(None), failure: RwSignal::new(None) };
    let next = StoredValue::new_local(None::<C>);
    let is_busy = StoredValue::new(false);
    let drain = async move || {
        while let Some(request) = next.try_update_value(Option::take)? {
            let answer = server::call(&request).await;
            remote.failure.try_set(answer.as_ref().err().cloned());
            match answer {
                Ok(answer) => drop(remote.value.try_set(Some(answer))),
                Err(Failure::Unreachable) => {
                    TimeoutFuture::new(RETRY_MILLIS).await;
                    next.try_update_value(|next| _ = next.get_or_insert(request))?;
                }
                Err(_) => {}
            }
        }
        is_busy.try_set_value(false);
        Some(())
    };
    Effect::new(move || {
        next.set_value(Some(request()));
        if !std::mem::replace(&mut *is_busy.write_value(), true) {
            spawn_local(async move { _ = drain().await });
        }
    });
    remote
}

impl<T: Clone + PartialEq + Send + Sync> Remote<T> {
    /// Says that it is loading, or why it cannot. Then `view` is made once, and follows the value.
    pub fn show<V: IntoView + 'static>(
        self,
        view: impl Fn(Memo<T>) -> V + Send + Sync + 'static,
    ) -> AnyView {
        let has_come = Memo::new(move |_| self.value.read().is_some());
        let waiting = move || match self.failure.get() {
            None => "Loading…".to_owned(),
            Some(Failure::Unreachable) => "The server cannot be reached. Still trying…".to_owned(),
            Some(failure) => ApiError::from(failure).message,
        };
        let either = move || match has_come.get().then(|| self.value.get_untracked()).flatten() {
            Some(first) => {
                let latest = Memo::new(move |_| self.value.get().unwrap_or_else(|| first.clone()));
                untrack(|| view(latest)).into_any()
            }
            None => view! {
                <p class="waiting" role="status">
                    {live(waiting)}
                </p>
            }
            .into_any(),
        };
        either.into_any()
    }
}
