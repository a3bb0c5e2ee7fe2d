//! `figurines doctor`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, ensure};
use figurines_core::protocol::set_up::{Check, Subject, Verdict};

use crate::address::NotANumber;
use crate::clock::machine_time;
use crate::db::Db;
use crate::engine::state;
use crate::features::calendar::{BASIS, Coming};
use crate::features::set_up::costing::Brief;
use crate::features::set_up::{self, checks};
use crate::features::settings;
use crate::messaging::channels;
use crate::settings::Settings;
use crate::towns;

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    location: super::Location,
    /// For a run that has not begun, its town's folder or JSON file [default: the bundled town]
    #[arg(long, value_name = "PATH")]
    town: Option<PathBuf>,
    /// How many players are expected [default: `bill.players`]
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    players: Option<u32>,
    /// Send one real text to this number
    #[arg(long, value_name = "NUMBER")]
    send_to: Option<String>,
}

impl Doctor {
    pub async fn run(self) -> Result<()> {
        ensure!(self.location.data.is_dir(), "there is no folder {}", self.location.data.display());
        let sources = self.location.sources().await?;
        let usable = || "can be used".to_owned();
        let (db, database) = match self.database().await {
            Ok(db) => (db, Ok(usable())),
            Err(why) => (None, Err(why)),
        };
        let mut settings = match &db {
            Some(db) => settings::load(db, &sources).await?,
            None => sources.settings()?,
        };
        settings.bill.players = self.players.unwrap_or(settings.bill.players);
        let has_database = database.is_ok();
        let mut found = vec![
            checks::judged(Subject::Settings, Ok(usable())),
            checks::judged(Subject::Database, database),
        ];
        found.extend(checks::of_settings(&settings));
        found.extend(checks::of_gateway(&settings));
        if let Some(db) = &db {
            found.extend(checks::of_venue(db, &settings).await?);
        }
        if has_database {
            found.extend(self.check_run(db.as_ref(), &settings).await);
        }
        if let Some(number) = &self.send_to {
            found.retain(|it| it.subject != Subject::TestText);
            found.push(checks::judged(Subject::TestText, send_test(&settings, number)));
        }
        found.sort_by_key(|it| it.subject as u8);
        for Check { subject, verdict, words } in &found {
            let mark = match verdict {
                Verdict::Ok => "ok",
                Verdict::Advice | Verdict::Waiting => "note",
                Verdict::Fault => "FAULT",
            };
            writeln!(stdout(), "{mark:5} {}: {words}", subject.title())?;
        }
        if let Some(gateway) = channels::of(&settings) {
            writeln!(stdout(), "\n{}", gateway.instructions())?;
        }
        ensure!(
            found.iter().all(|it| it.verdict != Verdict::Fault),
            "mend each fault above, and run this again"
        );
        Ok(())
    }

    async fn database(&self) -> Result<Option<Db>> {
        tempfile::tempfile_in(&self.location.data).context("cannot write in the data folder")?;
        self.location.own_run().await
    }

    async fn coming(&self, db: Option<&Db>, settings: &Settings) -> Result<Coming> {
        let now = machine_time();
        match db {
            Some(db) => {
                Coming::of(&BASIS.get(db).await?, &state::load(db).await?.run, settings, now)
            }
            None => {
                let run = settings.new_run(towns::release(self.town.as_deref())?, now)?;
                let release = run.release().clone();
                Ok(Coming {
                    release,
                    calendar: run.calendar().clone(),
                    tuning: run.tuning().clone(),
                })
            }
        }
    }

    async fn check_run(&self, db: Option<&Db>, settings: &Settings) -> Vec<Check> {
        let coming = match self.coming(db, settings).await {
            Ok(coming) => coming,
            Err(why) => return vec![checks::judged(Subject::Calendar, Err(why))],
        };
        let calendar = coming.calendar.clone();
        let mut found = vec![checks::judged(Subject::Calendar, Ok(Settings::describe(&calendar)))];
        if settings.gateway.is_real() {
            found.extend(checks::of_costing(
                settings,
                &calendar,
                Brief::of(coming, settings).play(|_| true),
            ));
        }
        found
    }
}

fn send_test(settings: &Settings, number: &str) -> Result<String> {
    let to = settings.textable(number).map_err(|why| match why {
        NotANumber::Abroad => {
            anyhow!("that number is outside the run's `region`, or the gateway's `countries`")
        }
        why => why.into(),
    })?;
    let words = "Figurines can reach this phone. Reply with any word to try the way back.".into();
    set_up::send_test_text(settings, to, words, machine_time())?;
    Ok("the gateway has taken it".into())
}
