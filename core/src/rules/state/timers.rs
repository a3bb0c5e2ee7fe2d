//! Timers. Each is stored with its owner, and the queue of them is derived.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::ids::{InstanceId, PlayerId};
use crate::rules::Game;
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
        use TimerKind::{Dilemma, Healing, Hub, Mission, Rescue, Rest, Welcome};
        match self {
            Self::Player(_, Welcome | Rest) => Counts::Wall,
            Self::Player(_, Hub | Dilemma) => Counts::Open,
            Self::Player(_, Mission | Healing | Rescue) | Self::Abandoned(_) => Counts::Game,
        }
    }
}

/// The running timers of each clock, by deadline and order.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Queue([BTreeMap<(i64, u64), Alarm>; 3]);

impl Queue {
    /// The first timer to ring, with its order. None rings while the game is closed.
    pub fn next(&self, clock: &Clock) -> Option<(WallTime, u64, Alarm)> {
        let firsts = self.0.iter().filter_map(BTreeMap::first_key_value);
        let ringing = firsts.filter_map(|(&(due, order), &alarm)| {
            let at = match alarm.counts() {
                Counts::Wall => clock.is_open().then_some(WallTime(due)),
                Counts::Open => clock.wall_at_open(OpenTime(due)),
                Counts::Game => clock.wall_at_game(GameTime(due)),
            };
            Some((at?, order, alarm))
        });
        ringing.min()
    }

    pub fn add(&mut self, alarm: Alarm, timer: Option<Timer>) {
        if let Some(Timer::Running { due, order }) = timer {
            self.0[alarm.counts() as usize].insert((due, order), alarm);
        }
    }

    fn remove(&mut self, alarm: Alarm, timer: Option<Timer>) {
        if let Some(Timer::Running { due, order }) = timer {
            self.0[alarm.counts() as usize].remove(&(due, order));
        }
    }
}

impl Game {
    /// Starts a player's timer, or starts it again.
    pub(in crate::rules) fn start_timer(&mut self, player: PlayerId, kind: TimerKind, after: Span) {
        self.start(Alarm::Player(player, kind), after);
    }

    pub(in crate::rules) fn stop_timer(&mut self, player: PlayerId, kind: TimerKind) {
        self.cancel(Alarm::Player(player, kind));
    }

    pub(in crate::rules) fn time_left(&self, player: PlayerId, kind: TimerKind) -> Option<Span> {
        Some(match *self.players[player].timers.get(&kind)? {
            Timer::Frozen { left } => left,
            Timer::Running { due, .. } => {
                Span::from_millis(due.saturating_sub(reading(self, Alarm::Player(player, kind))))
            }
        })
    }

    pub(in crate::rules) fn freeze_timer(&mut self, player: PlayerId, kind: TimerKind) {
        if let Some(left) = self.time_left(player, kind) {
            replace_timer(self, Alarm::Player(player, kind), Some(Timer::Frozen { left }));
        }
    }

    pub(in crate::rules) fn thaw_timer(&mut self, player: PlayerId, kind: TimerKind) {
        if let Some(&Timer::Frozen { left }) = self.players[player].timers.get(&kind) {
            self.start_timer(player, kind, left);
        }
    }

    pub(in crate::rules) fn start(&mut self, alarm: Alarm, after: Span) {
        self.world.last.timer += 1;
        let due = reading(self, alarm).saturating_add(after.millis());
        replace_timer(self, alarm, Some(Timer::Running { due, order: self.world.last.timer }));
    }

    pub(in crate::rules) fn cancel(&mut self, alarm: Alarm) {
        let is_set = match alarm {
            Alarm::Player(player, kind) => self.players[player].timers.contains_key(&kind),
            Alarm::Abandoned(instance) => self.instances[instance].abandoned.is_some(),
        };
        if is_set {
            replace_timer(self, alarm, None);
        }
    }
}

fn replace_timer(game: &mut Game, alarm: Alarm, timer: Option<Timer>) {
    let before = match (alarm, timer) {
        (Alarm::Player(id, kind), Some(timer)) => game.players.edit(id).timers.insert(kind, timer),
        (Alarm::Player(id, kind), None) => game.players.edit(id).timers.remove(&kind),
        (Alarm::Abandoned(id), _) => {
            std::mem::replace(&mut game.instances.edit(id).abandoned, timer)
        }
    };
    game.index.timers.remove(alarm, before);
    game.index.timers.add(alarm, timer);
}

/// What the clock that `alarm` counts by shows now.
fn reading(game: &Game, alarm: Alarm) -> i64 {
    match alarm.counts() {
        Counts::Wall => game.world.now.0,
        Counts::Open => game.open_time().0,
        Counts::Game => game.game_time().0,
    }
}
