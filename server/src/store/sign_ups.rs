//! Visitors who have filled in the form, until an operator lets them in.

use anyhow::Result;
use figurines_core::api::sign_up::Entry;
use figurines_core::api::{from_word, word_for};
use figurines_core::ids::PlayerId;
use figurines_core::time::WallTime;
use serde::{Deserialize, Serialize};

use super::{Act, Owner, Store, VERSION, player_from, read_body};
use crate::address::Address;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SignUpStage {
    Unproved,
    Proved,
    Approved,
    AlreadyPlaying,
}

#[derive(Debug)]
pub struct StoredSignUp {
    pub stage: SignUpStage,
    pub code: String,
    pub entry: Entry,
    pub address: Address,
    pub player: Option<PlayerId>,
}

/// A code that was texted from the number of its sign-up.
pub enum Proof {
    /// The number is now the visitor's, who signed up with this.
    New(Box<Entry>),
    /// It was proved before, or it has a figurine already.
    Idle,
}

impl Store {
    pub async fn sign_up(&self, owner: &Owner) -> Result<Option<StoredSignUp>> {
        let row: Option<(String, String, i64, String, String, Option<i64>)> = sqlx::query_as(
            "SELECT stage, code, version, body, address, player FROM sign_ups JOIN contacts ON owner = id WHERE id = $1",
        )
        .bind(&owner.0)
        .fetch_optional(&self.readers)
        .await?;
        let Some((stage, code, version, body, address, player)) = row else { return Ok(None) };
        Ok(Some(StoredSignUp {
            stage: from_word(&stage)?,
            code,
            entry: read_body(version, &body)?,
            address: Address::stored(address),
            player: player.map(player_from).transpose()?,
        }))
    }

    pub async fn count_sign_ups(&self, stage: SignUpStage) -> Result<i64> {
        let query = sqlx::query_scalar("SELECT COUNT(*) FROM sign_ups WHERE stage = $1")
            .bind(word_for(stage));
        Ok(query.fetch_one(&self.readers).await?)
    }

    /// Those that wait for an operator, the longest waiting first.
    pub async fn proved_sign_ups(&self, limit: i64) -> Result<Vec<(Owner, WallTime, Entry)>> {
        let query = sqlx::query_as(
            "SELECT id, at, version, body FROM sign_ups WHERE stage = 'proved' ORDER BY at LIMIT $1",
        );
        let rows: Vec<(String, i64, i64, String)> =
            query.bind(limit).fetch_all(&self.readers).await?;
        rows.into_iter()
            .map(|(id, at, version, body)| {
                Ok((Owner(id), WallTime(at), read_body(version, &body)?))
            })
            .collect()
    }

    /// Stores a sign-up, or changes one whose number has yet to be proved. That keeps its code.
    pub async fn save_sign_up(
        &self,
        owner: &Owner,
        entry: &Entry,
        address: &Address,
        code: &str,
        now: WallTime,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let contact = sqlx::query(
            "INSERT INTO contacts (owner, address, is_proved) VALUES ($1, $2, 0)
             ON CONFLICT (owner) DO UPDATE SET address = excluded.address WHERE contacts.is_proved = 0",
        );
        if contact
            .bind(&owner.0)
            .bind(address.reveal())
            .execute(&mut *transaction)
            .await?
            .rows_affected()
            == 1
        {
            sqlx::query(
                "INSERT INTO sign_ups (id, at, stage, code, version, body) VALUES ($1, $2, 'unproved', $3, $4, $5)
                 ON CONFLICT (id) DO UPDATE SET at = excluded.at, stage = excluded.stage, body = excluded.body",
            )
            .bind(&owner.0)
            .bind(now.0)
            .bind(code)
            .bind(VERSION)
            .bind(serde_json::to_string(entry)?)
            .execute(&mut *transaction)
            .await?;
        }
        Ok(transaction.commit().await?)
    }

