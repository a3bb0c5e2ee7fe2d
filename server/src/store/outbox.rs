//! Texts that wait to leave, and what became of them.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use figurines_core::api::play::Channel;
use figurines_core::api::{Delivery, from_word, word_for};
use figurines_core::game::{Alert, Input};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::{OutgoingText, TextKind};
use figurines_core::sms;
use figurines_core::time::WallTime;
use sqlx::{AnyConnection, AssertSqlSafe};

use super::rows::{listed, row};
use super::{
    Arrival, Fenced, InputKey, Store, VERSION, inbox, needs, plain, player_column, player_from,
    read_body, spending,
};
use crate::address::Address;

/// Its order is that of its own index. In the order of ids, SQLite would read the whole queue.
pub const REQUEUED: &str = "SELECT id, player, kind, segments FROM outbox WHERE status IN ('queued', 'sending') AND round > 0 ORDER BY round, id LIMIT $1";

/// How a gateway names a text. The time is in it because a restored run uses ids again, and the
/// round so that a late report of one failure is not taken for another.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reference {
    pub id: i64,
    pub at: WallTime,
    pub round: u32,
}

impl Reference {
    pub fn read(reference: &str) -> Option<Self> {
        let (id, rest) = reference.split_once('_')?;
        let (at, round) = rest.split_once('_')?;
        Some(Self {
            id: id.parse().ok()?,
            at: WallTime(at.parse().ok()?),
            round: round.parse().ok()?,
        })
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}_{}_{}", self.id, self.at.0, self.round)
    }
}

/// As much of a text as a queue needs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Ticket {
    pub id: i64,
    pub player: Option<PlayerId>,
    pub kind: TextKind,
    pub segments: u32,
}

/// A text and its reader, as they are at the moment of sending.
#[derive(Debug, Clone)]
pub struct Letter {
    pub ticket: Ticket,
    pub at: WallTime,
    pub words: String,
    /// None for a note.
    pub text: Option<OutgoingText>,
    pub status: Delivery,
    /// Those that may have gone through, and the time of the last.
    pub attempts: u32,
    pub attempted_at: WallTime,
    /// How often a report of a passing failure has put it back in the queue.
    pub round: u32,
    /// Those of the rounds that failed for a reason of its own.
    pub setbacks: u32,
    /// While the gateway has it in a queue of its own, when it lapses there.
    pub queued_until: Option<WallTime>,
    pub to: Option<Address>,
    pub channel: Option<Channel>,
    pub is_stopped: bool,
}

impl Letter {
    pub fn reference(&self) -> Reference {
        Reference { id: self.ticket.id, at: self.at, round: self.round }
    }

