//! Texts that come in together share one commit, as syncing to disk is most of what each costs.

use anyhow::{Result, anyhow};
use figurines_core::ids::PlayerId;
use figurines_core::rules::LATE;
use figurines_core::run::Input;
use figurines_core::time::{Span, WallTime};
use tokio::sync::{mpsc, oneshot};

use crate::address::Address;
use crate::clock::Clock;
use crate::db::{Db, Tx, sql};
use crate::engine::inbox::{NewInputs, Via};
use crate::engine::{Arrival, InputKey};
use crate::messaging::{Messaging, contacts};
use crate::notifier::{Bell, Notifier};
use crate::secrets;

const MOST_A_COMMIT: usize = 512;
/// Longer than a gateway goes on repeating a text.
const HEARD_FOR: Span = Span::hours(8 * 24);

#[derive(Clone)]
pub struct PhoneText {
    pub from: Address,
    /// The gateway's id for it.
    pub delivery: String,
    pub text: String,
    pub sent: WallTime,
}

impl PhoneText {
    /// Whether it has been seen to already, as one that was not for the game.
    pub(crate) async fn was_heard(&self, db: &Db) -> Result<bool> {
        db.has(sql!("SELECT 1 FROM heard WHERE key = $1", self.key())).await
    }

    pub(super) async fn note_heard(&self, db: &Db, now: WallTime) -> Result<()> {
        let insert = "INSERT INTO heard (key, at) VALUES ($1, $2) ON CONFLICT DO NOTHING";
        db.run(sql!(insert, self.key(), now)).await.map(drop)
    }

    /// It gives no number away, as the gateway's id is kept nowhere.
    fn key(&self) -> String {
        secrets::digest(&format!("{} {}", self.from.reveal(), self.delivery))
    }
}

pub async fn forget_heard(db: &Db, now: WallTime) -> Result<()> {
    db.run(sql!("DELETE FROM heard WHERE at < $1", now - HEARD_FOR)).await.map(drop)
}

pub struct Storing {
    from_phones: mpsc::Sender<Waiting>,
    from_players: mpsc::Sender<Identified>,
}

/// A text whose player is known.
struct Identified {
    player: PlayerId,
    via: Via,
    delivery: String,
    text: String,
    sent: WallTime,
    answer: oneshot::Sender<bool>,
}

struct Waiting {
    text: PhoneText,
    /// Is told whether it was a player's, and nothing if it could not be stored.
    answer: oneshot::Sender<bool>,
}

impl Storing {
    pub fn start(db: Db, notifier: Notifier, clock: Clock) -> Self {
        let (sender, texts) = mpsc::channel(8 * MOST_A_COMMIT);
        let (to_store, from_players) = mpsc::channel(MOST_A_COMMIT);
        let storing = Self { from_phones: sender, from_players: to_store.clone() };
        tokio::spawn(async move {
            tokio::join!(
                identify(&db, &notifier, texts, to_store),
                store(&db, &notifier, &clock, from_players)
            );
        });
        storing
    }

    /// Says whether it was a player's, and if so it is on disk.
    pub async fn store(&self, text: PhoneText) -> Result<bool> {
        let (answer, answered) = oneshot::channel();
        let waiting = Waiting { text, answer };
        self.from_phones.send(waiting).await.map_err(|_| anyhow!("the server is stopping"))?;
        answered.await.map_err(|_| anyhow!("a text could not be stored"))
    }
}

impl Messaging {
    /// Returns once the text is on disk. `delivery` is the page's id for it.
    pub async fn receive_from_page(
        &self,
        player: PlayerId,
        delivery: &str,
        text: String,
    ) -> Result<()> {
        let (answer, answered) = oneshot::channel();
        let text = Identified {
            player,
            via: Via::Server,
            delivery: delivery.into(),
            text,
            sent: self.now(),
            answer,
        };
        self.0
            .storing
            .from_players
            .send(text)
            .await
            .map_err(|_| anyhow!("the server is stopping"))?;
        answered.await.map(drop).map_err(|_| anyhow!("a text could not be stored"))
    }
}

async fn identify(
    db: &Db,
    notifier: &Notifier,
    mut texts: mpsc::Receiver<Waiting>,
    to_store: mpsc::Sender<Identified>,
) {
    loop {
        let mut batch = Vec::new();
        tokio::select! {
            1.. = texts.recv_many(&mut batch, MOST_A_COMMIT) => {}
            () = notifier.stopped() => return,
        }
        let players =
            contacts::players_at(db, &Vec::from_iter(batch.iter().map(|it| &it.text.from))).await;
        let Ok(players) = players.inspect_err(|error| notifier.troubles().cannot_store(error))
        else {
            continue;
        };
        for Waiting { text: PhoneText { from, delivery, text, sent }, answer } in batch {
            match players.get(&from) {
                Some(&player) => {
                    _ = to_store
                        .send(Identified { player, via: Via::Phone, delivery, text, sent, answer })
                        .await;
                }
                None => _ = answer.send(false),
            }
        }
    }
}

async fn store(db: &Db, notifier: &Notifier, clock: &Clock, mut texts: mpsc::Receiver<Identified>) {
    while let Some(first) = texts.recv().await {
        let tx = db.begin().await;
        // Whatever came during that wait goes in too, and is spared a wait of its own.
        let others = std::iter::from_fn(|| texts.try_recv().ok());
        let batch = Vec::from_iter([first].into_iter().chain(others).take(MOST_A_COMMIT));
        match async { commit(tx?, &batch, clock.now()).await }.await {
            Ok(()) => {
                notifier.ring(Bell::Inbox);
                batch.into_iter().for_each(|it| _ = it.answer.send(true));
            }
            Err(error) => notifier.troubles().cannot_store(&error),
        }
    }
}

async fn commit(mut tx: Tx, batch: &[Identified], now: WallTime) -> Result<()> {
    let mut inputs = NewInputs::default();
    for &Identified { player, via, ref delivery, ref text, sent, .. } in batch {
        // Short of being late, it is played as things now stand, open or closed.
        let received = if now - sent > LATE { sent } else { now };
        let input = Input::Text { player, text: text.clone(), received };
        inputs.push(&InputKey::text(player, delivery), Arrival::at(now), via, input)?;
    }
    inputs.insert(&mut tx).await?;
    tx.commit().await
}
