//! Crowds, and those who only take up room.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::Command;

use serde_json::json;

use crate::database::{Database, TOWN, strings};
use crate::process::{METRICS_TOKEN, Server, joining, post, token};
use crate::venue::{Venue, form};

#[tokio::test]
async fn three_hundred_visitors_behind_one_address_all_get_in_and_a_guesser_does_not() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let db = database.open().await.unwrap();
    let numbers = Vec::from_iter((0..300).map(|nth| format!("+447400123{nth:03}")));
    for (nth, number) in (0_u16..).zip(&numbers) {
        let letter = |it: u16| char::from(b"bdghjlmprtvwz"[usize::from(it % 13)]);
        let name = format!("Zo{}o{}o{}", letter(nth), letter(nth / 13), letter(nth / 169));
        let visitor = venue.server.browser();
        let form = form(&token(), &name, number);
        let progress = visitor.ok("/sign-ups", form.clone());
        venue.text(number, progress["unproved"]["code"].as_str().unwrap());
        let id = strings(&db, "SELECT id FROM sign_ups WHERE stage = 'proved'").await.remove(0);
        venue.operator.ok(
            "/sign-ups/approve",
            json!({ "id": id, "registration": form["entry"]["registration"] }),
        );
    }
    let enter = |number: &str, code: &str| {
        venue
            .server
            .browser()
            .post("/play/session", json!({ "number": number, "code": code }))
            .status
    };
    for (nth, number) in numbers.iter().enumerate() {
        venue.server.browser().ok("/play/code", json!({ "number": number }));
        let code = loop {
            let query = "SELECT body FROM notes JOIN contacts ON contacts.id = contact WHERE address = $1 AND body LIKE '%code%'";
            let text =
                sqlx::query_scalar::<_, String>(query).bind(number).fetch_optional(db.pool());
            if let Some(text) = text.await.unwrap() {
                break String::from_iter(text.chars().filter(char::is_ascii_digit).take(6));
            }
        };
        // Everyone's thumb slips once.
        assert_eq!([enter(number, "0"), enter(number, &code)], [422, 200], "visitor {nth}");
    }
    let guesses = Vec::from_iter(numbers[..50].iter().map(|it| enter(it, "000000")));
    assert_eq!((guesses[0], guesses.contains(&429)), (422, true));
}

#[test]
fn metrics_are_for_their_token_and_for_admins() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let status = |token: &str| {
        server
            .browser()
            .request("GET", "/metrics", &[("authorization", &format!("Bearer {token}"))], None)
            .status
    };
    assert_eq!([status(METRICS_TOKEN), status("a-guess"), status("")], [200, 401, 401]);
}

fn serve_with_files(database: &Database, soft: u32, hard: u32) -> Server {
    let mut command = Command::new("prlimit");
    command.args([&format!("--nofile={soft}:{hard}"), env!("CARGO_BIN_EXE_figurines")]);
    command.args(database.command("serve").get_args()).args([
        "--listen",
        "127.0.0.1:0",
        "--town",
        TOWN,
    ]);
    Server::spawn(database, "demo = true", command)
}

/// A page's socket, if the server takes it.
fn live_page(server: &Server) -> Option<TcpStream> {
    let address = server.url.strip_prefix("http://").unwrap();
    let mut socket = TcpStream::connect(address).unwrap();
    let mut status = [0; 12];
    socket.set_read_timeout(Some(std::time::Duration::from_secs(20))).unwrap();
    write!(socket, "GET /api/v1/live HTTP/1.1\r\nhost: {address}\r\nconnection: upgrade\r\nupgrade: websocket\r\nsec-websocket-version: 13\r\nsec-websocket-key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n").unwrap();
    socket.read_exact(&mut status).unwrap();
    // One frame of text, with a mask of zeros. A page that watches nothing is soon dropped.
    let watch = br#"{"board":{"follow":null,"screen":""}}"#;
    _ = socket.write_all(&[&[0x81, 0x80 | watch.len() as u8, 0, 0, 0, 0], &watch[..]].concat());
    status.ends_with(b"101").then_some(socket)
}

#[cfg(target_os = "linux")]
#[test]
fn the_limit_on_open_files_is_raised() {
    let database = Database::sqlite();
    let server = serve_with_files(&database, 200, 1_024);
    let pages = Vec::from_iter((0..250).map(|_| live_page(&server)));
    assert!(pages.iter().all(Option::is_some));
}

#[cfg(target_os = "linux")]
#[test]
fn pages_and_idle_connections_leave_room_for_webhooks() {
    let database = Database::sqlite();
    let server = serve_with_files(&database, 256, 256);
    let pages = Vec::from_iter((0..100).map(|_| live_page(&server)));
    assert!(pages[0].is_some() && pages[99].is_none());
    let address = server.url.strip_prefix("http://").unwrap();
    let _idle = Vec::from_iter((0..160).map(|_| TcpStream::connect(address).unwrap()));
    assert_eq!(post(&server.url, "/api/v1/phone", &joining("Ada")).unwrap().0, 200);
}

#[test]
fn an_idle_connection_is_closed() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let mut socket = TcpStream::connect(server.url.strip_prefix("http://").unwrap()).unwrap();
    socket.set_read_timeout(Some(std::time::Duration::from_secs(90))).unwrap();
    socket.write_all(b"GET / HT").unwrap();
    assert!(socket.read_to_end(&mut Vec::new()).is_ok());
}
