//! What staff have the game do. Each kind of order is one arm of [`interpret`].

use figurines_core::ids::{DestinationId, MAX_ID_LENGTH};
use figurines_core::protocol::console::{
    GetTuning, Order, OrderKind, Recipients, Seen, Translations,
};
use figurines_core::rules::{Game, Rejection, Spot, StaffAction, staff_text};
use figurines_core::run::Input;
use figurines_core::sms;
use figurines_core::time::{Span, TimeOfDay, WallTime, Zone};
use figurines_core::town::{self, Release, Side, SourceFile, Tuning};

use crate::db::Db;
use crate::engine::{EngineHandle, InputKey, inbox};
use crate::features::privacy;
use crate::http::{Answer, Caller, Failure, sentence};
use crate::messaging::Messaging;

const LONGEST_PAST_MIDNIGHT: Span = Span::hours(8);

pub async fn order(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    caller: Caller,
    Order { id, deed: kind, expects }: Order,
) -> Answer<()> {
    let now = engine.now();
    // A retry finds the state that its first try has left.
    if inbox::has(&db, &InputKey::order(&id)).await? {
        return Ok(engine.result(&InputKey::order(&id)).await?.map(drop)?);
    }
    let interpreted = engine.ask(move |game| match (expects, Seen::before(&kind, game)) {
        (Some(expected), Some(seen)) if expected != seen => {
            Err(Failure::conflict(format!("nothing was done, as {seen}. Please look again")))
        }
        _ => interpret(kind, game, now),
    });
    let (input, did) = interpreted.await??;
    let key = match &input {
        Input::Text { player, .. } => InputKey::text(*player, id.as_str()),
        _ => InputKey::order(&id),
    };
    let is_erasure = matches!(input, Input::Staff(StaffAction::Erase { .. }));
    let act = caller.act(did)?.to(input.player()).with_id(id);
    engine.order(&key, input, &act).await??;
    if is_erasure {
        privacy::see_erased(&db, &messaging).await?;
    }
    Ok(())
}

