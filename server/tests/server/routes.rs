//! The routes of the real binary, given good input and bad.

use figurines_core::protocol;
use serde_json::{Value, json};

use crate::database::Database;
use crate::process::{Server, joining, log_of, phone_of, post};

const JOIN: &str = "/api/v1/phone";

#[test]
fn bad_requests_are_told_their_cause_and_leave_no_trace() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let refusal = |path, body: Value| {
        let (status, error) = post(&server.url, path, &body).unwrap();
        format!(
            "{status} {} {}",
            error["field"].as_str().unwrap_or("-"),
            error["message"].as_str().unwrap()
        )
    };
    let text = |id: &str, from: &str, text: String| json!({ "id": id, "from": phone_of(from), "text": text });
    assert_eq!(post(&server.url, JOIN, &joining("Ada")).unwrap(), (200, json!({ "player": 1 })));

    let mut taken = joining("Bo");
    taken["registration"]["nickname"] = "ÁDA".into();
    assert!(refusal(JOIN, taken).starts_with("422 nickname Someone in town has that name"));
    assert!(refusal(JOIN, json!({ "phone": "short" })).contains("16 to 64"));
    assert!(refusal(protocol::SIMULATOR, text("1", "Stranger", "hi".into())).starts_with("404"));
    assert!(refusal(protocol::SIMULATOR, text("a\0", "Ada", "hi".into())).starts_with("422 id"));
    assert!(
        refusal(protocol::SIMULATOR, text("1", "Ada", "a".repeat(1_601)))
            .contains("1600 characters")
    );
    assert!(refusal(protocol::SIMULATOR, text("1", "Ada", "a".repeat(70_000))).contains("64 kB"));
    let read = |name| server.browser().post("/phone/texts", json!({ "phone": phone_of(name) }));
    assert_eq!(read("Bo").status, 404);
    let phone = read("Ada").json();
    assert!(phone["lines"].as_array().unwrap().iter().all(|line| line["direction"] == "out"));
    assert!(!log_of(&database).contains("secret-phone"));
}

#[test]
fn public_routes_give_the_map_and_none_of_the_story() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let town = server.browser().get("/town");
    assert_eq!(town["map"]["footprint"].as_array().unwrap().len(), 2);
    assert!(!town.to_string().contains("A bell"));
    assert_eq!(
        ["/healthz", "/", "/assets/../x"].map(|path| server.browser().page(path).status),
        [200, 200, 404]
    );
    let description = server.browser().get("/openapi.json");
    assert!(description["paths"][protocol::SIMULATOR]["post"]["requestBody"].is_object());
    for reference in description.to_string().split("\"$ref\":\"#").skip(1) {
        let pointer = reference.split('"').next().unwrap();
        assert!(description.pointer(pointer).is_some(), "{pointer}");
    }
}
