//! Whether a text is to be sent at all: consent, channel, country, age and money.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::rules::Thrift;
use figurines_core::run::Input;
use figurines_core::run::budget::{Budget, Outlook, Withheld};

use super::holds::TROUBLES;
use super::outgoing::{Outgoing, Queued};
use super::updates::{FinalStatus, Updates};
use super::{reach, spending};
use crate::address::{Address, NotANumber};
use crate::engine::{EngineHandle, InputKey};
use crate::messaging::handle::{Messaging, Shared};
use crate::notifier::{Bell, Change};

/// In segments. It is far above what anyone plays, and bounds a phone that is stuck in a loop.
const MOST_REPLIES_A_DAY: u64 = 500;
/// How often to look for notes that other servers have written.
const LOOK_FOR_NOTES: Duration = Duration::from_secs(1);
pub const STOPPED: FinalStatus = FinalStatus::Withheld("they have texted STOP");

pub struct Checks {
    shared: Arc<Shared>,
    fence: i64,
    budget: Option<Budget>,
    /// Which day it is, and what each player's replies have cost on it.
    days_left: u64,
    replies: HashMap<PlayerId, u64>,
    /// The numbers that have been found fit to text today, as that takes longer than all else here.
    vetted: HashSet<Address>,
    troubles: BTreeMap<Trouble, String>,
    stored_troubles: BTreeMap<Trouble, String>,
}

impl Checks {
    pub async fn new(Messaging(shared): Messaging, fence: i64) -> Result<Self> {
        let Shared { db, engine, settings, .. } = &*shared;
        let days_left = engine.outline().calendar.days_left(engine.now());
        let spent = spending::total(db).await?;
        let today = spending::today(db, days_left).await?;
        // Yesterday's attempt may be retracted today.
        let counted = |segments: i64| segments.max(0).unsigned_abs();
        let spent_on = today.iter().map(|(player, it)| (*player, counted(it.segments)));
        let budget = settings.budget().map(|total| Budget::new(total, spent, days_left, spent_on));
        if budget.is_none() && engine.ask(|game| game.thrift()).await? != Thrift::None {
            ask_for(engine, Thrift::None).await?;
        }
        let replies = today.iter().filter_map(|&(player, it)| Some((player?, counted(it.replies))));
        Ok(Self {
            fence,
            budget,
            days_left,
            replies: replies.collect(),
            vetted: HashSet::new(),
            troubles: BTreeMap::new(),
            stored_troubles: TROUBLES.get(db).await?,
            shared,
        })
    }

    /// Waits until there may be more in the outbox.
    pub async fn wait_for_texts(&self) {
        let Shared { db, notifier, .. } = &*self.shared;
        notifier.listen(Bell::Outbox, db.is_shared().then_some(LOOK_FOR_NOTES)).await;
    }

    /// Shares the budget out afresh, if that is due.
    pub async fn review(&mut self) -> Result<()> {
        let engine = &self.shared.engine;
        let now = engine.now();
        let days_left = engine.outline().calendar.days_left(now);
        let is_new_day = std::mem::replace(&mut self.days_left, days_left) != days_left;
        if is_new_day {
            self.replies.clear();
            self.vetted.clear();
        }
        if let Some(budget) =
            self.budget.as_mut().filter(|it| is_new_day || it.is_due_for_review(now))
            && let Some(thrift) =
                budget.review(engine.ask(move |game| Outlook::of(game, now)).await?)
        {
            ask_for(engine, thrift).await?;
        }
        Ok(())
    }

    /// Where it goes, now that it has been paid for, or what becomes of it instead.
    pub async fn route(&mut self, text: &Outgoing) -> Result<Result<Address, FinalStatus>> {
        if !reach::is_wanted(&self.shared, text).await? {
            return Ok(Err(FinalStatus::Shown));
        }
        Ok(self.address(text).and_then(|to| self.pay(text.queued).map(|()| to)))
    }

