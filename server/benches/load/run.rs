//! A run full of players, and the real binary serving it.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result};
use figurines::clock::machine_time;
use figurines::db::Db;
use figurines::engine::{Arrival, InputKey, inbox, state};
use figurines::http::passes::{Holder, PassKind};
use figurines::settings::Settings;
use figurines::towns;
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Token;
use figurines_core::rules::StaffAction;
use figurines_core::run::Input;
use serde_json::json;
use sqlx::{AnyConnection, AssertSqlSafe, Connection};
use tempfile::TempDir;

use crate::phones::{PLACES, PUBLIC_URL, TOKEN, number, pass};

/// For each 100 players.
const THINGS: u32 = 80;
const SCHEDULE: &str = r#"
town = { name = "Benchley", language = "en" }
[[schedule]]
id = "bench"
lasts = "24h"
weights = { meeting = 0, dilemma = 0, mission = 0, quiet = 1 }
limits = { daily_speech = 1000000, daily_texts = 1000000 }
delays = { quiet = "0s", welcome = "0s", reply = ["0s", "0s"], error_reply = ["0s", "0s"], gather_speech = "0s" }
"#;

pub struct Run {
    folder: TempDir,
    /// Without it, SQLite in the folder.
    database_url: Option<String>,
}

/// A new database in the server that `./x bench` starts.
pub async fn postgres() -> Result<String> {
    let server = std::env::var("FIGURINES_TEST_POSTGRES")
        .context("there is no PostgreSQL; run ./x bench")?;
    sqlx::any::install_default_drivers();
    let name = format!("bench_{:x}", getrandom::u64()?);
    let mut connection = AnyConnection::connect(&server).await?;
    sqlx::raw_sql(AssertSqlSafe(format!("CREATE DATABASE {name}")))
        .execute(&mut connection)
        .await?;
    Ok(server.replace("/postgres?", &format!("/{name}?")))
}

fn town(players: u32) -> Result<String> {
    let mut town = SCHEDULE.to_owned();
    let mut spawns = String::new();
    for place in PLACES {
        writeln!(town, "[[destination]]\nid = '{place}'\nname = 'the {place}'\nentry = true")?;
        write!(
            spawns,
            "{{ at = '{place}', side = 'outside', count = {} }},",
            players * THINGS / 100 / PLACES.len() as u32
        )?;
    }
    writeln!(
        town,
        "[[thing]]\nid = 'pebble'\nkind = 'other'\nname = 'pebble'\nplural = 'pebbles'\non_self = {{ text = 'It is smooth.' }}\nspawns = [{spawns}]"
    )?;
    Ok(town)
}

impl Run {
    pub async fn of(players: u32) -> Result<Self> {
        Self::on(None, players).await
    }

    pub async fn on(database_url: Option<String>, players: u32) -> Result<Self> {
        // Under the build folder, as /tmp may be memory and so make syncing free.
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let settings = format!(
            "seed = 1\nregion = 'GB'\nmetrics_token = '{TOKEN}'\npublic_url = '{PUBLIC_URL}'\n[gateway]\nkind = 'twilio'\nfrom = '+15005550100'\naccount_sid = 'AC'\nauth_token = '{TOKEN}'\nbase_url = 'http://127.0.0.1:9'\ndry_run = true"
        );
        std::fs::write(folder.path().join("figurines.toml"), settings)?;
        std::fs::write(folder.path().join("town.toml"), town(players)?)?;
        let release = towns::release(Some(&folder.path().join("town.toml")))?;
        let now = machine_time();
        let mut game = Settings::in_folder(folder.path())?.new_run(release, now)?;
        for nth in 1..=players {
            let letters: String = nth
                .to_string()
                .bytes()
                .flat_map(|digit| [char::from(b"bdfgklmnrz"[usize::from(digit - b'0')]), 'o'])
                .collect();
            let registration = json!({ "nickname": format!("A{letters}"), "description": "a visitor", "consent": { "play": true } });
            let outcome = game.step(now, &Input::Register(serde_json::from_value(registration)?));
            let player =
                outcome.registered().with_context(|| format!("{:?}", outcome.rejection))?;
            game.step(now, &Input::Staff(StaffAction::Approve { player }));
        }
        let run = Self { folder, database_url };
        let db = run.db().await?;
        state::create(&db, &mut game).await?;
        let mut transaction = db.pool().begin().await?;
        for nth in 1..=players {
            let query = sqlx::query(
                "INSERT INTO contacts (id, role, medium, address, is_proved, player) VALUES ($1, 'visitor', 'phone', $1, 1, $2)",
            );
            query.bind(number(nth)).bind(i64::from(nth)).execute(&mut *transaction).await?;
        }
        transaction.commit().await?;
        let mut tx = db.begin().await?;
        for nth in 1..=players {
            tx.run(PassKind::Player.grant(&pass(nth), Holder::Player(PlayerId(nth)), now)).await?;
        }
        tx.commit().await?;
        db.close().await;
        Ok(run)
    }

