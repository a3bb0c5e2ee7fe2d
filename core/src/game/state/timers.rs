//! Timers. Each is stored with its owner, and the queue of them is derived.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::game::Game;
use crate::ids::{InstanceId, PlayerId};
use crate::time::{Clock, GameTime, OpenTime, Span, WallTime};

/// A player has at most one timer of each kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TimerKind {
    Welcome,
    Hub,
    Dilemma,
    Mission,
    Healing,
    Rescue,
    /// The next moment at which they may start or stop resting.
    Rest,
    /// Their pending texts are due.
    Telling,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Alarm {
    Player(PlayerId, TimerKind),
    Abandoned(InstanceId),
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Timer {
    /// `due` is in milliseconds on the clock of its kind. `order` decides between equal deadlines.
    Running {
        due: i64,
        order: u64,
    },
    Frozen {
        left: Span,
    },
}

#[derive(Debug, Clone, Copy)]
enum Counts {
    Wall,
    Open,
    Game,
}

impl Alarm {
    fn counts(self) -> Counts {
        use TimerKind::{Dilemma, Healing, Hub, Mission, Rescue, Rest, Telling, Welcome};
        match self {
            Self::Player(_, Welcome | Rest | Telling) => Counts::Wall,
            Self::Player(_, Hub | Dilemma) => Counts::Open,
            Self::Player(_, Mission | Healing | Rescue) | Self::Abandoned(_) => Counts::Game,
        }
    }
}

/// The running timers of each clock, by deadline and order.
#[derive(Debug, Default, PartialEq)]
pub struct Queue([BTreeMap<(i64, u64), Alarm>; 3]);

impl Queue {
    /// The first timer to ring, with its order. None rings while the game is closed.
    pub fn next(&self, clock: &Clock) -> Option<(WallTime, u64, Alarm)> {
        self.firsts(clock).min()
    }

    /// The first timer on each clock.
    pub fn firsts(&self, clock: &Clock) -> impl Iterator<Item = (WallTime, u64, Alarm)> {
        let firsts = self.0.iter().filter_map(BTreeMap::first_key_value);
        firsts.filter_map(|(&(due, order), &alarm)| {
            let at = match alarm.counts() {
                Counts::Wall => clock.is_open().then_some(WallTime(due)),
                Counts::Open => clock.wall_at_open(OpenTime(due)),
                Counts::Game => clock.wall_at_game(GameTime(due)),
            };
            Some((at?, order, alarm))
        })
    }

    pub fn awaiting_texts(&self) -> Vec<PlayerId> {
        let alarms = self.0[Counts::Wall as usize].values();
        alarms
            .filter_map(|alarm| match *alarm {
                Alarm::Player(player, TimerKind::Telling) => Some(player),
                _ => None,
            })
            .collect()
    }

    pub fn add(&mut self, alarm: Alarm, timer: Timer) {
        if let Timer::Running { due, order } = timer {
            self.0[alarm.counts() as usize].insert((due, order), alarm);
        }
    }

    fn remove(&mut self, alarm: Alarm, timer: Timer) {
        if let Timer::Running { due, order } = timer {
            self.0[alarm.counts() as usize].remove(&(due, order));
        }
    }
}

impl Game {
    /// Starts a player's timer, or starts it again.
    pub(crate) fn start_timer(&mut self, player: PlayerId, kind: TimerKind, after: Span) {
        self.start(Alarm::Player(player, kind), after);
    }

    pub(crate) fn stop_timer(&mut self, player: PlayerId, kind: TimerKind) {
        self.cancel(Alarm::Player(player, kind));
    }

    pub(crate) fn time_left(&self, player: PlayerId, kind: TimerKind) -> Option<Span> {
        Some(match *self.players[player].timers.get(&kind)? {
            Timer::Frozen { left } => left,
            Timer::Running { due, .. } => {
                Span::from_millis(due.saturating_sub(self.reading(Alarm::Player(player, kind))))
            }
        })
    }

    pub(in crate::game) fn freeze_timer(&mut self, player: PlayerId, kind: TimerKind) {
        if let Some(left) = self.time_left(player, kind) {
            self.replace_timer(Alarm::Player(player, kind), Some(Timer::Frozen { left }));
        }
    }

    pub(in crate::game) fn thaw_timer(&mut self, player: PlayerId, kind: TimerKind) {
        if let Some(&Timer::Frozen { left }) = self.players[player].timers.get(&kind) {
            self.start_timer(player, kind, left);
        }
    }

    pub(in crate::game) fn start(&mut self, alarm: Alarm, after: Span) {
        self.world.last.timer += 1;
        let due = self.reading(alarm).saturating_add(after.millis());
        self.replace_timer(alarm, Some(Timer::Running { due, order: self.world.last.timer }));
    }

    pub(in crate::game) fn cancel(&mut self, alarm: Alarm) {
        let is_set = match alarm {
            Alarm::Player(player, kind) => self.players[player].timers.contains_key(&kind),
            Alarm::Abandoned(instance) => self.instances[instance].abandoned.is_some(),
        };
        if is_set {
            self.replace_timer(alarm, None);
        }
    }

    fn replace_timer(&mut self, alarm: Alarm, timer: Option<Timer>) {
        let before = match (alarm, timer) {
            (Alarm::Player(id, kind), Some(timer)) => {
                self.players.edit(id).timers.insert(kind, timer)
            }
            (Alarm::Player(id, kind), None) => self.players.edit(id).timers.remove(&kind),
            (Alarm::Abandoned(id), _) => {
                std::mem::replace(&mut self.instances.edit(id).abandoned, timer)
            }
        };
        if let Some(before) = before {
            self.index.timers.remove(alarm, before);
        }
        if let Some(timer) = timer {
            self.index.timers.add(alarm, timer);
        }
    }

    /// What the clock that `alarm` counts by shows now.
    fn reading(&self, alarm: Alarm) -> i64 {
        match alarm.counts() {
            Counts::Wall => self.world.now.0,
            Counts::Open => self.open_time().0,
            Counts::Game => self.game_time().0,
        }
    }
}
