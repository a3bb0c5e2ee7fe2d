//! Inviting, resetting and disabling, for the console and the command line alike.

use anyhow::Result;
use figurines_core::protocol::accounts::{Account, MAX_ACCOUNT_NAME_LENGTH, Standing};
use figurines_core::protocol::{Role, word_for};
use figurines_core::sms;
use figurines_core::time::WallTime;

use super::queries;
use crate::db::{Act, Db};
use crate::http::Failure;

const MOST_ACCOUNTS: usize = 500;

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("A name has from 1 to {MAX_ACCOUNT_NAME_LENGTH} characters.")]
    Name,
    #[error("There is an account with that name already.")]
    NameTaken,
    #[error("A run can have up to {MOST_ACCOUNTS} accounts.")]
    TooMany,
    #[error(
        "This is the only admin, and would be locked out. Invite another first, or use Change password."
    )]
    LastAdmin,
}

type Refusable<T> = Result<Result<T, Refusal>>;

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Name | Refusal::NameTaken => Self::in_field("name", refusal.to_string()),
            Refusal::TooMany | Refusal::LastAdmin => Self::conflict(refusal),
        }
    }
}

/// Whoever is managing the accounts.
pub struct Manager<'a> {
    pub db: &'a Db,
    pub name: &'a str,
    pub now: WallTime,
}

pub struct Invitation {
    pub account: Account,
    /// Where its link leads.
    pub path: String,
}

pub fn tidy_name(typed: &str) -> Result<String, Refusal> {
    let name = sms::tidy(typed);
    let fits = (1..=MAX_ACCOUNT_NAME_LENGTH).contains(&name.chars().count());
    fits.then_some(name).ok_or(Refusal::Name)
}

impl Manager<'_> {
    pub async fn invite(&self, name: &str, role: Role) -> Refusable<Invitation> {
        let Ok(name) = tidy_name(name) else { return Ok(Err(Refusal::Name)) };
        if queries::all(self.db).await?.len() >= MOST_ACCOUNTS {
            return Ok(Err(Refusal::TooMany));
        }
        // One who has yet to accept may be invited again.
        match queries::add(self.db, &name, role).await? {
            account if account.role == role && account.standing == Standing::Invited => {
                self.link(account, format!("invited {name} as {}", word_for(role))).await.map(Ok)
            }
            _ => Ok(Err(Refusal::NameTaken)),
        }
    }

    pub async fn reset(&self, account: Account) -> Result<Invitation> {
        let did = format!("reset {}", account.name);
        self.link(account, did).await
    }

    pub async fn spare_the_last_admin(&self, account: &Account) -> Refusable<()> {
        let is_admin = |it: &Account| it.role == Role::Admin && it.standing == Standing::Active;
        let admins = queries::all(self.db).await?.into_iter().filter(is_admin).count();
        Ok(if is_admin(account) && admins <= 1 { Err(Refusal::LastAdmin) } else { Ok(()) })
    }

    pub async fn set_disabled(&self, account: &Account, is_disabled: bool) -> Refusable<()> {
        if is_disabled && let Err(refusal) = self.spare_the_last_admin(account).await? {
            return Ok(Err(refusal));
        }
        let did = format!("{} {}", if is_disabled { "disabled" } else { "enabled" }, account.name);
        let act = Act::new(self.name, did, self.now)?;
        queries::set_disabled(self.db, account.id, is_disabled, &act).await.map(Ok)
    }

    /// One for the first admin, until there is one who can sign in.
    pub async fn first_invitation(&self) -> Result<Option<Invitation>> {
        let mut admins = queries::all(self.db).await?;
        admins.retain(|it| it.role == Role::Admin);
        Ok(match admins.first() {
            _ if admins.iter().any(|it| it.standing == Standing::Active) => None,
            Some(first) => Some(self.reset(first.clone()).await?),
            None => Some(self.invite("Admin", Role::Admin).await??),
        })
    }

    async fn link(&self, account: Account, did: String) -> Result<Invitation> {
        let token = queries::reset(self.db, &account, &Act::new(self.name, did, self.now)?).await?;
        // An invitation's token stays in the fragment, which no proxy logs.
        let page = if account.role.is_display() { "/enter/" } else { "/invitation#" };
        let account = Account { standing: Standing::Invited, ..account };
        Ok(Invitation { account, path: [page, token.as_str()].concat() })
    }
}
