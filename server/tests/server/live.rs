//! What an open page is told, and what it is not.

use std::net::TcpStream;
use std::time::Duration;

use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, Message, WebSocket};

use crate::database::Database;
use crate::process::{Browser, token};
use crate::venue::Venue;

pub struct OpenPage(WebSocket<TcpStream>);

impl OpenPage {
    /// Returns once it has had its first cue.
    pub fn of(venue: &Venue, browser: &Browser, watch: &str) -> Self {
        let address = venue.server.url.strip_prefix("http://").unwrap();
        let mut request = format!("ws://{address}/api/v1/live").into_client_request().unwrap();
        request.headers_mut().insert("cookie", browser.cookie().parse().unwrap());
        let stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let mut page = Self(tungstenite::client(request, stream).unwrap().0);
        page.0.send(Message::text(json!(watch).to_string())).unwrap();
        assert_eq!(page.next(), "changed");
        page
    }

    fn next(&mut self) -> Value {
        serde_json::from_slice(&self.0.read().unwrap().into_data()).unwrap()
    }

    /// All that it is sent, up to the first update that has these words.
    fn until(&mut self, words: &str) -> Vec<Value> {
        let mut updates = vec![self.next()];
        while !updates.last().unwrap().to_string().contains(words) {
            updates.push(self.next());
        }
        updates
    }
}

fn lines(updates: &[Value]) -> Vec<Value> {
    updates.iter().filter_map(|it| it["news"]["lines"].as_array()).flatten().cloned().collect()
}

#[test]
fn a_page_is_sent_its_own_players_lines_and_nobody_elses() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let [ada, bo] = [("Ada", "+447400123451"), ("Bo", "+447400123452")]
        .map(|(name, number)| venue.join(name, number));
    let browsers = [&ada, &bo].map(|it| venue.signed_in(it));
    let [mut adas, mut bos] = browsers.each_ref().map(|it| OpenPage::of(&venue, it, "story"));
    let mut script = OpenPage::of(&venue, &browsers[0], "own");

    browsers[0].ok("/play/deeds", json!({ "id": token(), "wish": { "text": "go mill" } }));
    let updates = adas.until("You are at the mill");
    let story = browsers[0].get("/play/story")["lines"].as_array().unwrap().clone();
    let told = |lines: &[Value]| {
        Vec::from_iter(
            lines.iter().map(|it| json!([it[0], it[1]["id"], it[1]["at"], it[1]["text"]])),
        )
    };
    let pushed = told(&lines(&updates));
    assert_eq!(pushed[0][3], "go mill");
    assert!(told(&story).ends_with(&pushed));
    assert_eq!(updates.last().unwrap()["news"]["situation"]["place"][0], "the mill");
    script.until("changed");

    venue.write(&bo, "For Bo alone.");
    let updates = bos.until("For Bo alone.");
    assert_eq!(lines(&updates).len(), 1);
    assert!(updates.iter().all(|it| it != "changed"));
}

#[test]
fn a_page_whose_card_is_cancelled_is_told_no_more() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let mut page = OpenPage::of(&venue, &venue.signed_in(&ada), "story");
    venue.operator.ok("/player/card/cancel", json!({ "player": 1 }));
    venue.write(&ada, "A secret.");
    assert!(!json!(page.until("refused")).to_string().contains("A secret."));
}
