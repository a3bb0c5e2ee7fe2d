//! What an erasure costs everyone else.

use std::time::Duration;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::rules::StaffAction;
use tokio::time::{Instant, sleep};

use crate::phones::{Connection, Crowd};
use crate::run::Run;
use crate::{GLANCE, MOST_IN_INBOX, at_rest, row};

const PLAYERS: u32 = 10_000;

/// `history` is how long they play flat out beforehand.
pub async fn measure(history: Duration) -> Result<()> {
    println!("\n| Erasing one of {PLAYERS} players | |\n|---|---|");
    let run = Run::of(PLAYERS).await?;
    let server = run.serve(&[])?;
    let mut watcher = Connection::to(server.address).await?;
    let crowd = Crowd::gather(server.address, PLAYERS, None);
    let start = Instant::now();
    while start.elapsed() < history {
        sleep(GLANCE).await;
        crowd.may_text.send_replace(watcher.metrics().await?["inbox"] < MOST_IN_INBOX);
    }
    crowd.disperse().await;
    let counts = at_rest(&server).await?;
    let texts = counts["texts_played_total"] + counts["texts_written_total"];
    row("Texts stored", format!("{texts:.0}"));

    let before = run.megabytes_on_disk()?;
    let crowd = Crowd::gather(server.address, PLAYERS, Some(100.0));
    let mut most = before;
    let mut watcher = Connection::to(server.address).await?;
    let start = Instant::now();
    run.order(StaffAction::Erase { player: PlayerId(1) }).await?;
    for pending in [1.0, 0.0] {
        while watcher.metrics().await?["erasure_pending"] != pending {
            sleep(GLANCE).await;
            most = most.max(run.megabytes_on_disk()?);
        }
    }
    row("Finished after", format!("{:.0} s", start.elapsed().as_secs_f64()));
    let longest = crowd.disperse().await.into_iter().map(|(.., wait)| wait).max();
    row(
        "The longest acknowledgement meanwhile",
        format!("{} ms", longest.unwrap_or_default().as_millis()),
    );
    row("Disk before, and at the most", format!("{before} and {most} MB"));
    Ok(())
}
