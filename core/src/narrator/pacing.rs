//! Whether and when news is sent.

use std::collections::BTreeSet;

use super::item::{NewsItem, Pace};
use super::mind::{Mind, Missed, News, Topic};
use super::page::Page;
use super::{Narrator, OutgoingText, TextKind, notices};
use super::{Prominence, news, recap};
use crate::dice::{Dice, Fingerprint};
use crate::ids::PlayerId;
use crate::rules::{Cause, Game, GameEvent, Happening, Place, Status, Turn};
use crate::time::Span;

/// News beyond this, for a player who is not being sent any, counts as missed or is left on their page.
const MOST_PENDING: usize = 30;
/// After an outage this long, replies that were waiting are no longer worth sending.
const STALE: Span = Span::hours(1);

impl Narrator {
    /// Tells everyone concerned of a turn, and gives the texts that are due now.
    pub fn follow(&mut self, game: &Game, turn: &Turn) -> Vec<OutgoingText> {
        if let Some(erasure) = &turn.erasure {
            self.forget(game, erasure);
        }
        let mut narration =
            Narration { narrator: self, game, due: BTreeSet::new(), replied_to: None };
        for event in &turn.events {
            narration.follow(event, &turn.events);
        }
        let Narration { due, replied_to, .. } = narration;
        if let Some(player) = replied_to {
            let replies = &mut self.minds.edit(player).replies;
            *replies = replies.saturating_add(1);
        }
        let mut texts = Vec::new();
        for player in due {
            // More news of the same moment can share the text.
            if game.players[player].is_active() && game.has_more_story_now() {
                self.set_due(player, Some(game.now()));
            } else {
                texts.extend(self.flush(game, player));
            }
        }
        texts.extend(turn.closed_for.into_iter().flat_map(|player| self.flush(game, player)));
        texts
    }
}

struct Narration<'a> {
    narrator: &'a mut Narrator,
    game: &'a Game,
    /// Whose pending news goes out at the end of the step.
    due: BTreeSet<PlayerId>,
    replied_to: Option<PlayerId>,
}

