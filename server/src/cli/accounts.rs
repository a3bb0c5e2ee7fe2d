//! `figurines accounts`. It works whether or not the server is running.

use anyhow::{Context, Result};
use figurines_core::protocol::{Role, from_word, word_for};

use crate::features::accounts::{self, Manager};
use crate::features::settings;

#[derive(clap::Args)]
pub struct Accounts {
    #[command(flatten)]
    location: super::Location,
    /// Without one, the accounts are listed
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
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
        let db = self.location.open_run().await?;
        let settings = settings::load(&db, &self.location.sources().await?).await?;
        let manager =
            Manager { db: &db, name: "The command line", now: crate::clock::machine_time() };
        let named = async |name: &str| {
            accounts::named(&db, name)
                .await?
                .with_context(|| format!("there is no account named {name}"))
        };
        let invitation = match &self.action {
            Some(Action::Invite { name, role }) => Some(manager.invite(name, *role).await??),
            Some(Action::Reset { name }) => Some(manager.reset(named(name).await?).await?),
            Some(action @ (Action::Disable { name } | Action::Enable { name })) => {
                let is_disabled = matches!(action, Action::Disable { .. });
                manager.set_disabled(&named(name).await?, is_disabled).await?.map(|()| None)?
            }
            None => None,
        };
        if let Some(invitation) = invitation {
            let local = format!("http://{}", super::USUAL_ADDRESS);
            println!("{}{}", settings.public_url().unwrap_or(&local), invitation.path);
        } else {
            for it in accounts::all(&db).await? {
                println!("{:10} {:9} {}", word_for(it.role), word_for(it.standing), it.name);
            }
        }
        db.close().await;
        Ok(())
    }
}
