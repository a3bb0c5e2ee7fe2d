//! What happened after a backup, and must not be undone by restoring it.

use std::path::PathBuf;

use serde_json::json;

use crate::database::Database;
use crate::process::{outcome, until};
use crate::venue::{Venue, Visitor};

on_both_databases!(a_restore_keeps_stops_erasures_and_spending);

struct Lost {
    _folder: tempfile::TempDir,
    backup: PathBuf,
    /// The first has stopped since the backup, and the second has been erased.
    visitors: [Visitor; 3],
    spent: u64,
}

fn play_past_a_backup(database: &Database) -> Lost {
    let mut venue = Venue::open(database, "");
    let visitors =
        [("Ada", "+447400123451"), ("Quillon", "+447400123452"), ("Cy", "+447400123453")]
            .map(|(name, number)| venue.join(name, number));
    let folder = tempfile::tempdir().unwrap();
    let backup = folder.path().join("backup");
    assert!(outcome(database.command("backup").arg(&backup)).0);
    venue.text(visitors[0].number, "STOP");
    venue.operator.order(json!({ "erase": { "player": 2 } }));
    venue.write(&visitors[2], "This one costs.");
    venue.awaits_as(&visitors[2], "costs", "delivered");
    let spent = venue.server.metric("segments_spent").unwrap();
    assert!(venue.server.terminate().success());
    Lost { _folder: folder, backup, visitors, spent }
}

async fn a_restore_keeps_stops_erasures_and_spending(there: Database) {
    let here = Database::sqlite();
    let Lost { backup, visitors: [ada, _, cy], spent, _folder } = play_past_a_backup(&here);
    let (is_done, said) = outcome(there.command("restore").arg(backup));
    assert!(is_done, "{said}");
    let venue = Venue::reopen(&there, "");
    assert!(venue.has_stopped(&ada));
    assert!(venue.server.metric("segments_spent").unwrap() >= spent);
    assert!(!venue.operator.get("/players?search=").to_string().contains("Quillon"));
    for (visitor, status) in [(&ada, "expired"), (&cy, "delivered")] {
        venue.write(visitor, "We are back.");
        venue.awaits_as(visitor, "We are back.", status);
    }
    let ledger = std::fs::read_to_string(there.folder.path().join("ledger.json")).unwrap();
    assert!(!ledger.contains("7400123") && !ledger.contains("uillon"), "{ledger}");
    drop(venue);
    assert!(!there.files().contains("uillon"));
    assert!(outcome(&mut there.command("replay")).0);
}

#[test]
fn with_no_ledger_nothing_is_sent_until_an_admin_says_so() {
    let lost = play_past_a_backup(&Database::sqlite());
    let new = Database::sqlite();
    let said = outcome(new.command("restore").arg(&lost.backup)).1;
    let cy = &lost.visitors[2];
    assert!(said.contains("No text is sent until an admin says so"), "{said}");
    // A restart does not lift it.
    drop(Venue::reopen(&new, ""));
    let venue = Venue::reopen(&new, "");
    venue.write(cy, "We are back.");
    venue.awaits_trouble("No text is being sent");
    std::thread::sleep(std::time::Duration::from_millis(300));
    assert_eq!(venue.awaits(cy, "We are back.")["delivery"], "queued");
    venue.admin.ok("/sending/resume", json!({}));
    venue.awaits_as(cy, "We are back.", "delivered");
    until("the alert to go", || (!venue.troubles().contains("No text")).then_some(()));
}

#[test]
fn a_copy_of_the_ledger_is_applied_whenever_it_turns_up_but_may_be_old() {
    let old = Database::sqlite();
    let lost = play_past_a_backup(&old);
    let ledger = std::fs::read(old.folder.path().join("ledger.json")).unwrap();
    drop(old);
    for is_in_time in [true, false] {
        let new = Database::sqlite();
        let copy = || std::fs::write(new.folder.path().join("ledger.json"), &ledger).unwrap();
        is_in_time.then(copy);
        assert!(outcome(new.command("restore").arg(&lost.backup)).0);
        (!is_in_time).then(copy);
        let venue = Venue::reopen(&new, "");
        assert!(venue.has_stopped(&lost.visitors[0]));
        assert!(!venue.operator.get("/players?search=").to_string().contains("Quillon"));
        venue.awaits_trouble("No text is being sent");
    }
}
