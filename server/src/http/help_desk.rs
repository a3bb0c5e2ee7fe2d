//! Seeing to what players need, one operator at a time.

use figurines_core::api::console::{Case, Claim, GetCase, Settle};
use figurines_core::api::word_for;
use figurines_core::game::{Input, StaffAction, staff_text};

use super::{Answer, Api, Caller, Failure};
use crate::host::Host;
use crate::store::{Act, Topic};

pub fn routes(api: &mut Api) {
    api.call(case).call(claim).call(settle);
}

async fn case(host: Host, caller: Caller, GetCase { kind, player }: GetCase) -> Answer<Case> {
    Ok(host.store().case(Topic { kind, player }, &caller.claimant(&host)?).await?)
}

async fn claim(host: Host, caller: Caller, Claim { kind, player, insist }: Claim) -> Answer<()> {
    host.store()
        .claim(Topic { kind, player }, &caller.claimant(&host)?, insist)
        .await?
        .map_err(Failure::conflict)
}

async fn settle(
    host: Host,
    caller: Caller,
    Settle { id, kind, player, up_to, reply }: Settle,
) -> Answer<()> {
    let reply = reply.as_deref().map(staff_text).transpose()?.zip(player);
    let did = format!(
        "{} a need: {}",
        if reply.is_some() { "answered" } else { "closed" },
        word_for(kind).replace('_', " ")
    );
    let reply = reply.map(|(text, player)| Input::Staff(StaffAction::Write { player, text }));
    let (act, claimant) =
        (Act { id, ..caller.act(&host, did)?.to(player) }, caller.claimant(&host)?);
    host.store()
        .close_need(Topic { kind, player }, up_to, &claimant, reply, &act)
        .await?
        .map_err(Failure::conflict)?;
    host.wake_engine();
    Ok(())
}
