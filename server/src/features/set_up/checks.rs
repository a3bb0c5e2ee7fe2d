//! Whether a run is ready, for the console's checklist and `figurines doctor` alike.

use std::sync::Arc;

use anyhow::Result;
use figurines_core::protocol::Role;
use figurines_core::protocol::accounts::Standing;
use figurines_core::protocol::figures::{counted, grouped, roughly};
use figurines_core::protocol::set_up::{Check, Costing, GetChecklist, Subject, Verdict};
use figurines_core::protocol::traffic::Trouble;
use figurines_core::time::Calendar;

use super::costing::Brief;
use super::test_text;
use crate::db::Db;
use crate::engine::EngineHandle;
use crate::features::{accounts, calendar, table};
use crate::http::Answer;
use crate::messaging::channels;
use crate::notifier::Notifier;
use crate::settings::Settings;

/// A text should wait no longer than this part of a day's play.
const PART_OF_A_DAY: u32 = 15;

fn check(subject: Subject, verdict: Verdict, words: impl Into<String>) -> Check {
    Check { subject, verdict, words: words.into() }
}

pub fn judged(subject: Subject, result: Result<String>) -> Check {
    match result {
        Ok(words) => check(subject, Verdict::Ok, words),
        Err(why) => check(subject, Verdict::Fault, format!("{why:#}")),
    }
}

/// Those that only need the settings.
pub fn of_settings(settings: &Settings) -> [Check; 2] {
    let address = match settings.public_url() {
        Some(url) if url.starts_with("https:") => check(Subject::Address, Verdict::Ok, url),
        Some(url) => check(
            Subject::Address,
            Verdict::Advice,
            format!("{url} is not encrypted; give a domain, for HTTPS"),
        ),
        None => check(
            Subject::Address,
            Verdict::Advice,
            "none is set, so links and QR codes lead to wherever each page was opened",
        ),
    };
    let organiser = match (&settings.organiser, &settings.contact) {
        (Some(name), Some(contact)) => {
            check(Subject::Organiser, Verdict::Ok, format!("{name}, at {contact}"))
        }
        _ => check(
            Subject::Organiser,
            Verdict::Advice,
            "the privacy notice should say who runs this, and how to reach them",
        ),
    };
    [address, organiser]
}

/// It blocks while it asks the gateway.
pub fn of_gateway(settings: &Settings) -> Vec<Check> {
    let Some(gateway) = channels::of(settings) else {
        let words = "none that reaches real phones, so nothing is sent and nothing is paid";
        return vec![check(Subject::Gateway, Verdict::Ok, words)];
    };
    let account = match (gateway.check(), &settings.gateway.base_url) {
        (Ok(()), _) if settings.gateway.dry_run => check(
            Subject::Gateway,
            Verdict::Advice,
            "takes the credentials, but this is a dry run, which sends nothing",
        ),
        (Err(why), Some(url)) => {
            check(Subject::Gateway, Verdict::Fault, format!("{why} (`base_url` is {url})"))
        }
        (result, _) => judged(Subject::Gateway, result.map(|()| "takes the credentials".into())),
    };
    let webhooks = gateway
        .check_webhooks()
        .map(|it| judged(Subject::Webhooks, it.map(|()| "lead to this server".into())));
    [account].into_iter().chain(webhooks).collect()
}

pub fn of_costing(settings: &Settings, calendar: &Calendar, costing: Costing) -> Vec<Check> {
    let (players, segments, longest_wait) = match costing {
        Costing::Playing(done) => {
            return vec![check(
                Subject::Rate,
                Verdict::Waiting,
                format!("bots are playing the run: {}%", done / 10),
            )];
        }
        Costing::Failed(why) => return vec![check(Subject::Rate, Verdict::Fault, why)],
        Costing::Played { players, segments, longest_wait } => {
            (grouped(players), segments, longest_wait)
        }
    };
    let bearable = settings.gateway.stale_after.min(calendar.open_day().share(1, PART_OF_A_DAY));
    let wait = format!(
        "at {} a second, the longest wait for a text among {players} players is {}",
        settings.gateway.rate,
        roughly(longest_wait)
    );
    let rate = match longest_wait <= bearable {
        true => check(Subject::Rate, Verdict::Ok, wait),
        false => {
            let words = format!(
                "{wait}, and over {} spoils this schedule; get a faster route, or say that you expect fewer",
                roughly(bearable)
            );
            check(Subject::Rate, Verdict::Fault, words)
        }
    };
    let tariff = settings.tariff();
    let cost = format!("{players} players' texts would cost about {}", tariff.of(segments));
    let budget = match settings.budget() {
        Some(budget) if budget >= segments => {
            check(Subject::Budget, Verdict::Ok, format!("{cost}, within {}", tariff.of(budget)))
        }
        Some(budget) => check(
            Subject::Budget,
            Verdict::Advice,
            format!("{cost}, so to keep to {} the game will hold some back", tariff.of(budget)),
        ),
        None => {
            check(Subject::Budget, Verdict::Advice, format!("{cost}, and no budget limits that"))
        }
    };
    vec![rate, budget]
}

