//! A production's whole life from the console: its set-up, its calendar, its groups and its runs.

mod calendar;
mod desk;
mod groups;
mod https;
mod runs;
mod settings;

use serde_json::{Value, json};

use crate::database::{Database, TOWN};
use crate::process::{Browser, Reply, Server};
use crate::venue::Venue;

/// The test town, with schedules that have dates. They are open round the clock.
fn dated_town(database: &Database) -> std::path::PathBuf {
    let town = std::fs::read_to_string(TOWN).unwrap();
    let dated = town.replace("lasts = \"24h\"", "days = 4\nopens = '00:00'\ncloses = '00:00'");
    let path = database.folder.path().join("dated.toml");
    std::fs::write(&path, dated).unwrap();
    path
}

/// It is the afternoon, wherever the test runs.
fn in_the_afternoon(settings: &str) -> String {
    format!(
        "{}\nregion = 'GB'\ngateway.kind = 'simulator'\n{settings}",
        crate::venue::in_the_afternoon()
    )
}

fn dated(database: &Database, settings: &str) -> Venue {
    Venue::of(Server::staging(database, &in_the_afternoon(settings), &dated_town(database)))
}

/// Sets each key from whatever it is now.
fn set(admin: &Browser, changes: &[(&str, &str)]) -> Reply {
    let present = admin.get("/settings");
    let changes =
        changes.iter().map(|&(key, to)| (key, json!({ "from": present[key]["value"], "to": to })));
    admin.post("/settings", json!({ "changes": Value::from_iter(changes) }))
}
