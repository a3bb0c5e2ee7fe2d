//! Making a budget last to the ending. All sums are in segments.

use rustc_hash::FxHashMap;

use crate::ids::PlayerId;
use crate::narrator::TextKind;
use crate::rules::{Attendance, Channel, Game, Player, Status, Thrift};
use crate::time::{Session, Span, WallTime};

/// Set aside for each player's epilogue, and again for the town's ending if it has any.
const ENDING: u64 = 2;
/// One part in this many is set aside for HELP, REPORT and staff.
const SAFETY_SHARE: u64 = 33;
const REVIEWS_A_DAY: u32 = 20;

/// What the rest of the run looks like.
#[derive(Debug, Clone, Copy)]
pub struct Outlook {
    now: WallTime,
    /// Everyone whose epilogue may yet have to be paid for.
    readers: u64,
    has_players: bool,
    /// Set aside for each of them.
    last_texts: u64,
    /// Today included.
    days_left: u64,
    /// How much of today's opening hours has gone by, from 0 to 1.
    day_gone: f64,
    open_day: Span,
    thrift: Thrift,
}

impl Outlook {
    pub fn of(game: &Game, now: WallTime) -> Self {
        let calendar = game.calendar();
        let gone = |it: Session| {
            (now - it.opens).millis() as f64 / (it.closes - it.opens).millis().max(1) as f64
        };
        Self {
            now,
            readers: game
                .players()
                .filter(|(_, it)| it.status != Status::Gone && it.channel != Channel::Web)
                .count() as u64,
            has_players: game.players().next().is_some(),
            last_texts: if game.release().town.endings.is_empty() { ENDING } else { 2 * ENDING },
            days_left: calendar.days_left(now),
            day_gone: calendar.current_or_next(now).map_or(0.0, gone).clamp(0.0, 1.0),
            open_day: calendar.open_day(),
            thrift: game.thrift(),
        }
    }
}

/// What the whole run will have cost, if the days to come are like the busier of the last two, and
/// everyone goes on reading where they do now.
pub fn forecast(game: &Game, spent: u64, now: WallTime) -> u64 {
    if game.has_ended() {
        return spent;
    }
    let Outlook { readers, days_left, day_gone, .. } = Outlook::of(game, now);
    let tallies = game.tallies();
    let written: u64 = tallies.iter().map(|day| day.segments).sum();
    let a_day = tallies.iter().rev().take(2).map(|day| day.segments).max().unwrap_or(0);
    let dear: u64 = game.players().map(|(_, it)| would_have_cost(game, it, now)).sum();
    let to_write = a_day as f64 * (days_left as f64 - day_gone);
    spent + (to_write * dear as f64 / written.max(1) as f64) as u64 + readers * days_left.min(1)
}

/// A player's texts so far, on the channel that they have now.
fn would_have_cost(game: &Game, player: &Player, now: WallTime) -> u64 {
    let Attendance { joined, segments, .. } = player.attendance;
    let days =
        || 1 + game.calendar().days_begun(now).saturating_sub(game.calendar().days_begun(joined));
    match player.channel {
        Channel::Sms => segments.into(),
        Channel::WebAndDaily => (days() as u64).min(segments.into()),
        Channel::Web => 0,
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Withheld {
    /// Today's share has gone, and so has this player's part of it.
    Rationed,
    /// All that is left is set aside.
    AtTheLimit,
}

#[derive(Debug, Default)]
pub struct Budget {
    total: u64,
    spent: u64,
    /// The total, less what is set aside.
    limit: u64,
    today: Day,
    next_review: WallTime,
    next_step: WallTime,
}

#[derive(Debug, Default)]
struct Day {
    /// Which day it is, counted from the end.
    left: Option<u64>,
    spent_before: u64,
    share: u64,
    ration: u64,
    spent_on: FxHashMap<Option<PlayerId>, u64>,
}

impl Budget {
    /// `spent_on` is today's part of what has been spent, by player. The server's own notes are
    /// under none.
    pub fn new(
        total: u64,
        spent: u64,
        days_left: u64,
        spent_on: impl IntoIterator<Item = (Option<PlayerId>, u64)>,
    ) -> Self {
        let spent_on = FxHashMap::from_iter(spent_on);
        let spent_before = spent.saturating_sub(spent_on.values().sum());
        let today = Day { left: Some(days_left), spent_before, spent_on, ..Day::default() };
        Self { total, spent, today, ..Self::default() }
    }

    pub fn is_due_for_review(&self, now: WallTime) -> bool {
        now >= self.next_review
    }

    /// Shares out what is left, and gives the thrift to ask of the game if that should change.
    pub fn review(&mut self, outlook: Outlook) -> Option<Thrift> {
        let Outlook {
            now,
            readers,
            has_players,
            last_texts,
            days_left,
            day_gone,
            open_day,
            thrift,
        } = outlook;
        // A first text goes before its reader is a player.
        self.next_review = now + Span::minutes(has_players.into());
        self.limit = self.total.saturating_sub(self.total / SAFETY_SHARE + readers * last_texts);
        if self.today.left != Some(days_left) {
            self.today = Day { left: Some(days_left), spent_before: self.spent, ..Day::default() };
        }
        let today = &mut self.today;
        today.share = self.limit.saturating_sub(today.spent_before) / days_left.max(1);
        today.ration = today.share.div_ceil(readers.max(1));
        if day_gone == 0.0 || now < self.next_step {
            return None;
        }
        self.next_step = now + open_day.share(1, REVIEWS_A_DAY);
        // A day begins with a text to everyone, so it is given a start.
        let spent = (self.spent - today.spent_before) as f64;
        let pace = today.share as f64 * (0.2 + 0.8 * day_gone);
        match (spent > pace, spent < 0.7 * pace) {
            (true, _) => Thrift::ALL.into_iter().find(|&step| step > thrift),
            (_, true) => Thrift::ALL.into_iter().rfind(|&step| step < thrift),
            _ => None,
        }
    }

    /// Pays for a text, if it may go. One with no player is the server's own.
    pub fn pay(
        &mut self,
        player: Option<PlayerId>,
        kind: TextKind,
        segments: u32,
    ) -> Result<(), Withheld> {
        let cost = u64::from(segments);
        let today = &mut self.today;
        let theirs = today.spent_on.entry(player).or_default();
        let is_day_spent = self.spent.saturating_sub(today.spent_before) >= today.share;
        match kind {
            _ if kind.keeps() => {}
            _ if self.spent + cost > self.limit => return Err(Withheld::AtTheLimit),
            TextKind::Broadcast => {}
            // A sign-in code, of which each player can have only a few.
            TextKind::Reply if player.is_none() => {}
            _ if is_day_spent && *theirs >= today.ration => return Err(Withheld::Rationed),
            _ => {}
        }
        *theirs += cost;
        self.spent += cost;
        Ok(())
    }

    /// For a text that was paid for and is known not to have gone.
    pub fn refund(&mut self, player: Option<PlayerId>, segments: u32) {
        let cost = u64::from(segments).min(self.spent - self.today.spent_before);
        self.spent -= cost;
        self.today.spent_on.entry(player).and_modify(|it| *it = it.saturating_sub(cost));
    }
}
