//! What waits for a person, and who is seeing to it.

use anyhow::Result;
use figurines_core::api::console::{Case, CaseItem, Evidence, Need};
use figurines_core::api::{Token, from_word, word_for};
use figurines_core::game::{Alert, GameEvent, Happening, Input};
use figurines_core::ids::{EventId, PlayerId};
use figurines_core::time::{Span, WallTime};
use sqlx::AnyConnection;

use super::contacts::ON_DUTY;
use super::rows::{Rows, row};
use super::{Act, Arrival, InputKey, Store, history, inbox, plain, player_from, scrubbing};
use crate::secrets;

/// An open page renews its claim well within this.
const CLAIM_LASTS: Span = Span::minutes(2);
const MOST_ITEMS: i64 = 50;

/// All that one player needs of one kind is seen to together.
#[derive(Debug, Clone, Copy)]
pub struct Topic {
    pub kind: Alert,
    pub player: Option<PlayerId>,
}

/// A browser, as two tablets may share one account.
pub struct Claimant<'a> {
    pub session: &'a Token,
    pub name: &'a str,
    pub now: WallTime,
}

#[derive(Debug, thiserror::Error)]
pub enum Taken {
    #[error("{0} is seeing to this.")]
    By(String),
    #[error("Someone has already seen to this.")]
    Done,
}

impl Topic {
    fn columns(self) -> (String, i64) {
        (word_for(self.kind), self.player.map_or(0, |player| player.0.into()))
    }
}

pub(super) fn rows() -> Rows<6> {
    Rows::new("needs (kind, player, id, at, words, evidence)", "ON CONFLICT DO NOTHING")
}

/// Runs in the commit that holds `events`, after they have been written.
pub(super) async fn note(connection: &mut AnyConnection, events: &[&GameEvent]) -> Result<()> {
    let mut misunderstood = Rows::new("misunderstood (event, player, text)", "");
    for event in events {
        let (id, words) =
            (i64::try_from(event.id.0)?, plain(event.what.words().unwrap_or_default()));
        if let (Happening::NotUnderstood { .. }, Some(player)) = (&event.what, event.player) {
            misunderstood.push(row![id, i64::from(player.0), words.to_lowercase()]);
        }
        let Some(kind) = event.what.alert() else { continue };
        let (mut need, mut evidence) = (rows(), Vec::new());
        if let (Happening::Reported { heard, .. }, Some(player)) = (&event.what, event.player) {
            evidence = gather(connection, heard).await?;
            tell_duty(connection, player, event).await?;
        }
        let (kind, player) = Topic { kind, player: event.player }.columns();
        need.push(row![kind, player, id, event.wall.0, words, serde_json::to_string(&evidence)?]);
        need.insert(connection).await?;
    }
    misunderstood.insert(connection).await
}

async fn gather(connection: &mut AnyConnection, heard: &[EventId]) -> Result<Vec<Evidence>> {
    let mut evidence = Vec::new();
    for &id in heard {
        if let Some((GameEvent { player: Some(speaker), wall, what, .. }, _)) =
            history::event(connection, id).await?
        {
            evidence.push(Evidence {
                speaker,
                at: wall,
                words: what.words().unwrap_or_default().to_owned(),
            });
        }
    }
    Ok(evidence)
}

/// Only a player's first open report is texted, so that nobody can run up the bill with them.
async fn tell_duty(
    connection: &mut AnyConnection,
    player: PlayerId,
    report: &GameEvent,
) -> Result<()> {
    let query = sqlx::query(
        "SELECT 1 FROM contacts WHERE owner = $1 AND NOT EXISTS (SELECT 1 FROM needs WHERE kind = 'report' AND player = $2)",
    );
    if query
        .bind(ON_DUTY)
        .bind(i64::from(player.0))
        .fetch_optional(&mut *connection)
        .await?
        .is_some()
    {
        let text =
            format!("Figurines: player {player} has sent a report. Please open the console.");
        super::outbox::note(
            connection,
            ON_DUTY,
            figurines_core::narrator::TextKind::Safety,
            &text,
            report.wall,
        )
        .await?;
    }
    Ok(())
}

impl Store {
    /// Of each kind the `most` that have waited longest, and how many more there are. They have
    /// yet to be given names.
    pub async fn needs(
        &self,
        most: i64,
        viewer: &Claimant<'_>,
    ) -> Result<(Vec<Need>, Vec<(Alert, u64)>)> {
        let rows = sqlx::query_as::<_, (String, i64, i64, i64, i64, String, Option<String>)>(
            "SELECT topics.kind, topics.player, total, items, since, words,
                    CASE WHEN claimed_until > $1 AND claim <> $2 THEN claimed_by END
             FROM (SELECT kind, player, MIN(id) AS first, COUNT(*) AS items, MIN(at) AS since,
                          COUNT(*) OVER (PARTITION BY kind) AS total,
                          ROW_NUMBER() OVER (PARTITION BY kind ORDER BY MIN(at)) AS place
                   FROM needs GROUP BY kind, player) AS topics
             JOIN needs ON needs.kind = topics.kind AND needs.player = topics.player AND id = first
             WHERE place <= $3 ORDER BY since",
        )
        .bind(viewer.now.0)
        .bind(secrets::hash(viewer.session))
        .bind(most)
        .fetch_all(&self.readers)
        .await?;
        let (mut needs, mut unlisted) = (Vec::new(), std::collections::BTreeMap::new());
        for (kind, player, total, count, since, words, taken_by) in rows {
            let (kind, player) =
                (from_word(&kind)?, (player > 0).then(|| player_from(player)).transpose()?);
            if total > most {
                unlisted.insert(kind, (total - most).unsigned_abs());
            }
            let (since, count) = (WallTime(since), count.unsigned_abs());
            needs.push(Need {
                kind,
                player,
                sign_up: None,
                name: String::new(),
                words,
                since,
                count,
                taken_by,
            });
        }
        Ok((needs, unlisted.into_iter().collect()))
    }

