//! A real run with its staff, and visitors who sign up at its desk.

use serde_json::{Value, json};

use crate::database::Database;
use crate::process::{Browser, Server, token, until};

pub struct Venue {
    pub server: Server,
    pub admin: Browser,
    pub operator: Browser,
}

pub struct Visitor {
    pub key: String,
    pub number: &'static str,
    pub player: u64,
}

pub fn form(key: &str, nickname: &str, number: &str) -> Value {
    let consent = json!({ "play": true, "screen": true, "research": true });
    json!({ "key": key, "number": number, "entry": { "registration": { "nickname": nickname, "description": "a visitor", "consent": consent } } })
}

/// The setting for a time zone in which it is now between 13:00 and 14:00.
pub fn in_the_afternoon() -> String {
    format!("time_zone = 'Etc/GMT{:+}'", jiff::Timestamp::now().as_second() / 3_600 % 24 - 13)
}

fn in_britain(settings: &str) -> String {
    let gateway = if settings.contains("kind = ") { "" } else { "gateway.kind = 'simulator'" };
    format!("region = 'GB'\n{gateway}\n{settings}")
}

impl Venue {
    /// It is on the simulator, unless the settings name a gateway.
    pub fn open(database: &Database, settings: &str) -> Self {
        Self::of(Server::with(database, &in_britain(settings)))
    }

    /// A run that has been open before.
    pub fn reopen(database: &Database, settings: &str) -> Self {
        let server = Server::again(database, &in_britain(settings));
        Self { admin: server.sign_in("Root"), operator: server.sign_in("Olive"), server }
    }

    pub fn of(mut server: Server) -> Self {
        let admin = server.first_admin();
        Self { operator: server.invite(&admin, "Olive", "operator"), server, admin }
    }

    pub fn text(&self, number: &str, text: &str) {
        self.admin.ok("/simulator", json!({ "id": token(), "number": number, "text": text }));
    }

    /// What the server has written itself, as the simulator shows it.
    pub fn notes(&self) -> Vec<String> {
        let traffic = self.admin.get("/traffic");
        let notes = traffic["texts"].as_array().unwrap().iter().filter(|it| it["player"].is_null());
        notes.map(|it| it["line"]["text"].as_str().unwrap().to_owned()).collect()
    }

    pub fn needs(&self, kind: &str) -> Vec<Value> {
        self.operator.get("/today")["needs"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["kind"] == kind)
            .cloned()
            .collect()
    }

    pub fn join(&self, nickname: &str, number: &'static str) -> Visitor {
        self.join_with(form(&token(), nickname, number), number)
    }

    pub fn join_with(&self, form: Value, number: &'static str) -> Visitor {
        self.join_by(form, number, |code| self.text(number, code))
    }

    pub fn troubles(&self) -> String {
        self.operator.get("/today")["troubles"].to_string()
    }

    #[track_caller]
    pub fn awaits_trouble(&self, words: &str) {
        until(words, || self.troubles().contains(words).then_some(()));
    }

    /// Waits until the last text with these words has this status.
    #[track_caller]
    pub fn awaits_as(&self, visitor: &Visitor, words: &str, status: &str) -> Value {
        until(&format!("{words} to be {status}"), || {
            self.received(visitor, words).pop().filter(|it| it["delivery"] == status)
        })
    }

    /// `prove` texts the code that it is given.
    pub fn join_by(&self, form: Value, number: &'static str, prove: impl FnOnce(&str)) -> Visitor {
        let progress = self.operator.ok("/sign-ups", form.clone());
        prove(progress["unproved"]["code"].as_str().unwrap());
        let approval = json!({ "id": self.needs("sign_up")[0]["sign_up"], "registration": form["entry"]["registration"] });
        let player = self.operator.ok("/sign-ups/approve", approval)["player"].as_u64().unwrap();
        let visitor = Visitor { key: form["key"].as_str().unwrap().into(), number, player };
        self.awaits(&visitor, "Welcome");
        visitor
    }

    /// A browser that has followed the code on a visitor's card.
    pub fn signed_in(&self, visitor: &Visitor) -> Browser {
        let browser = self.server.browser();
        let card = self.operator.page(&format!("/cards?player={}", visitor.player)).text;
        browser.page(card[card.find("/play/enter/").unwrap()..].split('"').next().unwrap());
        browser
    }

    pub fn write(&self, visitor: &Visitor, words: &str) {
        self.operator
            .order(json!({ "write": { "to": { "player": visitor.player }, "text": words } }));
    }

    pub fn has_stopped(&self, visitor: &Visitor) -> bool {
        self.operator.get(&format!("/player?player={}", visitor.player))["has_stopped"] == true
    }

    pub fn received(&self, visitor: &Visitor, words: &str) -> Vec<Value> {
        let lines = self.operator.get(&format!("/player/texts?player={}", visitor.player));
        let has_them =
            |it: &&Value| it["direction"] == "out" && it["text"].as_str().unwrap().contains(words);
        lines.as_array().unwrap().iter().filter(has_them).cloned().collect()
    }

    #[track_caller]
    pub fn awaits(&self, visitor: &Visitor, words: &str) -> Value {
        until(words, || self.received(visitor, words).pop())
    }
}
