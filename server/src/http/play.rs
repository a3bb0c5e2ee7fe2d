//! A player's own site.

use anyhow::Context;
use axum::extract::{Path, State};
use axum::http::header;
use axum::response::{Html, IntoResponse};
use axum::{Extension, Json};
use figurines_core::api::play::{
    DATA, GetJourney, GetNow, GetStory, Journey, Now, Play, Share, Situation, Story, Visit, Wish,
};
use figurines_core::api::{Access, Token};
use figurines_core::game::{Game, Input, StaffAction};
use figurines_core::time::WallTime;
use figurines_core::town::Keyword;
use serde_json::json;

use super::simulator::check_length;
use super::{Answer, Api, Caller, Failure, Route};
use crate::host::Host;
use crate::paper::keepsake::{self, Reader};
use crate::store::{Act, InputKey, PassKind};
use crate::{housekeeping, stories};

pub fn routes(api: &mut Api) {
    api.call(now).call(visit).call(story).call(journey).call(play).call(share);
    api.add(Route::get(DATA, Access::Player, "All that is kept of the player."), data);
    api.add(
        Route::get("/play/keepsake", Access::Player, "The story of their day, once that is over."),
        own_keepsake,
    );
    api.add(
        Route::get("/keepsake/{token}", Access::Anyone, "A keepsake that its player has shared."),
        shared_keepsake,
    );
}

async fn now(host: Host, caller: Caller, _: GetNow) -> Answer<Now> {
    let (player, now, store, settings) =
        (caller.player()?, host.now(), host.store(), host.settings());
    let (situation, has_tomorrow) = host
        .ask(move |game| Some((Situation::of(game, player, now)?, game.opens_after_today(now))))
        .await?
        .context("a pass's player has no record")?;
    let has_choice = settings.play.from_page && settings.has_gateway();
    let channel =
        Some(store.channel(player).await?.unwrap_or(settings.play.channel)).filter(|_| has_choice);
    Ok(Now {
        may_set_times: settings.offers_play_times(has_tomorrow),
        situation,
        may_text: settings.play.from_page,
        channel,
        has_stopped: store.has_stopped(player).await?,
        is_shared: store.has_pass(PassKind::Share, player).await?,
    })
}

async fn visit(host: Host, caller: Caller, _: Visit) -> Answer<Option<WallTime>> {
    Ok(host.store().visit(caller.player()?, host.now()).await?)
}

async fn story(host: Host, caller: Caller, GetStory { before, search }: GetStory) -> Answer<Story> {
    Ok(stories::page(&host, caller.player()?, before, &search).await?)
}

async fn journey(host: Host, caller: Caller, _: GetJourney) -> Answer<Journey> {
    let player = caller.player()?;
    Ok(stories::journey(&host, player, &stories::all_written(&host, player).await?).await?)
}

async fn play(host: Host, caller: Caller, Play { id, wish }: Play) -> Answer<()> {
    let (player, may_text) = (caller.player()?, host.settings().play.from_page);
    host.limits().plays.count(&player)?;
    let release = host.release();
    let text = match wish {
        Wish::Text(_) | Wish::Channel(_) if !may_text => {
            return Err(Failure::conflict("this run is played by text only"));
        }
        Wish::Text(text) => check_length(&text).map(|()| text)?,
        Wish::Rest if !host.ask(Game::is_open).await? => {
            return Err(Failure::conflict("the town is closed, so everyone is resting already"));
        }
        Wish::Rest => release.command(Keyword::Rest, ""),
        Wish::LeaveTown => release.command(Keyword::LeaveTown, ""),
        Wish::Channel(channel) => return Ok(host.store().set_channel(player, channel).await?),
        Wish::PlayTimes(times) => {
            let key = InputKey::wish(player, &id);
            host.submit(&key, |_| Input::SetPlayTimes { player, times }).await?;
            return Ok(host.verdict(&key).await?.map(drop)?);
        }
        Wish::Erase => {
            let act = Act::new("The player", "erased themselves", host.now())?.to(player);
            host.order(
                &InputKey::wish(player, &id),
                Input::Staff(StaffAction::Erase { player }),
                &act,
            )
            .await??;
            return Ok(housekeeping::see_erased(&host).await?);
        }
    };
    Ok(host.receive(player, id.as_str(), text).await?)
}

async fn share(host: Host, caller: Caller, Share { on }: Share) -> Answer<Option<String>> {
    let player = caller.player()?;
    host.limits().plays.count(&player)?;
    host.store().withdraw_all(PassKind::Share, player).await?;
    Ok(match on {
        true => Some(format!(
            "{}/keepsake/{}",
            caller.knock.site(&host),
            host.store().issue(PassKind::Share, player.0, host.now()).await?.as_str()
        )),
        false => None,
    })
}

async fn data(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
) -> Answer<impl IntoResponse> {
    let (player, store) = (caller.player()?, host.store());
    let record = host
        .ask(move |game| {
            game.player(player).map(|it| (it.profile.clone(), it.status, it.attendance))
        })
        .await?;
    let (profile, status, attendance) = record.context("a pass's player has no record")?;
    let texts =
        store.story(player, None, stories::MOST_LINES).await?.into_iter().map(
            |it| json!({ "direction": it.direction, "at": it.at.timestamp(), "text": it.text }),
        );
    let all = json!({
        "figurine": player,
        // Whoever holds the card can download this, and operators print cards.
        "number_ends": store.address_of(player).await?.and_then(|it| it.ending()),
        "channel": store.channel(player).await?,
        "profile": profile,
        "status": status,
        "attendance": attendance,
        "texts": Vec::from_iter(texts),
    });
    Ok(([(header::CONTENT_DISPOSITION, "attachment")], Json(all)))
}

async fn own_keepsake(
    State(host): State<Host>,
    Extension(caller): Extension<Caller>,
) -> Answer<Html<String>> {
    keepsake::page(&host, caller.player()?, Reader::Owner)
        .await?
        .map(Html)
        .ok_or_else(|| Failure::not_found("Your keepsake is made when your day is over."))
}

async fn shared_keepsake(
    State(host): State<Host>,
    Path(token): Path<String>,
) -> Answer<Html<String>> {
    let missing = || {
        Failure::not_found(
            "There is no keepsake at this address. Its link may have been withdrawn.",
        )
    };
    let player = host
        .store()
        .player_with(PassKind::Share, &Token::try_from(token).map_err(|_| missing())?, host.now())
        .await?;
    keepsake::page(&host, player.ok_or_else(missing)?, Reader::Anyone)
        .await?
        .map(Html)
        .ok_or_else(missing)
}
