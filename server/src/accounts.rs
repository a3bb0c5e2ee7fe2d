//! Inviting, resetting and disabling, for the console and the command line alike.

use anyhow::Result;
use figurines_core::api::accounts::{Account, MAX_ACCOUNT_NAME_LENGTH, Standing};
use figurines_core::api::{Role, Token, word_for};
use figurines_core::sms;
use figurines_core::time::WallTime;

use crate::store::{Act, Store};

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

/// Whoever is managing the accounts.
pub struct Manager<'a> {
    pub store: &'a Store,
    pub name: &'a str,
    pub now: WallTime,
}

pub fn tidy_name(typed: &str) -> Result<String, Refusal> {
    let name = sms::tidy(typed);
    (1..=MAX_ACCOUNT_NAME_LENGTH)
        .contains(&name.chars().count())
        .then_some(name)
        .ok_or(Refusal::Name)
}

/// Where a new link leads. An invitation's token stays in the fragment, which no proxy logs.
pub fn link_path(account: &Account, token: &Token) -> String {
    format!(
        "{}{}",
        if account.role.is_display() { "/enter/" } else { "/invitation#" },
        token.as_str()
    )
}

impl Manager<'_> {
    /// Gives the account, and the path of its link.
    pub async fn invite(&self, name: &str, role: Role) -> Result<(Account, String)> {
        let name = tidy_name(name)?;
        anyhow::ensure!(self.store.accounts().await?.len() < MOST_ACCOUNTS, Refusal::TooMany);
        let account = match self.store.add_account(&name, role).await? {
            Some(account) => account,
            None => {
                let earlier = self.store.account_named(&name).await?.map(|(account, _)| account);
                earlier
                    .filter(|it| (it.role, it.standing) == (role, Standing::Invited))
                    .ok_or(Refusal::NameTaken)?
            }
        };
        self.link(account, format!("invited {name} as {}", word_for(role))).await
    }

    pub async fn reset(&self, account: Account) -> Result<(Account, String)> {
        let did = format!("reset {}", account.name);
        self.link(account, did).await
    }

    pub async fn spare_the_last_admin(&self, account: &Account) -> Result<()> {
        let is_admin = |it: &Account| (it.role, it.standing) == (Role::Admin, Standing::Active);
        let admins = self.store.accounts().await?.into_iter().filter(is_admin).count();
        anyhow::ensure!(!is_admin(account) || admins > 1, Refusal::LastAdmin);
        Ok(())
    }

    pub async fn set_disabled(&self, account: &Account, is_disabled: bool) -> Result<()> {
        if is_disabled {
            self.spare_the_last_admin(account).await?;
        }
        let did = format!("{} {}", if is_disabled { "disabled" } else { "enabled" }, account.name);
        self.store.set_disabled(account.id, is_disabled, &Act::new(self.name, did, self.now)?).await
    }

    /// A link for the first admin, until there is one who can sign in.
    pub async fn first_link(&self) -> Result<Option<String>> {
        let admins = Vec::from_iter(
            self.store.accounts().await?.into_iter().filter(|it| it.role == Role::Admin),
        );
        let (_, path) = match admins.first() {
            _ if admins.iter().any(|it| it.standing == Standing::Active) => return Ok(None),
            Some(first) => self.reset(first.clone()).await?,
            None => self.invite("Admin", Role::Admin).await?,
        };
        Ok(Some(path))
    }

    async fn link(&self, account: Account, did: String) -> Result<(Account, String)> {
        let token = self.store.reset(&account, &Act::new(self.name, did, self.now)?).await?;
        let path = link_path(&account, &token);
        Ok((Account { standing: Standing::Invited, ..account }, path))
    }
}
