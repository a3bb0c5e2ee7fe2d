//! Storing what has become of texts.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::OutgoingText;
use figurines_core::protocol::{Delivery, word_for};
use figurines_core::rules::Alert;
use figurines_core::run::Input;
use figurines_core::time::WallTime;

use super::outgoing::{self, Outgoing, Queued, Source, by_source};
use super::spending;
use crate::db::{Db, Tx, listed, sql};
use crate::engine::inbox::{NewInputs, Via};
use crate::engine::{Arrival, InputKey};
use crate::messaging::channels::Reference;
use crate::notifier::Topic;

const LONGEST_REASON: usize = 300;

#[derive(Debug, Clone, PartialEq)]
pub enum FinalStatus {
    Sent,
    /// It may have gone, and will not be tried again.
    Unconfirmed,
    /// It is read on the player's page, and was never to be sent.
    Shown,
    /// The same, and a push service has taken a notification of it.
    Pushed,
    Delivered,
    Stale,
    Withheld(&'static str),
    Failed(String),
}

impl FinalStatus {
    fn delivery(&self) -> Delivery {
        match self {
            Self::Sent | Self::Unconfirmed => Delivery::Sent,
            Self::Shown | Self::Pushed => Delivery::Shown,
            Self::Delivered => Delivery::Delivered,
            Self::Stale | Self::Withheld(_) => Delivery::Expired,
            Self::Failed(_) => Delivery::Failed,
        }
    }

    fn reason(&self) -> Option<String> {
        match self {
            Self::Unconfirmed => Some("the gateway never confirmed it".into()),
            Self::Pushed => Some("with a notification".into()),
            Self::Withheld(why) => Some((*why).into()),
            Self::Failed(why) => Some(why.chars().take(LONGEST_REASON).collect()),
            Self::Sent | Self::Shown | Self::Delivered | Self::Stale => None,
        }
    }

    /// What the game must be told of it, if anything.
    fn input(&self, text: &Outgoing) -> Option<(InputKey, Input)> {
        let &OutgoingText { id, player, ref asks, ref receipt, .. } = text.text.as_ref()?;
        Some(match self.delivery() {
            Delivery::Expired | Delivery::Failed => {
                // Only a dilemma that went stale is asked again: any other would be held back again.
                let asked = asks.clone().filter(|_| *self == Self::Stale);
                let receipt = receipt.clone();
                (InputKey::new("lost", id), Input::TextExpired { player, receipt, asked })
            }
            _ => (InputKey::new("left", id), Input::DilemmaSent { player, dilemma: asks.clone()? }),
        })
    }
}

/// What the sender stores in one transaction.
#[derive(Default)]
pub struct Updates {
    pub finished: Vec<(Outgoing, FinalStatus)>,
    /// About to be tried.
    pub attempts: Vec<Queued>,
    /// Tried, and known not to have gone.
    pub retractions: Vec<Queued>,
    /// In the gateway's own queue, and until when.
    pub at_gateway: Vec<(Queued, WallTime)>,
    /// They were for the web, and go by SMS after all.
    pub for_the_gateway: Vec<Queued>,
}

impl Updates {
    /// Only the leader's are taken, so a server that has been replaced sends nothing new.
    pub async fn store(&self, db: &Db, fence: i64, days_left: u64, now: WallTime) -> Result<()> {
        let Self { finished, attempts, retractions, at_gateway, for_the_gateway } = self;
        if finished.len()
            + attempts.len()
            + retractions.len()
            + at_gateway.len()
            + for_the_gateway.len()
            == 0
        {
            return Ok(());
        }
        let mut tx = db.begin().await?;
        spending::add(&mut tx, fence, days_left, attempts, retractions).await?;
        for Queued { id, .. } in retractions {
            let update = format!(
                "UPDATE {} SET attempts = attempts - 1 WHERE id = $1 AND attempts > 0",
                id.source().table()
            );
            tx.run(sql!(update, id.number())).await?;
        }
        for (source, numbers) in by_source(&Vec::from_iter(attempts.iter().map(|it| it.id))) {
            let update = format!(
                "UPDATE {} SET status = 'sending', attempts = attempts + 1, attempted_at = $1, queued_until = NULL
                 WHERE id IN ({numbers}) AND status IN ('queued', 'sending')",
                source.table()
            );
            tx.run(sql!(update, now).once()).await?;
        }
        for (Queued { id, .. }, until) in at_gateway {
            let update = format!(
                "UPDATE {} SET queued_until = $1, reason = 'it waits at the gateway'
                 WHERE id = $2 AND status = 'sending'",
                id.source().table()
            );
            tx.run(sql!(update, until, id.number())).await?;
        }
        if !for_the_gateway.is_empty() {
            // As a new round, since the gateway's sender has read past them.
            let numbers = listed(for_the_gateway.iter().map(|it| it.id.number()));
            tx.run(
                sql!(format!(
                    "UPDATE outbox SET by_web = 0, round = round + 1 WHERE id IN ({numbers})"
                ))
                .once(),
            )
            .await?;
        }
        finish(&mut tx, finished, now).await?;
        tx.commit().await
    }

