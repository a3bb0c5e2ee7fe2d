//! `figurines doctor`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use figurines_core::protocol::figures::{grouped, roughly};
use figurines_core::rules::Setup;
use figurines_core::run::Run;
use figurines_core::time::Span;
use figurines_core::tools::rehearsal::{Plan, Rehearsal};

use crate::address::NotANumber;
use crate::clock::machine_time;
use crate::engine::state;
use crate::messaging::channels::{self, Gateway, OutgoingId, Reference, SendRequest};
use crate::settings::{GatewaySettings, Settings};
use crate::towns;

/// A larger run is rehearsed at this size, with its share of the rate.
const MOST_REHEARSED: u32 = 1_000;
/// A text should wait no longer than this part of a day's play.
const PART_OF_A_DAY: u32 = 15;

#[derive(clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    location: super::Location,
    /// For a run that has not begun, its town's folder or JSON file [default: the bundled town]
    #[arg(long, value_name = "PATH")]
    town: Option<PathBuf>,
    /// How many players are expected
    #[arg(long, default_value_t = 1_000, value_parser = clap::value_parser!(u32).range(1..))]
    players: u32,
    /// Send one real text to this number
    #[arg(long, value_name = "NUMBER")]
    send_to: Option<String>,
}

impl Doctor {
    pub async fn run(self) -> Result<()> {
        ensure!(self.location.data.is_dir(), "there is no folder {}", self.location.data.display());
        let settings = self.location.settings().await?;
        let stored = self.stored_game().await;
        let usable = || Ok("can be used".to_owned());
        let mut checks = vec![("Settings", usable()), ("Database", then(&stored, |_| usable()))];
        let new_run = || settings.new_run(towns::release(self.town.as_deref())?, machine_time());
        let game = stored.ok().map(|stored| stored.map_or_else(new_run, Ok));
        checks.extend(game.iter().map(|it| {
            ("Calendar", then(it, |it| settings.describe_calendar(it.release(), it.calendar())))
        }));
        let gateway = channels::of(&settings);
        checks.push(("Gateway", check_gateway(&settings.gateway, gateway.as_deref())));
        let webhooks = gateway.as_ref().and_then(|it| it.check_webhooks());
        checks
            .extend(webhooks.map(|it| ("Webhooks", it.map(|()| "lead to this server".to_owned()))));
        if let (Some(_), Some(Ok(game))) = (&gateway, &game) {
            checks.push(("Rate", self.check_rate(&settings.gateway, game)));
        }
        if let Some(number) = &self.send_to {
            checks.push(("Test text", send_test(&settings, gateway.as_deref(), number)));
        }
        for (name, result) in &checks {
            match result {
                Ok(words) => writeln!(stdout(), "ok    {name}: {words}")?,
                Err(why) => writeln!(stdout(), "FAULT {name}: {why:#}")?,
            }
        }
        if let Some(gateway) = gateway {
            writeln!(stdout(), "\n{}", gateway.instructions())?;
        }
        let is_well = checks.iter().all(|(_, result)| result.is_ok());
        ensure!(is_well, "mend each fault above, and run this again");
        Ok(())
    }

    async fn stored_game(&self) -> Result<Option<Run>> {
        tempfile::tempfile_in(&self.location.data).context("cannot write in the data folder")?;
        match self.location.own_run().await? {
            Some(db) => Ok(Some(state::load(&db).await?.run)),
            None => Ok(None),
        }
    }

    /// How much is sent depends on the town and its schedule, so bots play them.
    fn check_rate(&self, gateway: &GatewaySettings, game: &Run) -> Result<String> {
        let players = self.players.min(MOST_REHEARSED);
        let calendar = game.calendar().clone();
        let share = f64::from(players) / f64::from(self.players);
        let sending_rate = (gateway.rate * 3_600.0 * share).ceil() as u32;
        let plan = Plan { players, sending_rate, ..Plan::default() };
        let bearable = gateway.stale_after.min(calendar.open_day().share(1, PART_OF_A_DAY));
        let now = calendar.sessions().first().context("the run has no open day")?.opens;
        let setup = Setup { calendar, tuning: game.tuning().clone(), seed: plan.seed, now };
        let found = Rehearsal::of(Run::new(game.release().clone(), setup), &plan)?
            .finish(&mut |_, _, _, _| {});
        let words = format!(
            "at {} a second, the longest wait for a text among {} players is {}",
            gateway.rate,
            grouped(self.players),
            roughly(found.longest_wait)
        );
        ensure!(
            found.longest_wait <= bearable,
            "{words}, and over {} spoils this schedule; get a faster route, or say how many you expect with --players",
            roughly(bearable)
        );
        Ok(words)
    }
}

/// A check on something that may not have been made, and that later checks need too.
fn then<T>(made: &Result<T>, check: impl FnOnce(&T) -> Result<String>) -> Result<String> {
    check(made.as_ref().map_err(|why| anyhow!("{why:#}"))?)
}

fn check_gateway(settings: &GatewaySettings, gateway: Option<&dyn Gateway>) -> Result<String> {
    match (gateway.map(Gateway::check), &settings.base_url) {
        (None, _) => {
            Ok("none that reaches real phones, so nothing is sent and nothing is paid".into())
        }
        (Some(Ok(())), _) => Ok("takes the credentials".into()),
        (Some(Err(why)), Some(url)) => bail!("{why} (`base_url` is {url})"),
        (Some(Err(why)), None) => Err(why),
    }
}

fn send_test(settings: &Settings, gateway: Option<&dyn Gateway>, number: &str) -> Result<String> {
    let gateway = gateway.context("choose a gateway in figurines.toml first")?;
    let to = settings.textable(number).map_err(|why| match why {
        NotANumber::Abroad => {
            anyhow!("that number is outside the run's `region`, or the gateway's `countries`")
        }
        why => why.into(),
    })?;
    let words = "Figurines can reach this phone. Reply with any word to try the way back.".into();
    let reference = Reference { id: OutgoingId::Note(0), at: machine_time(), round: 0 };
    gateway
        .send(&SendRequest { reference, to, words, valid_for: Span::minutes(10) })
        .into_result()?;
    Ok("the gateway has taken it".into())
}
