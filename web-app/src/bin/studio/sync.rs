//! Saving this author's edits, and taking in the others'. Until an edit is saved, the browser keeps it.

use std::collections::{BTreeMap, BTreeSet};

use figurines_core::api::ApiError;
use figurines_core::api::studio::{Edit, GetDraft, Revised, Save};
use figurines_core::studio::Key;
use figurines_web::browser::{Memory, effect, random_token};
use figurines_web::remote::watch;
use figurines_web::server::{self, Failure};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use leptos::task::spawn_local;

use crate::state::Studio;

const UNSAVED: Memory = Memory::Lasting("figurines.unsaved");
const PAUSE_MILLIS: u32 = 250;
const RETRY_MILLIS: u32 = 2_000;

pub fn start(studio: Studio) {
    let (since, held) = (StoredValue::new(0), StoredValue::new(BTreeMap::<Key, Revised>::new()));
    let recalled: BTreeMap<Key, Edit> = UNSAVED.recall().unwrap_or_default();
    recalled.values().for_each(|it| drop(studio.show((it.key.clone(), it.item.clone()))));
    studio.unsaved.set(recalled);
    // Another tab may have unsaved work too, so only this one's keys are touched.
    Effect::new(move |before: Option<BTreeSet<Key>>| {
        let (mut kept, unsaved) =
            (UNSAVED.recall::<BTreeMap<Key, Edit>>().unwrap_or_default(), studio.unsaved.read());
        kept.retain(|key, _| before.as_ref().is_none_or(|before| !before.contains(key)));
        kept.extend(unsaved.clone());
        UNSAVED.keep(Some(&kept));
        unsaved.keys().cloned().collect()
    });
    let take_in = move |news: Revised| {
        if studio.unsaved.read_untracked().contains_key(&news.key) {
            held.write_value().insert(news.key.clone(), news);
        } else if studio
            .revisions
            .read_untracked()
            .get(&news.key)
            .is_none_or(|&known| known < news.revision)
        {
            studio.revisions.write().insert(news.key.clone(), news.revision);
            studio.show((news.key, news.item));
        }
    };
    let news = watch(move || GetDraft { since: since.get_value() }).value;
    effect(move || {
        let mut news = news.get()?;
        since.update_value(|since| *since = news.revision.max(*since));
        std::mem::take(&mut news.items).into_iter().for_each(take_in);
        studio.live.set(Some(news));
        Some(())
    });
    spawn_local(async move {
        let writer = random_token();
        loop {
            TimeoutFuture::new(PAUSE_MILLIS).await;
            let released = Vec::from_iter(
                held.write_value()
                    .extract_if(.., |key, _| !studio.unsaved.read_untracked().contains_key(key)),
            );
            released.into_iter().for_each(|(_, news)| take_in(news));
            let is_settled = |edit: &&Edit| {
                studio.conflicts.read_untracked().iter().all(|it| it.key != edit.key)
            };
            let edits = Vec::from_iter(
                studio.unsaved.read_untracked().values().filter(is_settled).cloned(),
            );
            if edits.is_empty() {
                continue;
            }
            let answer = server::call(&Save { writer: writer.clone(), edits: edits.clone() }).await;
            studio.is_offline.set(answer.is_err());
            match answer {
                Ok(saved) => saved
                    .into_iter()
                    .zip(edits)
                    .for_each(|(saved, sent)| settle(studio, sent, saved)),
                Err(Failure::Unreachable) => TimeoutFuture::new(RETRY_MILLIS).await,
                Err(failure) => {
                    studio.say(ApiError::from(failure).message);
                    TimeoutFuture::new(RETRY_MILLIS).await;
                }
            }
        }
    });
}

fn settle(studio: Studio, sent: Edit, saved: Revised) {
    if saved.item != sent.item {
        return studio.conflicts.write().push(saved);
    }
    studio.revisions.write().insert(saved.key.clone(), saved.revision);
    let mut unsaved = studio.unsaved.write();
    match unsaved.get_mut(&saved.key) {
        Some(latest) if latest.item != sent.item => latest.base = saved.revision,
        _ => drop(unsaved.remove(&saved.key)),
    }
}

pub fn resolve(studio: Studio, theirs: Revised, keeps_own: bool) {
    studio.conflicts.write().retain(|it| it.key != theirs.key);
    studio.revisions.write().insert(theirs.key.clone(), theirs.revision);
    if keeps_own {
        studio.unsaved.write().entry(theirs.key).and_modify(|own| own.base = theirs.revision);
    } else {
        studio.unsaved.write().remove(&theirs.key);
        studio.show((theirs.key, theirs.item));
    }
}