    pub async fn case(&self, topic: Topic, viewer: &Claimant<'_>) -> Result<Case> {
        let (kind, player) = topic.columns();
        let query = sqlx::query_as(
            "SELECT id, at, words, evidence FROM needs WHERE kind = $1 AND player = $2 ORDER BY id LIMIT $3",
        );
        let rows: Vec<(i64, i64, String, String)> =
            query.bind(kind).bind(player).bind(MOST_ITEMS).fetch_all(&self.readers).await?;
        let items = rows.into_iter().map(|(id, at, words, evidence)| {
            Ok(CaseItem {
                id: id.try_into()?,
                at: WallTime(at),
                words,
                evidence: serde_json::from_str(&evidence)?,
            })
        });
        let items = items.collect::<Result<_>>()?;
        Ok(Case {
            items,
            taken_by: rival(&mut *self.readers.acquire().await?, topic, viewer).await?,
        })
    }

    pub async fn claim(
        &self,
        topic: Topic,
        claimant: &Claimant<'_>,
        insists: bool,
    ) -> Result<Result<(), Taken>> {
        let mut transaction = self.begin().await?;
        let claimed = claim(&mut transaction, topic, claimant, insists).await?;
        transaction.commit().await?;
        Ok(claimed)
    }

    /// Closes the items as far as `up_to`, and puts the reply in the inbox: both or neither.
    pub async fn close_need(
        &self,
        topic: Topic,
        up_to: u64,
        claimant: &Claimant<'_>,
        reply: Option<Input>,
        act: &Act,
    ) -> Result<Result<(), Taken>> {
        let mut transaction = self.begin().await?;
        if !act.write(&mut transaction).await? {
            return Ok(Ok(()));
        } else if let Err(taken) = claim(&mut transaction, topic, claimant, false).await? {
            return Ok(Err(taken));
        }
        let (kind, player) = topic.columns();
        let query = sqlx::query("DELETE FROM needs WHERE kind = $1 AND player = $2 AND id <= $3");
        let up_to = i64::try_from(up_to).unwrap_or(i64::MAX);
        if query
            .bind(kind)
            .bind(player)
            .bind(up_to)
            .execute(&mut *transaction)
            .await?
            .rows_affected()
            == 0
        {
            return Ok(Err(Taken::Done));
        }
        if let Some(reply) = reply {
            inbox::insert(
                &mut transaction,
                &InputKey::order(&act.id),
                Arrival::at(claimant.now),
                reply,
            )
            .await?;
        }
        // Its evidence may have been all that was left of someone erased.
        if topic.kind == Alert::Report && scrubbing::was_ever_called_for(&mut transaction).await? {
            scrubbing::call_for(&mut transaction).await?;
        }
        transaction.commit().await?;
        Ok(Ok(()))
    }
}

async fn claim(
    connection: &mut AnyConnection,
    topic: Topic,
    claimant: &Claimant<'_>,
    insists: bool,
) -> Result<Result<(), Taken>> {
    let (kind, player) = topic.columns();
    // On PostgreSQL this locks the rows, so that of two operators the second sees the first's claim.
    let lock = sqlx::query("UPDATE needs SET at = at WHERE kind = $1 AND player = $2")
        .bind(&kind)
        .bind(player);
    if lock.execute(&mut *connection).await?.rows_affected() == 0 {
        return Ok(Err(Taken::Done));
    } else if let Some(name) = rival(connection, topic, claimant).await?.filter(|_| !insists) {
        return Ok(Err(Taken::By(name)));
    }
    sqlx::query("UPDATE needs SET claim = $1, claimed_by = $2, claimed_until = $3 WHERE kind = $4 AND player = $5")
        .bind(secrets::hash(claimant.session))
        .bind(claimant.name)
        .bind((claimant.now + CLAIM_LASTS).0)
        .bind(kind)
        .bind(player)
        .execute(connection)
        .await?;
    Ok(Ok(()))
}

async fn rival(
    connection: &mut AnyConnection,
    topic: Topic,
    of: &Claimant<'_>,
) -> Result<Option<String>> {
    let (kind, player) = topic.columns();
    let query = sqlx::query_scalar(
        "SELECT claimed_by FROM needs WHERE kind = $1 AND player = $2 AND claimed_until > $3 AND claim <> $4",
    );
    Ok(query
        .bind(kind)
        .bind(player)
        .bind(of.now.0)
        .bind(secrets::hash(of.session))
        .fetch_optional(connection)
        .await?)
}
