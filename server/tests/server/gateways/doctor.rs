//! `figurines doctor`, against Twilio.

use serde_json::json;

use super::BO;
use super::rig::{Account, Rig, settings};
use crate::database::Database;
use crate::process::outcome;

#[test]
fn the_doctor_checks_all_and_sends_one_text() {
    let database = Database::sqlite();
    let rig = Rig::new(&database);
    let (is_well, said) =
        outcome(database.command("doctor").args(["--send-to", BO, "--players", "20"]));
    assert!(is_well && said.contains("https://game.example.org/sms/twilio#rc=3"), "{said}");
    assert_eq!(rig.sent("")[0]["To"], BO);
    std::fs::write(
        database.folder.path().join("figurines.toml"),
        settings(&rig.mock).replace("10000", "0.001"),
    )
    .unwrap();
    let (is_well, said) = outcome(
        database
            .command("doctor")
            .args(["--players", "100"])
            .env("FIGURINES_GATEWAY_AUTH_TOKEN", "wrong"),
    );
    assert!(
        !is_well
            && said.contains("FAULT Gateway: it refuses")
            && said.contains("FAULT Rate: at 0.001 a second, the longest wait"),
        "{said}"
    );
    // The mock knows no TLS, so a handshake is begun and comes to nothing.
    std::fs::write(
        database.folder.path().join("figurines.toml"),
        settings(&rig.mock).replace("http:", "https:"),
    )
    .unwrap();
    let (is_well, said) = outcome(database.command("doctor").args(["--players", "1"]));
    assert!(!is_well && said.contains("FAULT Gateway") && !said.contains("panicked"), "{said}");
}

#[test]
fn the_doctor_passes_no_account_that_could_not_stage_a_run() {
    let database = Database::sqlite();
    let rig = Rig::with(&database, "messaging_service_sid = 'MG1'");
    let spoilers: [(fn(&mut Account), _); 5] = [
        (|it| it.details["type"] = "Trial".into(), "FAULT Gateway: this is a trial account"),
        (|it| it.number["sms_url"] = "".into(), "FAULT Webhooks: the number has none"),
        (|it| it.number["sms_url"] = "https://old.example.org/sms".into(), "somewhere else"),
        (|it| it.number["phone_number"] = "+15005550199".into(), "not one of this account's"),
        (
            |it| it.service = json!({ "use_inbound_webhook_on_number": false }),
            "the Messaging Service has none",
        ),
    ];
    for (spoil, fault) in spoilers {
        let mut account = Account::default();
        spoil(&mut account);
        *rig.account.lock().unwrap() = account;
        let (is_well, said) = outcome(database.command("doctor").args(["--players", "1"]));
        assert!(!is_well && said.contains(fault), "{said}");
    }
}