    /// Those whose texts are finished with.
    pub fn readers(&self) -> BTreeSet<PlayerId> {
        self.finished.iter().filter_map(|(text, _)| text.queued.player).collect()
    }
}

/// Takes a gateway's word for what became of a text, and gives that text if it is this run's.
pub async fn report(
    db: &Db,
    reference: Reference,
    status: FinalStatus,
    now: WallTime,
) -> Result<Option<Outgoing>> {
    let text =
        outgoing::read(db, vec![reference.id]).await?.pop().filter(|it| it.at == reference.at);
    if let Some(text) = text.clone().filter(|it| it.status < status.delivery()) {
        let mut tx = db.begin().await?;
        finish(&mut tx, &[(Outgoing { round: reference.round, ..text }, status)], now).await?;
        tx.commit().await?;
    }
    Ok(text)
}

/// Why a text that the gateway took goes back in the queue.
#[derive(Clone, Copy)]
pub enum Setback {
    /// It may have this many of them.
    OfItsOwn {
        most: u32,
    },
    OfTheGateway,
}

/// Starts the next round of a text that failed on its way. Says whether it did: it does not if that
/// has been done already, or the text has had all its tries.
pub async fn requeue(
    db: &Db,
    reference: Reference,
    setback: Setback,
    why: &str,
    now: WallTime,
) -> Result<bool> {
    let Reference { id, at, round } = reference;
    let (is_counted, most) = match setback {
        Setback::OfItsOwn { most } => (true, most),
        Setback::OfTheGateway => (false, u32::MAX),
    };
    let update = format!(
        "UPDATE {} SET status = 'queued', reason = $1, round = round + 1, setbacks = setbacks + $2,
                       attempts = 0, attempted_at = $3, queued_until = NULL
         WHERE id = $4 AND at = $5 AND round = $6 AND setbacks < $7 AND status IN ('sending', 'sent')",
        id.source().table()
    );
    let reason = String::from_iter(why.chars().take(LONGEST_REASON));
    Ok(db.run(sql!(update, reason, is_counted, now, id.number(), at, round, most)).await? == 1)
}

/// For a run that has been restored, as they may have left since its backup.
pub async fn expire_all(db: &Db, why: &str) -> Result<()> {
    for source in Source::ALL {
        let update = format!(
            "UPDATE {} SET status = 'expired', reason = $1 WHERE status IN ('queued', 'sending')",
            source.table()
        );
        db.run(sql!(update, why)).await?;
    }
    Ok(())
}

/// Texts that one statement can finish.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Alike {
    source: Source,
    status: Delivery,
    reason: Option<String>,
    /// Any round may be the one that arrives, but all else is said only of its own.
    round: Option<u32>,
    is_news_to_the_game: bool,
}

/// Moves each status forwards, never back, and has the game told what it must know.
async fn finish(tx: &mut Tx, finished: &[(Outgoing, FinalStatus)], now: WallTime) -> Result<()> {
    use Delivery::{Expired, Failed, Sending, Sent, Shown};
    let mut groups = BTreeMap::<Alike, BTreeMap<u64, _>>::new();
    for (text, status) in finished {
        let input = status.input(text);
        let alike = Alike {
            source: text.queued.id.source(),
            status: status.delivery(),
            reason: status.reason(),
            round: (*status != FinalStatus::Delivered).then_some(text.round),
            is_news_to_the_game: input.is_some(),
        };
        groups.entry(alike).or_default().insert(text.queued.id.number(), input);
    }
    let mut inputs = NewInputs::default();
    for (Alike { source, status, reason, round, is_news_to_the_game }, mut texts) in groups {
        let statuses = [Delivery::Queued, Sending, Sent, Shown, Expired, Failed];
        let earlier = statuses.into_iter().filter(|&it| it < status);
        let update = format!(
            "UPDATE {} SET status = $1, reason = $2 WHERE id IN ({}) AND status IN ('{}') {} {}",
            source.table(),
            listed(texts.keys().copied()),
            Vec::from_iter(earlier.map(word_for)).join("','"),
            round.map(|round| format!("AND round = {round}")).unwrap_or_default(),
            // Rows come back one at a time, while webhooks wait.
            if is_news_to_the_game { "RETURNING id" } else { "" },
        );
        for id in tx.all(sql!(update, status, reason).once(), |row| row.get("id")).await? {
            let Some((key, input)) = texts.remove(&id).flatten() else { continue };
            if status == Failed {
                let topic = Topic { kind: Alert::FailedDelivery, player: input.player() };
                topic.raise(tx, id, now, reason.as_deref().unwrap_or_default(), &[]).await?;
            }
            inputs.push(&key, Arrival::at(now), Via::Server, input)?;
        }
    }
    inputs.insert(tx).await
}
