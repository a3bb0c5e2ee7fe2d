//! The table of accounts.

use anyhow::{Context, Result};
use figurines_core::ids::AccountId;
use figurines_core::protocol::accounts::Account;
use figurines_core::protocol::accounts::Standing::{Active, Disabled, Invited};
use figurines_core::protocol::{Role, Token};
use figurines_core::time::WallTime;

use crate::db::{Act, Db, sql};
use crate::http::passes::{self, Holder, PassKind, Session};
use crate::secrets;

/// Names differ by more than their letter case.
fn login(name: &str) -> String {
    name.trim().to_lowercase()
}

pub async fn all(db: &Db) -> Result<Vec<Account>> {
    db.all(sql!("SELECT id, name, role, standing FROM accounts ORDER BY id"), passes::account).await
}

pub async fn named(db: &Db, name: &str) -> Result<Option<Account>> {
    let query = sql!("SELECT id, name, role, standing FROM accounts WHERE login = $1", login(name));
    db.first(query).await?.as_ref().map(passes::account).transpose()
}

/// Its Argon2 hash.
pub async fn password(db: &Db, name: &str) -> Result<Option<String>> {
    db.value(sql!("SELECT password FROM accounts WHERE login = $1", login(name))).await
}

/// If the name is taken, it gives the account that has it.
pub async fn add(db: &Db, name: &str, role: Role) -> Result<Account> {
    let insert = "INSERT INTO accounts (id, name, login, role, standing)
         SELECT COALESCE(MAX(id), 0) + 1, $1, $2, $3, $4 FROM accounts WHERE 1 = 1 ON CONFLICT DO NOTHING";
    db.run(sql!(insert, name, login(name), role, Invited)).await?;
    named(db, name).await?.context("another account was added at the same moment")
}

/// Withdraws all of an account's ways in, and gives it one new link.
pub async fn reset(db: &Db, account: &Account, act: &Act) -> Result<Token> {
    let kind = if account.role.is_display() { PassKind::Link } else { PassKind::Invitation };
    let token = secrets::token()?;
    let mut tx = db.begin().await?;
    tx.run(sql!("DELETE FROM passes WHERE account = $1", account.id)).await?;
    let update = "UPDATE accounts SET standing = $1, password = NULL WHERE id = $2";
    tx.run(sql!(update, Invited, account.id)).await?;
    tx.run(kind.grant(&token, Holder::Account(account.id), act.line.at)).await?;
    act.commit(tx).await.map(|()| token)
}

pub async fn set_disabled(db: &Db, account: AccountId, is_disabled: bool, act: &Act) -> Result<()> {
    let mut tx = db.begin().await?;
    if is_disabled {
        // A link and a display's pass do nothing meanwhile, and work again once it is enabled.
        let sign_out = "DELETE FROM passes WHERE account = $1 AND kind = $2";
        tx.run(sql!(sign_out, account, PassKind::Session)).await?;
        tx.run(sql!("UPDATE accounts SET standing = $1 WHERE id = $2", Disabled, account)).await?;
    } else {
        let enable = "UPDATE accounts SET standing = CASE
             WHEN password IS NOT NULL OR EXISTS (SELECT 1 FROM passes WHERE account = $1 AND kind = $2)
             THEN $3 ELSE $4 END WHERE id = $1 AND standing = $5";
        tx.run(sql!(enable, account, PassKind::Display, Active, Invited, Disabled)).await?;
    }
    act.commit(tx).await
}

/// Ends every session of the account but this one.
pub async fn change_password(db: &Db, session: &Session, hash: &str, act: &Act) -> Result<()> {
    let Session { token, account } = session;
    let mut tx = db.begin().await?;
    tx.run(sql!("UPDATE accounts SET password = $1 WHERE id = $2", hash, account.id)).await?;
    let sign_out = "DELETE FROM passes WHERE account = $1 AND kind = $2 AND hash <> $3";
    tx.run(sql!(sign_out, account.id, PassKind::Session, secrets::hash(token))).await?;
    act.commit(tx).await
}

/// Uses up an invitation. Says whether it was still there to use.
pub async fn accept(
    db: &Db,
    invitation: &Token,
    account: &Account,
    hash: &str,
    act: &Act,
) -> Result<bool> {
    let mut tx = db.begin().await?;
    if tx.run(passes::withdraw(invitation)).await? == 0 {
        return Ok(false);
    }
    let update =
        "UPDATE accounts SET name = $1, login = $2, password = $3, standing = $4 WHERE id = $5";
    tx.run(sql!(update, account.name, login(&account.name), hash, Active, account.id)).await?;
    act.commit(tx).await.map(|()| true)
}

pub async fn open_session(db: &Db, account: &Account, now: WallTime) -> Result<Token> {
    let update = "UPDATE accounts SET standing = $1 WHERE id = $2 AND standing = $3";
    db.run(sql!(update, Active, account.id, Invited)).await?;
    passes::issue(db, PassKind::session_of(account.role), Holder::Account(account.id), now).await
}