    /// Has texts go to this stand-in for Twilio, as fast as it takes them.
    pub fn send_to(&self, gateway: SocketAddr) -> Result<()> {
        let path = self.folder.path().join(Settings::FILE);
        let settings = std::fs::read_to_string(&path)?
            .replace("127.0.0.1:9", &gateway.to_string())
            .replace("dry_run = true", "rate = 100000\ntimeout = '10m'");
        Ok(std::fs::write(path, settings)?)
    }

    pub async fn order(&self, action: StaffAction) -> Result<()> {
        let db = self.db().await?;
        let id = Token::from_bits(getrandom::u64()?.into());
        let mut tx = db.begin().await?;
        inbox::add(
            &mut tx,
            &InputKey::order(&id),
            Arrival::at(machine_time()),
            Input::Staff(action),
        )
        .await?;
        tx.commit().await?;
        db.close().await;
        Ok(())
    }

    pub fn megabytes_on_disk(&self) -> Result<u64> {
        let files = self.folder.path().read_dir()?.flatten();
        Ok(files.filter_map(|it| it.metadata().ok()).map(|it| it.len()).sum::<u64>() >> 20)
    }

    pub async fn db(&self) -> Result<Db> {
        match &self.database_url {
            Some(url) => Db::on_postgres(url).await,
            None => Db::in_folder(self.folder.path()).await,
        }
    }

    pub fn command(&self, name: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_figurines"));
        command.env_remove("FIGURINES_DATABASE_URL").args([name, "--data"]).arg(self.folder.path());
        command.args(self.database_url.iter().flat_map(|url| ["--database-url", url]));
        command
    }

    /// Returns once it is ready.
    pub fn serve(&self, flags: &[&str]) -> Result<Server> {
        let mut child = self
            .command("serve")
            .args(["--listen", "127.0.0.1:0"])
            .args(flags)
            .stdout(Stdio::piped())
            .spawn()?;
        let greeting = BufReader::new(child.stdout.as_mut().context("no output")?)
            .lines()
            .next()
            .context("the server did not start")??;
        let address = greeting.rsplit('/').nth(1).context("no address")?.parse()?;
        Ok(Server { child, address })
    }
}

/// It gets SIGKILL when it is dropped.
pub struct Server {
    child: Child,
    pub address: SocketAddr,
}

impl Server {
    /// `VmHWM` for the peak, or `VmRSS` for now.
    pub fn megabytes(&self, field: &str) -> Result<f64> {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?;
        let line = status.lines().find(|it| it.starts_with(field)).context("no such field")?;
        Ok(line.split_whitespace().nth(1).unwrap_or_default().parse::<f64>()? / 1_024.0)
    }

    pub fn cpu_seconds(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        Ok(stat
            .split_whitespace()
            .skip(13)
            .take(2)
            .map(str::parse::<f64>)
            .sum::<Result<f64, _>>()?
            / 100.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
