//! Who wants no texts, who has been asked, and strangers who have had their one.

use anyhow::Result;
use figurines_core::api::word_for;
use figurines_core::game::Alert;
use figurines_core::ids::PlayerId;
use figurines_core::narrator::TextKind;
use figurines_core::time::{Span, WallTime};

use super::ledger::Stop;
use super::rows::row;
use super::{Act, Store, needs, outbox, plain};
use crate::address::Address;

/// How long a yes or a no is taken as the answer to the question about stopping.
const TIME_TO_ANSWER: Span = Span::hours(1);
/// Longer than a gateway goes on repeating a text.
const HEARD_FOR: Span = Span::hours(8 * 24);
/// So that nobody can run up the bill from many numbers.
const MOST_STRANGERS_A_DAY: i64 = 200;

/// What came of wanting to ask a number whether its texts should stop.
#[derive(Debug, PartialEq)]
pub enum Asking {
    Done,
    /// The game sends it none.
    Stranger,
}

impl Store {
    pub async fn is_stopped(&self, address: &Address) -> Result<bool> {
        let query = sqlx::query(
            "SELECT owner FROM contacts WHERE address = $1 AND is_proved = 1 AND is_stopped = 1",
        );
        Ok(query.bind(address.reveal()).fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn has_stopped(&self, player: PlayerId) -> Result<bool> {
        let query = sqlx::query("SELECT owner FROM contacts WHERE player = $1 AND is_stopped = 1");
        Ok(query.bind(i64::from(player.0)).fetch_optional(&self.readers).await?.is_some())
    }

    /// `sent` is when the phone said so. What it said before its latest wish does not count.
    pub async fn set_stopped(
        &self,
        address: &Address,
        is_stopped: bool,
        sent: WallTime,
        act: &Act,
    ) -> Result<()> {
        let query = sqlx::query_as(
            "SELECT owner, SUBSTR(address, LENGTH(address) - 2) FROM contacts WHERE address = $1 AND owner NOT LIKE 'stranger:%'",
        );
        let contacts: Vec<(String, String)> =
            query.bind(address.reveal()).fetch_all(&self.readers).await?;
        let (mut transaction, mut counts) = (self.begin().await?, false);
        for (contact, ending) in contacts {
            counts |=
                Stop { contact, ending, is_stopped, at: sent }.apply(&mut transaction).await?;
        }
        sqlx::query(
            "UPDATE contacts SET is_stopped = $1 WHERE address = $2 AND owner LIKE 'stranger:%'",
        )
        .bind(i64::from(is_stopped))
        .bind(address.reveal())
        .execute(&mut *transaction)
        .await?;
        // A repeat of `act` does nothing, so a late copy of STOP cannot undo START.
        if !counts || act.write(&mut transaction).await? {
            transaction.commit().await?;
        }
        Ok(())
    }

    /// Queues `question`, once in a day. A player who says such a `text` again goes before staff.
    pub async fn ask_about_stopping(
        &self,
        address: &Address,
        question: &str,
        text: &str,
        now: WallTime,
    ) -> Result<Asking> {
        let mut transaction = self.begin().await?;
        let query = sqlx::query_as(
            "UPDATE contacts SET asked_at = asked_at WHERE address = $1 AND is_proved = 1 RETURNING owner, player, is_stopped, asked_at",
        );
        let contact: Option<(String, Option<i64>, i64, Option<i64>)> =
            query.bind(address.reveal()).fetch_optional(&mut *transaction).await?;
        let Some((owner, player, is_stopped, asked_at)) = contact else {
            return Ok(Asking::Stranger);
        };
        if is_stopped == 1 {
            return Ok(Asking::Done);
        } else if asked_at.is_none_or(|at| now - WallTime(at) >= Span::DAY) {
            let query =
                sqlx::query("UPDATE contacts SET asked_at = $1, is_asked = 1 WHERE owner = $2");
            query.bind(now.0).bind(&owner).execute(&mut *transaction).await?;
            outbox::note(&mut transaction, &owner, TextKind::Safety, question, now).await?;
        } else if let Some(player) = player {
            let mut need = needs::rows();
            need.push(row![
                word_for(Alert::MayWantOut),
                player,
                now.0,
                now.0,
                plain(text),
                "[]".to_owned()
            ]);
            need.insert(&mut transaction).await?;
        }
        transaction.commit().await?;
        Ok(Asking::Done)
    }

    /// Whether the number has just been asked that, and has yet to answer.
    pub async fn is_asked(&self, address: &Address, now: WallTime) -> Result<bool> {
        let query = sqlx::query(
            "SELECT 1 FROM contacts WHERE address = $1 AND is_proved = 1 AND is_asked = 1 AND asked_at > $2",
        );
        let query = query.bind(address.reveal()).bind((now - TIME_TO_ANSWER).0);
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn drop_question(&self, address: &Address) -> Result<()> {
        let query =
            sqlx::query("UPDATE contacts SET is_asked = 0 WHERE address = $1 AND is_proved = 1");
        Ok(query.bind(address.reveal()).execute(&self.writers).await.map(drop)?)
    }

    /// Queues the text that says who is texting, and how to stop it.
    pub async fn greet(&self, address: &Address, words: &str, now: WallTime) -> Result<()> {
        let query =
            sqlx::query_scalar("SELECT owner FROM contacts WHERE address = $1 AND is_proved = 1");
        let owner: Option<String> =
            query.bind(address.reveal()).fetch_optional(&self.readers).await?;
        match owner {
            Some(owner) => {
                outbox::note(
                    &mut *self.writers.acquire().await?,
                    &owner,
                    TextKind::Reply,
                    words,
                    now,
                )
                .await
            }
            None => Ok(()),
        }
    }

    /// Whether a text that was not for the game has been seen to.
    pub async fn was_heard(&self, key: &str) -> Result<bool> {
        let query = sqlx::query("SELECT 1 FROM heard WHERE key = $1").bind(key);
        Ok(query.fetch_optional(&self.readers).await?.is_some())
    }

    pub async fn note_heard(&self, key: &str, now: WallTime) -> Result<()> {
        let query =
            sqlx::query("INSERT INTO heard (key, at) VALUES ($1, $2) ON CONFLICT DO NOTHING");
        Ok(query.bind(key).bind(now.0).execute(&self.writers).await.map(drop)?)
    }

    /// Does nothing for a number that has been answered within a day.
    pub async fn answer_stranger(
        &self,
        address: &Address,
        words: &str,
        now: WallTime,
    ) -> Result<()> {
        let owner = format!("stranger:{}", crate::secrets::token()?.as_str());
        let mut transaction = self.begin().await?;
        let query = sqlx::query(
            "INSERT INTO contacts (owner, address, is_proved, seen_at) SELECT $1, $2, 0, $3
             WHERE (SELECT COUNT(*) FROM contacts WHERE owner LIKE 'stranger:%') < $4
             AND NOT EXISTS (SELECT 1 FROM contacts WHERE address = $2 AND (is_proved = 1 OR owner LIKE 'stranger:%')) ON CONFLICT DO NOTHING",
        );
        let query =
            query.bind(&owner).bind(address.reveal()).bind(now.0).bind(MOST_STRANGERS_A_DAY);
        if query.execute(&mut *transaction).await?.rows_affected() == 1 {
            outbox::note(&mut transaction, &owner, TextKind::Closing, words, now).await?;
        }
        Ok(transaction.commit().await?)
    }

    pub async fn forget_strangers(&self, now: WallTime) -> Result<()> {
        for (statement, kept_for) in [
            (
                "DELETE FROM outbox WHERE id < 0 AND contact LIKE 'stranger:%' AND at < $1",
                Span::DAY,
            ),
            ("DELETE FROM contacts WHERE owner LIKE 'stranger:%' AND seen_at < $1", Span::DAY),
            ("DELETE FROM heard WHERE at < $1", HEARD_FOR),
        ] {
            sqlx::query(statement).bind((now - kept_for).0).execute(&self.writers).await?;
        }
        Ok(())
    }
}
