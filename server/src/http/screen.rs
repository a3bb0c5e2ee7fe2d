//! The spectator screen, and keeping it fit for a public room.

use anyhow::Result;
use figurines_core::api::TownClock;
use figurines_core::api::screen::{
    ApproveFirst, Clearance, GetModeration, GetScreen, Moderate, Moderation, Screen,
};

use super::{Answer, Api, Caller};
use crate::host::Host;
use crate::store::Fact;

const SHOWN: i64 = 40;
const LISTED: i64 = 15;

pub fn routes(api: &mut Api) {
    api.call(screen).call(moderation).call(moderate).call(approve_first);
}

async fn screen(host: Host, _: Caller, _: GetScreen) -> Answer<Screen> {
    Ok(view(&host).await?)
}

pub async fn view(host: &Host) -> Result<Screen> {
    let also =
        if approves_everything(host).await? { Clearance::Approved } else { Clearance::Unflagged };
    let (lines, now) =
        (host.store().screen_lines([Clearance::Approved, also], SHOWN).await?, host.now());
    let lines = lines.into_iter().rev().map(|(id, line, _)| (id, line)).collect();
    host.ask(move |game| Screen {
        town: game.release().town.about.name.to_string(),
        clock: TownClock::of(game, now),
        lines,
    })
    .await
}

async fn approves_everything(host: &Host) -> Result<bool> {
    Ok(host.store().fact(Fact::ApprovesEverything).await?.unwrap_or(false))
}

async fn moderation(host: Host, _: Caller, _: GetModeration) -> Answer<Moderation> {
    let mut lines = host.store().screen_lines([Clearance::Flagged; 2], LISTED).await?;
    lines.extend(
        host.store().screen_lines([Clearance::Unflagged, Clearance::Approved], SHOWN).await?,
    );
    Ok(Moderation { approves_everything: approves_everything(&host).await?, lines })
}

async fn moderate(host: Host, caller: Caller, Moderate { line, show }: Moderate) -> Answer<()> {
    let (clearance, did) = if show {
        (Clearance::Approved, "let a line on the screen")
    } else {
        (Clearance::Hidden, "hid a line from the screen")
    };
    Ok(host.store().clear_line(line, clearance, &caller.act(&host, did)?).await?)
}

async fn approve_first(
    host: Host,
    caller: Caller,
    ApproveFirst { everything }: ApproveFirst,
) -> Answer<()> {
    host.store().set_fact(Fact::ApprovesEverything, &everything).await?;
    let did = if everything {
        "had every line of the screen wait"
    } else {
        "had only flagged lines of the screen wait"
    };
    Ok(host.store().note(&caller.act(&host, did)?).await?)
}
