//! Through real Kannel, whose fake SMSC is a socket with a text on each line.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use super::mock::Mock;
use super::rig::Form;
use super::{ADA, BO};
use crate::database::{Database, TOWN};
use crate::process::{Server, outcome, token, until};
use crate::venue::{Venue, Visitor, form};

const SECRET: &str = "a-token-of-some-length";

const SPEECH: &str = "Καλημέρα σε όλους, η θάλασσα έφυγε πάλι σήμερα 🐺 και κανείς δεν ξέρει πού πήγε ούτε πότε θα γυρίσει";

struct Daemon(Child);

impl Drop for Daemon {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn connect(port: u16) -> TcpStream {
    until("Kannel to listen", || TcpStream::connect(("127.0.0.1", port)).ok())
}

#[test]
fn a_game_is_played_through_kannel() {
    let Some(programs) = std::env::var_os("FIGURINES_TEST_KANNEL") else {
        return eprintln!("skipped: there is no Kannel; run ./x test");
    };
    for recodes in ["true", "false"] {
        play(Path::new(&programs), recodes);
    }
}

fn play(programs: &Path, recodes: &str) {
    let database = Database::sqlite();
    let listeners = [(); 5].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let [admin, link, phone, send, game] = listeners.map(|it| it.local_addr().unwrap().port());
    let settings = format!(
        "region = 'GB'\npublic_url = 'http://127.0.0.1:{game}'\n[gateway]\nkind = 'kannel'\nbase_url = 'http://127.0.0.1:{send}'\n\
         from = '+447700900000'\nuser = 'figurines'\npassword = 'sending'\nsecret = '{SECRET}'\nrate = 100"
    );
    let mut command = database.command("serve");
    command.args(["--listen", &format!("127.0.0.1:{game}"), "--town", TOWN]);
    let venue = Venue::of(Server::spawn(&database, &settings, command));
    let (is_well, said) = outcome(database.command("doctor").args(["--players", "2"]));
    assert!(!is_well && said.contains("FAULT Gateway: it cannot be reached"), "{said}");

    let mut conf = include_str!("kannel.conf")
        .replace("RECODES", recodes)
        .replace("GET_URL", said.lines().find(|it| it.contains("get-url")).unwrap().trim());
    for (name, port) in
        [("ADMIN_PORT", admin), ("BOX_PORT", link), ("PHONE_PORT", phone), ("SEND_PORT", send)]
    {
        conf = conf.replace(name, &port.to_string());
    }
    std::fs::write(database.folder.path().join("kannel.conf"), conf).unwrap();
    let start = |name| {
        Daemon(
            Command::new(programs.join(name))
                .args(["-v", "4", "kannel.conf"])
                .current_dir(database.folder.path())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        )
    };
    let _bearerbox = start("bearerbox");
    let phones = connect(phone);
    connect(link);
    let _smsbox = start("smsbox");
    let _ = connect(send);
    until("the doctor's blessing", || {
        outcome(database.command("doctor").args(["--players", "2"])).0.then_some(())
    });

    let text = |from: &str, line: &str| writeln!(&phones, "{from} +447700900000 {line}").unwrap();
    let join = |name, number| {
        venue.join_by(form(&token(), name, number), number, |code| {
            text(number, &format!("text {code}"));
            until("the proof", || venue.needs("sign_up").pop());
        })
    };
    let ada = join("Ada", ADA);
    let bo = join("Bo", BO);
    for visitor in [&ada, &bo] {
        text(visitor.number, "text GO  mill");
        venue.awaits_as(visitor, "You are at the mill", "delivered");
    }
    let utf16 = Vec::from_iter(format!("say {SPEECH}").encode_utf16().flat_map(u16::to_be_bytes));
    text(ADA, &format!("ucs2 {}", percent_encode(&utf16, NON_ALPHANUMERIC)));
    let written = venue.awaits_as(&bo, SPEECH, "delivered");

    // Bo's phone gets it in parts, which it joins.
    phones.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let mut lines = BufReader::new(&phones).split(b'\n');
    let mut joined = Vec::new();
    let wanted =
        Vec::from_iter(written["text"].as_str().unwrap().encode_utf16().flat_map(u16::to_be_bytes));
    while joined.len() < wanted.len() {
        let line = String::from_utf8_lossy(&lines.next().unwrap().unwrap()).into_owned();
        if let Some((_, part)) = line.split_once(" data ").filter(|(head, _)| head.contains(BO)) {
            joined.extend(percent_decode_str(&part.replace('+', " ")));
        }
    }
    assert_eq!(joined, wanted);
    assert_eq!(
        venue
            .server
            .browser()
            .page("/sms/kannel?token=guess&id=1&from=%2B447400123451&text=leave")
            .status,
        403
    );
}

/// A run whose Kannel takes every text, but those that name one of its other answers.
fn with_mock(database: &Database) -> (Venue, Visitor, Arc<Mutex<Vec<Form>>>, Mock) {
    let sent = Arc::<Mutex<Vec<Form>>>::default();
    let taken = sent.clone();
    let mock = Mock::start(move |request| {
        let (status, words) = match &request.query["text"] {
            text if text.contains("no link") => (202, "3: Queued for later delivery"),
            text if text.contains("no route") => (403, "Not routable. Do not try again."),
            _ => (202, "0: Accepted for delivery"),
        };
        taken.lock().unwrap().push(request.query);
        (status, words.into())
    });
    let settings = format!(
        "public_url = 'https://game.example.org'\n[gateway]\nkind = 'kannel'\nbase_url = '{}'\nfrom = '+447700900000'\n\
         user = 'u'\npassword = 'p'\nsecret = '{SECRET}'\nrate = 100\nretry_after = '20ms'",
        mock.url
    );
    let venue = Venue::open(database, &settings);
    let ada = join_by_hook(&venue, "Ada", ADA);
    (venue, ada, sent, mock)
}

fn join_by_hook(venue: &Venue, name: &str, number: &'static str) -> Visitor {
    let visitor = venue.join_by(form(&token(), name, number), number, |code| {
        venue.server.browser().page(&format!(
            "/sms/kannel?token={SECRET}&id={code}&from=%2B{}&text={code}",
            &number[1..]
        ));
    });
    venue.awaits_as(&visitor, "Welcome", "sent");
    visitor
}

#[test]
fn a_text_in_kannels_own_queue_is_not_yet_sent_and_the_rest_wait_on_disk() {
    let database = Database::sqlite();
    let (venue, ada, sent, _mock) = with_mock(&database);
    let bo = join_by_hook(&venue, "Bo", BO);
    venue.write(&ada, "no link");
    venue.awaits_trouble("link to the carrier is down");
    venue.write(&bo, "behind it");
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(
        [venue.awaits(&ada, "no link"), venue.awaits(&bo, "behind it")]
            .map(|it| it["delivery"].clone()),
        ["sending", "queued"]
    );
    let queued = sent.lock().unwrap().pop().unwrap();
    assert_eq!(queued["validity"], "60");
    let report = queued["dlr-url"]
        .replace("https://game.example.org", "")
        .replace("%d", "8")
        .replace("%A", "ACK");
    assert_eq!(venue.server.browser().page(&report).status, 200);
    venue.awaits_as(&bo, "behind it", "sent");
    assert_eq!(venue.awaits(&ada, "no link")["delivery"], "sent");
}

#[test]
fn a_number_that_kannel_cannot_route_is_not_taken_for_a_wrong_password() {
    let database = Database::sqlite();
    let (venue, ada, _, _mock) = with_mock(&database);
    let bo = join_by_hook(&venue, "Bo", BO);
    venue.write(&ada, "no route");
    venue.awaits_trouble("no route to the number");
    venue.write(&bo, "carry on");
    venue.awaits_as(&bo, "carry on", "sent");
    venue.awaits_as(&ada, "no route", "failed");
}
