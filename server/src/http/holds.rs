//! What waits for an admin's word: sending after a restore, and the clock after a jump.

use figurines_core::api::console::{Jump, ResumeSending, TrustClock};
use figurines_core::time::Span;

use super::{Answer, Api, Caller, Failure};
use crate::host::Host;
use crate::housekeeping;
use crate::store::Fact;

/// An admin may take this long between reading the time and vouching for it.
const TIME_TO_DECIDE: Span = Span::minutes(10);

pub fn routes(api: &mut Api) {
    api.call(resume_sending).call(trust_clock);
}

pub fn jump(host: &Host) -> Option<Jump> {
    let to = host.clock().doubt()?;
    Some(Jump { to, ends_the_story: host.outline().ends.is_some_and(|ends| ends <= to) })
}

async fn resume_sending(host: Host, caller: Caller, _: ResumeSending) -> Answer<()> {
    host.store().note(&caller.act(&host, "let texts go again after a restore")?).await?;
    host.store().set_fact(Fact::SendingHeld, &false).await?;
    host.wake_outbox();
    Ok(())
}

async fn trust_clock(host: Host, caller: Caller, TrustClock { time }: TrustClock) -> Answer<()> {
    let Some(machine) = host.clock().doubt() else { return Ok(()) };
    if machine.max(time) - machine.min(time) > TIME_TO_DECIDE {
        return Err(Failure::conflict(
            "the server's clock no longer shows that time; look at it again",
        ));
    }
    host.store().set_fact(Fact::TrustedTime, &machine).await?;
    host.clock().trust();
    host.wake_engine();
    housekeeping::alert_about_the_clock(&host);
    Ok(host.store().note(&caller.act(&host, "said that the server's clock is right")?).await?)
}
