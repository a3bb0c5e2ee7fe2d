//! What staff see of players.

use figurines_core::api::players::{
    CancelCard, CorrectNumber, Dossier, FindPlayers, Found, GetDossier, GetReasons, GetTexts,
    Reason, RevealNumber,
};
use figurines_core::api::{Line, word_for};
use figurines_core::game::{Cause, GameEvent, Happening, Input};
use figurines_core::ids::PlayerId;
use figurines_core::town::{Audience, Release};

use super::error::sentence;
use super::{Answer, Api, Caller, Failure};
use crate::host::Host;
use crate::inbound;
use crate::store::Entry;

const LINES_A_PAGE: u32 = 40;

pub fn routes(api: &mut Api) {
    api.call(find).call(dossier).call(texts).call(reasons).call(correct_number).call(reveal_number);
    api.call(cancel_card);
}

async fn find(host: Host, _: Caller, search: FindPlayers) -> Answer<Found> {
    Ok(host.ask(move |game| search.answer(game)).await?)
}

async fn dossier(host: Host, _: Caller, GetDossier { player }: GetDossier) -> Answer<Dossier> {
    let number_ends = host.store().address_of(player).await?.and_then(|address| address.ending());
    let has_stopped = host.store().has_stopped(player).await?;
    Ok(Dossier { number_ends, has_stopped, ..look_up(&host, player).await? })
}

async fn look_up(host: &Host, player: PlayerId) -> Answer<Dossier> {
    host.ask(move |game| Dossier::of(game, player))
        .await?
        .ok_or_else(|| Failure::not_found("There is no such player."))
}

async fn texts(host: Host, _: Caller, GetTexts { player, before }: GetTexts) -> Answer<Vec<Line>> {
    Ok(host.store().story(player, before, LINES_A_PAGE).await?)
}

async fn reasons(host: Host, _: Caller, GetReasons { text }: GetReasons) -> Answer<Vec<Reason>> {
    let (mut reasons, mut release) =
        (Vec::new(), host.ask(|game| (game.release_id(), game.release().clone())).await?);
    for (event, input) in host.store().behind(text).await? {
        if event.release != release.0 {
            release = (event.release, host.store().release(event.release).await?);
        }
        let ids = (
            event.player,
            match event.cause {
                Cause::Text(player) | Cause::Timer(player, _) => Some(player),
                _ => None,
            },
        );
        let names = host.ask(move |game| {
            <[_; 2]>::from(ids).map(|id| Some(game.player(id?)?.profile.nickname.clone()))
        });
        reasons.push(reason(
            &event,
            input,
            &release.1,
            names.await?.map(Option::unwrap_or_default),
        ));
    }
    Ok(reasons)
}

fn reason(
    event: &GameEvent,
    input: Option<Entry>,
    release: &Release,
    [subject, causer]: [String; 2],
) -> Reason {
    let place = event.place.destination().and_then(|id| release.destination(id));
    let what = match &event.what {
        Happening::Affected { .. } => "met a piece of the story".to_owned(),
        Happening::Refused(refusal) => format!("command refused ({})", word_for(refusal)),
        other => word_for(other),
    };
    let effect = match &event.what {
        Happening::Affected { effect, .. } => Some(effect.clone()),
        other => other.source().map(|source| source.on(Audience::Player)),
    };
    let content = match (effect, place) {
        (Some(effect), _) => Some((
            effect.source.to_string(),
            release.effect(&effect).and_then(|it| it.text.as_ref()),
        )),
        (None, Some(place)) if matches!(event.what, Happening::Arrived(_)) => {
            let side = if let figurines_core::game::Place::At(spot) = &event.place {
                Some(spot.side)
            } else {
                None
            };
            let description = place.description_at(release.day(), event.game);
            description.map(|it| {
                (
                    format!("destination.{}.description.{}", place.id, it.id),
                    side.and_then(|side| it.long(side)),
                )
            })
        }
        _ => None,
    };
    Reason {
        town_time: release.day().face(event.game),
        happened: format!(
            "{subject}: {}{}",
            what.replace('_', " "),
            place.map(|it| format!(", {}", it.label())).unwrap_or_default()
        ),
        because: match (event.cause, input) {
            (Cause::Text(_), Some(Entry::Input(Input::Text { text, .. }))) => {
                format!("{causer} texted “{text}”.")
            }
            (Cause::Text(_), _) => format!("{causer} sent a text."),
            (Cause::Timer(_, kind), _) => {
                format!("The {} timer of {causer} ran out.", word_for(kind))
            }
            (cause, _) => sentence(match cause {
                Cause::Schedule => "the day opened, closed or ended",
                Cause::Story => "its time came in the story",
                Cause::Staff => "staff did it",
                _ => "the server did it",
            }),
        },
        content: content.map(|(path, texts)| {
            (path, texts.iter().flat_map(|it| it.iter()).map(|it| it.source().to_owned()).collect())
        }),
    }
}

async fn correct_number(
    host: Host,
    caller: Caller,
    CorrectNumber { player, number }: CorrectNumber,
) -> Answer<()> {
    let address = host.settings().textable(&number)?;
    if look_up(&host, player).await?.is_erased {
        return Err(Failure::conflict("this player has been erased"));
    }
    let is_done = host
        .store()
        .set_address(player, &address, &caller.act(&host, "corrected a number")?.to(player))
        .await?;
    if !is_done {
        return Err(Failure::in_field("number", "That number has another figurine."));
    }
    // Nobody has proved it, so whoever has it must learn what these texts are.
    Ok(inbound::greet(&host, &address, &inbound::language_of(&host, Some(player)).await?).await?)
}

async fn cancel_card(host: Host, caller: Caller, CancelCard { player }: CancelCard) -> Answer<()> {
    look_up(&host, player).await?;
    Ok(host.store().cancel_card(player, &caller.act(&host, "cancelled a card")?.to(player)).await?)
}

async fn reveal_number(
    host: Host,
    caller: Caller,
    RevealNumber { player }: RevealNumber,
) -> Answer<Option<String>> {
    host.store().note(&caller.act(&host, "looked at a whole number")?.to(player)).await?;
    Ok(host
        .store()
        .address_of(player)
        .await?
        .and_then(|address| address.number().map(str::to_owned)))
}