/// Those that need a run's database.
pub async fn of_venue(db: &Db, settings: &Settings) -> Result<Vec<Check>> {
    let text = match test_text::last(db, settings).await? {
        Some(trial) if trial.answered.is_some() => {
            check(Subject::TestText, Verdict::Ok, "one has gone there and back")
        }
        Some(_) => {
            check(Subject::TestText, Verdict::Advice, "one was sent, and no reply has come in")
        }
        None => check(Subject::TestText, Verdict::Advice, "none has been sent from the console"),
    };
    let table = match table::count_calibrations(db).await? {
        0 => check(Subject::Table, Verdict::Advice, "no projector has been calibrated"),
        count => check(
            Subject::Table,
            Verdict::Ok,
            format!("{} calibrated", counted(count as u64, "projector")),
        ),
    };
    let mut people = accounts::all(db).await?;
    people.retain(|it| matches!(it.role, Role::Admin | Role::Operator));
    let count = |standing| people.iter().filter(|it| it.standing == standing).count() as u64;
    let staff = match (count(Standing::Active), count(Standing::Invited)) {
        (_, unused @ 1..) => check(
            Subject::Staff,
            Verdict::Advice,
            format!("{} yet to be taken up", counted(unused, "invitation")),
        ),
        (..=1, _) => check(Subject::Staff, Verdict::Advice, "only one person can run the day"),
        (active, _) => {
            check(Subject::Staff, Verdict::Ok, format!("{active} people can run the day"))
        }
    };
    Ok(settings.gateway.is_real().then_some(text).into_iter().chain([table, staff]).collect())
}

pub async fn checklist(
    db: Db,
    engine: EngineHandle,
    notifier: Notifier,
    settings: Arc<Settings>,
    _: GetChecklist,
) -> Answer<Vec<Check>> {
    let troubles = notifier.troubles().all();
    let troubled = |subject, kinds: &[Trouble]| {
        kinds
            .iter()
            .find_map(|it| troubles.get(it))
            .map(|words| check(subject, Verdict::Fault, words.trim_end_matches('.')))
    };
    let usable = |subject| check(subject, Verdict::Ok, "can be used");
    let coming = calendar::coming(&db, &engine, settings.clone()).await?;
    let [address, organiser] = of_settings(&settings);
    let mut checks = vec![
        troubled(Subject::Settings, &[Trouble::Settings]).unwrap_or(usable(Subject::Settings)),
        troubled(Subject::Database, &[Trouble::Backup, Trouble::Ledger])
            .unwrap_or(usable(Subject::Database)),
        troubled(Subject::Address, &[Trouble::Certificate]).unwrap_or(address),
        organiser,
    ];
    let asked = settings.clone();
    checks.extend(
        tokio::task::spawn_blocking(move || of_gateway(&asked))
            .await
            .map_err(anyhow::Error::from)?,
    );
    checks.extend(of_venue(&db, &settings).await?);
    let described = coming.map(|coming| {
        let calendar = coming.calendar.clone();
        if settings.gateway.is_real() {
            checks.extend(of_costing(&settings, &calendar, Brief::of(coming, &settings).costing()));
        }
        Settings::describe(&calendar)
    });
    checks.push(judged(Subject::Calendar, described));
    checks.sort_by_key(|it| it.subject as u8);
    Ok(checks)
}