    /// None unless `code` is that of a sign-up with this address, which then counts as proved.
    pub async fn prove(
        &self,
        address: &Address,
        code: &str,
        now: WallTime,
    ) -> Result<Option<Proof>> {
        let found: Option<(String, String)> = sqlx::query_as(
            "SELECT id, stage FROM sign_ups JOIN contacts ON owner = id WHERE address = $1 AND code = $2 ORDER BY at DESC",
        )
        .bind(address.reveal())
        .bind(code)
        .fetch_optional(&self.readers)
        .await?;
        let Some((id, stage)) = found else { return Ok(None) };
        if from_word::<SignUpStage>(&stage)? != SignUpStage::Unproved {
            return Ok(Some(Proof::Idle));
        }
        let mut transaction = self.begin().await?;
        // Someone who signs up again before they are approved means the later entry.
        for statement in [
            "DELETE FROM sign_ups WHERE id IN
             (SELECT owner FROM contacts WHERE address = $1 AND is_proved = 1 AND input IS NULL AND player IS NULL AND owner <> $2)",
            "DELETE FROM contacts WHERE address = $1 AND is_proved = 1 AND input IS NULL AND player IS NULL AND owner <> $2",
            "UPDATE contacts SET is_proved = 1 WHERE address = $1 AND owner = $2
             AND NOT EXISTS (SELECT 1 FROM contacts WHERE address = $1 AND is_proved = 1)",
        ] {
            sqlx::query(statement).bind(address.reveal()).bind(&id).execute(&mut *transaction).await?;
        }
        let changed: Option<(String, i64, String)> = sqlx::query_as(
            "UPDATE sign_ups SET at = $1, stage = CASE (SELECT is_proved FROM contacts WHERE owner = $2)
             WHEN 1 THEN 'proved' ELSE 'already_playing' END WHERE id = $2 AND stage = 'unproved' RETURNING stage, version, body",
        )
        .bind(now.0)
        .bind(&id)
        .fetch_optional(&mut *transaction)
        .await?;
        transaction.commit().await?;
        Ok(Some(match changed {
            Some((stage, version, body)) if stage == word_for(SignUpStage::Proved) => {
                Proof::New(read_body(version, &body)?)
            }
            _ => Proof::Idle,
        }))
    }

    /// The game has the registration now. Only the record of a guardian's consent stays here.
    pub async fn note_approval(&self, owner: &Owner, guardian: String, act: &Act) -> Result<()> {
        let (kept, mut transaction) = (Entry { guardian, ..Entry::default() }, self.begin().await?);
        let query = sqlx::query(
            "UPDATE sign_ups SET stage = 'approved', body = $1 WHERE id = $2 AND stage = 'proved'",
        );
        if query
            .bind(serde_json::to_string(&kept)?)
            .bind(&owner.0)
            .execute(&mut *transaction)
            .await?
            .rows_affected()
            == 1
        {
            act.write(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Forgets a sign-up, unless it is already on its way into the game.
    pub async fn decline(&self, owner: &Owner, act: &Act) -> Result<()> {
        let mut transaction = self.begin().await?;
        let contact = sqlx::query(
            "DELETE FROM contacts WHERE owner = $1 AND input IS NULL AND player IS NULL",
        );
        if contact.bind(&owner.0).execute(&mut *transaction).await?.rows_affected() == 1 {
            sqlx::query("DELETE FROM sign_ups WHERE id = $1")
                .bind(&owner.0)
                .execute(&mut *transaction)
                .await?;
            act.write(&mut transaction).await?;
        }
        Ok(transaction.commit().await?)
    }

    /// Forgets the sign-ups that had come to nothing by `before`.
    pub async fn forget_abandoned(&self, before: WallTime) -> Result<()> {
        let mut transaction = self.begin().await?;
        for statement in [
            "DELETE FROM contacts WHERE owner IN (SELECT id FROM sign_ups WHERE stage IN ('unproved', 'already_playing') AND at < $1)",
            "DELETE FROM sign_ups WHERE stage IN ('unproved', 'already_playing') AND at < $1",
        ] {
            sqlx::query(statement).bind(before.0).execute(&mut *transaction).await?;
        }
        Ok(transaction.commit().await?)
    }
}
