//! Whether a text is to be sent at all.

use std::collections::BTreeMap;

use anyhow::Result;
use figurines_core::api::play::Channel;
use figurines_core::api::traffic::Trouble;
use figurines_core::bill::{Outlook, Purse, Withheld};
use figurines_core::game::{Game, Input, Thrift};
use figurines_core::narrator::TextKind;

use crate::address::Address;
use crate::gateway::GatewayKind;
use crate::host::Host;
use crate::store::{Fact, Fate, InputKey, Letter, Settlement, Ticket};

/// A text that may have gone through this many times is not tried again.
const MOST_ATTEMPTS: u32 = 3;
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
    troubles: BTreeMap<Trouble, String>,
    stored_troubles: BTreeMap<Trouble, String>,
}

impl Sorter {
    pub async fn new(host: Host, fence: i64) -> Result<Self> {
        let spent = host.store().spent().await?;
        let purse = host.settings().budget().map(|total| Purse::new(total, spent));
        let stored_troubles = host.store().fact(Fact::SendingTroubles).await?.unwrap_or_default();
        let sorter = Self { host, fence, purse, troubles: BTreeMap::new(), stored_troubles };
        if sorter.purse.is_none() && sorter.host.ask(Game::thrift).await? != Thrift::None {
            sorter.ask_for(Thrift::None).await?;
        }
        Ok(sorter)
    }

    /// Shares the budget out afresh, if that is due.
    pub async fn review(&mut self) -> Result<()> {
        let now = self.host.now();
        let Some(purse) = self.purse.as_mut().filter(|it| it.is_due_for_review(now)) else {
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

    pub fn route(&mut self, letter: &Letter) -> Route {
        match self.address(letter) {
            Ok(address) => Route::Send(address),
            // It must not be told again in a recap if it may have been read.
            Err(_) if letter.attempts > 0 => Route::Settled(Fate::Unconfirmed),
            Err(fate) => Route::Settled(fate),
        }
    }

    fn address(&mut self, letter: &Letter) -> Result<Address, Fate> {
        let (settings, Ticket { player, kind, segments, .. }) =
            (self.host.settings(), letter.ticket);
        let gateway = &settings.gateway;
        let wants_it = match letter.channel.unwrap_or(settings.play.channel) {
            Channel::WebAndDaily => matches!(kind, TextKind::Opening | TextKind::Ending),
            channel => channel == Channel::Sms,
        };
        let can_be_texted = |to: &&Address| match gateway.kind {
            GatewayKind::None => false,
            GatewayKind::Simulator => true,
            _ => to.number().is_some(),
        };
        let to = letter
            .to
            .as_ref()
            .filter(can_be_texted)
            .filter(|_| !gateway.dry_run && (wants_it || player.is_none()))
            .ok_or(Fate::Shown)?;
        if letter.is_stopped {
            return Err(Fate::Withheld(STOPPED));
        } else if !gateway.allows(to) {
            return Err(Fate::Withheld("the number is outside the allowed countries"));
        } else if letter.attempts >= MOST_ATTEMPTS
            || (self.host.now() - letter.at > gateway.stale_after && !kind.keeps())
        {
            return Err(Fate::Stale);
        }
        match self.purse.as_mut().map_or(Ok(()), |purse| purse.pay(player, kind, segments)) {
            Ok(()) => Ok(to.clone()),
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
    }

    pub async fn settle(&mut self, settlement: &Settlement) -> Result<()> {
        let (host, has_news) =
            (&self.host, !settlement.fates.is_empty() || self.troubles != self.stored_troubles);
        host.store().settle(self.fence, settlement, host.now()).await?;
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
