//! Texts that come in together share one commit, as syncing to disk is most of what each costs.

use figurines_core::api::traffic::Trouble;
use tokio::sync::{mpsc, oneshot};

use crate::host::Host;
use crate::store::PhoneText;

pub const MOST_A_COMMIT: usize = 512;

/// A text, and who is told whether it was a player's. They are told nothing if it was not stored.
pub type Waiting = (PhoneText, oneshot::Sender<bool>);

pub async fn store_texts(host: Host, mut texts: mpsc::Receiver<Waiting>) {
    let mut batch = Vec::new();
    loop {
        tokio::select! {
            _ = texts.recv_many(&mut batch, MOST_A_COMMIT) => {}
            () = host.stopped() => return,
        }
        let (texts, answers): (Vec<_>, Vec<_>) = batch.drain(..).unzip();
        match host.store().enqueue_texts(texts, host.now()).await {
            Ok(found) => {
                host.wake_engine();
                answers
                    .into_iter()
                    .zip(found)
                    .for_each(|(answer, is_player)| _ = answer.send(is_player));
            }
            Err(error) => host.vitals().raise(
                Trouble::Database,
                crate::vitals::storage_trouble(&error),
                host.now(),
            ),
        }
    }
}
