//! A game and its narrator, stepped together: inputs and the time go in, and events, texts and the
//! next deadline come out.

pub mod budget;
mod input;
mod step;
mod stored;
mod upgrades;

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

pub use input::Input;
use step::Step;
pub use stored::{Record, RecordKind, RestoreError, STATE_VERSION};

use crate::ids::{DestinationId, PlayerId, ReleaseId};
use crate::narrator::{Narrator, OutgoingText, Reader};
use crate::rules::{
    Cause, Erasure, Game, GameEvent, Happening, InUse, Registration, Rejection, Setup, publishing,
    trials,
};
use crate::time::{WallTime, Zone};
use crate::town::{Release, Schedule, Source};

/// It dereferences to its game, which can be read from outside and changed only by a step.
#[derive(Debug, Clone)]
pub struct Run {
    game: Game,
    narrator: Narrator,
}

/// What a step gave rise to. Nothing of it may be shown or sent before the changes are stored.
#[derive(Debug, Default, PartialEq)]
pub struct Outcome {
    pub events: Vec<GameEvent>,
    pub texts: Vec<OutgoingText>,
    pub rejection: Option<Rejection>,
    /// What the host must now take out of all that it has stored.
    pub erasure: Option<Erasure>,
}

impl Outcome {
    /// The player that an [`Input::Register`] made.
    pub fn registered(&self) -> Option<PlayerId> {
        self.events.iter().find(|event| event.what == Happening::Registered)?.player
    }
}

impl Run {
    pub fn new(release: Arc<Release>, setup: Setup) -> Self {
        Self { game: Game::new(release, setup), narrator: Narrator::default() }
    }

    /// For a new run whose town has been through earlier releases.
    pub fn on_release(mut self, id: ReleaseId) -> Self {
        self.game.world.release = id;
        self
    }

    /// Plays an input, and all that follows from it at once. Gives the texts that it is the cause of.
    pub fn try_out(mut self, now: WallTime, input: &Input) -> Result<Vec<OutgoingText>, Rejection> {
        let all_due = Input::Tick { limit: u32::MAX };
        self.step(now, &all_due);
        let Outcome { texts, rejection, .. } = self.step(now, input);
        rejection.map_or_else(|| Ok([texts, self.step(now, &all_due).texts].concat()), Err)
    }

    /// Plays one input at `now`, or at the last step's time if that is later.
    ///
    /// All that is due by then is done first, each thing at its own time. A host that wants its
    /// steps short gives [`Input::Tick`] until [`next_deadline`](Self::next_deadline) is later.
    pub fn step(&mut self, now: WallTime, input: &Input) -> Outcome {
        let now = now.max(self.now());
        // It may have been on its way while something was renamed.
        let input = &*match input {
            Input::Text { .. } | Input::Tick { .. } => Cow::Borrowed(input),
            _ => self.release().renames.followed(input),
        };
        let mut step = Step { run: self, outcome: Outcome::default() };
        step.outcome.rejection = step.play(now, input).err();
        step.outcome
    }

    /// Goes over to another version of the town, unless it lacks something that is in use.
    pub fn publish(&mut self, release: Arc<Release>) -> Result<Outcome, InUse> {
        if self.game.is_renamed_by(&release) {
            self.game.objection_to(&release).map_or(Ok(()), Err)?;
            self.narrator.minds.edit_all(|it| release.renames.follow(it));
        }
        let mut step = Step { run: self, outcome: Outcome::default() };
        step.act(Cause::Staff, |game| publishing::adopt(game, release))?;
        Ok(step.outcome)
    }

    /// Sets a scene for an author's test phone.
    pub(crate) fn give(&mut self, player: PlayerId, content: &Source) -> Outcome {
        let mut step = Step { run: self, outcome: Outcome::default() };
        step.act(Cause::Staff, |game| trials::give(game, player, content));
        step.outcome
    }

    /// The same, for where a player who has been approved starts.
    pub(crate) fn set_entry(&mut self, player: PlayerId, entry: DestinationId) {
        self.game.players.edit(player).entry = Some(entry);
    }

    /// When the run next has something to do of its own accord.
    pub fn next_deadline(&self) -> Option<WallTime> {
        self.next_due().map(|(at, _)| at)
    }

    /// Whether a text that has just been written is for SMS, and not only for the web.
    pub fn goes_by_text(&self, text: &OutgoingText) -> bool {
        let channel = self.game.player(text.player).map(|it| it.channel).unwrap_or_default();
        channel.texts(text.kind, text.prominence)
    }

    /// The town's words as they are for one player.
    pub fn reader(&self, player: PlayerId) -> Option<Reader<'_>> {
        self.game.player(player).map(|_| self.narrator.reader(&self.game, player))
    }

    /// What others would read on meeting someone who has yet to join, if the registration is sound.
    pub fn introduction(release: Arc<Release>, registration: Registration) -> Option<String> {
        let now = WallTime(0);
        let schedule = Schedule::default();
        let calendar = schedule.calendar(Zone::default(), now).ok()?;
        let mut run = Self::new(release, Setup { calendar, tuning: schedule.tuning, seed: 0, now });
        let player = run.step(now, &Input::Register(Box::new(registration))).registered()?;
        Some(run.reader(player)?.introduction())
    }
}

impl Deref for Run {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.game
    }
}

impl PartialEq for Run {
    fn eq(&self, other: &Self) -> bool {
        self.game == other.game && self.narrator == other.narrator
    }
}
