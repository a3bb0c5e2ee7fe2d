//! How many texts a second are played, as one real cost after another is added.

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

use crate::pages::Pages;
use crate::run::{self, Run};
use crate::{at_rest, flat_out, row, store_only};

const PLAYERS: u32 = 1_000;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Load {
    Engine,
    Sending,
    OpenPages,
}

pub async fn measure(time: Duration) -> Result<()> {
    println!("\n| Texts played a second, by {PLAYERS} players | |\n|---|---|");
    let gateway = gateway().await?;
    for database in ["SQLite", "PostgreSQL"] {
        for (load, name) in [
            (Load::Engine, "with nothing sent"),
            (Load::Sending, "sending to a gateway"),
            (Load::OpenPages, "and everyone's page open"),
        ] {
            let url = if database == "SQLite" { None } else { Some(run::postgres().await?) };
            let run = Run::on(url, PLAYERS).await?;
            if load >= Load::Sending {
                run.send_to(gateway)?;
            }
            let server = run.serve(&[])?;
            at_rest(&server).await?;
            let mut pages =
                Pages::open(server.address, if load == Load::OpenPages { PLAYERS } else { 0 })
                    .await?;
            let rate = flat_out(&server, PLAYERS, time).await?.rate;
            pages.ensure_open()?;
            drop((pages, server));
            let baseline = store_only(&run.serve(&["--store-only"])?, PLAYERS, time / 3).await;
            let figure = format!(
                "{rate:.0}, or {:.2} of the {baseline:.0} that are stored unplayed",
                rate / baseline
            );
            row(&format!("{database}, {name}"), figure);
        }
    }
    Ok(())
}

/// A stand-in for Twilio that takes every text at once. It is bare, as it shares the machine.
async fn gateway() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(answer(stream));
        }
    });
    Ok(address)
}

async fn answer(mut stream: TcpStream) -> Result<()> {
    let mut request = Vec::with_capacity(4_096);
    while stream.read_buf(&mut request).await? > 0 {
        let Some((head, body)) = std::str::from_utf8(&request)?.split_once("\r\n\r\n") else {
            continue;
        };
        let length = head.lines().find_map(|it| it.strip_prefix("content-length: ")).unwrap_or("0");
        if body.len() >= length.parse()? {
            request.clear();
            stream
                .write_all(b"HTTP/1.1 201 Created\r\ncontent-length: 15\r\n\r\n{\"messages\":[]}")
                .await?;
        }
    }
    Ok(())
}
