//! Whether and when news is sent.

use std::collections::BTreeSet;

use super::mind::{Mind, Missed, News};
use super::news::{self, Story};
use super::page::Page;
use super::{OutgoingText, TextKind, compose, notices};
use crate::dice::{Dice, Fingerprint};
use crate::game::{Cause, Game, GameEvent, Happening, Status, TimerKind};
use crate::ids::PlayerId;
use crate::time::Span;

/// News beyond this, for a player who is not being sent any, counts as missed.
const MOST_PENDING: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Pace {
    /// At once, even to a dormant player or while the game is closed.
    Always,
    AtOnce,
    /// At once, unless the player has just had a text.
    Gathered,
    Reply,
    ErrorReply,
}

/// Tells everyone concerned of `events`, and gives the texts that are due now.
pub fn narrate(game: &mut Game, events: &[GameEvent]) -> Vec<OutgoingText> {
    let mut narration = Narration { game, due: BTreeSet::new(), replied_to: None };
    for event in events {
        narration.follow(event, events);
    }
    let Narration { game, due, replied_to } = narration;
    if let Some(player) = replied_to {
        let replies = &mut game.players.edit(player).mind.replies;
        *replies = replies.saturating_add(1);
    }
    let mut texts = Vec::new();
    for player in due {
        if game.players[player].is_active() && game.has_more_to_tell() {
            game.start_timer(player, TimerKind::Telling, Span::ZERO);
        } else {
            texts.extend(compose::flush(game, player));
        }
    }
    texts
}

struct Narration<'a> {
    game: &'a mut Game,
    /// Whose pending news goes out at the end of the step.
    due: BTreeSet<PlayerId>,
    replied_to: Option<PlayerId>,
}

impl Narration<'_> {
    fn follow(&mut self, event: &GameEvent, step: &[GameEvent]) {
        let Some(player) = event.player else { return };
        notices::witness(self.game, event);
        let mut held = Vec::new();
        match event.what {
            Happening::SetOff { .. } | Happening::Arrived(_) => self.mind(player).change_scene(),
            Happening::Woke => {
                self.mind(player).change_scene();
                // What befell a sleeper is told after their waking.
                held.extend(
                    self.mind(player).pending.extract_if(.., |news| news.event < step[0].id),
                );
            }
            Happening::RestBegan { .. } => _ = self.due.insert(player),
            Happening::Blocked { other } => {
                self.silence(player, &[other]);
                self.silence(other, &[player]);
            }
            Happening::MutedChanged { muted: true } => {
                self.silence(player, &self.game.company(player));
            }
            Happening::Removed => self.silence(player, &event.witnesses),
            _ => {}
        }
        // A welcome comes just before its player is anywhere.
        let place =
            if event.what == Happening::Welcomed { &self.game.place(player) } else { &event.place };
        if let Some(story) =
            news::for_player(Page::new(self.game, player, place, event.id.0), event, step)
        {
            // Whoever comes back, by waking or by texting, first hears what they missed.
            let is_back = event.what == Happening::Woke || event.cause == Cause::Text(player);
            let page = Page::new(self.game, player, place, event.id.0);
            if let Some(recap) =
                news::recap(page, story.pace).filter(|_| is_back && story.pace != Pace::Always)
            {
                self.mind(player).missed = Missed::default();
                self.tell(player, event, recap);
            }
            self.tell(player, event, story);
        }
        if !held.is_empty() {
            self.mind(player).pending.append(&mut held);
            self.due.insert(player);
        }
        for &reader in news::audience(event) {
            if let Some(story) =
                news::for_audience(Page::new(self.game, reader, place, event.id.0), event)
            {
                self.tell(reader, event, story);
            }
        }
    }

    fn mind(&mut self, player: PlayerId) -> &mut Mind {
        &mut self.game.players.edit(player).mind
    }

    /// Takes back speech that was being gathered for `hearers`.
    fn silence(&mut self, speaker: PlayerId, hearers: &[PlayerId]) {
        for &hearer in hearers {
            self.mind(hearer).pending.retain(|news| news.speaker != Some(speaker));
        }
    }

    fn tell(&mut self, reader: PlayerId, event: &GameEvent, story: Story) {
        let Story { draft, topic, pace, kind, asks } = story;
        if kind == TextKind::Safety {
            let today = self.game.calendar().zone().day(event.wall);
            if !self.mind(reader).allows_safety_reply(&event.what, today) {
                return;
            }
        }
        let is_reply = event.cause == Cause::Text(reader);
        let speaker = event.player.filter(|_| kind == TextKind::Speech);
        let kind = if is_reply { kind.min(TextKind::Reply) } else { kind };
        let news = News {
            event: event.id,
            draft,
            topic,
            kind,
            speaker,
            asks,
            is_slip: event.what.is_slip(),
        };
        let is_unwanted =
            self.game.is_dormant(reader) || self.mind(reader).pending.len() >= MOST_PENDING;
        if is_unwanted && !is_reply && pace != Pace::Always {
            return self.mind(reader).missed.add(news.gist());
        }
        news::mark(self.game, reader, event);
        self.mind(reader).learn(&news.draft.teaches);
        let pending = &mut self.mind(reader).pending;
        // Two remarks in quick succession need not be acknowledged twice in the same words.
        let is_echo = |last: &mut News| last.topic == topic && last.draft.prose == news.draft.prose;
        pending.pop_if(|last| {
            is_reply && matches!(event.what, Happening::Said { .. }) && is_echo(last)
        });
        pending.push(news);
        if is_reply {
            self.replied_to = Some(reader);
        }
        match self.wait(reader, event, pace, is_reply) {
            None => {}
            Some(Span::ZERO) => _ = self.due.insert(reader),
            Some(wait) => {
                let left = self.game.time_left(reader, TimerKind::Telling).unwrap_or(wait);
                self.game.start_timer(reader, TimerKind::Telling, wait.min(left));
            }
        }
    }

    /// How long news waits. With none, it waits for the reader to wake or the game to open.
    fn wait(
        &self,
        reader: PlayerId,
        event: &GameEvent,
        pace: Pace,
        is_reply: bool,
    ) -> Option<Span> {
        let (game, player) = (&*self.game, &self.game.players[reader]);
        let (delays, is_quick) =
            (&game.tuning().delays, player.mind.replies < game.tuning().limits.quick_replies);
        let dice =
            || Dice::new(Fingerprint::default().number(game.world.seed).number(event.id.0).value());
        // The end of the story is told in full, though the clock has stopped.
        let is_ending = event.cause == Cause::Schedule;
        let is_away = player.status == Status::Resting || !(game.is_open() || is_ending);
        match pace {
            Pace::Always => Some(Span::ZERO),
            _ if is_away => is_reply.then_some(Span::ZERO),
            Pace::Gathered => Some(
                player
                    .mind
                    .last_text
                    .map_or(Span::ZERO, |last| (last + delays.gather_speech) - game.now()),
            ),
            Pace::Reply if !is_quick => Some(dice().between(delays.reply)),
            Pace::ErrorReply if !is_quick => Some(dice().between(delays.error_reply)),
            Pace::AtOnce | Pace::Reply | Pace::ErrorReply => Some(Span::ZERO),
        }
    }
}
