//! All traffic and its cost, and playing a file of timed texts.

use figurines_core::api::traffic::{
    Bill, GetTraffic, MOST_SCRIPT_BYTES, PlayScript, TimedText, Traffic,
};

use super::{Answer, Api, Caller, Failure, simulator};
use crate::gateway::GatewayKind;
use crate::host::Host;
use crate::store::Act;

const LISTED: usize = 100;

pub fn routes(api: &mut Api) {
    api.call(traffic).allowing(MOST_SCRIPT_BYTES, |api| _ = api.call(play));
}

async fn traffic(host: Host, _: Caller, _: GetTraffic) -> Answer<Traffic> {
    let (spent, budget, now) = (host.store().spent().await?, host.settings().budget(), host.now());
    let bill = host
        .ask(move |game| Bill {
            spent,
            forecast: figurines_core::bill::forecast(game, spent, now),
            budget,
            thrift: game.thrift(),
        })
        .await?;
    Ok(Traffic {
        texts: host.store().traffic(LISTED).await?,
        bill,
        is_simulated: host.settings().gateway_kind() == GatewayKind::Simulator,
    })
}

async fn play(host: Host, caller: Caller, PlayScript { id, script }: PlayScript) -> Answer<usize> {
    if host.settings().gateway_kind() != GatewayKind::Simulator {
        return Err(Failure::conflict("only a run on the simulator takes texts in players' names"));
    }
    let texts = TimedText::read_all(&script).map_err(|why| Failure::in_field("script", why))?;
    texts.iter().try_for_each(|it| simulator::check_length(&it.text))?;
    let (count, players) = (texts.len(), Vec::from_iter(texts.iter().map(|it| it.player)));
    if let Some(player) =
        host.ask(move |game| players.into_iter().find(|&it| game.player(it).is_none())).await?
    {
        return Err(Failure::in_field("script", format!("There is no player {player}.")));
    }
    host.store()
        .note(&Act { id: id.clone(), ..caller.act(&host, "played simulated texts")? })
        .await?;
    tokio::spawn(async move {
        for (TimedText { wait, player, text }, nth) in texts.into_iter().zip(1_u32..) {
            tokio::time::sleep(wait.into()).await;
            if let Err(error) = host.receive(player, &format!("{}-{nth}", id.as_str()), text).await
            {
                return tracing::error!("the timed texts have stopped: {error:#}");
            }
        }
    });
    Ok(count)
}
