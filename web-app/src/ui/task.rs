//! Something that a person asks the server to do. A double tap or a retry does it once.

use figurines_core::protocol::{ApiError, Call, Token};
use figurines_live::Cue;
use figurines_live::server::{self, Failure};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::remote::Pulse;
use crate::client::{Attempts, Verdict, random_token};

const TRIES: u32 = 3;
const RETRY_MILLIS: u32 = 1_000;

#[derive(Clone, Copy)]
pub struct Task {
    pub is_busy: RwSignal<bool>,
    pub mistake: RwSignal<Option<ApiError>>,
    pub done: RwSignal<String>,
    /// The fields that show their own mistakes.
    pub(super) fields: StoredValue<Vec<String>>,
    attempts: StoredValue<Attempts>,
    pulse: Option<Pulse>,
}

impl Default for Task {
    fn default() -> Self {
        Self {
            is_busy: RwSignal::default(),
            mistake: RwSignal::default(),
            done: RwSignal::default(),
            fields: StoredValue::default(),
            attempts: StoredValue::default(),
            pulse: use_context(),
        }
    }
}

impl Task {
    /// `request` is given an id, which stays the same until the same request has been answered.
    pub fn run<C: Call>(
        self,
        request: impl Fn(Token) -> C,
        then: impl FnOnce(C::Answer) + 'static,
    ) {
        if self.is_busy.get_untracked() {
            return;
        }
        let json = |id: &Token| serde_json::to_string(&request(id.clone())).unwrap_or_default();
        let id = self.attempts.write_value().begin(&json, random_token(), js_sys::Date::now());
        let Some(id) = id else { return };
        Cue::Acted.give();
        self.is_busy.set(true);
        self.mistake.set(None);
        self.done.set(String::new());
        let request = request(id);
        spawn_local(async move {
            let mut answer = server::call(&request).await;
            for _ in 1..TRIES {
                if matches!(answer, Err(Failure::Unreachable)) {
                    TimeoutFuture::new(RETRY_MILLIS).await;
                    answer = server::call(&request).await;
                }
            }
            // The page may have been left in the meantime.
            if self.is_busy.try_set(false).is_none() {
                self.conclude(answer).map(then);
            }
        });
    }

    /// The same, with nothing to do afterwards but say so.
    pub fn run_saying<C: Call>(self, request: impl Fn(Token) -> C, done: &'static str) {
        self.run(request, move |_| self.done.set(done.to_owned()));
    }

    /// For a request that may rightly be sent twice in a moment.
    pub fn afresh(self) -> Self {
        self.attempts.set_value(Attempts::default());
        self
    }

    pub fn refuse(self, field: &str, message: &str) {
        self.mistake.set(Some(ApiError { message: message.into(), field: Some(field.into()) }));
    }

    fn conclude<T>(self, answer: Result<T, Failure>) -> Option<T> {
        self.attempts.write_value().conclude(match answer {
            Ok(_) => Verdict::Accepted { at: js_sys::Date::now() },
            Err(Failure::Unreachable) => Verdict::Unknown,
            Err(_) => Verdict::Refused,
        });
        // A call that answers with something may be only a preview.
        if answer.is_ok() && size_of::<T>() == 0 {
            Cue::Saved.give();
        }
        self.pulse.inspect(|pulse| pulse.beat());
        answer.map_err(|failure| self.mistake.set(Some(failure.into()))).ok()
    }
}