impl Narration<'_> {
    fn follow(&mut self, event: &GameEvent, step: &[GameEvent]) {
        if matches!(event.what, Happening::Resumed { since } if event.wall - since > STALE) {
            self.narrator.give_up_pending(self.game);
        }
        let Some(player) = event.player else { return };
        notices::witness(&mut self.narrator.minds, event);
        let mut held = Vec::new();
        match event.what {
            Happening::Registered => self.narrator.minds.insert(player, Mind::default()),
            Happening::SetOff { .. } | Happening::Arrived(_) => self.mind(player).change_scene(),
            Happening::Woke => {
                self.mind(player).change_scene();
                // What befell a sleeper is told after their waking.
                held.extend(self.mind(player).pending.extract_if(.., |it| it.event < step[0].id));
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
        let page = self.page(player, place, event);
        let mut items = news::for_player(page, event, step);
        if let Some(pace) = items.first().map(|it| it.pace) {
            // Whoever comes back, by waking or by texting, first hears what they missed.
            let is_back = event.what == Happening::Woke || event.cause == Cause::Text(player);
            let is_due_a_recap = is_back && pace != Pace::Always;
            let recap = if is_due_a_recap { recap::on_return(page, pace) } else { Vec::new() };
            if !recap.is_empty() {
                self.mind(player).missed = Missed::default();
            } else if let [opening @ NewsItem { topic: Topic::Opening, .. }] = &mut items[..]
                && let Some(draft) = recap::at_opening(page, &opening.draft)
            {
                opening.draft = draft;
                opening.to_keep = self.mind(player).missed.settle();
            }
            recap.into_iter().chain(items).for_each(|item| self.tell(player, event, item));
        }
        if !held.is_empty() {
            self.mind(player).pending.append(&mut held);
            self.due.insert(player);
        }
        for &reader in event.audience() {
            if let Some(item) = news::for_audience(self.page(reader, place, event), event) {
                self.tell(reader, event, item);
            }
        }
    }

    fn mind(&mut self, player: PlayerId) -> &mut Mind {
        self.narrator.minds.edit(player)
    }

    fn page<'a>(&'a self, reader: PlayerId, place: &'a Place, event: &GameEvent) -> Page<'a> {
        Page::new(self.narrator.reader(self.game, reader), place, event.id.0)
    }

    /// Takes back speech that was being gathered for `hearers`.
    fn silence(&mut self, speaker: PlayerId, hearers: &[PlayerId]) {
        for &hearer in hearers {
            self.mind(hearer).pending.retain(|news| news.speaker != Some(speaker));
        }
    }

    fn tell(&mut self, reader: PlayerId, event: &GameEvent, item: NewsItem) {
        let NewsItem { draft, topic, pace, kind, asks, to_keep } = item;
        if kind == TextKind::Safety {
            let today = self.game.calendar().zone().day(event.wall);
            if !self.mind(reader).allows_safety_reply(&event.what, today) {
                return;
            }
        }
        let is_reply = event.cause == Cause::Text(reader);
        let speaker = event.player.filter(|_| kind == TextKind::Speech);
        let kind = if is_reply { kind.min(TextKind::Reply) } else { kind };
        let is_slip = event.what.is_slip();
        let is_unasked = !is_reply && (pace != Pace::Always || kind == TextKind::Closing);
        let is_dormant = self.game.is_dormant(reader);
        let prominence = match (&event.what, topic) {
            (Happening::Welcomed, _) | (_, Topic::Opening) => Prominence::Daily,
            _ if is_unasked && is_dormant => Prominence::Quiet,
            _ => Prominence::Usual,
        };
        let news = News {
            event: event.id,
            draft,
            topic,
            kind,
            speaker,
            asks,
            is_slip,
            prominence,
            to_keep,
        };
        let is_full = self.mind(reader).pending.len() >= MOST_PENDING && pace != Pace::Always;
        if is_unasked && (is_dormant || is_full) && !self.game.reads_for_free(reader) {
            return self.mind(reader).missed.add(news.gist());
        }
        news::mark(self.game, reader, self.mind(reader), event);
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
        } else if is_full {
            self.mind(reader).hush();
            self.due.insert(reader);
        }
        match self.wait(reader, event, pace) {
            None => {}
            Some(Span::ZERO) => _ = self.due.insert(reader),
            Some(wait) => {
                let at = self.game.now() + wait;
                let earlier = self.narrator.mind(reader).due.filter(|&due| due < at);
                self.narrator.set_due(reader, earlier.or(Some(at)));
            }
        }
    }

    /// How long news waits. With none, it waits for the reader to wake or the game to open.
    fn wait(&self, reader: PlayerId, event: &GameEvent, pace: Pace) -> Option<Span> {
        let game = self.game;
        let mind = self.narrator.mind(reader);
        let delays = &game.tuning().delays;
        let is_quick = mind.replies < game.tuning().limits.quick_replies;
        let dice =
            || Dice::new(Fingerprint::default().number(game.world.seed).number(event.id.0).value());
        // The end of the story is told in full, though the clock has stopped.
        let is_ending = event.cause == Cause::Schedule;
        let is_away =
            game.players[reader].status == Status::Resting || !(game.is_open() || is_ending);
        match pace {
            Pace::Always => Some(Span::ZERO),
            _ if is_away => (event.cause == Cause::Text(reader)).then_some(Span::ZERO),
            Pace::Gathered => {
                Some(mind.last_text.map_or(Span::ZERO, |at| at + delays.gather_speech - game.now()))
            }
            Pace::Reply if !is_quick => Some(dice().between(delays.reply)),
            Pace::ErrorReply if !is_quick => Some(dice().between(delays.error_reply)),
            Pace::AtOnce | Pace::Reply | Pace::ErrorReply => Some(Span::ZERO),
        }
    }
}
