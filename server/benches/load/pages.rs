//! What open pages cost, idle and in play.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::{SinkExt, StreamExt, TryStreamExt, stream};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;

use crate::phones::{Crowd, Via, pass};
use crate::run::Run;
use crate::{at_rest, row, waits};

const PAGES: u32 = 10_000;
const COMMANDS_A_SECOND: f64 = 500.0;
/// Longer than a heartbeat, and than a minute of the town's clock.
const IDLE_FOR: Duration = Duration::from_secs(90);

/// A page for each player. They close when it is dropped.
pub struct Pages {
    readers: JoinSet<()>,
    /// When each command that was typed on a page came back to it, played.
    echoes: Arc<Mutex<HashMap<u64, Instant>>>,
}

impl Pages {
    pub async fn open(address: SocketAddr, players: u32) -> Result<Self> {
        figurines::open_files::shares();
        let opening = stream::iter(1..=players).map(async |player| {
            let mut request = format!("ws://{address}/api/v1/live").into_client_request()?;
            request
                .headers_mut()
                .insert("cookie", format!("figurines_player={}", pass(player).as_str()).parse()?);
            let config = WebSocketConfig::default().read_buffer_size(4_096);
            let stream = TcpStream::connect(address).await?;
            let (mut page, _) =
                tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await?;
            page.send(Message::text("\"story\"")).await?;
            ensure!(page.next().await.context("a page was shut")??.to_text()? == "\"changed\"");
            Ok(page)
        });
        let mut pages = Self { readers: JoinSet::new(), echoes: Arc::default() };
        for mut page in opening.buffer_unordered(64).try_collect::<Vec<_>>().await? {
            let echoes = pages.echoes.clone();
            pages.readers.spawn(async move {
                while let Some(Ok(Message::Text(update))) = page.next().await {
                    let ids = update
                        .split("\"id\":\"0000")
                        .skip(1)
                        .filter_map(|it| it.get(..16)?.parse().ok());
                    _ = echoes
                        .lock()
                        .map(|mut all| all.extend(ids.map(|id: u64| (id, Instant::now()))));
                }
            });
        }
        Ok(pages)
    }

    pub fn ensure_open(&mut self) -> Result<()> {
        ensure!(self.readers.try_join_next().is_none(), "a page was shut");
        Ok(())
    }
}

pub async fn measure(time: Duration) -> Result<()> {
    println!("\n| {PAGES} open pages | |\n|---|---|");
    let run = Run::of(PAGES).await?;
    let server = run.serve(&[])?;
    at_rest(&server).await?;
    let mut pages = Pages::open(server.address, PAGES).await?;
    let used = server.cpu_seconds()?;
    sleep(IDLE_FOR).await;
    let share = 100.0 * (server.cpu_seconds()? - used) / IDLE_FOR.as_secs_f64();
    row("Idle", format!("{share:.1}% of a core, {:.0} MB", server.megabytes("VmRSS")?));

    let used = server.cpu_seconds()?;
    let crowd = Crowd::by(Via::Page, server.address, PAGES, Some(COMMANDS_A_SECOND));
    sleep(time).await;
    let receipts = crowd.disperse().await;
    at_rest(&server).await?;
    let share = 100.0 * (server.cpu_seconds()? - used) / time.as_secs_f64();
    pages.ensure_open()?;
    let echoes = pages.echoes.lock().ok().context("a page panicked")?;
    let echoed = receipts.iter().map(|(id, due, _)| Some(*echoes.get(id)? - *due));
    let echoed = echoed.collect::<Option<_>>().context("a command never came back to its page")?;
    row(
        &format!("{} commands from them in {time:?}", receipts.len()),
        format!("{share:.0}% of a core, at most {:.0} MB", server.megabytes("VmHWM")?),
    );
    row("Until each is acknowledged", waits(receipts.iter().map(|it| it.2).collect()));
    row("Until its page has it, played and answered", waits(echoed));
    Ok(())
}
