//! Texts that come in together share one commit, as syncing to disk is most of what each costs.

use figurines_core::time::WallTime;
use tokio::sync::{mpsc, oneshot};

use crate::address::Address;
use crate::host::Host;
use crate::store::PlayerText;

pub const MOST_A_COMMIT: usize = 512;

#[derive(Debug)]
pub struct PhoneText {
    pub from: Address,
    /// The gateway's id for it.
    pub delivery: String,
    pub text: String,
    pub sent: WallTime,
}

/// A text, and who is told whether it was a player's. They are told nothing if it was not stored.
pub type Waiting<Text = PhoneText> = (Text, oneshot::Sender<bool>);

/// Runs until the host stops.
pub async fn take_in(host: Host, texts: mpsc::Receiver<Waiting>) {
    let (to_store, from_players) = mpsc::channel(MOST_A_COMMIT);
    tokio::join!(identify(&host, texts, to_store), store(&host, from_players));
}

async fn identify(
    host: &Host,
    mut texts: mpsc::Receiver<Waiting>,
    to_store: mpsc::Sender<Waiting<PlayerText>>,
) {
    loop {
        let mut batch = Vec::new();
        tokio::select! {
            _ = texts.recv_many(&mut batch, MOST_A_COMMIT) => {}
            () = host.stopped() => return,
        }
        let senders = Vec::from_iter(batch.iter().map(|(text, _)| &text.from));
        let players = host.store().players_at(&senders).await;
        let Ok(players) =
            players.inspect_err(|error| host.vitals().cannot_store(error, host.now()))
        else {
            continue;
        };
        for ((PhoneText { delivery, text, sent, .. }, answer), player) in
            batch.into_iter().zip(players)
        {
            match player {
                Some(player) => {
                    _ = to_store.send((PlayerText { player, delivery, text, sent }, answer)).await;
                }
                None => _ = answer.send(false),
            }
        }
    }
}

async fn store(host: &Host, mut texts: mpsc::Receiver<Waiting<PlayerText>>) {
    let mut batch = Vec::new();
    while texts.recv_many(&mut batch, 1).await > 0 {
        let inbox = host.store().open_inbox().await;
        // Whatever came during that wait goes in too, and is spared a wait of its own.
        batch.extend(std::iter::from_fn(|| texts.try_recv().ok()).take(MOST_A_COMMIT - 1));
        let (texts, answers): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        match async { inbox?.commit(texts, host.now()).await }.await {
            Ok(()) => {
                host.wake_engine();
                answers.into_iter().for_each(|answer| _ = answer.send(true));
            }
            Err(error) => host.vitals().cannot_store(&error, host.now()),
        }
    }
}
