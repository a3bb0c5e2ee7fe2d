//! `figurines doctor`.

use std::io::{Write, stdout};

use anyhow::{Context, Result, bail, ensure};
use figurines_core::figures::{grouped, roughly};
use figurines_core::time::Span;

use crate::clock::machine_time;
use crate::gateway::{self, Gateway, Outcome, Parcel};
use crate::settings::Settings;
use crate::store::{Reference, Store};

/// What a player costs in a day, in rehearsals of the bundled town, rounded up.
const SEGMENTS_A_DAY: f64 = 15.0;

#[derive(Debug, clap::Args)]
pub struct Doctor {
    #[command(flatten)]
    place: super::Place,
    /// How many players are expected
    #[arg(long, default_value_t = 1_000)]
    players: u32,
    /// Send one real text to this number
    #[arg(long, value_name = "NUMBER")]
    send_to: Option<String>,
}

impl Doctor {
    pub async fn run(self) -> Result<()> {
        ensure!(self.place.data.is_dir(), "there is no folder {}", self.place.data.display());
        let settings = Settings::in_folder(&self.place.data)?;
        let open_day = self.check_database(&settings).await;
        let mut checks = vec![("Settings", Ok("can be used".to_owned()))];
        let gateway = gateway::of(&settings);
        if let Some(gateway) = &gateway {
            checks.push(("Gateway", gateway.check().map(|()| "takes the credentials".into())));
            checks.extend(
                open_day
                    .as_ref()
                    .ok()
                    .map(|&open_day| ("Rate", self.check_rate(&settings, open_day))),
            );
        } else {
            checks.push(("Gateway", Ok("none that reaches real phones".into())));
        }
        checks.insert(1, ("Database", open_day.map(|_| "can be used".into())));
        checks.extend(
            self.send_to
                .as_ref()
                .map(|number| ("Test text", send_test(&settings, gateway.as_deref(), number))),
        );
        for (name, result) in &checks {
            let (mark, words) = result
                .as_ref()
                .map_or_else(|why| ("FAULT", format!("{why:#}")), |words| ("ok", words.clone()));
            writeln!(stdout(), "{mark:6}{name}: {words}")?;
        }
        if let Some(gateway) = gateway {
            writeln!(stdout(), "\n{}", gateway.instructions())?;
        }
        ensure!(
            checks.iter().all(|(_, result)| result.is_ok()),
            "mend each fault above, and run this again"
        );
        Ok(())
    }

    /// Gives the length of a day's play.
    async fn check_database(&self, settings: &Settings) -> Result<Span> {
        if self.place.database_url.is_some() || self.place.data.join(Store::FILE).exists() {
            let store = self.place.open().await?;
            if store.has_run().await? {
                return Ok(store.load().await?.game.calendar().open_day());
            }
        }
        tempfile::tempfile_in(&self.place.data).context("cannot write in the data folder")?;
        Ok(settings.plan(&*crate::towns::release(None)?, machine_time())?.1.open_day())
    }

    fn check_rate(&self, settings: &Settings, open_day: Span) -> Result<String> {
        let (rate, players) = (settings.gateway.rate, f64::from(self.players));
        let to_all = Span::from_millis((players / rate * 1e3) as i64);
        // Half is kept free for the busy hours, and a text to everyone must leave before it is stale.
        let a_day = rate * open_day.millis() as f64 / 1e3 / 2.0 / SEGMENTS_A_DAY;
        let most = a_day.min(rate * settings.gateway.stale_after.millis() as f64 / 1e3) as u64;
        let words = format!(
            "{rate} a second carries about {} players; a text to {} takes {}",
            grouped(most),
            grouped(self.players),
            roughly(to_all)
        );
        ensure!(
            most >= self.players.into(),
            "{words}; get a faster route, or say how many you expect with --players"
        );
        Ok(words)
    }
}

fn send_test(settings: &Settings, gateway: Option<&dyn Gateway>, number: &str) -> Result<String> {
    let gateway = gateway.context("choose a gateway in figurines.toml first")?;
    let to = settings.textable(number)?;
    let words = "Figurines can reach this phone. Reply with any word to try the way back.".into();
    match gateway.send(&Parcel { reference: Reference { id: 0, at: machine_time() }, to, words }) {
        Outcome::Accepted | Outcome::Delivered => Ok("the gateway has taken it".into()),
        Outcome::OptedOut => bail!("that phone has texted STOP; text START from it first"),
        Outcome::Unknown(why)
        | Outcome::Later(why)
        | Outcome::Refused(why)
        | Outcome::Misconfigured(why) => bail!(why),
    }
}
