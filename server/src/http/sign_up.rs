//! The sign-up desk, from both sides.

use anyhow::Context;
use axum::http::StatusCode;
use figurines_core::api::sign_up::{
    AddCharacter, Applicant, Approve, Decline, Desk, Entry, GetApplicant, GetDesk, GetProgress,
    Language, Placement, Pretend, Preview, Progress, Sample, SignUp,
};
use figurines_core::api::{Role, TownView};
use figurines_core::bots::NameMaker;
use figurines_core::dice::Dice;
use figurines_core::game::{
    AgeBand, Game, MAX_NICKNAME_LENGTH, Registration, RegistrationError, Rejection,
};
use figurines_core::ids::PlayerId;
use figurines_core::town::Phrase;
use figurines_core::{narrator, sms};

use super::{Answer, Api, Caller, Failure};
use crate::address::Address;
use crate::host::Host;
use crate::store::{Act, Owner, SignUpStage, StoredSignUp};
use crate::{inbound, markup, secrets};

const MOST_UNPROVED: i64 = 5_000;
const MAX_GUARDIAN_LENGTH: usize = 80;
const SUGGESTIONS: usize = 3;

pub fn routes(api: &mut Api) {
    api.call(desk).call(preview).call(sign_up).call(progress).call(pretend);
    api.call(applicant).call(approve).call(decline).call(add_character);
}

async fn desk(host: Host, caller: Caller, GetDesk { language }: GetDesk) -> Answer<Desk> {
    let (settings, is_kiosk, now) = (host.settings(), caller.is(Role::Kiosk), host.now());
    let (release, has_tomorrow, is_over) = host
        .ask(move |game| (game.release().clone(), game.opens_after_today(now), game.has_ended()))
        .await?;
    let languages = release
        .editions()
        .map(|it| Language { id: it.language.clone(), name: it.grammar.name.clone() });
    let own_phone = (is_kiosk && !settings.sign_up.kiosk_only)
        .then(|| markup::qr_code(&(caller.knock.site(&host) + "/join")));
    let edition = release.edition(language.as_ref().unwrap_or(&release.language));
    Ok(Desk {
        asks_play_times: settings.offers_play_times(has_tomorrow),
        is_over,
        texts_from: settings.has_gateway().then(|| settings.signed(Phrase::TextsFrom, edition)),
        town: TownView::of(edition),
        phrases: crate::towns::phrases(edition),
        language: edition.language.clone(),
        languages: languages.collect(),
        admits_minors: settings.sign_up.minors,
        own_phone: own_phone.transpose()?,
        is_kiosk,
        asks_number: settings.has_gateway(),
        is_demo: settings.demo,
    })
}

async fn preview(
    host: Host,
    caller: Caller,
    Preview { mut registration }: Preview,
) -> Answer<Sample> {
    host.limits().previews.count(&caller.knock.address())?;
    registration.consent.play = true;
    let (release, mut dice) = (host.release(), Dice::new(secrets::random_seed()?));
    let (maker, asked) = (NameMaker::new(&release.town.bots.names), registration.clone());
    let found = host.ask(move |game| {
        let mistake = vet(game, &asked).err();
        let is_free = |name: &str| game.player_named(name).is_none();
        let stem: String =
            sms::tidy(&asked.nickname).chars().take(MAX_NICKNAME_LENGTH - 4).collect();
        let variants = (2..1_000).map(|number| format!("{stem} {number}"));
        let nearest = variants
            .take_while(|_| mistake == Some(RegistrationError::NicknameTaken))
            .find(|it| is_free(it));
        let made = std::iter::from_fn(|| maker.suggest(&mut dice, is_free));
        (mistake.clone(), Vec::from_iter(nearest.into_iter().chain(made).take(SUGGESTIONS)))
    });
    let (mistake, names) = found.await?;
    Ok(Sample {
        text: narrator::introduction(release, registration),
        mistake: mistake.map(Into::into),
        names,
    })
}

/// What the game would say to this registration just now.
fn vet(game: &Game, registration: &Registration) -> Result<(), RegistrationError> {
    let profile = registration.profile(game.release())?;
    let is_taken = [&profile.nickname, &profile.spelling]
        .into_iter()
        .any(|it| game.player_named(it).is_some());
    if is_taken { Err(RegistrationError::NicknameTaken) } else { Ok(()) }
}

async fn sign_up(
    host: Host,
    caller: Caller,
    SignUp { key, entry, number }: SignUp,
) -> Answer<Progress> {
    let (store, owner) = (host.store(), Owner::of_key(&key));
    if caller.sessions.is_empty() {
        host.limits().sign_ups.count(&caller.knock.address())?;
    }
    let earlier = store.sign_up(&owner).await?;
    if earlier
        .as_ref()
        .is_some_and(|it| matches!(it.stage, SignUpStage::Proved | SignUpStage::Approved))
    {
        return progress_of(&host, earlier).await;
    } else if caller.sessions.is_empty()
        && store.count_sign_ups(SignUpStage::Unproved).await? >= MOST_UNPROVED
    {
        return Err(Failure::new(
            StatusCode::TOO_MANY_REQUESTS,
            "Too many people are signing up. Please ask at the desk.",
        ));
    }
    let registration = Registration { is_staff: false, ..entry.registration };
    let asked = registration.clone();
    let (has_ended, vetted) = host.ask(move |game| (game.has_ended(), vet(game, &asked))).await?;
    if has_ended {
        return Err(Failure::conflict("the day is over, so nobody else can join"));
    }
    // The form's faults are named from its top down, and consent comes last.
    vetted
        .clone()
        .or_else(|error| if error == RegistrationError::NoConsent { Ok(()) } else { Err(error) })?;
    let has_phone = host.settings().has_gateway();
    let address = if has_phone {
        host.settings().textable(&number)?
    } else {
        Address::simulated(&secrets::token()?)
    };
    let guardian = guardian(&host, registration.age, &entry.guardian)?;
    vetted?;
    let code = secrets::code(inbound::CODE_DIGITS)?;
    store
        .save_sign_up(&owner, &Entry { registration, guardian }, &address, &code, host.now())
        .await?;
    if !has_phone {
        inbound::receive(&host, &address, "code", code).await?;
    }
    progress_of(&host, store.sign_up(&owner).await?).await
}

