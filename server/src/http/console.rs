//! Running the day.

use figurines_core::api::console::{
    Deed, Estimate, GetEstimate, GetToday, GetTuning, Glance, Need, Order, Recipients, SetDuty,
    Today,
};
use figurines_core::api::statistics::{
    Dismiss, GetProposals, GetStatistics, Proposal, Propose, Statistics,
};
use figurines_core::game::{Alert, Game, Input, Rejection, Spot, StaffAction, staff_text};
use figurines_core::ids::MAX_ID_LENGTH;
use figurines_core::sms;
use figurines_core::time::{Span, TimeOfDay, WallTime, Zone};
use figurines_core::town::{self, Side, SourceFile, Tuning};

use super::error::sentence;
use super::{Answer, Api, Caller, Failure};
use crate::host::Host;
use crate::housekeeping;
use crate::store::{Act, InputKey, SignUpStage};

/// Of each kind of need. Sign-ups are people who stand there waiting, so more of those.
const LISTED: i64 = 5;
const SIGN_UPS_LISTED: i64 = 30;
const LONGEST_PAST_MIDNIGHT: Span = Span::hours(8);

pub fn routes(api: &mut Api) {
    api.call(today).call(order).call(estimate).call(tuning).call(set_duty);
    api.call(statistics).call(propose).call(proposals).call(dismiss);
}

async fn today(host: Host, caller: Caller, _: GetToday) -> Answer<Today> {
    let (store, now) = (host.store(), host.now());
    let (mut needs, mut unlisted) = store.needs(LISTED, &caller.claimant(&host)?).await?;
    needs.extend(store.proved_sign_ups(SIGN_UPS_LISTED).await?.into_iter().map(
        |(owner, since, entry)| Need {
            kind: Alert::SignUp,
            player: None,
            sign_up: owner.id(),
            name: sms::tidy(&entry.registration.nickname),
            words: sms::tidy(&entry.registration.description),
            since,
            count: 1,
            taken_by: None,
        },
    ));
    needs.sort_by_key(|need| need.kind);
    let more = store.count_sign_ups(SignUpStage::Proved).await? - SIGN_UPS_LISTED;
    unlisted.extend((more > 0).then_some((Alert::SignUp, more.unsigned_abs())));
    let named = host.ask(move |game| {
        for need in &mut needs {
            if let Some(player) = need.player.and_then(|player| game.player(player)) {
                need.name.clone_from(&player.profile.nickname);
            }
        }
        (Glance::of(game, now), needs)
    });
    let (glance, needs) = named.await?;
    let duty = store.on_duty().await?.and_then(|address| address.ending());
    Ok(Today {
        glance,
        needs,
        unlisted,
        duty,
        queued: store.count_queued().await?,
        flagged_lines: store.count_flagged_lines().await?,
        has_gateway: host.settings().has_gateway(),
        troubles: host.troubles().await,
        jump: super::holds::jump(&host),
    })
}

async fn order(host: Host, caller: Caller, Order { id, deed }: Order) -> Answer<()> {
    let now = host.now();
    let (input, did) = host.ask(move |game| interpret(deed, game, now)).await??;
    let key = match &input {
        Input::Text { player, .. } => InputKey::text(*player, id.as_str()),
        _ => InputKey::order(&id),
    };
    let is_erasure = matches!(input, Input::Staff(StaffAction::Erase { .. }));
    let act = Act { id, ..caller.act(&host, did)?.to(input.player()) };
    host.order(&key, input, &act).await??;
    if is_erasure {
        housekeeping::see_erased(&host).await?;
    }
    Ok(())
}

