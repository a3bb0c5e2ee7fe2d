//! What the sender makes of a gateway's answers.

use anyhow::Result;
use figurines_core::time::Span;
use tokio::time::Instant;

use super::checks::STOPPED;
use super::outgoing::Outgoing;
use super::pace::back_off;
use super::sender::{Answered, Sender};
use super::updates::{self, FinalStatus, Setback};
use crate::messaging::channels::{Finding, SendResult};
use crate::settings::GatewaySettings;

/// Of a text whose sending had no answer, where the gateway cannot say what became of it.
const MOST_BLIND_ATTEMPTS: u32 = 2;
/// The same where it says that it never had the text. Its list may yet be wrong.
const MOST_ATTEMPTS: u32 = 3;

impl Sender {
    pub(super) async fn take_in(&mut self, (text, answered): (Outgoing, Answered)) -> Result<()> {
        let queued = text.queued;
        let now = self.now();
        match answered {
            Answered::Sent { result, left, valid_for } => {
                self.take_result(text, result, left, valid_for).await?;
            }
            Answered::Enquired(Finding::Has(result)) if result != SendResult::Queued => {
                self.messaging.take_report(text.reference(), result).await?;
                self.unconfirmed.keep(queued, now);
                self.next_look = Instant::now();
            }
            Answered::Enquired(Finding::Has(_)) if text.queued_until.is_none() => {
                self.leave_at_gateway(text, None, self.settings().stale_after);
            }
            Answered::Enquired(Finding::NeverHad) if text.attempts >= MOST_ATTEMPTS => {
                self.finish(text, FinalStatus::Failed("the gateway never took it".into()));
            }
            Answered::Enquired(Finding::CannotSay) if text.queued_until.is_some() => {
                self.unconfirmed.keep(queued, now);
            }
            Answered::Enquired(Finding::CannotSay) if text.attempts >= MOST_BLIND_ATTEMPTS => {
                self.finish(text, FinalStatus::Unconfirmed);
            }
            Answered::Enquired(finding @ (Finding::CannotSay | Finding::NeverHad)) => {
                self.unconfirmed.remove(queued);
                self.cleared.insert(queued.id, finding);
                self.queue.put_off(queued, |_| Instant::now());
            }
            Answered::Recalled(true) if text.is_stopped => {
                self.retract(&text);
                self.finish(text, STOPPED);
            }
            Answered::Recalled(_) if text.queued_until.is_some_and(|until| now > until) => {
                if !queued.kind.keeps() || text.is_stopped {
                    self.finish(text, FinalStatus::Stale);
                } else {
                    let db = &self.messaging.0.db;
                    let why = "it lapsed in the gateway's queue";
                    updates::requeue(db, text.reference(), Setback::OfTheGateway, why, now).await?;
                    self.unconfirmed.keep(queued, now);
                }
            }
            Answered::Enquired(_) | Answered::Recalled(_) => self.unconfirmed.keep(queued, now),
        }
        Ok(())
    }

    async fn take_result(
        &mut self,
        text: Outgoing,
        result: SendResult,
        left: Instant,
        valid_for: Span,
    ) -> Result<()> {
        use SendResult::{
            Accepted, Barred, Delivered, Later, Misconfigured, Missed, OptedOut, Queued, Refused,
            Stuck, Unknown,
        };
        let now = Instant::now();
        match &result {
            Accepted | Delivered | Queued => self.taken += 1,
            Stuck(_) | Unknown(_) => {}
            _ => self.retract(&text),
        }
        match &result {
            Misconfigured(why) => {
                self.pace.fail_for_all(left, now);
                self.fault = Some(why.clone());
            }
            Unknown(why) | Later(why) => {
                self.pace.fail(text.queued, left, now);
                self.fault = self.pace.is_failing().then(|| why.clone());
            }
            // What a request says that left before the latest failure is out of date.
            _ if self.pace.succeed(left) => self.fault = None,
            _ => {}
        }
        match result {
            Accepted => self.finish(text, FinalStatus::Sent),
            Delivered => self.finish(text, FinalStatus::Delivered),
            Queued => self.leave_at_gateway(text, None, valid_for),
            Stuck(why) => self.leave_at_gateway(text, Some(why), valid_for),
            Unknown(_) => self.unconfirmed.add(text, None),
            Refused(why) | Missed(why) => self.finish(text, FinalStatus::Failed(why)),
            Barred(why) => self.set_aside(text, why),
            OptedOut => {
                self.messaging.note_opt_out(&text).await?;
                self.finish(text, STOPPED);
            }
            Later(_) | Misconfigured(_) => {
                self.cleared.insert(text.queued.id, Finding::CannotSay);
                self.queue.put_off(text.queued, |tries| now + back_off(tries));
            }
        }
        Ok(())
    }

    fn leave_at_gateway(&mut self, text: Outgoing, stuck: Option<String>, valid_for: Span) {
        // Kannel counts in whole minutes, and a report takes a moment.
        let until = text.attempted_at + valid_for + Span::minutes(1);
        self.updates.at_gateway.push((text.queued, until));
        self.unconfirmed.add(Outgoing { queued_until: Some(until), ..text }, stuck);
    }

    /// The fault may be the sender's, so a text fails only once others have been seen to go.
    fn set_aside(&mut self, text: Outgoing, why: String) {
        let &GatewaySettings { retry_after, stale_after, .. } = self.settings();
        self.messaging.alert_barred(&why);
        let others_go = *self.barred.entry(text.queued.id).or_insert(self.taken) < self.taken;
        if others_go || self.now() - text.at + retry_after > stale_after {
            return self.finish(text, FinalStatus::Failed(why));
        }
        self.queue.put_off(text.queued, |_| Instant::now() + retry_after.into());
    }

    /// For an attempt that is known not to have gone.
    fn retract(&mut self, text: &Outgoing) {
        self.updates.retractions.push(text.queued);
        self.checks.refund(text.queued);
    }
}
