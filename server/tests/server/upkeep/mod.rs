//! What a month in a venue brings.

mod archive;
mod backups;
mod clock;
mod failover;
mod faults;
mod ledger;
mod log;
mod migrations;
mod releases;

use serde_json::json;

use crate::process::{Server, joining, phone_of, post, until};

fn join(server: &Server, name: &str) {
    assert_eq!(post(&server.url, "/api/v1/phone", &joining(name)).unwrap().0, 200);
}

/// Says whether it was acknowledged.
fn text(server: &Server, name: &str, id: &str, words: &str) -> bool {
    let body = json!({ "id": id, "from": phone_of(name), "text": words });
    post(&server.url, "/sms/simulator", &body).is_some_and(|(status, _)| status == 200)
}

/// Waits until a phone has been sent these words, and gives how often.
#[track_caller]
fn awaits(server: &Server, name: &str, words: &str) -> usize {
    until(words, || {
        let (_, phone) =
            post(&server.url, "/api/v1/phone/texts", &json!({ "phone": phone_of(name) }))?;
        let lines = phone["lines"].as_array()?.iter().filter(|it| it["direction"] == "out");
        Some(lines.map(|it| it["text"].as_str().unwrap().matches(words).count()).sum())
            .filter(|&count| count > 0)
    })
}

/// Ada and Bo, who can hear each other.
fn join_both(server: &Server) {
    for name in ["Ada", "Bo"] {
        join(server, name);
        awaits(server, name, "Welcome");
    }
}
