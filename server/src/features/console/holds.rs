//! What waits for an admin's word: sending after a restore, and the clock after a jump.

use figurines_core::protocol::console::{Jump, ResumeSending, TrustClock};
use figurines_core::protocol::figures::roughly;
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::{Span, WallTime};

use crate::db::{Db, Fact};
use crate::engine::EngineHandle;
use crate::http::{Answer, Caller, Failure};
use crate::messaging::outbox::holds::HELD;
use crate::notifier::{Bell, Notifier};

/// The machine's time, when an admin last said that it was right.
const TRUSTED_TIME: Fact<Option<WallTime>> = Fact::named("trusted_time");
/// An admin may take this long between reading the time and vouching for it.
const TIME_TO_DECIDE: Span = Span::minutes(10);

pub async fn resume_sending(
    db: Db,
    notifier: Notifier,
    caller: Caller,
    _: ResumeSending,
) -> Answer<()> {
    caller.act("let texts go again after a restore")?.note(&db).await?;
    HELD.set(&db, &false).await?;
    notifier.ring(Bell::Outbox);
    Ok(())
}

pub fn jump(engine: &EngineHandle) -> Option<Jump> {
    let to = engine.clock().doubt()?;
    Some(Jump { to, ends_the_story: engine.outline().ends.is_some_and(|ends| ends <= to) })
}

pub async fn trust_clock(
    db: Db,
    notifier: Notifier,
    caller: Caller,
    call: TrustClock,
) -> Answer<()> {
    let Some(machine) = caller.clock().doubt() else { return Ok(()) };
    if machine.apart_from(call.time) > TIME_TO_DECIDE {
        let why = "the server's clock no longer shows that time; look at it again";
        return Err(Failure::conflict(why));
    }
    TRUSTED_TIME.set(&db, &Some(machine)).await?;
    caller.clock().trust();
    notifier.ring(Bell::Inbox);
    notifier.troubles().clear(Trouble::Clock);
    Ok(caller.act("said that the server's clock is right")?.note(&db).await?)
}

/// Believes a jump that an admin has vouched for at any server, and alerts staff to any other.
pub async fn watch_the_clock(db: &Db, engine: &EngineHandle, notifier: &Notifier) {
    if let Some(machine) = engine.clock().doubt()
        && let Ok(Some(trusted)) = TRUSTED_TIME.get(db).await
        && trusted.apart_from(machine) < Span::minutes(1)
    {
        engine.clock().trust();
        notifier.ring(Bell::Inbox);
    }
    let now = engine.now();
    let machine = crate::clock::machine_time();
    let gap = roughly(now.apart_from(machine));
    let words = match engine.clock().doubt() {
        Some(_) if engine.outline().ends.is_none() => format!(
            "The server's clock has jumped, and is {gap} ahead of the game's. Please have it checked."
        ),
        Some(_) => format!(
            "The server has been off, or its clock has jumped: it is {gap} ahead of the game's. \
             The town is paused until the clock is put right, or an admin says that it is right."
        ),
        None if now - machine >= Span::minutes(1) => format!(
            "The server's clock has jumped, and is {gap} behind the game's. The game keeps its \
             own time. Please have the server's clock checked."
        ),
        None => return notifier.troubles().clear(Trouble::Clock),
    };
    notifier.troubles().raise(Trouble::Clock, words);
}
