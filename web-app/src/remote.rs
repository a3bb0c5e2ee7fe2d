//! What a page shows of the server's, kept up to date.

use figurines_core::api::{self, ApiError, Call, Watch};
use figurines_live::Signal as Live;
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::{spawn_local, spawn_local_scoped_with_cancellation};

use crate::server::{self, Failure};

const RETRY_MILLIS: u32 = 2_000;

/// The page's live connection. It beats whenever something has changed.
#[derive(Clone, Copy)]
pub struct Pulse {
    beats: RwSignal<u32>,
    pub is_offline: RwSignal<bool>,
    pub is_refused: RwSignal<bool>,
}

impl Pulse {
    /// Follows `watch`, for all that is shown within the calling component.
    pub fn provide(watch: Watch) -> Self {
        let pulse = Self {
            beats: RwSignal::new(0),
            is_offline: RwSignal::new(false),
            is_refused: RwSignal::new(false),
        };
        provide_context(pulse);
        spawn_local_scoped_with_cancellation(figurines_live::follow_as::<api::Beat>(
            watch,
            move |signal| {
                pulse.is_offline.set(matches!(signal, Live::Offline));
                match signal {
                    Live::Update(api::Update::Changed) => {
                        pulse.is_refused.set(false);
                        pulse.beat();
                    }
                    // Asking again is how a page learns that it has been signed out.
                    Live::Update(api::Update::Refused) if !pulse.is_refused.get_untracked() => {
                        pulse.is_refused.set(true);
                        pulse.beat();
                    }
                    _ => {}
                }
            },
        ));
        pulse
    }

    pub fn beat(self) {
        self.beats.try_update(|beats| *beats += 1);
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
pub fn watch<C: Call>(request: impl Fn() -> C + 'static) -> Remote<C::Answer>
where
    C::Answer: Sync,
{
    let pulse = use_context::<Pulse>();
    fetch(move || {
        pulse.inspect(|pulse| pulse.beats.track());
        request()
    })
}

/// Asks again only when the request changes. One is under way at a time, and the latest is next.
pub fn fetch<C: Call>(request: impl Fn() -> C + 'static) -> Remote<C::Answer>
where
    C::Answer: Sync,
{
    let remote = Remote { value: RwSignal::new(None), failure: RwSignal::new(None) };
    let (next, is_busy) = (StoredValue::new_local(None::<C>), StoredValue::new(false));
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
            Some(first) => untrack(|| {
                view(Memo::new(move |_| self.value.get().unwrap_or_else(|| first.clone())))
            })
            .into_any(),
            None => {
                view! { <p class="waiting" role="status">{crate::live(waiting)}</p> }.into_any()
            }
        };
        either.into_any()
    }
}
