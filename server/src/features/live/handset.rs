//! A player's buttons. It is sent only when they change, and counts down by itself.

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::stage::Handset;
use figurines_core::protocol::{Access, Direction, Update, Watch};
use tokio::time::{Instant, sleep_until};

use super::Page;
use crate::features::play;

/// An ending may take several texts.
const LOOKED_BACK: u32 = 4;

impl Page {
    pub(super) async fn follow_handset(&mut self) -> Result<()> {
        if !self.may(Access::Player).await? {
            return Ok(());
        }
        let player = self.caller.player.context("a player's page has no player")?;
        let page = self.notifier.pages().open(player);
        let mut news = self.last_news(player).await?;
        let mut shown = None::<Handset>;
        let mut sent_at = Instant::now();
        loop {
            let now = self.engine.now();
            let handset = self.engine.ask(move |game| Handset::of(game, player, now)).await?;
            let Some(handset) = handset.map(|it| Handset { news: news.clone(), ..it }) else {
                return self.send(Update::Refused).await;
            };
            if shown.as_ref().is_none_or(|it| !it.is_like(&handset)) {
                if !self.may(Access::Player).await? {
                    return Ok(());
                }
                shown = Some(handset.clone());
                self.send(Update::Handset(Box::new(handset))).await?;
                sent_at = Instant::now();
            }
            tokio::select! {
                unseen = page.next() => {
                    if unseen.is_stale {
                        news = self.last_news(player).await?;
                        shown = None;
                    } else if !unseen.written.is_empty() {
                        news = unseen.written.iter().map(|it| it.prose.as_str().to_owned()).collect();
                    }
                }
                message = self.socket.recv() => drop(message.context("closed")??),
                () = sleep_until(sent_at + Watch::Handset.heartbeat().into()) => {
                    self.send(Update::Heartbeat).await?;
                    sent_at = Instant::now();
                }
            }
        }
    }

    async fn last_news(&mut self, player: PlayerId) -> Result<Vec<String>> {
        let story = play::latest_texts(&self.db, &self.engine, player, None, LOOKED_BACK).await?;
        let sent = Vec::from_iter(
            story.lines.into_iter().map(|it| it.1).filter(|it| it.direction == Direction::Out),
        );
        let last = sent.last().map(|it| it.at);
        Ok(sent.into_iter().filter(|it| Some(it.at) == last).map(|it| it.text).collect())
    }
}