    /// What the game must be told of this fate, if anything.
    fn report(&self, fate: &Fate) -> Option<(InputKey, Input)> {
        let OutgoingText { id, player, asks, receipt, .. } = self.text.as_ref()?;
        let has_left = !matches!(fate.columns().0, Delivery::Expired | Delivery::Failed);
        let input = match has_left {
            true => Input::DilemmaSent { player: *player, dilemma: asks.clone()? },
            false => Input::TextExpired {
                player: *player,
                receipt: receipt.clone(),
                // Only a dilemma that went stale is asked again: any other would be held back again.
                asked: asks.clone().filter(|_| *fate == Fate::Stale),
            },
        };
        Some((InputKey::fate_of(*id, has_left), input))
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Fate {
    Sent,
    /// It may have gone, and will not be tried again.
    Unconfirmed,
    Shown,
    Delivered,
    Stale,
    Withheld(&'static str),
    Failed(String),
}

impl Fate {
    fn columns(&self) -> (Delivery, Option<String>) {
        match self {
            Self::Sent => (Delivery::Sent, None),
            Self::Unconfirmed => (Delivery::Sent, Some("the gateway never confirmed it".into())),
            Self::Shown => (Delivery::Shown, None),
            Self::Delivered => (Delivery::Delivered, None),
            Self::Stale => (Delivery::Expired, None),
            Self::Withheld(why) => (Delivery::Expired, Some((*why).into())),
            Self::Failed(why) => (Delivery::Failed, Some(reason(why))),
        }
    }
}

fn reason(why: &str) -> String {
    plain(why).chars().take(300).collect()
}

/// What the sender stores in one transaction.
#[derive(Debug, Default)]
pub struct Settlement {
    pub fates: Vec<(Letter, Fate)>,
    /// About to be tried.
    pub attempts: Vec<Ticket>,
    /// Tried, and known not to have gone.
    pub retractions: Vec<Ticket>,
    /// In the gateway's own queue, and until when.
    pub queued: Vec<(Ticket, WallTime)>,
}

/// Why a text that the gateway took goes back in the queue.
#[derive(Debug, Clone, Copy)]
pub enum Setback {
    /// It may have this many of them.
    OfItsOwn {
        most: u32,
    },
    OfTheGateway,
}

impl Store {
    /// Texts that have yet to leave, with ids between these two, in order.
    pub async fn unsent(&self, after: i64, before: i64, limit: u32) -> Result<Vec<Ticket>> {
        let query = sqlx::query_as(
            "SELECT id, player, kind, segments FROM outbox WHERE status IN ('queued', 'sending') AND id > $1 AND id < $2 ORDER BY id LIMIT $3",
        );
        let rows =
            query.bind(after).bind(before).bind(i64::from(limit)).fetch_all(&self.readers).await?;
        rows.into_iter().map(ticket).collect()
    }

    /// Those of them that have been put back in the queue.
    pub async fn requeued(&self, limit: u32) -> Result<Vec<Ticket>> {
        sqlx::query_as(REQUEUED)
            .bind(i64::from(limit))
            .fetch_all(&self.readers)
            .await?
            .into_iter()
            .map(ticket)
            .collect()
    }

    /// Any that have been erased are left out.
    pub async fn letters(&self, ids: impl IntoIterator<Item = i64>) -> Result<Vec<Letter>> {
        let ids = listed(ids);
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        letters(&mut *self.readers.acquire().await?, &ids).await
    }

    /// Only the leader's settlement is taken, so a server that has been replaced sends nothing new.
    pub async fn settle(
        &self,
        fence: i64,
        settlement: &Settlement,
        days_left: u64,
        now: WallTime,
    ) -> Result<()> {
        let Settlement { fates, attempts, retractions, queued } = settlement;
        if fates.is_empty() && attempts.is_empty() && retractions.is_empty() && queued.is_empty() {
            return Ok(());
        }
        let cost =
            |tickets: &[Ticket]| tickets.iter().map(|it| i64::from(it.segments)).sum::<i64>();
        let mut transaction = self.begin().await?;
        let query = sqlx::query("UPDATE run SET spent = spent + $1 WHERE fence = $2")
            .bind(cost(attempts) - cost(retractions))
            .bind(fence);
        ensure!(query.execute(&mut *transaction).await?.rows_affected() == 1, Fenced);
        for Ticket { id, .. } in retractions {
            sqlx::query("UPDATE outbox SET attempts = attempts - 1 WHERE id = $1 AND attempts > 0")
                .bind(id)
                .execute(&mut *transaction)
                .await?;
        }
        if !attempts.is_empty() {
            let sql = format!(
                "UPDATE outbox SET status = 'sending', attempts = attempts + 1, attempted_at = $1, queued_until = NULL
                 WHERE id IN ({}) AND status IN ('queued', 'sending')",
                listed(attempts.iter().map(|it| it.id)),
            );
            sqlx::query(AssertSqlSafe(sql))
                .persistent(false)
                .bind(now.0)
                .execute(&mut *transaction)
                .await?;
        }
        for (Ticket { id, .. }, until) in queued {
            let query = sqlx::query(
                "UPDATE outbox SET queued_until = $1, reason = 'it waits at the gateway' WHERE id = $2 AND status = 'sending'",
            );
            query.bind(until.0).bind(id).execute(&mut *transaction).await?;
        }
        spending::add(&mut transaction, days_left, attempts, retractions).await?;
        write_fates(&mut transaction, fates, now).await?;
        Ok(transaction.commit().await?)
    }

    /// Takes a gateway's word for what became of a text, and gives that text if it is this run's.
    pub async fn report(
        &self,
        reference: Reference,
        fate: Fate,
        now: WallTime,
    ) -> Result<Option<Letter>> {
        let letter = self.letters([reference.id]).await?.pop().filter(|it| it.at == reference.at);
        if let Some(letter) = letter.clone().filter(|it| it.status < fate.columns().0) {
            let letter = Letter { round: reference.round, ..letter };
            let mut transaction = self.begin().await?;
            write_fates(&mut transaction, &[(letter, fate)], now).await?;
            transaction.commit().await?;
        }
        Ok(letter)
    }

    /// Starts the next round of a text that failed on its way. Says whether it did: it does not
    /// if that has been done already, or the text has had all its tries.
    pub async fn requeue(
        &self,
        reference: Reference,
        setback: Setback,
        why: &str,
        now: WallTime,
    ) -> Result<bool> {
        let (counted, most) = match setback {
            Setback::OfItsOwn { most } => (1, most.into()),
            Setback::OfTheGateway => (0, i64::MAX),
        };
        let requeued = sqlx::query(
            "UPDATE outbox SET status = 'queued', reason = $1, round = round + 1, setbacks = setbacks + $2,
                               attempts = 0, attempted_at = $3, queued_until = NULL
             WHERE id = $4 AND at = $5 AND round = $6 AND setbacks < $7 AND status IN ('sending', 'sent')",
        )
        .bind(reason(why))
        .bind::<i64>(counted)
        .bind(now.0)
        .bind(reference.id)
        .bind(reference.at.0)
        .bind(i64::from(reference.round))
        .bind(most)
        .execute(&self.writers)
        .await?;
        Ok(requeued.rows_affected() == 1)
    }
}

/// Moves each status forwards, never back, and has the game told what it must know.
async fn write_fates(
    connection: &mut AnyConnection,
    fates: &[(Letter, Fate)],
    now: WallTime,
) -> Result<()> {
    use Delivery::{Expired, Failed, Queued, Sending, Sent, Shown};
    let mut groups = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (letter, fate) in fates {
        // Any round may be the one that arrives, but all else is said only of its own.
        let (round, report) =
            ((*fate != Fate::Delivered).then_some(letter.round), letter.report(fate));
        let group = groups.entry((fate.columns(), round, report.is_some())).or_default();
        group.insert(letter.ticket.id, report);
    }
    let (mut inputs, mut needs) = (inbox::rows(), needs::rows());
    for (((status, reason), round, is_reported), mut reports) in groups {
        let earlier =
            [Queued, Sending, Sent, Shown, Expired, Failed].into_iter().filter(|&it| it < status);
        let sql = format!(
            "UPDATE outbox SET status = $1, reason = $2 WHERE id IN ({}) AND status IN ('{}') {} {}",
            listed(reports.keys().copied()),
            Vec::from_iter(earlier.map(word_for)).join("','"),
            round.map(|round| format!("AND round = {round}")).unwrap_or_default(),
            // Rows come back one at a time, while webhooks wait.
            if is_reported { "RETURNING id" } else { "" },
        );
        let query = sqlx::query_scalar(AssertSqlSafe(sql))
            .persistent(false)
            .bind(word_for(status))
            .bind(&reason);
        for id in query.fetch_all(&mut *connection).await? {
            let Some((key, report)) = reports.remove(&id).flatten() else { continue };
            if status == Failed {
                needs.push(row![
                    word_for(Alert::FailedDelivery),
                    player_column(report.player()),
                    id,
                    now.0,
                    reason.clone(),
                    "[]".to_owned()
                ]);
            }
            inputs.push(inbox::row_of(&key, Arrival::at(now), report)?);
        }
    }
    needs.insert(connection).await?;
    inputs.insert(connection).await
}

fn ticket((id, player, kind, segments): (i64, Option<i64>, String, i64)) -> Result<Ticket> {
    Ok(Ticket {
        id,
        player: player.map(player_from).transpose()?,
        kind: from_word(&kind)?,
        segments: segments.try_into()?,
    })
}

async fn letters(connection: &mut AnyConnection, ids: &str) -> Result<Vec<Letter>> {
    use sqlx::Row;
    let sql = format!(
        "SELECT id, outbox.player, kind, segments, version, body, at, status, attempts, attempted_at,
                COALESCE(theirs.address, named.address), theirs.channel, COALESCE(theirs.is_stopped, named.is_stopped), round,
                setbacks, queued_until
         FROM outbox LEFT JOIN contacts theirs ON theirs.player = outbox.player LEFT JOIN contacts named ON named.owner = contact
         WHERE id IN ({ids}) ORDER BY id"
    );
    let rows = sqlx::query(AssertSqlSafe(sql)).persistent(false).fetch_all(connection).await?;
    let letters = rows.iter().map(|row| {
        let ticket = ticket((row.try_get(0)?, row.try_get(1)?, row.try_get(2)?, row.try_get(3)?))?;
        let (words, text) = read_text(ticket.id, row.try_get(4)?, row.try_get(5)?)?;
        Ok(Letter {
            ticket,
            words,
            text,
            at: WallTime(row.try_get(6)?),
            status: from_word(row.try_get(7)?)?,
            attempts: row.try_get::<i64, _>(8)?.try_into()?,
            attempted_at: WallTime(row.try_get::<Option<i64>, _>(9)?.unwrap_or(0)),
            round: row.try_get::<i64, _>(13)?.try_into()?,
            setbacks: row.try_get::<i64, _>("setbacks")?.try_into()?,
            queued_until: row.try_get::<Option<i64>, _>("queued_until")?.map(WallTime),
            to: row.try_get::<Option<String>, _>(10)?.map(Address::stored),
            channel: row.try_get::<Option<String>, _>(11)?.as_deref().map(from_word).transpose()?,
            is_stopped: row.try_get::<Option<i64>, _>(12)? == Some(1),
        })
    });
    letters.collect()
}

/// A row's words and, unless it is a note, the game's text.
pub(super) fn read_text(
    id: i64,
    version: i64,
    body: &str,
) -> Result<(String, Option<OutgoingText>)> {
    if id < 0 {
        return Ok((read_body(version, body)?, None));
    }
    let text: OutgoingText = read_body(version, body)?;
    Ok((text.prose.as_str().to_owned(), Some(text)))
}

/// Queues a text that the game never sees.
pub(super) async fn note(
    connection: &mut AnyConnection,
    owner: &str,
    kind: TextKind,
    words: &str,
    now: WallTime,
) -> Result<()> {
    sqlx::query("INSERT INTO outbox (id, contact, kind, segments, version, body, at, status) VALUES ($1, $2, $3, $4, $5, $6, $7, 'queued')")
        .bind(-1 - i64::try_from(crate::secrets::random_seed()? >> 12)?)
        .bind(owner)
        .bind(word_for(kind))
        .bind(i64::from(sms::segments(words)))
        .bind(VERSION)
        .bind(serde_json::to_string(words)?)
        .bind(now.0)
        .execute(connection)
        .await?;
    Ok(())
}
