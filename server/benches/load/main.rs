//! `./x bench load`: the real binary under load, on SQLite. It reads memory from Linux's /proc.

mod erasure;
mod phones;
mod run;
mod sending;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use figurines_core::dice::Dice;
use figurines_core::rules::StaffAction;
use phones::{Connection, Crowd, Receipt};
use run::{Run, Server};
use tokio::time::{Instant, sleep};

/// The phones hold off while more than this waits, so that no backlog grows.
const MOST_IN_INBOX: f64 = 1_500.0;
const MOST_IN_OUTBOX: f64 = 10_000.0;
const GLANCE: Duration = Duration::from_millis(100);
const LONGEST_OPENING: Duration = Duration::from_secs(120);
const KILLS: u32 = 100;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let seconds = std::env::var("FIGURINES_BENCH_SECONDS").map_or(Ok(60), |it| it.parse())?;
    let parts = Vec::from_iter(std::env::args().skip(1).filter(|it| !it.starts_with('-')));
    let is_wanted = |part: &str| parts.is_empty() || parts.iter().any(|it| it == part);
    for players in [1_000, 100_000] {
        if is_wanted(&players.to_string()) {
            measure(players, Duration::from_secs(seconds)).await?;
        }
    }
    if is_wanted("sending") {
        sending::measure().await?;
    }
    if is_wanted("erasure") {
        erasure::measure(Duration::from_secs(seconds)).await?;
    }
    if is_wanted("kills") { kill().await } else { Ok(()) }
}

fn row(what: &str, figure: String) {
    println!("| {what} | {figure} |");
}

async fn measure(players: u32, time: Duration) -> Result<()> {
    println!("\n| {players} players | |\n|---|---|");
    let run = Run::of(players).await?;
    let server = run.serve(&[])?;
    let before = at_rest(&server).await?;
    let crowd = Crowd::gather(server.address, players, None);
    let start = Instant::now();
    let mut halfway = None;
    let mut watcher = Connection::to(server.address).await?;
    let mut now = before.clone();
    while start.elapsed() < time {
        sleep(GLANCE).await;
        now = watcher.metrics().await?;
        crowd.may_text.send_replace(now["inbox"] < MOST_IN_INBOX && now["outbox"] < MOST_IN_OUTBOX);
        if halfway.is_none() && start.elapsed() > time / 2 {
            halfway = Some(server.megabytes("VmRSS")?);
        }
    }
    let done = |name: &str| now[name] - before[name];
    let texts = done("texts_played_total");
    let rate = done("texts_played_total") / start.elapsed().as_secs_f64();
    crowd.disperse().await;
    row("Texts played a second", format!("{rate:.0}"));
    row("Commands refused", format!("{:.1}%", 100.0 * done("commands_refused_total") / texts));
    row("Texts out, for each in", format!("{:.2}", done("texts_written_total") / texts));
    // The engine's rows, the text's own, and the status of each text out.
    row(
        "Rows written, for each text",
        format!(
            "{:.1}",
            (done("rows_written_total") + texts + done("texts_written_total")) / texts
        ),
    );
    row("Backlog at the end, in and out", format!("{} and {}", now["inbox"], now["outbox"]));
    row(
        "Memory halfway, at the end, and at the peak",
        format!(
            "{:.0}, {:.0} and {:.0} MB",
            halfway.unwrap_or_default(),
            server.megabytes("VmRSS")?,
            server.megabytes("VmHWM")?
        ),
    );

    at_rest(&server).await?;
    let crowd = Crowd::gather(server.address, players, Some(rate / 2.0));
    sleep(time / 4).await;
    row("Acknowledgement at half that rate", waits(crowd.disperse().await));

    at_rest(&server).await?;
    let crowd = Crowd::gather(server.address, players, Some(100.0));
    let opened = open_a_day(&run, &server, players).await?;
    row(
        "Acknowledgement while a day opens",
        format!("{}; {opened}", waits(crowd.disperse().await)),
    );

    at_rest(&server).await?;
    let used = server.cpu_seconds()?;
    sleep(time / 6).await;
    row(
        "CPU when idle",
        format!(
            "{:.1}% of a core",
            100.0 * (server.cpu_seconds()? - used) / (time / 6).as_secs_f64()
        ),
    );

    drop(server);
    let start = Instant::now();
    let server = run.serve(&["--store-only"])?;
    row(
        "Ready after SIGKILL",
        format!(
            "{:.2} s, at a peak of {:.0} MB",
            start.elapsed().as_secs_f64(),
            server.megabytes("VmHWM")?
        ),
    );
    let crowd = Crowd::gather(server.address, players, None);
    let start = Instant::now();
    sleep(time / 6).await;
    let baseline = crowd.disperse().await.len() as f64 / start.elapsed().as_secs_f64();
    row(
        "Baseline: texts stored a second, unplayed",
        format!("{baseline:.0}, so the ratio is {:.2}", rate / baseline),
    );
    Ok(())
}

