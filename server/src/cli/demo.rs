//! `figurines demo`.

use anyhow::{Context, Result};
use serde_json::json;

use crate::host::{Host, system_clock};
use crate::settings::Settings;
use crate::store::Store;
use crate::{crowd, serving, towns};

const SCHEDULE: &str = "demo";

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
        let (store, clock) = (Store::in_folder(folder.path()).await?, system_clock());
        let settings = Settings { schedule: Some(SCHEDULE.into()), ..Settings::default() };
        let troupe =
            crowd::rehearse_the_morning(&store, &settings, towns::release(None)?, clock()).await?;
        let (host, engine) = Host::take_over(store, clock).await?;

        let (link, town) = (serving::link(&listener)?, &*engine.game().release().town.about.name);
        let (home, board) = (format!("{link}/"), format!("{link}/board"));
        if self.json {
            println!("{}", json!({ "home": home, "board": board }));
        } else {
            println!("{town} is open.\n\n  Join and play  {home}\n  The board      {board}\n");
            println!("Ctrl-C ends the demo, and nothing of it is kept.");
        }
        tokio::spawn(crowd::keep_lively(host.clone(), troupe));
        serving::run(host, engine, &settings.gateway, listener).await
    }
}
