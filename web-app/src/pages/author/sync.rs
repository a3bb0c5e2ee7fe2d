//! Saving this author's edits, and taking in the others'.

use std::collections::BTreeMap;

use figurines_core::protocol::studio::GetDraft;
use figurines_core::protocol::{ApiError, Token};
use figurines_core::tools::studio::Unsaved;
use figurines_live::server::{self, Failure};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local_scoped;

use super::state::Studio;
use crate::client::{Memory, random_token};
use crate::ui::Pulse;

/// What each tab has yet to save.
const UNSAVED: Memory = Memory::Lasting("figurines.draft");
const PAUSE_MILLIS: u32 = 200;
const RETRY_MILLIS: u32 = 2_000;

pub fn start(studio: Studio, pulse: Pulse) {
    let has_news = StoredValue::new(true);
    Effect::new(move || {
        pulse.track();
        has_news.set_value(true);
    });
    spawn_local_scoped(async move {
        let writer = random_token();
        while hear(studio).await.is_none() {}
        keep_in_browser(studio, writer.clone());
        loop {
            TimeoutFuture::new(PAUSE_MILLIS).await;
            let is_overtaken = !save(studio, &writer).await;
            let is_wanted = std::mem::take(&mut *has_news.write_value()) || is_overtaken;
            if is_wanted && hear(studio).await.is_none() {
                has_news.set_value(true);
            }
        }
    });
}

async fn hear(studio: Studio) -> Option<()> {
    let since = studio.edits.read_untracked().seen;
    let mut news = heeded(studio, server::call(&GetDraft { since }).await).await.ok()?;
    studio.edit(|edits, draft| edits.hear(draft, std::mem::take(&mut news.items)));
    studio.live.set(Some(news));
    Some(())
}

/// Says whether all that was due is saved.
async fn save(studio: Studio, writer: &Token) -> bool {
    if studio.edits.read_untracked().count_unsaved() == 0 {
        return true;
    }
    let Some(request) = studio.edits.write().due(&studio.draft.read_untracked(), writer) else {
        return true;
    };
    loop {
        match heeded(studio, server::call(&request).await).await {
            Ok(answer) => {
                return studio.edits.write().settle(
                    &studio.draft.read_untracked(),
                    request,
                    &answer,
                );
            }
            // It may have arrived, and must not come back as someone else's.
            Err(Failure::Unreachable) => {}
            Err(_) => return false,
        }
    }
}

/// Shows a failure, and waits a while after it.
async fn heeded<T>(studio: Studio, answer: Result<T, Failure>) -> Result<T, Failure> {
    studio.is_offline.set(answer.is_err());
    if let Err(failure) = &answer {
        if *failure != Failure::Unreachable {
            studio.say(ApiError::from(failure.clone()).message);
        }
        TimeoutFuture::new(RETRY_MILLIS).await;
    }
    answer
}

/// Takes up what other tabs have left. One that is still open keeps its own again at its next edit.
fn keep_in_browser(studio: Studio, writer: Token) {
    let recall = || UNSAVED.recall::<BTreeMap<String, Unsaved>>().unwrap_or_default();
    recall().into_values().for_each(|left| studio.edit(|edits, draft| edits.restore(draft, left)));
    UNSAVED.keep::<()>(None);
    let own = move || studio.edits.read().unsaved(&studio.draft.read());
    let keep = move |own: Unsaved| {
        let mut kept = recall();
        kept.remove(writer.as_str());
        kept.extend((own != Unsaved::default()).then(|| (writer.as_str().to_owned(), own)));
        UNSAVED.keep(Some(&kept));
    };
    Effect::new(move || keep(own()));
}
