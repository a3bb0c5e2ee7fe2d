//! `figurines demo`.

use anyhow::{Context, Result};
use figurines_core::api::{Role, word_for};
use figurines_core::ids::PlayerId;
use serde_json::Value;

use crate::gateway::GatewaySettings;
use crate::host::Host;
use crate::settings::{Settings, SignUp};
use crate::store::{Fact, PassKind, Store};
use crate::{crowd, serving, towns};

const SCHEDULE: &str = "demo";
/// Each link's key in JSON, its title, and whom it signs in.
const PAGES: [(&str, &str, Role); 5] = [
    ("join", "Sign-up desk", Role::Kiosk),
    ("operate", "Console", Role::Admin),
    ("author", "Studio", Role::Author),
    ("board", "Board", Role::Projector),
    ("spectate", "Spectator screen", Role::Spectator),
];

#[derive(Debug, clap::Args)]
pub struct Demo {
    /// [default: 127.0.0.1:8080, or any free port if that is taken]
    #[arg(long, value_name = "ADDR")]
    listen: Option<String>,
    /// Print the links as one line of JSON
    #[arg(long)]
    json: bool,
}

impl Demo {
    pub async fn run(self) -> Result<()> {
        let listener =
            match serving::listen(self.listen.as_deref().unwrap_or(super::USUAL_ADDRESS)).await {
                Err(_) if self.listen.is_none() => serving::listen("127.0.0.1:0").await?,
                listener => listener?,
            };
        let folder = tempfile::tempdir().context("cannot make a temporary folder for the demo")?;
        let (store, clock) = (Store::in_folder(folder.path()).await?, crate::clock::steady(None));
        let settings = Settings {
            schedule: Some(SCHEDULE.into()),
            region: Some("GB".into()),
            demo: true,
            organiser: Some("the Figurines demo".into()),
            sign_up: SignUp { minors: true, ..SignUp::default() },
            // From a range that is kept for fiction.
            gateway: GatewaySettings {
                from: Some("+447700900000".into()),
                ..GatewaySettings::default()
            },
            ..Settings::default()
        };
        let troupe =
            crowd::rehearse_the_morning(&store, &settings, towns::release(None)?, clock.now())
                .await?;
        let (host, engine) = Host::take_over(store, settings, clock).await?;
        let link = serving::link(&listener)?;
        let mut links = vec![("home", "Join and play", format!("{link}/"))];
        // The first bot has the longest story.
        links.push((
            "play",
            "A player's page",
            format!("{link}{}", host.store().card_path(PlayerId(1), host.now()).await?),
        ));
        for (key, title, role) in PAGES {
            let account =
                host.store().add_account(&format!("Demo {}", word_for(role)), role).await?;
            let token = host
                .store()
                .issue(PassKind::Link, account.context("no account")?.id.0, host.now())
                .await?;
            links.push((key, title, format!("{link}/enter/{}", token.as_str())));
        }
        host.store()
            .set_fact(
                Fact::DemoLinks,
                &Vec::from_iter(links[1..].iter().map(|it| (it.1, &it.2[link.len()..]))),
            )
            .await?;
        if self.json {
            println!("{}", Value::from_iter(links.into_iter().map(|(key, _, link)| (key, link))));
        } else {
            println!("{} is open.\n", &*engine.game().release().town.about.name);
            links.iter().for_each(|(_, title, link)| println!("  {title:16} {link}"));
            println!("\nCtrl-C ends the demo, and nothing of it is kept.");
        }
        tokio::spawn(crowd::keep_lively(host.clone(), troupe));
        serving::run(host, engine.run(), listener).await
    }
}
