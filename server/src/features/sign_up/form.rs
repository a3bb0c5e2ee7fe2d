//! The visitor's side of the desk.

use std::net::IpAddr;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use axum::http::StatusCode;
use figurines_core::dice::Dice;
use figurines_core::protocol::sign_up::{
    Entry, GetDesk, GetProgress, Language, Pretend, Preview, Progress, Sample, SignUp,
    SignUpOptions,
};
use figurines_core::protocol::{Role, TownView};
use figurines_core::rules::{AgeBand, PlayTimes, Registration, RegistrationError};
use figurines_core::run::Run;
use figurines_core::sms;
use figurines_core::tools::bots::NameMaker;
use figurines_core::town::{MAX_NICKNAME_LENGTH, Phrase, Phrases};

use super::admission::placement;
use super::mistakes;
use super::proof::CODE_DIGITS;
use super::queries::{self, SavedSignUp, Stage, gone};
use crate::address::Address;
use crate::db::Db;
use crate::engine::{EngineHandle, Outline};
use crate::features::calendar::BASIS;
use crate::features::play;
use crate::http::limits::Limit;
use crate::http::{Answer, Api, Caller, Failure, markup};
use crate::messaging::{ContactId, Messaging, consent};
use crate::settings::Settings;
use crate::{secrets, towns};

const MOST_UNPROVED: u64 = 5_000;
const MAX_GUARDIAN_LENGTH: usize = 80;
const SUGGESTIONS: usize = 3;

static SIGN_UPS: LazyLock<Limit<IpAddr>> =
    LazyLock::new(|| Limit::new(1_000, Duration::from_millis(400)));
static PREVIEWS: LazyLock<Limit<IpAddr>> =
    LazyLock::new(|| Limit::new(10_000, Duration::from_millis(5)));

pub fn routes(api: &mut Api) {
    api.call(desk).call(preview).call(sign_up).call(progress).call(pretend);
}

async fn desk(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    GetDesk { language }: GetDesk,
) -> Answer<SignUpOptions> {
    let Outline { release, calendar, ends, .. } = &*engine.outline();
    let is_kiosk = caller.is(Role::Kiosk);
    // A kiosk's browser says nothing of whoever is standing at it.
    let usual = if is_kiosk { release } else { caller.edition(release) };
    let edition = language.map_or(usual, |it| release.edition(&it));
    let own_phone = (is_kiosk && !settings.sign_up.kiosk_only)
        .then(|| markup::qr_code(&(caller.site() + "/join")));
    Ok(SignUpOptions {
        asks_play_times: settings.offers_play_times(calendar, caller.now()),
        open_hours: PlayTimes::marks(
            &settings.hours_to_play(release, calendar, caller.now()),
            caller.now(),
        ),
        is_over: ends.is_none(),
        texts_from: settings.has_gateway().then(|| settings.signed(Phrase::TextsFrom, edition)),
        town: TownView::at_first(edition),
        phrases: towns::phrases(edition),
        language: edition.language.clone(),
        languages: Language::all(release),
        admits_minors: settings.sign_up.minors,
        own_phone: own_phone.transpose()?,
        is_kiosk,
        asks_number: settings.has_gateway(),
        is_demo: settings.demo,
        is_rehearsal: BASIS.get(&db).await?.is_rehearsal(),
    })
}

async fn preview(engine: EngineHandle, caller: Caller, call: Preview) -> Answer<Sample> {
    let mut registration = call.registration;
    PREVIEWS.count(&caller.address())?;
    registration.consent.play = true;
    let release = engine.release();
    let maker = NameMaker::new(&release.town.bots.names);
    let mut dice = Dice::new(secrets::random_seed()?);
    let phrases = phrases_for(&engine, &registration);
    let text = Run::introduction(release, registration.clone());
    let sample = engine.ask(move |game| {
        let mistake = game.vet(&registration).err();
        let is_free = |name: &str| game.player_named(name).is_none();
        let stem: String =
            sms::tidy(&registration.nickname).chars().take(MAX_NICKNAME_LENGTH - 4).collect();
        let variants = (2..1_000).map(|number| format!("{stem} {number}"));
        let nearest = variants
            .take_while(|_| mistake == Some(RegistrationError::NicknameTaken))
            .find(|it| is_free(it));
        let made = std::iter::from_fn(|| maker.suggest(&mut dice, is_free));
        let names = nearest.into_iter().chain(made).take(SUGGESTIONS).collect();
        Sample { text, names, mistake: mistake.map(|it| mistakes::of_entry(&it, &phrases)) }
    });
    Ok(sample.await?)
}

