//! The simulator: a gateway whose phones are drawn on a page.

use anyhow::{Context, Result};
use axum::Json;
use axum::extract::State;
use axum::extract::rejection::JsonRejection;
use figurines_core::api::{
    Access, Delivery, Join, Joined, PhoneView, ReadPhone, SIMULATOR, Simulate, SimulatedText,
    TownClock,
};
use figurines_core::game::{Registration, Status};
use figurines_core::ids::PlayerId;
use figurines_core::parser::MAX_TEXT_LENGTH;

use super::{Answer, Api, Caller, Failure, Route};
use crate::address::Address;
use crate::host::Host;
use crate::inbound::{self, Sender};
use crate::store::Act;

/// A phone shows this many of its latest texts.
const MOST_LINES: u32 = 200;
const MAX_ID_LENGTH: usize = 64;

pub fn routes(api: &mut Api) {
    let route = Route::post(
        SIMULATOR,
        Access::Demo,
        "Send a text from a simulated phone. It is on disk once this answers.",
    );
    api.call(join).call(read).call(simulate).add(route.takes::<SimulatedText>(), receive);
}

async fn join(host: Host, _: Caller, Join { phone, registration }: Join) -> Answer<Joined> {
    let registration = Registration { is_staff: false, ..registration };
    // What can be refused at once is never written down.
    registration.profile(&host.release())?;
    Ok(Joined {
        player: host.admit(&host.store().add_simulated(&phone).await?, registration).await??,
    })
}

async fn receive(
    State(host): State<Host>,
    body: Result<Json<SimulatedText>, JsonRejection>,
) -> Answer<Json<()>> {
    let Json(SimulatedText { id, from, text }) = body?;
    if !(1..=MAX_ID_LENGTH).contains(&id.len())
        || !id.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-')
    {
        return Err(Failure::in_field(
            "id",
            format!("An id is up to {MAX_ID_LENGTH} letters, digits and dashes."),
        ));
    }
    check_length(&text)?;
    match inbound::receive(&host, &Address::simulated(&from), &id, text).await? {
        Sender::Stranger => Err(stranger()),
        _ => Ok(Json(())),
    }
}

async fn simulate(
    host: Host,
    caller: Caller,
    Simulate { id, number, text }: Simulate,
) -> Answer<()> {
    if host.settings().gateway_kind() != crate::gateway::GatewayKind::Simulator {
        return Err(Failure::conflict("only a run on the simulator takes simulated texts"));
    }
    check_length(&text)?;
    let from = Address::typed(&number, host.settings().region())?;
    inbound::receive(&host, &from, id.as_str(), text).await?;
    Ok(host.store().note(&Act { id, ..caller.act(&host, "sent a simulated text")? }).await?)
}

pub fn check_length(text: &str) -> Answer<()> {
    let too_long = || {
        Failure::in_field("text", format!("A text can have up to {MAX_TEXT_LENGTH} characters."))
    };
    (text.chars().count() <= MAX_TEXT_LENGTH).then_some(()).ok_or_else(too_long)
}

async fn read(host: Host, _: Caller, ReadPhone { phone }: ReadPhone) -> Answer<PhoneView> {
    let player = host.store().player_at(&Address::simulated(&phone)).await?.ok_or_else(stranger)?;
    Ok(view(&host, player).await?)
}

fn stranger() -> Failure {
    Failure::not_found("This phone has not joined the town.")
}

pub async fn view(host: &Host, player: PlayerId) -> Result<PhoneView> {
    let (mut lines, now) = (host.store().story(player, None, MOST_LINES).await?, host.now());
    lines.retain(|line| {
        line.delivery
            .is_none_or(|it| matches!(it, Delivery::Delivered | Delivery::Sent | Delivery::Shown))
    });
    let page = host.store().card_path(player, now).await?;
    let view = host.ask(move |game| {
        let record = game.player(player)?;
        Some(PhoneView {
            player,
            nickname: record.profile.nickname.clone(),
            figurine: record.profile.figurine.clone(),
            is_over: matches!(record.status, Status::Gone | Status::Dead),
            clock: TownClock::of(game, now),
            lines,
            page,
            hints: game.hints(player),
        })
    });
    view.await?.with_context(|| format!("player {player} has a phone but no record"))
}
