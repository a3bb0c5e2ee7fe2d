//! `./x bench load`: the real binary under load. It reads memory from Linux's /proc.

mod erasure;
mod pages;
mod phones;
mod run;
mod sending;
mod storage;
mod throughput;

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use figurines_core::dice::Dice;
use figurines_core::rules::StaffAction;
use phones::{Connection, Crowd};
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
    if is_wanted("throughput") {
        throughput::measure(Duration::from_secs(seconds / 2)).await?;
    }
    if is_wanted("pages") {
        pages::measure(Duration::from_secs(seconds)).await?;
    }
    if is_wanted("storage") {
        storage::measure()?;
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

/// What a server did with all the texts that it could take.
struct FlatOut {
    /// Texts played a second.
    rate: f64,
    before: HashMap<String, f64>,
    after: HashMap<String, f64>,
    megabytes_halfway: f64,
}

async fn flat_out(server: &Server, players: u32, time: Duration) -> Result<FlatOut> {
    let before = at_rest(server).await?;
    let crowd = Crowd::gather(server.address, players, None);
    let start = Instant::now();
    let mut megabytes_halfway = 0.0;
    let mut watcher = Connection::to(server.address).await?;
    let mut after = before.clone();
    while start.elapsed() < time {
        sleep(GLANCE).await;
        after = watcher.metrics().await?;
        crowd
            .may_text
            .send_replace(after["inbox"] < MOST_IN_INBOX && after["outbox"] < MOST_IN_OUTBOX);
        if start.elapsed() < time / 2 {
            megabytes_halfway = server.megabytes("VmRSS")?;
        }
    }
    let rate = (after["texts_played_total"] - before["texts_played_total"])
        / start.elapsed().as_secs_f64();
    crowd.disperse().await;
    Ok(FlatOut { rate, before, after, megabytes_halfway })
}

/// The texts a second that a server stores, when it plays none.
async fn store_only(server: &Server, players: u32, time: Duration) -> f64 {
    let crowd = Crowd::gather(server.address, players, None);
    let start = Instant::now();
    sleep(time).await;
    crowd.disperse().await.len() as f64 / start.elapsed().as_secs_f64()
}

async fn acknowledgements(crowd: Crowd) -> String {
    waits(crowd.disperse().await.into_iter().map(|(.., wait)| wait).collect())
}

async fn measure(players: u32, time: Duration) -> Result<()> {
    println!("\n| {players} players | |\n|---|---|");
    let run = Run::of(players).await?;
    let server = run.serve(&[])?;
    let FlatOut { rate, before, after: now, megabytes_halfway } =
        flat_out(&server, players, time).await?;
    let done = |name: &str| now[name] - before[name];
    let texts = done("texts_played_total");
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
            megabytes_halfway,
            server.megabytes("VmRSS")?,
            server.megabytes("VmHWM")?
        ),
    );

    at_rest(&server).await?;
    let crowd = Crowd::gather(server.address, players, Some(rate / 2.0));
    sleep(time / 4).await;
    row("Acknowledgement at half that rate", acknowledgements(crowd).await);

    at_rest(&server).await?;
    let crowd = Crowd::gather(server.address, players, Some(100.0));
    let opened = open_a_day(&run, &server, players).await?;
    row(
        "Acknowledgement while a day opens",
        format!("{}; {opened}", acknowledgements(crowd).await),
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
    let baseline = store_only(&server, players, time / 6).await;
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

fn waits(mut waits: Vec<Duration>) -> String {
    waits.sort();
    let at = |percent: usize| {
        waits.get(waits.len() * percent / 100).map_or(f64::NAN, |it| it.as_secs_f64() * 1e3)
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
    let lost = acknowledged.iter().filter(|(id, ..)| !played.contains(id)).count();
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
