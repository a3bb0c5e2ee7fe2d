//! Saving this author's edits, and taking in the others'.

use figurines_core::protocol::ApiError;
use figurines_core::protocol::studio::{GetDraft, Save};
use figurines_live::server::{self, Failure};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::state::Studio;
use crate::client::{Memory, random_token};
use crate::ui::{effect, watch};

const UNSAVED: Memory = Memory::Lasting("figurines.unsaved");
const PAUSE_MILLIS: u32 = 250;
const RETRY_MILLIS: u32 = 2_000;

pub fn start(studio: Studio) {
    keep_in_browser(studio);
    let since = StoredValue::new(0);
    let news = watch(move || GetDraft { since: since.get_value() }).value;
    effect(move || {
        let mut news = news.get()?;
        since.update_value(|since| *since = news.revision.max(*since));
        for item in std::mem::take(&mut news.items) {
            studio.reconcile(|edits| edits.hear(item));
        }
        studio.live.set(Some(news));
        Some(())
    });
    spawn_local(async move {
        let writer = random_token();
        loop {
            TimeoutFuture::new(PAUSE_MILLIS).await;
            let edits = studio.edits.read_untracked().due();
            if !edits.is_empty() {
                save(studio, Save { writer: writer.clone(), edits }).await;
            }
        }
    });
}

/// Until an edit is saved, the browser keeps it.
fn keep_in_browser(studio: Studio) {
    let recall = || UNSAVED.recall().unwrap_or_default();
    let changes = studio.edits.write().restore(recall());
    changes.into_iter().for_each(|change| drop(studio.show(change)));
    Effect::new(move |before: Option<_>| {
        let mut kept = recall();
        let own = studio.edits.read().store(&mut kept, &before.unwrap_or_default());
        UNSAVED.keep(Some(&kept));
        own
    });
}

async fn save(studio: Studio, request: Save) {
    let answer = server::call(&request).await;
    studio.is_offline.set(answer.is_err());
    match answer {
        Ok(saved) => {
            for (sent, saved) in request.edits.iter().zip(saved) {
                studio.reconcile(|edits| edits.settle(sent, saved));
            }
        }
        Err(failure) => {
            if failure != Failure::Unreachable {
                studio.say(ApiError::from(failure).message);
            }
            TimeoutFuture::new(RETRY_MILLIS).await;
        }
    }
}