fn guardian(host: &Host, age: AgeBand, typed: &str) -> Answer<String> {
    let name = sms::tidy(typed);
    match age {
        AgeBand::Adult => Ok(String::new()),
        AgeBand::Minor if !host.settings().sign_up.minors => {
            Err(Failure::in_field("age", "Sorry, this game is for people of 18 and over."))
        }
        AgeBand::Minor if (1..=MAX_GUARDIAN_LENGTH).contains(&name.chars().count()) => Ok(name),
        AgeBand::Minor => Err(Failure::in_field(
            "guardian",
            format!(
                "A parent or guardian agrees by typing their name here, in up to {MAX_GUARDIAN_LENGTH} characters."
            ),
        )),
    }
}

async fn progress(host: Host, _: Caller, GetProgress { key }: GetProgress) -> Answer<Progress> {
    progress_of(&host, host.store().sign_up(&Owner::of_key(&key)).await?).await
}

async fn progress_of(host: &Host, sign_up: Option<StoredSignUp>) -> Answer<Progress> {
    let Some(StoredSignUp { stage, code, player, address, .. }) = sign_up else {
        return Ok(Progress::Gone);
    };
    let to = host.settings().gateway.from.clone();
    // Before the proof, it would tell anyone who has typed a number that the number plays.
    let is_stopped = stage != SignUpStage::Unproved && host.store().is_stopped(&address).await?;
    Ok(match (stage, player) {
        _ if is_stopped => Progress::Stopped { to },
        (SignUpStage::Unproved, _) => {
            let qr =
                to.as_ref().map(|to| markup::qr_code(&format!("SMSTO:{to}:{code}"))).transpose()?;
            Progress::Unproved { code, to, qr }
        }
        (SignUpStage::Approved, Some(player)) => Progress::Approved(placement(host, player).await?),
        (SignUpStage::Proved | SignUpStage::Approved, _) => Progress::Proved,
        (SignUpStage::AlreadyPlaying, _) => Progress::AlreadyPlaying,
    })
}

async fn pretend(host: Host, _: Caller, Pretend { key }: Pretend) -> Answer<()> {
    let sign_up = host.store().sign_up(&Owner::of_key(&key)).await?.ok_or_else(gone)?;
    Ok(inbound::receive(&host, &sign_up.address, "code", sign_up.code).await.map(drop)?)
}

async fn applicant(host: Host, _: Caller, GetApplicant { id }: GetApplicant) -> Answer<Applicant> {
    let sign_up = host.store().sign_up(&Owner::with_id(&id)).await?;
    let sign_up = sign_up.filter(|it| it.stage == SignUpStage::Proved).ok_or_else(gone)?;
    Ok(Applicant {
        has_stopped: host.store().is_stopped(&sign_up.address).await?,
        entry: sign_up.entry,
        number_ends: sign_up.address.ending().unwrap_or_default(),
    })
}

async fn approve(
    host: Host,
    caller: Caller,
    Approve { id, registration }: Approve,
) -> Answer<Placement> {
    let owner = Owner::with_id(&id);
    let sign_up = host.store().sign_up(&owner).await?;
    let sign_up =
        sign_up.filter(|it| matches!(it.stage, SignUpStage::Proved | SignUpStage::Approved));
    let Entry { registration: given, guardian } = sign_up.ok_or_else(gone)?.entry;
    // An operator mends the wording, but cannot consent for anyone or change their age.
    let registration =
        Registration { consent: given.consent, age: given.age, is_staff: false, ..registration };
    // A refusal must not reach the journal, where the entry would outlast being declined.
    let asked = registration.clone();
    if let Err(error) = host.ask(move |game| vet(game, &asked)).await?
        && host.store().sign_up(&owner).await?.is_none_or(|it| it.player.is_none())
    {
        return Err(error.into());
    }
    let player = host.admit(&owner, registration).await??;
    host.store()
        .note_approval(&owner, guardian, &caller.act(&host, "approved a sign-up")?.to(player))
        .await?;
    placement(&host, player).await
}

async fn decline(host: Host, caller: Caller, Decline { id }: Decline) -> Answer<()> {
    Ok(host
        .store()
        .decline(&Owner::with_id(&id), &caller.act(&host, "declined a sign-up")?)
        .await?)
}

async fn add_character(
    host: Host,
    caller: Caller,
    AddCharacter { id, mut registration }: AddCharacter,
) -> Answer<Placement> {
    (registration.is_staff, registration.consent.play) = (true, true);
    registration.profile(&host.release()).map_err(Rejection::from)?;
    let player = host.admit(&host.store().add_simulated(&id).await?, registration).await??;
    host.store()
        .note(&Act { id, ..caller.act(&host, "added a staff character")?.to(player) })
        .await?;
    placement(&host, player).await
}

async fn placement(host: &Host, player: PlayerId) -> Answer<Placement> {
    let found = host.ask(move |game| {
        let record = game.player(player)?;
        Some(Placement {
            player,
            nickname: record.profile.nickname.clone(),
            at: record.entry.clone(),
        })
    });
    Ok(found.await?.context("a contact's player has no record")?)
}

fn gone() -> Failure {
    Failure::not_found("This sign-up is no longer waiting.")
}