async fn open_a_day(run: &Run, server: &Server, players: u32) -> Result<String> {
    let db = run.db().await?;
    let start = Instant::now();
    let mut watcher = Connection::to(server.address).await?;
    let before: i64 = sqlx::query_scalar("SELECT MAX(id) FROM outbox").fetch_one(db.pool()).await?;
    run.order(StaffAction::Close { silently: true, until: None }).await?;
    run.order(StaffAction::Open { silently: false, until: None }).await?;
    while start.elapsed() < LONGEST_OPENING {
        sleep(Duration::from_secs(1)).await;
        let now = watcher.metrics().await?;
        // The phones go on texting, so the backlog is seldom quite empty.
        if now["inbox"] + now["outbox"] < 50.0 {
            let query = "SELECT COUNT(*) FROM outbox WHERE id > $1 AND kind = 'opening'";
            let sent: i64 = sqlx::query_scalar(query).bind(before).fetch_one(db.pool()).await?;
            // A player who has just texted has the day's news within the reply.
            if sent >= i64::from(players) * 9 / 10 {
                db.close().await;
                return Ok(format!(
                    "{sent} opening texts in {:.1} s",
                    start.elapsed().as_secs_f64()
                ));
            }
        }
    }
    bail!("the day had not opened after {LONGEST_OPENING:?}")
}

/// Waits until there is no backlog.
async fn at_rest(server: &Server) -> Result<HashMap<String, f64>> {
    let mut watcher = Connection::to(server.address).await?;
    loop {
        sleep(GLANCE).await;
        let metrics = watcher.metrics().await?;
        if metrics["inbox"] + metrics["outbox"] == 0.0 {
            return Ok(metrics);
        }
    }
}

fn waits(mut receipts: Vec<Receipt>) -> String {
    receipts.sort_by_key(|(_, wait)| *wait);
    let at = |percent: usize| {
        receipts
            .get(receipts.len() * percent / 100)
            .map_or(f64::NAN, |(_, wait)| wait.as_secs_f64() * 1e3)
    };
    format!("median {:.1} ms, p99 {:.1} ms", at(50), at(99))
}

async fn kill() -> Result<()> {
    let run = Run::of(1_000).await?;
    let mut dice = Dice::new(1);
    let mut acknowledged = Vec::new();
    for _ in 0..KILLS {
        let server = run.serve(&[])?;
        let crowd = Crowd::gather(server.address, 1_000, Some(3_000.0));
        sleep(Duration::from_millis((50 + dice.below(400)).into())).await;
        drop(server);
        acknowledged.extend(crowd.disperse().await);
    }
    at_rest(&run.serve(&[])?).await?;
    let keys: Vec<String> =
        sqlx::query_scalar("SELECT key FROM inputs WHERE seq IS NOT NULL AND key LIKE 'text:%'")
            .fetch_all(run.db().await?.pool())
            .await?;
    let played: HashSet<u64> =
        keys.iter().filter_map(|key| key.rsplit(':').next()?.parse().ok()).collect();
    let lost = acknowledged.iter().filter(|(id, _)| !played.contains(id)).count();
    // Each playing takes a new number in the journal, and a second would take its row from the first.
    let twice: i64 = sqlx::query_scalar(
        "SELECT last_input - (SELECT COUNT(*) FROM inputs WHERE seq IS NOT NULL) FROM run",
    )
    .fetch_one(run.db().await?.pool())
    .await?;
    println!(
        "\n{KILLS} SIGKILLs: {} texts acknowledged, {lost} lost, {twice} played twice.",
        acknowledged.len()
    );
    ensure!(
        lost == 0 && twice == 0 && run.command("replay").status()?.success(),
        "the kills did harm"
    );
    Ok(())
}
