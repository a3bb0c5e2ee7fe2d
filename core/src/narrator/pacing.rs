//! Whether and when news is sent.

use std::collections::BTreeSet;

use super::mind::News;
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
    due.into_iter().flat_map(|player| compose::flush(game, player)).collect()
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
        match event.what {
            Happening::SetOff { .. } | Happening::Arrived(_) | Happening::Woke => {
                self.game.players.edit(player).mind.change_scene();
            }
            Happening::RestBegan { .. } => drop(self.due.insert(player)),
            Happening::Blocked { other } => {
                for (one, other) in [(player, other), (other, player)] {
                    self.game
                        .players
                        .edit(one)
                        .mind
                        .pending
                        .retain(|news| news.speaker != Some(other));
                }
            }
            _ => {}
        }
        // A welcome comes just before its player is anywhere.
        let place =
            if event.what == Happening::Welcomed { &self.game.place(player) } else { &event.place };
        if let Some(story) =
            news::for_player(Page::new(self.game, player, place, event.id.0), event, step)
        {
            self.tell(player, event, story);
        }
        for &reader in news::audience(event) {
            if let Some(story) =
                news::for_audience(Page::new(self.game, reader, place, event.id.0), event)
            {
                self.tell(reader, event, story);
            }
        }
    }

    fn tell(&mut self, reader: PlayerId, event: &GameEvent, story: Story) {
        let is_reply = event.cause == Cause::Text(reader);
        let speaker = event.player.filter(|_| story.kind == TextKind::Speech);
        let is_unwanted = self.game.is_dormant(reader)
            || self.game.players[reader].mind.pending.len() >= MOST_PENDING;
        if is_unwanted && !is_reply && story.pace != Pace::Always {
            let gist = speaker.is_none().then_some(story.draft.prose);
            return self.game.players.edit(reader).mind.missed.add(gist);
        }
        news::mark(self.game, reader, event);
        let kind = if is_reply { story.kind.min(TextKind::Reply) } else { story.kind };
        let Story { draft, topic, pace, asks, .. } = story;
        let mind = &mut self.game.players.edit(reader).mind;
        mind.learn(&draft.teaches);
        mind.pending.push(News { event: event.id, draft, topic, kind, speaker, asks });
        if is_reply {
            self.replied_to = Some(reader);
        }
        match self.wait(reader, event, pace, is_reply) {
            None => {}
            Some(Span::ZERO) => drop(self.due.insert(reader)),
            Some(wait) => {
                let sooner =
                    self.game.time_left(reader, TimerKind::Telling).is_none_or(|left| wait < left);
                if sooner {
                    self.game.start_timer(reader, TimerKind::Telling, wait);
                }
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