/// The input for a deed, and its words for the audit log.
fn interpret(deed: Deed, game: &Game, now: WallTime) -> Answer<(Input, String)> {
    let (action, did) = match deed {
        Deed::Open { until } => {
            let until =
                until.map(|time| closing_time(game.calendar().zone(), time, now)).transpose()?;
            (StaffAction::Open { silently: false, until }, "opened the town".into())
        }
        Deed::Resume => {
            (StaffAction::Open { silently: true, until: None }, "resumed the game".into())
        }
        Deed::Close => {
            (StaffAction::Close { silently: false, until: None }, "closed the town".into())
        }
        Deed::Pause => {
            (StaffAction::Close { silently: true, until: None }, "paused the game".into())
        }
        Deed::End => (StaffAction::End, "ended the game".into()),
        Deed::Tune(tuning) => {
            (StaffAction::Tune(Box::new(read_tuning(&tuning)?)), "changed the pacing".into())
        }
        Deed::SetHealth { player, health } => {
            (StaffAction::SetHealth { player, health }, format!("set health to {health}"))
        }
        Deed::Move { player, to } => {
            let destination =
                game.release().destination(&to).ok_or(Rejection::NoSuchDestination(to.clone()))?;
            let is_open = destination.is_open(game.release().day(), game.game_time_at(now));
            let spot = Spot::new(&to, if is_open { Side::Inside } else { Side::Outside });
            (StaffAction::Move { player, to: spot }, format!("moved a player to {to}"))
        }
        Deed::Mute { player, muted } => (
            StaffAction::SetMuted { player, muted },
            if muted { "muted a player" } else { "unmuted a player" }.into(),
        ),
        Deed::Group { player, name } => {
            let name = sms::tidy(&name).to_lowercase();
            if name.chars().count() > MAX_ID_LENGTH {
                return Err(Failure::in_field(
                    "name",
                    format!("A group's name has up to {MAX_ID_LENGTH} characters."),
                ));
            }
            let did = if name.is_empty() {
                "took a player out of their group"
            } else {
                "put a player in a supervised group"
            };
            (
                StaffAction::SetGroup {
                    player,
                    group: (!name.is_empty()).then(|| name.as_str().into()),
                },
                did.into(),
            )
        }
        Deed::Remove { player } => (StaffAction::Remove { player }, "removed a player".into()),
        Deed::Erase { player } => (StaffAction::Erase { player }, "erased a player".into()),
        Deed::Write { to, text } => match (to, staff_text(&text)?) {
            (Recipients::Player(player), text) => {
                (StaffAction::Write { player, text }, "wrote to a player".into())
            }
            (Recipients::Destination(at), text) => {
                let destination = game
                    .release()
                    .destination(&at)
                    .ok_or(Rejection::NoSuchDestination(at.clone()))?;
                (
                    StaffAction::Broadcast { at: Some(at), text },
                    format!("wrote to everyone at {}", destination.id),
                )
            }
            (Recipients::Everyone, text) => {
                (StaffAction::Broadcast { at: None, text }, "wrote to everyone".into())
            }
        },
        Deed::Play { player, text }
            if game.player(player).is_some_and(|it| it.profile.is_staff) =>
        {
            return Ok((
                Input::Text { player, text: staff_text(&text)?, received: now },
                "played a staff character".into(),
            ));
        }
        Deed::Play { .. } => {
            return Err(Failure::conflict("only a staff character can be played from here"));
        }
    };
    Ok((Input::Staff(action), did))
}

/// A time that has passed today is a slip, unless it lies just beyond midnight.
fn closing_time(zone: &Zone, time: TimeOfDay, now: WallTime) -> Answer<WallTime> {
    let closes = zone.next(time, now);
    match zone.day(closes) == zone.day(now) || closes - now <= LONGEST_PAST_MIDNIGHT {
        true => Ok(closes),
        false => Err(Failure::in_field(
            "until",
            format!("{time} has passed: it is {} now. Give a later time.", zone.time(now)),
        )),
    }
}

fn read_tuning(tuning: &serde_json::Value) -> Answer<Tuning> {
    town::read_settings(&SourceFile::new("tuning.json", tuning.to_string())).map_err(|problems| {
        let (field, message) =
            problems.into_iter().map(|it| (it.path, it.message)).next().unwrap_or_default();
        Failure::in_field(field, sentence(message))
    })
}

async fn estimate(
    host: Host,
    _: Caller,
    GetEstimate { to, text }: GetEstimate,
) -> Answer<Estimate> {
    let text = if text.trim().is_empty() { String::new() } else { staff_text(&text)? };
    Ok(Estimate {
        size: sms::measure(&text),
        text,
        recipients: host.ask(move |game| to.count(game)).await?,
    })
}

async fn tuning(host: Host, _: Caller, _: GetTuning) -> Answer<Tuning> {
    Ok(host.ask(|game| game.tuning().clone()).await?)
}

async fn set_duty(host: Host, caller: Caller, SetDuty { number }: SetDuty) -> Answer<()> {
    let address =
        (!number.trim().is_empty()).then(|| host.settings().textable(&number)).transpose()?;
    let did = if address.is_some() { "put a number on duty" } else { "took the number off duty" };
    Ok(host.store().set_duty(address.as_ref(), &caller.act(&host, did)?).await?)
}

async fn statistics(host: Host, _: Caller, _: GetStatistics) -> Answer<Statistics> {
    Ok(Statistics {
        misunderstood: host.store().misunderstood().await?,
        ..host.ask(Statistics::of).await?
    })
}

async fn propose(host: Host, caller: Caller, Propose { text }: Propose) -> Answer<()> {
    Ok(host.store().propose(&text, &caller.act(&host, "proposed an alias")?).await?)
}

async fn proposals(host: Host, _: Caller, _: GetProposals) -> Answer<Vec<Proposal>> {
    Ok(host.store().proposals().await?)
}

async fn dismiss(host: Host, _: Caller, Dismiss { text }: Dismiss) -> Answer<()> {
    Ok(host.store().dismiss(&text).await?)
}
