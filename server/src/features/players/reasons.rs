//! Why a player was sent a text.

use std::collections::hash_map::{Entry, HashMap};

use anyhow::Context;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::players::{GetReasons, Reason};
use figurines_core::protocol::word_for;
use figurines_core::rules::{Cause, Game, GameEvent, Happening, Place};
use figurines_core::run::Input;
use figurines_core::town::{Audience, Release, Wordings};

use crate::db::Db;
use crate::engine::archive::{self, Happened, Played, Written};
use crate::engine::{EngineHandle, state};
use crate::http::Answer;

pub async fn reasons(db: Db, engine: EngineHandle, call: GetReasons) -> Answer<Vec<Reason>> {
    let mut snapshot = db.snapshot().await?;
    let texts = archive::numbered::<Written>(&mut snapshot, &[call.text.0]).await?;
    let events = Vec::from_iter(texts.iter().flat_map(|it| &it.text.events).map(|it| it.0));
    let events = archive::numbered::<Happened>(&mut snapshot, &events).await?;
    let inputs = Vec::from_iter(events.iter().map(|it| it.input.unsigned_abs()));
    let inputs = archive::numbered::<Played>(&mut snapshot, &inputs).await?;
    snapshot.commit().await?;
    let outline = engine.outline();
    let mut releases = HashMap::from([(outline.release_id, outline.release.clone())]);
    let mut reasons = Vec::new();
    for Happened { input, event, .. } in events {
        let input =
            inputs.iter().find(|it| it.seq == input).and_then(|it| it.entry.input().cloned());
        if let Entry::Vacant(unread) = releases.entry(event.release) {
            let release = state::release(&db, event.release).await?;
            unread.insert(release.context("an event's release is missing")?);
        }
        let release = releases[&event.release].clone();
        reasons.push(engine.ask(move |game| reason(game, &release, &event, input.as_ref())).await?);
    }
    Ok(reasons)
}

/// `release` is the one that was being played then.
fn reason(game: &Game, release: &Release, event: &GameEvent, input: Option<&Input>) -> Reason {
    let name = |player: PlayerId| game.player(player).map_or("", |it| &it.profile.nickname);
    let place = event.place.destination().and_then(|id| release.destination(id));
    let place = place.map(|it| format!(", {}", it.label())).unwrap_or_default();
    let what = match &event.what {
        Happening::Affected { .. } => "met a piece of the story".to_owned(),
        Happening::Refused(refusal) => format!("command refused ({})", word_for(refusal)),
        other => word_for(other),
    };
    let because = match (event.cause, input) {
        (Cause::Text(player), Some(Input::Text { text, .. })) => {
            format!("{} texted “{text}”.", name(player))
        }
        (Cause::Text(player), _) => format!("{} sent a text.", name(player)),
        (Cause::Timer(player, kind), _) => {
            format!("The {} timer of {} ran out.", word_for(kind), name(player))
        }
        (Cause::Schedule, _) => "The day opened, closed or ended.".into(),
        (Cause::Story, _) => "Its time came in the story.".into(),
        (Cause::Staff, _) => "Staff did it.".into(),
        (Cause::Host, _) => "The server did it.".into(),
    };
    let sources = |texts: Option<&Wordings>| {
        texts.iter().flat_map(|it| it.iter()).map(|it| it.source().to_owned()).collect()
    };
    Reason {
        town_time: release.day().face(event.game),
        happened: format!("{}: {}{place}", event.player.map_or("", name), what.replace('_', " ")),
        because,
        content: content(game, release, event).map(|(path, texts)| (path, sources(texts))),
    }
}

/// The path of what authors wrote for the event, and its wordings.
fn content<'a>(
    game: &Game,
    release: &'a Release,
    event: &GameEvent,
) -> Option<(String, Option<&'a Wordings>)> {
    let effect = match (&event.what, &event.place) {
        (Happening::Arrived(_), Place::At(spot)) => {
            let description = release
                .destination(&spot.destination)?
                .description_at(event.game, &game.for_player(event.player?).at(event.game))?;
            let path = format!("destination.{}.description.{}", spot.destination, description.id);
            return Some((path, description.long(spot.side)));
        }
        (Happening::Greeted { character }, _) => {
            return Some((
                format!("character.{character}"),
                Some(&release.character(character)?.greeting),
            ));
        }
        (Happening::VoteAsked { vote }, _) => {
            return Some((format!("vote.{vote}"), release.vote(vote)?.text.as_ref()));
        }
        (Happening::HeardOfTurn { point, branch }, _) => {
            let consequence = release.turning_point(point)?.consequence(*branch)?;
            return Some((format!("turning_point.{point}"), consequence.text.as_ref()));
        }
        (Happening::Affected { effect, .. }, _) => effect.clone(),
        (other, _) => other.source()?.on(Audience::Player),
    };
    Some((effect.source.to_string(), release.effect(&effect).and_then(|it| it.text.as_ref())))
}
