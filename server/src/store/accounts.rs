//! Staff and displays.

use anyhow::Result;
use figurines_core::api::accounts::{Account, Standing};
use figurines_core::api::{Role, Token, from_word, word_for};
use figurines_core::ids::AccountId;
use sqlx::AnyConnection;

use super::{Act, PassKind, Session, Store, passes, plain};
use crate::secrets;

pub(super) type AccountRow = (i64, String, String, String);

pub(super) fn account_from((id, name, role, standing): AccountRow) -> Result<Account> {
    Ok(Account {
        id: AccountId(id.try_into()?),
        name,
        role: from_word(&role)?,
        standing: from_word(&standing)?,
    })
}

/// Names differ by more than their letter case.
fn login(name: &str) -> String {
    plain(&name.trim().to_lowercase())
}

impl Store {
    pub async fn accounts(&self) -> Result<Vec<Account>> {
        let query = sqlx::query_as("SELECT id, name, role, standing FROM accounts ORDER BY id");
        query.fetch_all(&self.readers).await?.into_iter().map(account_from).collect()
    }

    /// The account, and the hash of its password.
    pub async fn account_named(&self, name: &str) -> Result<Option<(Account, Option<String>)>> {
        let query = sqlx::query_as(
            "SELECT id, name, role, standing, password FROM accounts WHERE login = $1",
        );
        let row = query.bind(login(name)).fetch_optional(&self.readers).await?;
        row.map(|(id, name, role, standing, password)| {
            Ok((account_from((id, name, role, standing))?, password))
        })
        .transpose()
    }

    /// Gives none if the name is taken.
    pub async fn add_account(&self, name: &str, role: Role) -> Result<Option<Account>> {
        let row = sqlx::query_as(
            "INSERT INTO accounts (id, name, login, role, standing)
             SELECT COALESCE(MAX(id), 0) + 1, $1, $2, $3, 'invited' FROM accounts WHERE 1 = 1
             ON CONFLICT DO NOTHING RETURNING id, name, role, standing",
        );
        let rows =
            row.bind(name).bind(login(name)).bind(word_for(role)).fetch_all(&self.writers).await?;
        rows.into_iter().next().map(account_from).transpose()
    }

    /// Withdraws all of an account's ways in, and gives it one new link.
    pub async fn reset(&self, account: &Account, act: &Act) -> Result<Token> {
        let mut transaction = self.begin().await?;
        shut_out(&mut transaction, account.id).await?;
        let query =
            sqlx::query("UPDATE accounts SET standing = 'invited', password = NULL WHERE id = $1");
        query.bind(i64::from(account.id.0)).execute(&mut *transaction).await?;
        let kind = if account.role.is_display() { PassKind::Link } else { PassKind::Invitation };
        let token = passes::issue(&mut transaction, kind, account.id.0, act.line.at).await?;
        act.write(&mut transaction).await?;
        transaction.commit().await?;
        Ok(token)
    }

    pub async fn set_disabled(
        &self,
        account: AccountId,
        is_disabled: bool,
        act: &Act,
    ) -> Result<()> {
        let mut transaction = self.begin().await?;
        let statement = if is_disabled {
            // A link and a display's pass do nothing meanwhile, and work again once it is enabled.
            let query = sqlx::query("DELETE FROM passes WHERE holder = $1 AND kind = 'session'");
            query.bind(i64::from(account.0)).execute(&mut *transaction).await?;
            "UPDATE accounts SET standing = 'disabled' WHERE id = $1"
        } else {
            "UPDATE accounts SET standing = CASE
                 WHEN password IS NOT NULL OR EXISTS (SELECT 1 FROM passes WHERE holder = $1 AND kind = 'display')
                 THEN 'active' ELSE 'invited' END
             WHERE id = $1 AND standing = 'disabled'"
        };
        sqlx::query(statement).bind(i64::from(account.0)).execute(&mut *transaction).await?;
        act.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Ends every session of the account but this one.
    pub async fn change_password(&self, session: &Session, hash: &str, act: &Act) -> Result<()> {
        let (account, mut transaction) = (i64::from(session.account.id.0), self.begin().await?);
        let query = sqlx::query("UPDATE accounts SET password = $1 WHERE id = $2");
        query.bind(hash).bind(account).execute(&mut *transaction).await?;
        let query =
            sqlx::query("DELETE FROM passes WHERE holder = $1 AND kind = 'session' AND hash <> $2");
        query.bind(account).bind(secrets::hash(&session.token)).execute(&mut *transaction).await?;
        act.write(&mut transaction).await?;
        Ok(transaction.commit().await?)
    }

    /// Uses up an invitation. Says whether it was still there to use.
    pub async fn accept(
        &self,
        invitation: &Token,
        account: AccountId,
        name: &str,
        password: &str,
        act: &Act,
    ) -> Result<bool> {
        let mut transaction = self.begin().await?;
        let used =
            sqlx::query("DELETE FROM passes WHERE hash = $1").bind(secrets::hash(invitation));
        if used.execute(&mut *transaction).await?.rows_affected() == 0 {
            return Ok(false);
        }
        sqlx::query(
            "UPDATE accounts SET name = $1, login = $2, password = $3, standing = $4 WHERE id = $5",
        )
        .bind(name)
        .bind(login(name))
        .bind(password)
        .bind(word_for(Standing::Active))
        .bind(i64::from(account.0))
        .execute(&mut *transaction)
        .await?;
        act.write(&mut transaction).await?;
        transaction.commit().await?;
        Ok(true)
    }
}

async fn shut_out(connection: &mut AnyConnection, account: AccountId) -> Result<()> {
    let query = sqlx::query(
        "DELETE FROM passes WHERE holder = $1 AND kind IN ('invitation', 'link', 'session', 'display')",
    );
    query.bind(i64::from(account.0)).execute(connection).await?;
    Ok(())
}
