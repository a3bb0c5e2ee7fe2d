//! A player's own page. There are thousands, so nothing is done for one until it has something to show.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::play::{News, Situation, Story};
use figurines_core::protocol::story::Bulletin;
use figurines_core::protocol::{Access, Line, TownClock, Update, Watch};
use tokio::time::sleep;

use super::Page;
use crate::engine::EngineHandle;
use crate::notifier::{Notifier, Unseen};

const LOOK_AT_THE_TOWN_EVERY: Duration = Duration::from_secs(1);
/// What concerns everyone goes round this many pages at a time, so that it holds up nobody's reply.
const PAGES_A_STEP: usize = 10;
const STEP: Duration = Duration::from_millis(20);

/// Wakes each open page when the town's clocks move on, or the whole town changes.
pub async fn keep_time(engine: &EngineHandle, notifier: &Notifier) {
    let mut shown = None;
    loop {
        sleep(LOOK_AT_THE_TOWN_EVERY).await;
        let now = engine.now();
        let town =
            engine.ask(move |game| (TownClock::of(game, now), Bulletin::of(game, game.release())));
        let Ok(town) = town.await else { continue };
        let outline = engine.outline();
        if shown.as_ref().is_some_and(|(was, of)| *was == town && Arc::ptr_eq(of, &outline)) {
            continue;
        }
        shown = Some((town, outline));
        for players in notifier.pages().players().chunks(PAGES_A_STEP) {
            players.iter().for_each(|&it| notifier.pages().nudge(it));
            sleep(STEP).await;
        }
    }
}

impl Page {
    pub(super) async fn follow_own(&mut self, watch: &Watch) -> Result<()> {
        if !self.may(Access::Player).await? {
            return Ok(());
        }
        let player = self.caller.player.context("a player's page has no player")?;
        let page = self.notifier.pages().open(player);
        // Read before the page fetches its own, so that no later change can pass for known.
        let mut shown = self.news(player, Unseen::default()).await?.situation;
        self.send(Update::Changed).await?;
        loop {
            let unseen = tokio::select! {
                unseen = page.next() => unseen,
                message = self.socket.recv() => {
                    message.context("closed")??;
                    continue;
                }
                () = sleep(watch.heartbeat().into()) => {
                    self.send(Update::Heartbeat).await?;
                    continue;
                }
            };
            let is_stale = unseen.is_stale;
            let mut news = self.news(player, unseen).await?;
            let before = std::mem::replace(&mut shown, news.situation.clone());
            let has_ticked = before.as_ref().is_none_or(|it| it.clock != news.clock);
            let is_as_it_was = before.map(|it| Situation { clock: news.clock, ..it }) == shown;
            news.situation.take_if(|_| is_as_it_was);
            // The time in town is no secret, so for that alone nobody is asked who they are.
            let is_private = is_stale || !is_as_it_was || !news.lines.is_empty();
            if is_private && !self.may(Access::Player).await? {
                return Ok(());
            } else if is_private || has_ticked {
                let is_cue = is_stale || *watch == Watch::Own;
                self.send(if is_cue { Update::Changed } else { Update::News(news) }).await?;
            }
        }
    }

    async fn news(&mut self, player: PlayerId, unseen: Unseen) -> Result<Box<News>> {
        let Unseen { sent: mut lines, written, .. } = unseen;
        lines.extend(written.iter().map(Line::of));
        let now = self.engine.now();
        let outline = self.engine.outline();
        let news = self.engine.ask(move |run| {
            Box::new(News {
                situation: Situation::of(run, player, now, &outline.scene),
                clock: TownClock::of(run, now),
                lines: Story::shown(run, player, lines, &written, now),
            })
        });
        news.await
    }
}
