//! `figurines accounts`. It works whether or not the server is running.

use anyhow::{Context, Result};
use figurines_core::api::{Role, from_word, word_for};

use crate::accounts::Manager;

#[derive(Debug, clap::Args)]
pub struct Accounts {
    #[command(flatten)]
    place: super::Place,
    /// Without one, the accounts are listed
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Add a person or a display, and print their link
    Invite {
        name: String,
        /// admin, operator, author, projector, spectator or kiosk
        #[arg(long, value_parser = role)]
        role: Role,
    },
    /// Withdraw a password and all links and sessions, and print a new link
    Reset { name: String },
    /// Shut an account out at once
    Disable { name: String },
    /// Let a disabled account back in
    Enable { name: String },
}

fn role(word: &str) -> Result<Role, String> {
    from_word(&word.to_lowercase())
        .map_err(|_| format!("use one of {}", Role::ALL.map(word_for).join(", ")))
}

impl Accounts {
    pub async fn run(self) -> Result<()> {
        let store = self.place.open_run().await?;
        let settings = self.place.settings().await?;
        let manager =
            Manager { store: &store, name: "The command line", now: crate::clock::machine_time() };
        let named = async |name: &str| {
            let found = store.account_named(name).await?.map(|(account, _)| account);
            found.with_context(|| format!("there is no account named {name}"))
        };
        let link = match &self.action {
            Some(Action::Invite { name, role }) => Some(manager.invite(name, *role).await?),
            Some(Action::Reset { name }) => Some(manager.reset(named(name).await?).await?),
            Some(Action::Disable { name }) => {
                manager.set_disabled(&named(name).await?, true).await.map(|()| None)?
            }
            Some(Action::Enable { name }) => {
                manager.set_disabled(&named(name).await?, false).await.map(|()| None)?
            }
            None => None,
        };
        match link {
            Some((_, path)) => {
                println!(
                    "{}{path}",
                    settings.public_url().unwrap_or(&format!("http://{}", super::USUAL_ADDRESS))
                );
            }
            None => {
                for it in store.accounts().await? {
                    println!("{:10} {:9} {}", word_for(it.role), word_for(it.standing), it.name);
                }
            }
        }
        store.close().await;
        Ok(())
    }
}