async fn sign_up(
    db: Db,
    engine: EngineHandle,
    messaging: Messaging,
    settings: Arc<Settings>,
    caller: Caller,
    SignUp { key, entry, number }: SignUp,
) -> Answer<Progress> {
    let contact = ContactId::of_key(&key);
    let is_unattended = caller.sessions.is_empty();
    if is_unattended {
        SIGN_UPS.count(&caller.address())?;
    }
    if queries::find(&db, &contact).await?.is_some_and(|it| it.stage.is_proved()) {
        return progress(db, engine, settings, GetProgress { key }).await;
    } else if is_unattended && queries::count(&db, Stage::Unproved).await? >= MOST_UNPROVED {
        let words = "Too many people are signing up. Please ask at the desk.";
        return Err(Failure::new(StatusCode::TOO_MANY_REQUESTS, words));
    } else if engine.outline().ends.is_none() {
        return Err(Failure::conflict("the day is over, so nobody else can join"));
    }
    let registration = Registration { is_staff: false, ..entry.registration };
    let phrases = phrases_for(&engine, &registration);
    let asked = registration.clone();
    // The form's faults are named from its top down, and consent comes last.
    let consent = match engine.ask(move |game| game.vet(&asked).map(drop)).await? {
        Err(fault) if fault != RegistrationError::NoConsent => {
            return Err(mistakes::of_entry(&fault, &phrases).into());
        }
        consent => consent,
    };
    let address = if settings.has_gateway() {
        settings
            .textable(&number)
            .map_err(|it| Failure::in_field("number", phrases.get(it.phrase())))?
    } else {
        Address::simulated(&secrets::token()?)
    };
    play::check_play_times(
        registration.play_times.as_ref(),
        registration.language.as_ref(),
        &engine,
        &settings,
    )?;
    let guardian = guardian(&settings, registration.age, &entry.guardian, &phrases)?;
    consent.map_err(|it| mistakes::of_entry(&it, &phrases))?;
    let code = secrets::code(CODE_DIGITS)?;
    queries::save(&db, &contact, &Entry { registration, guardian }, &address, &code, caller.now())
        .await?;
    if !settings.has_gateway() {
        messaging.receive_simulated(&address, "code", code).await?;
    }
    progress(db, engine, settings, GetProgress { key }).await
}

fn phrases_for(engine: &EngineHandle, registration: &Registration) -> Phrases {
    let release = engine.release();
    towns::phrases(release.edition(registration.language.as_ref().unwrap_or(&release.language)))
}

fn guardian(settings: &Settings, age: AgeBand, typed: &str, phrases: &Phrases) -> Answer<String> {
    let name = sms::tidy(typed);
    match age {
        AgeBand::Adult => Ok(String::new()),
        AgeBand::Minor if !settings.sign_up.minors => {
            Err(Failure::in_field("age", phrases.get(Phrase::AdultsOnly)))
        }
        AgeBand::Minor if (1..=MAX_GUARDIAN_LENGTH).contains(&name.chars().count()) => Ok(name),
        AgeBand::Minor => {
            let words =
                phrases.fill(Phrase::NeedGuardian, &[("most", &MAX_GUARDIAN_LENGTH.to_string())]);
            Err(Failure::in_field("guardian", words))
        }
    }
}

async fn progress(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    GetProgress { key }: GetProgress,
) -> Answer<Progress> {
    let id = ContactId::of_key(&key);
    let Some(SavedSignUp { stage, code, player, address, .. }) = queries::find(&db, &id).await?
    else {
        return Ok(if queries::was_declined(&db, &id).await? {
            Progress::Declined
        } else {
            Progress::Gone
        });
    };
    let to = settings.gateway.from.clone();
    Ok(match (stage, player) {
        (Stage::Unproved, _) => {
            let qr =
                to.as_ref().map(|to| markup::qr_code(&format!("SMSTO:{to}:{code}"))).transpose()?;
            Progress::Unproved { code, to, qr }
        }
        // Before the proof, this would tell anyone who has typed a number that the number plays.
        _ if consent::is_stopped(&db, &address).await? => Progress::Stopped { to },
        (Stage::Approved, Some(player)) => Progress::Approved(placement(&engine, player).await?),
        (Stage::Proved | Stage::Approved, _) => Progress::Proved,
        (Stage::AlreadyPlaying, _) => Progress::AlreadyPlaying,
    })
}

async fn pretend(db: Db, messaging: Messaging, Pretend { key }: Pretend) -> Answer<()> {
    let sign_up = queries::find(&db, &ContactId::of_key(&key)).await?.ok_or_else(gone)?;
    Ok(messaging.receive_simulated(&sign_up.address, "code", sign_up.code).await.map(drop)?)
}
