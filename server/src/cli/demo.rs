//! `figurines demo`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use figurines_core::ids::{PlayerId, ScheduleId};
use figurines_core::protocol::{Role, word_for};
use figurines_core::town::Release;
use serde_json::Value;

use crate::db::Db;
use crate::engine::ServerId;
use crate::features::{accounts, demo, home, play};
use crate::http::markup;
use crate::http::passes::{self, Holder, PassKind};
use crate::settings::{GatewaySettings, Settings, SignUp};
use crate::{app, towns};

const SCHEDULE: &str = "demo";
/// Each link's key in JSON, its title, and whom it signs in.
const PAGES: [(&str, &str, Role); 5] = [
    ("join", "Sign-up desk", Role::Kiosk),
    ("operate", "Console", Role::Admin),
    ("author", "Studio", Role::Author),
    ("board", "Board", Role::Projector),
    ("spectate", "Spectator screen", Role::Spectator),
];

#[derive(clap::Args)]
pub struct Demo {
    /// A bundled piece by its name, or a town's folder or file [default: the bundled town]
    #[arg(long, value_name = "TOWN")]
    town: Option<PathBuf>,
    /// One of its schedules that has `lasts` [default: `demo`, or else its first such]
    #[arg(long, value_name = "ID")]
    schedule: Option<String>,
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
            match app::listen(self.listen.as_deref().unwrap_or(super::USUAL_ADDRESS)).await {
                Err(_) if self.listen.is_none() => app::listen("127.0.0.1:0").await?,
                listener => listener?,
            };
        let folder = tempfile::tempdir().context("cannot make a temporary folder for the demo")?;
        let db = Db::in_folder(folder.path()).await?;
        let clock = crate::clock::steady(None);
        let release = towns::release(self.town.as_deref())?;
        let settings = Settings {
            schedule: Some(schedule(&release, self.schedule.as_deref())?),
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
        let now = clock.now();
        let is_open_to_all = release.town.joining.is_some();
        let troupe = demo::rehearse_the_morning(&db, app::HOOKS, &settings, release, now).await?;
        let (services, engine) =
            app::start(db.clone(), settings, clock, ServerId::default()).await?;
        let site = app::link(&listener)?;
        // The first bot has the longest story.
        let path = if is_open_to_all {
            markup::WAY_IN.to_owned()
        } else {
            play::card_path(&db, PlayerId(1), now).await?
        };
        let mut links = vec![Link { key: "play", title: "A player's page", path }];
        for (key, title, role) in PAGES {
            let account = accounts::add(&db, &format!("Demo {}", word_for(role)), role).await?;
            let token =
                passes::issue(&db, PassKind::Link, Holder::Account(account.id), now).await?;
            links.push(Link { key, title, path: format!("/enter/{}", token.as_str()) });
        }
        let titled = links.iter().map(|it| (it.title.to_owned(), it.path.clone())).collect();
        home::DEMO_LINKS.set(&db, &titled).await?;
        links.insert(0, Link { key: "home", title: "Join and play", path: "/".into() });
        if self.json {
            let urls = links.iter().map(|it| (it.key, site.clone() + &it.path));
            println!("{}", Value::from_iter(urls));
        } else {
            println!("{} is open.\n", services.engine.release().town.title());
            links.iter().for_each(|it| println!("  {:16} {site}{}", it.title, it.path));
            println!("\nCtrl-C ends the demo, and nothing of it is kept.");
        }
        let bots = demo::keep_lively(services.clone(), troupe);
        app::Server::on(listener)?.serve(services, engine.run(), bots).await?;
        db.close().await;
        Ok(())
    }
}

fn schedule(release: &Release, wanted: Option<&str>) -> Result<ScheduleId> {
    let fitting = Vec::from_iter(
        release.town.schedules.iter().filter(|it| it.lasts.is_some()).map(|it| &it.id),
    );
    let named = fitting.iter().find(|it| it.as_str() == wanted.unwrap_or(SCHEDULE));
    let found = named.or(fitting.first().filter(|_| wanted.is_none()));
    found.map(|&it| it.clone()).with_context(|| {
        match Vec::from_iter(fitting.iter().map(|it| format!("`{it}`"))).join(", ") {
            known if known.is_empty() => {
                "a demo opens at once, so give the town a schedule with `lasts`".to_owned()
            }
            known => format!("the town has no such schedule with `lasts`; it has: {known}"),
        }
    })
}

struct Link {
    key: &'static str,
    title: &'static str,
    path: String,
}
