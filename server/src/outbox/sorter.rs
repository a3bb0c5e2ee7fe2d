//! Whether a text is to be sent at all.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use figurines_core::api::play::Channel;
use figurines_core::api::traffic::Trouble;
use figurines_core::bill::{Outlook, Purse, Withheld};
use figurines_core::game::{Game, Input, Thrift};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::time::Span;

use crate::address::{Address, NotANumber};
use crate::gateway::GatewayKind;
use crate::host::Host;
use crate::store::{Fact, Fate, InputKey, Letter, Settlement, Ticket};

/// In segments. It is far above what anyone plays, and bounds a phone that is stuck in a loop.
const MOST_REPLIES_A_DAY: u64 = 500;
/// How long after a text from their phone a player who reads on the web is answered there too.
const SAFETY_FOLLOWS_WITHIN: Span = Span::minutes(1);
const STAFF_FOLLOW_WITHIN: Span = Span::hours(7 * 24);
pub const STOPPED: &str = "they have texted STOP";

pub enum Route {
    /// It has been paid for.
    Send(Address),
    Settled(Fate),
}

pub struct Sorter {
    host: Host,
    fence: i64,
    purse: Option<Purse>,
    /// Which day it is, and what each player's replies have cost on it.
    days_left: u64,
    replies: HashMap<PlayerId, u64>,
    troubles: BTreeMap<Trouble, String>,
    stored_troubles: BTreeMap<Trouble, String>,
}

impl Sorter {
    pub async fn new(host: Host, fence: i64) -> Result<Self> {
        let days_left = host.outline().calendar.days_left(host.now());
        let (spent, today) =
            (host.store().spent().await?, host.store().spent_today(days_left).await?);
        let spent_on = today.iter().map(|it| (it.player, it.segments));
        let purse =
            host.settings().budget().map(|total| Purse::new(total, spent, days_left, spent_on));
        let replies = today.iter().map(|it| (it.player, it.replies)).collect();
        let stored_troubles = host.store().fact(Fact::SendingTroubles).await?.unwrap_or_default();
        let sorter = Self {
            host,
            fence,
            purse,
            days_left,
            replies,
            troubles: BTreeMap::new(),
            stored_troubles,
        };
        if sorter.purse.is_none() && sorter.host.ask(Game::thrift).await? != Thrift::None {
            sorter.ask_for(Thrift::None).await?;
        }
        Ok(sorter)
    }

    /// Shares the budget out afresh, if that is due.
    pub async fn review(&mut self) -> Result<()> {
        let now = self.host.now();
        let days_left = self.host.outline().calendar.days_left(now);
        let is_new_day = std::mem::replace(&mut self.days_left, days_left) != days_left;
        if is_new_day {
            self.replies.clear();
        }
        let Some(purse) = self.purse.as_mut().filter(|it| is_new_day || it.is_due_for_review(now))
        else {
            return Ok(());
        };
        match purse.review(self.host.ask(move |game| Outlook::of(game, now)).await?) {
            Some(thrift) => self.ask_for(thrift).await,
            None => Ok(()),
        }
    }

    async fn ask_for(&self, thrift: Thrift) -> Result<()> {
        self.host.submit(&InputKey::thrift(self.host.now()), |_| Input::SetThrift(thrift)).await
    }

    pub async fn route(&mut self, letter: &Letter) -> Result<Route> {
        let is_wanted = self.is_wanted_by_text(letter).await?;
        Ok(match self.address(letter, is_wanted) {
            Ok(address) => Route::Send(address),
            Err(fate) => Route::Settled(fate),
        })
    }

    /// Whatever their channel, someone who texts for help is answered where they asked.
    async fn is_wanted_by_text(&self, letter: &Letter) -> Result<bool> {
        let (settings, Ticket { player, kind, .. }) = (self.host.settings(), letter.ticket);
        let Some(player) = player else { return Ok(true) };
        let within = match (letter.channel.unwrap_or(settings.play.channel), kind) {
            (Channel::Sms, _) | (Channel::WebAndDaily, TextKind::Opening | TextKind::Ending) => {
                return Ok(true);
            }
            (_, TextKind::Safety) => SAFETY_FOLLOWS_WITHIN,
            (_, TextKind::Staff) => STAFF_FOLLOW_WITHIN,
            _ => return Ok(false),
        };
        Ok(self.host.store().last_texted(player).await?.is_some_and(|at| letter.at - at <= within))
    }

