//! Real phones. Every gateway here listens on loopback.

mod android;
mod catching_up;
mod doctor;
mod faults;
mod fuzz;
mod kannel;
pub mod mock;
pub mod rig;
mod setbacks;
mod twilio;

use serde_json::json;

use crate::database::Database;
use crate::process::token;
use crate::venue::Venue;

const ADA: &str = "+447400123451";
const BO: &str = "+447400123452";

#[test]
fn a_file_of_timed_texts_is_played_whole_or_not_at_all() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", ADA);
    let bo = venue.join("Bo", BO);
    let play = |script: &str| {
        venue.admin.post("/traffic/script", json!({ "id": token(), "script": script }))
    };
    assert!(play("0s 1 say no\n\nsoon 1 hello").refusal().starts_with("422 script Line 3 is not"));
    assert_eq!(play("0s 1 say no\n0s 9 hello").refusal(), "422 script There is no player 9.");
    assert_eq!(play("\u{feff}# A scene\r\n0s\t2  say καλημέρα\r\n\r\n500ms 2 go mill\r").json(), 2);
    venue.awaits(&ada, "καλημέρα");
    venue.awaits(&bo, "the mill");
    assert!(!venue.admin.get("/traffic").to_string().contains("say no"));
}
