//! The real binary, and a phone that talks to it.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::database::{Database, TOWN};

pub fn figurines() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_figurines"));
    command.env_remove("FIGURINES_DATABASE_URL");
    command
}

/// It is killed when it is dropped, with SIGKILL.
pub struct Server {
    child: Child,
    pub url: String,
}

impl Server {
    pub fn start(database: &Database) -> Self {
        let log = File::options()
            .create(true)
            .append(true)
            .open(database.folder.path().join("log"))
            .unwrap();
        let mut child = figurines()
            .args(["serve", "--town", TOWN, "--listen", "127.0.0.1:0", "--data"])
            .arg(database.folder.path())
            .args(database.url.iter().flat_map(|url| ["--database-url", url]))
            .stdout(Stdio::piped())
            .stderr(log)
            .spawn()
            .unwrap();
        let greeting = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let mut server = Self { child, url: String::new() };
        let greeting = greeting.unwrap_or_else(|| panic!("{}", log_of(database))).unwrap();
        server.url = greeting.rsplit(' ').next().unwrap().trim_end_matches('/').to_owned();
        server
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.child.kill().unwrap();
        self.child.wait().unwrap();
    }
}

pub fn log_of(database: &Database) -> String {
    std::fs::read_to_string(database.folder.path().join("log")).unwrap()
}

pub fn agent() -> ureq::Agent {
    let config = ureq::Agent::config_builder().proxy(None).http_status_as_error(false);
    config.timeout_global(Some(Duration::from_secs(30))).build().into()
}

/// The status and the body, or none if there was no answer.
pub fn post(url: &str, path: &str, body: &Value) -> Option<(u16, Value)> {
    let mut response = agent().post(format!("{url}{path}")).send_json(body).ok()?;
    Some((response.status().as_u16(), response.body_mut().read_json().unwrap_or_default()))
}

pub fn phone_of(name: &str) -> String {
    format!("secret-phone-of-{name}")
}

pub fn joining(name: &str) -> Value {
    json!({
        "phone": phone_of(name),
        "registration": { "nickname": name, "description": "a visitor", "consent": { "play": true } },
    })
}