    fn address(&mut self, letter: &Letter, is_wanted: bool) -> Result<Address, Fate> {
        let (settings, Ticket { player, kind, segments, .. }) =
            (self.host.settings(), letter.ticket);
        let gateway = &settings.gateway;
        let can_be_texted = |to: &&Address| match settings.gateway_kind() {
            GatewayKind::None => false,
            GatewayKind::Simulator => true,
            _ => to.number().is_some(),
        };
        let to = letter.to.as_ref().filter(can_be_texted);
        let to = to.filter(|_| !gateway.dry_run && is_wanted).ok_or(Fate::Shown)?;
        // While the clock is in doubt, so is the age of whatever was waiting.
        let is_old = self.host.now() - letter.at > gateway.stale_after
            || (!kind.is_asked_for() && self.host.clock().doubt().is_some());
        let replies = player
            .filter(|_| kind == TextKind::Reply)
            .map(|it| self.replies.entry(it).or_default());
        if letter.is_stopped {
            return Err(Fate::Withheld(STOPPED));
        } else if let Err(why) = settings.vet(to) {
            return Err(Fate::Withheld(match why {
                NotANumber::Abroad => "the number is outside the allowed countries",
                _ => "the number is not a mobile's",
            }));
        } else if is_old && !kind.keeps() {
            return Err(Fate::Stale);
        } else if replies.as_ref().is_some_and(|it| **it >= MOST_REPLIES_A_DAY) {
            return Err(Fate::Withheld("this number has had all of a day's replies"));
        }
        match self.purse.as_mut().map_or(Ok(()), |purse| purse.pay(player, kind, segments)) {
            Ok(()) => {
                replies.into_iter().for_each(|it| *it += u64::from(segments));
                Ok(to.clone())
            }
            Err(Withheld::Rationed) => Err(Fate::Withheld("today's share of the budget is spent")),
            Err(Withheld::AtTheLimit) => {
                let words = "The budget is spent. Only replies to HELP and REPORT, texts from staff and the ending go out. To play on, raise `budget` and restart. What was held back goes into recaps.";
                self.note(Trouble::Budget, Some(words.into()));
                Err(Fate::Withheld("the budget is spent"))
            }
        }
    }

    /// Raises a trouble, or with no words clears it.
    pub fn note(&mut self, trouble: Trouble, words: Option<String>) {
        match words {
            Some(words) => self.troubles.insert(trouble, words),
            None => self.troubles.remove(&trouble),
        };
    }

    pub fn refund(&mut self, ticket: Ticket) {
        self.purse.iter_mut().for_each(|purse| purse.refund(ticket.player, ticket.segments));
        let player = ticket.player.filter(|_| ticket.kind == TextKind::Reply);
        if let Some(replies) = player.and_then(|it| self.replies.get_mut(&it)) {
            *replies = replies.saturating_sub(ticket.segments.into());
        }
    }

    pub async fn settle(&mut self, settlement: &Settlement) -> Result<()> {
        let (host, has_news) =
            (&self.host, !settlement.fates.is_empty() || self.troubles != self.stored_troubles);
        host.store().settle(self.fence, settlement, self.days_left, host.now()).await?;
        if self.troubles != self.stored_troubles {
            self.troubles.values().for_each(|words| tracing::warn!("{words}"));
            host.store().set_fact(Fact::SendingTroubles, &self.troubles).await?;
            self.stored_troubles = self.troubles.clone();
        }
        if has_news {
            host.wake_engine();
            host.announce(
                settlement.fates.iter().filter_map(|(letter, _)| letter.ticket.player).collect(),
            );
        }
        Ok(())
    }
}