    fn address(&mut self, text: &Outgoing) -> Result<Address, FinalStatus> {
        let Shared { settings, engine, .. } = &*self.shared;
        let kind = text.queued.kind;
        let to = text.to.as_ref().filter(|it| settings.can_text(it)).ok_or(FinalStatus::Shown)?;
        // While the clock is in doubt, so is the age of whatever was waiting.
        let is_old = engine.now() - text.at > settings.gateway.stale_after
            || (!kind.is_asked_for() && engine.clock().doubt().is_some());
        let vetted = match self.vetted.contains(to) {
            true => Ok(()),
            false => settings.vet(to).inspect(|()| _ = self.vetted.insert(to.clone())),
        };
        match vetted {
            _ if text.is_stopped => Err(STOPPED),
            Err(NotANumber::Abroad) => {
                Err(FinalStatus::Withheld("the number is outside the allowed countries"))
            }
            Err(_) => Err(FinalStatus::Withheld("the number is not a mobile's")),
            Ok(()) if is_old && !kind.keeps() => Err(FinalStatus::Stale),
            Ok(()) => Ok(to.clone()),
        }
    }

    fn pay(&mut self, Queued { player, kind, segments, .. }: Queued) -> Result<(), FinalStatus> {
        let replies = player
            .filter(|_| kind == TextKind::Reply)
            .map(|it| self.replies.entry(it).or_default());
        if replies.as_ref().is_some_and(|it| **it >= MOST_REPLIES_A_DAY) {
            return Err(FinalStatus::Withheld("this number has had all of a day's replies"));
        }
        match self.budget.as_mut().map_or(Ok(()), |budget| budget.pay(player, kind, segments)) {
            Ok(()) => {
                replies.into_iter().for_each(|it| *it += u64::from(segments));
                Ok(())
            }
            Err(Withheld::Rationed) => {
                Err(FinalStatus::Withheld("today's share of the budget is spent"))
            }
            Err(Withheld::AtTheLimit) => {
                let words = "The budget is spent. Only replies to HELP and REPORT, texts from \
                    staff and the ending go out. To play on, raise the budget under Set-up. What was \
                    held back goes into recaps.";
                self.note(Trouble::Budget, Some(words.into()));
                Err(FinalStatus::Withheld("the budget is spent"))
            }
        }
    }

    pub fn refund(&mut self, Queued { player, kind, segments, .. }: Queued) {
        self.budget.iter_mut().for_each(|budget| budget.refund(player, segments));
        if let Some(replies) =
            player.filter(|_| kind == TextKind::Reply).and_then(|it| self.replies.get_mut(&it))
        {
            *replies = replies.saturating_sub(segments.into());
        }
    }

    /// Raises a trouble, or with no words clears it.
    pub fn note(&mut self, trouble: Trouble, words: Option<String>) {
        match words {
            Some(words) => self.troubles.insert(trouble, words),
            None => self.troubles.remove(&trouble),
        };
    }

    pub async fn store(&mut self, updates: &Updates) -> Result<()> {
        let Shared { db, engine, notifier, .. } = &*self.shared;
        updates.store(db, self.fence, self.days_left, engine.now()).await?;
        let has_new_troubles = self.troubles != self.stored_troubles;
        if has_new_troubles {
            self.troubles.values().for_each(|words| tracing::warn!("{words}"));
            TROUBLES.set(db, &self.troubles).await?;
            self.stored_troubles = self.troubles.clone();
        }
        if has_new_troubles || !updates.finished.is_empty() {
            notifier.ring(Bell::Inbox);
            notifier.announce_change(Change { players: updates.readers(), is_on_the_table: false });
        }
        Ok(())
    }
}

async fn ask_for(engine: &EngineHandle, thrift: Thrift) -> Result<()> {
    engine.submit(&InputKey::new("thrift", engine.now().0), Input::SetThrift(thrift)).await
}
