//! Players who text through Twilio's signed webhook. The client is bare, as it shares the machine.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::dice::Dice;
use figurines_core::protocol::Token;
use hmac::{Hmac, KeyInit, Mac};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::task::JoinSet;
use tokio::time::Instant;

pub const PUBLIC_URL: &str = "https://game.example.org";
pub const TOKEN: &str = "bench";
pub const PLACES: [&str; 20] = [
    "mill", "green", "harbour", "library", "station", "bakery", "church", "school", "market",
    "quarry", "garage", "cinema", "bridge", "castle", "farm", "pier", "museum", "hotel", "arcade",
    "brewery",
];
const IN_FLIGHT: u32 = 256;

static NEXT_ID: AtomicU64 = AtomicU64::new(1);

pub fn number(player: u32) -> String {
    format!("+4474{player:08}")
}

/// What is in a player's cookie.
pub fn pass(player: u32) -> Token {
    Token::from_bits(player.into())
}

pub struct Connection(TcpStream, Vec<u8>);

impl Connection {
    pub async fn to(address: SocketAddr) -> Result<Self> {
        let stream = TcpStream::connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(Self(stream, Vec::new()))
    }

    /// Gives the body of a 200.
    async fn ask(&mut self, request: &str) -> Result<String> {
        self.0.write_all(request.as_bytes()).await?;
        self.1.clear();
        loop {
            self.1.reserve(4_096);
            ensure!(self.0.read_buf(&mut self.1).await? > 0, "the server has gone");
            let Some((head, body)) = std::str::from_utf8(&self.1)?.split_once("\r\n\r\n") else {
                continue;
            };
            let length = head
                .lines()
                .find_map(|it| it.strip_prefix("content-length: "))
                .context("no length")?;
            if body.len() >= length.parse()? {
                ensure!(head.starts_with("HTTP/1.1 200"), "{head}");
                return Ok(body.to_owned());
            }
        }
    }

    pub async fn metrics(&mut self) -> Result<HashMap<String, f64>> {
        let text = self
            .ask(&format!(
                "GET /metrics HTTP/1.1\r\nhost: bench\r\nauthorization: Bearer {TOKEN}\r\n\r\n"
            ))
            .await?;
        let lines =
            text.lines().filter_map(|line| line.strip_prefix("figurines_")?.split_once(' '));
        lines.map(|(name, value)| Ok((name.to_owned(), value.parse()?))).collect()
    }

    async fn text_from_page(&mut self, id: u64, player: u32, words: &str) -> Result<()> {
        let body = format!(r#"{{"id":"{id:020}","wish":{{"text":"{words}"}}}}"#);
        let request = format!(
            "POST /api/v1/play/deeds HTTP/1.1\r\nhost: bench\r\ncookie: figurines_player={}\r\ncontent-type: application/json\r\ncontent-length: {}\r\n\r\n{body}",
            pass(player).as_str(),
            body.len(),
        );
        self.ask(&request).await.map(drop)
    }

    async fn text(&mut self, id: u64, player: u32, words: &str) -> Result<()> {
        let from = number(player);
        let mac = Hmac::<sha1::Sha1>::new_from_slice(TOKEN.as_bytes())?
            .chain_update(format!("{PUBLIC_URL}/sms/twilioBody{words}From{from}MessageSid{id}"));
        let body =
            format!("Body={}&From=%2B{}&MessageSid={id}", words.replace(' ', "+"), &from[1..]);
        let request = format!(
            "POST /sms/twilio HTTP/1.1\r\nhost: bench\r\ncontent-type: application/x-www-form-urlencoded\r\nx-twilio-signature: {}\r\ncontent-length: {}\r\n\r\n{body}",
            BASE64_STANDARD.encode(mac.finalize().into_bytes()),
            body.len(),
        );
        self.ask(&request).await.map(drop)
    }
}

fn words(dice: &mut Dice) -> String {
    match dice.below(100) {
        0..35 => format!("go {}", PLACES[dice.below(PLACES.len() as u32) as usize]),
        35..65 => "say has anyone seen the tide".into(),
        65..75 => "pick up pebble".into(),
        75..85 => "drop".into(),
        _ => "update".into(),
    }
}

/// An acknowledged text's id, when it was due to be sent, and how long the answer took.
pub type Receipt = (u64, Instant, Duration);

#[derive(Clone, Copy)]
pub enum Via {
    Phone,
    Page,
}

pub struct Crowd {
    phones: JoinSet<Vec<Receipt>>,
    /// Dropping it sends everyone home.
    pub may_text: tokio::sync::watch::Sender<bool>,
}

impl Crowd {
    /// With no `rate`, each phone texts again as soon as it is answered. With one, they keep to a
    /// timetable, and a wait is counted from the time on it.
    pub fn gather(address: SocketAddr, players: u32, rate: Option<f64>) -> Self {
        Self::by(Via::Phone, address, players, rate)
    }

    pub fn by(via: Via, address: SocketAddr, players: u32, rate: Option<f64>) -> Self {
        let (may_text, allowed) = tokio::sync::watch::channel(true);
        let mut phones = JoinSet::new();
        let start = Instant::now();
        let slots = Arc::new(AtomicU64::new(0));
        for _ in 0..IN_FLIGHT {
            let mut allowed = allowed.clone();
            let slots = slots.clone();
            phones.spawn(async move {
                let mut receipts = Vec::new();
                let mut dice = Dice::new(NEXT_ID.fetch_add(1, Ordering::Relaxed));
                let Ok(mut connection) = Connection::to(address).await else { return receipts };
                while allowed.has_changed().is_ok() && allowed.wait_for(|&it| it).await.is_ok() {
                    let mut due = Instant::now();
                    if let Some(rate) = rate {
                        due = start
                            + Duration::from_secs_f64(
                                slots.fetch_add(1, Ordering::Relaxed) as f64 / rate,
                            );
                        tokio::time::sleep_until(due).await;
                    }
                    let id = NEXT_ID.fetch_add(1, Ordering::Relaxed);
                    let (player, words) = (1 + dice.below(players), words(&mut dice));
                    let sent = match via {
                        Via::Phone => connection.text(id, player, &words).await,
                        Via::Page => connection.text_from_page(id, player, &words).await,
                    };
                    if sent.is_err() {
                        break;
                    }
                    receipts.push((id, due, due.elapsed()));
                }
                receipts
            });
        }
        Self { phones, may_text }
    }

    pub async fn disperse(self) -> Vec<Receipt> {
        drop(self.may_text);
        self.phones.join_all().await.concat()
    }
}