/// The input for an order, and its words for the audit log.
pub fn interpret(kind: OrderKind, game: &Game, now: WallTime) -> Answer<(Input, String)> {
    let destination = |id: &DestinationId| {
        game.release().destination(id).ok_or_else(|| Rejection::NoSuchDestination(id.clone()))
    };
    let order = |action, did: &str| Ok((Input::Staff(action), did.to_owned()));
    match kind {
        OrderKind::Open { until } => {
            let until =
                until.map(|time| closing_time(game.calendar().zone(), time, now)).transpose()?;
            order(StaffAction::Open { silently: false, until }, "opened the town")
        }
        OrderKind::Resume => {
            order(StaffAction::Open { silently: true, until: None }, "resumed the game")
        }
        OrderKind::Close => {
            order(StaffAction::Close { silently: false, until: None }, "closed the town")
        }
        OrderKind::Pause => {
            order(StaffAction::Close { silently: true, until: None }, "paused the game")
        }
        OrderKind::Skip => order(StaffAction::Skip, "skipped ahead"),
        OrderKind::End => order(StaffAction::End, "ended the game"),
        OrderKind::Tune(tuning) => {
            order(StaffAction::Tune(Box::new(read_tuning(&tuning)?)), "changed the pacing")
        }
        OrderKind::SetHealth { player, health } => {
            order(StaffAction::SetHealth { player, health }, &format!("set health to {health}"))
        }
        OrderKind::Move { player, to } => {
            game.player(player).ok_or(Rejection::NoSuchPlayer(player))?;
            let is_open = game.is_door_open(player, &destination(&to)?.id);
            let spot = Spot::new(&to, if is_open { Side::Inside } else { Side::Outside });
            order(StaffAction::Move { player, to: spot }, &format!("moved a player to {to}"))
        }
        OrderKind::Mute { player, muted } => {
            let did = if muted { "muted a player" } else { "unmuted a player" };
            order(StaffAction::SetMuted { player, muted }, did)
        }
        OrderKind::Group { player, name } => {
            let name = sms::tidy(&name).to_lowercase();
            if name.chars().count() > MAX_ID_LENGTH {
                let words = format!("A group's name has up to {MAX_ID_LENGTH} characters.");
                return Err(Failure::in_field("name", words));
            }
            let (group, did) = match name.as_str() {
                "" => (None, "took a player out of their group"),
                name => (Some(name.into()), "put a player in a supervised group"),
            };
            order(StaffAction::SetGroup { player, group }, did)
        }
        OrderKind::Rename { player, nickname, description } => {
            // A refusal must not reach the journal.
            game.vet_renaming(player, &nickname, &description)?;
            order(StaffAction::Rename { player, nickname, description }, "renamed a player")
        }
        OrderKind::Remove { player } => order(StaffAction::Remove { player }, "removed a player"),
        OrderKind::Erase { player } => order(StaffAction::Erase { player }, "erased a player"),
        OrderKind::Write { to, text, translations, speaker } => {
            let text = staff_text(&text)?;
            let mut translations = given(translations, game.release())?;
            let readers = to.players(game);
            if readers.is_empty() && !matches!(to, Recipients::Player(_)) {
                return Err(Failure::conflict("nobody is there, so nothing was sent"));
            }
            let wrote =
                speaker.as_ref().map_or("wrote".to_owned(), |who| format!("spoke as {who}"));
            match to {
                Recipients::Player(player) => {
                    let own = game
                        .player(player)
                        .and_then(|it| translations.remove(&it.profile.language));
                    let write = StaffAction::Write { player, text: own.unwrap_or(text), speaker };
                    order(write, &format!("{wrote} to a player"))
                }
                Recipients::Destination(at) => {
                    let did = format!("{wrote} to everyone at {}", destination(&at)?.id);
                    order(
                        StaffAction::Broadcast { at: Some(at), text, translations, speaker },
                        &did,
                    )
                }
                Recipients::Everyone => order(
                    StaffAction::Broadcast { at: None, text, translations, speaker },
                    &format!("{wrote} to everyone"),
                ),
            }
        }
        OrderKind::SetQuality { quality, level } => {
            // A refusal must not leave a line in the audit log.
            game.vet_level(None, &quality, &level)?;
            let before =
                game.quality(None, &quality).map(|it| format!(" from {it}")).unwrap_or_default();
            let did = format!("set the town's {quality}{before} to {level}");
            order(StaffAction::SetQuality { player: None, quality, level }, &did)
        }
        OrderKind::Teach(alias) => order(StaffAction::Teach(alias), "taught the game an alias"),
        OrderKind::Unteach { words } => order(StaffAction::Unteach { words }, "took an alias away"),
        OrderKind::Play { player, text } => {
            if !game.player(player).is_some_and(|it| it.profile.is_staff) {
                return Err(Failure::conflict("only a staff character can be played from here"));
            }
            let input = Input::Text { player, text: staff_text(&text)?, received: now };
            Ok((input, "played a staff character".into()))
        }
    }
}

/// A time that has passed today is a slip, unless it lies just beyond midnight.
fn closing_time(zone: &Zone, time: TimeOfDay, now: WallTime) -> Answer<WallTime> {
    let closes = zone.next(time, now);
    if zone.day(closes) == zone.day(now) || closes - now <= LONGEST_PAST_MIDNIGHT {
        return Ok(closes);
    }
    let words = format!("{time} has passed: it is {} now. Give a later time.", zone.time(now));
    Err(Failure::in_field("until", words))
}

/// It is read as an author's would be, so that a mistake names its field.
fn read_tuning(tuning: &serde_json::Value) -> Answer<Tuning> {
    let read = town::read_settings(&SourceFile::new("tuning.json", tuning.to_string()));
    let tuning: Tuning = read.map_err(|problems| {
        let (field, message) =
            problems.into_iter().map(|it| (it.path, it.message)).next().unwrap_or_default();
        Failure::in_field(field, sentence(message))
    })?;
    tuning.misfit().map_or(Ok(tuning), |(field, why)| Err(Failure::in_field(field, sentence(why))))
}

pub async fn tuning(engine: EngineHandle, _: GetTuning) -> Answer<Tuning> {
    Ok(engine.ask(|game| game.tuning().clone()).await?)
}

/// The translations that have been written.
pub fn given(translations: Translations, release: &Release) -> Answer<Translations> {
    let written = translations.into_iter().filter(|(_, text)| !text.trim().is_empty());
    let checked =
        written.map(|(language, text)| match release.edition(&language).language == language {
            true => Ok((language, staff_text(&text)?)),
            false => Err(Failure::in_field(
                "translations",
                format!("The town has no language `{language}`."),
            )),
        });
    checked.collect()
}
