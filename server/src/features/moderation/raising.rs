//! The events that call for a person.

use anyhow::Result;
use figurines_core::ids::EventId;
use figurines_core::protocol::console::Evidence;
use figurines_core::rules::Happening;

use super::duty;
use crate::db::Tx;
use crate::engine::Commit;
use crate::engine::archive::{self, Happened};
use crate::notifier::Topic;

pub async fn on_commit(tx: &mut Tx, commit: &Commit<'_>) -> Result<()> {
    for event in commit.events() {
        let Some(kind) = event.what.alert() else { continue };
        let mut evidence = Vec::new();
        if let (Happening::Reported { heard, .. }, Some(player)) = (&event.what, event.player) {
            evidence = gather(tx, heard).await?;
            duty::tell_of_report(tx, player, event.wall).await?;
        }
        let topic = Topic { kind, player: event.player };
        let words = event.what.words().unwrap_or_default();
        topic.raise(tx, event.id.0, event.wall, words, &evidence).await?;
    }
    Ok(())
}

async fn gather(tx: &mut Tx, heard: &[EventId]) -> Result<Vec<Evidence>> {
    let events = archive::numbered(tx, &Vec::from_iter(heard.iter().map(|it| it.0))).await?;
    let said = |Happened { event, .. }| {
        Some(Evidence {
            speaker: event.player?,
            at: event.wall,
            words: event.what.words()?.to_owned(),
        })
    };
    Ok(events.into_iter().filter_map(said).collect())
}
