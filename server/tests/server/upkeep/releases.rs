//! A data folder from each release, which every later one must open whole.

use std::path::PathBuf;

use figurines::address::Address;
use figurines::engine::journal;
use figurines::messaging::channels::OutgoingId;
use figurines::messaging::contacts;
use figurines::messaging::outbox::outgoing;
use figurines_core::ids::TextId;
use serde_json::json;

use crate::database::{Database, events, stored_run, strings};
use crate::process::{PASSWORD, Server, until};
use crate::venue::Venue;

const FOLDERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/releases");
const FILES: [&str; 2] = ["figurines.db", "figurines.toml"];

#[tokio::test]
async fn every_releases_data_opens_whole() {
    let folders = Vec::from_iter(std::fs::read_dir(FOLDERS).unwrap().map(|it| it.unwrap().path()));
    assert!(!folders.is_empty());
    for folder in folders {
        let database = Database::sqlite();
        FILES.iter().for_each(|file| {
            _ = std::fs::copy(folder.join(file), database.folder.path().join(file)).unwrap();
        });
        let db = database.open().await.unwrap();
        let game = stored_run(&db).await;
        assert_eq!(
            Vec::from_iter(game.players().map(|(_, it)| &*it.profile.nickname)),
            ["Ada", "Bo"]
        );
        assert_eq!(events(&db).await.len(), strings(&db, "SELECT body FROM events").await.len());
        assert_eq!(
            journal::page(&db, 0).await.unwrap().len(),
            strings(&db, "SELECT key FROM inputs").await.len()
        );
        // A server would purge these at once, as the run is long over.
        assert!(
            contacts::player_at(&db, &Address::typed("+447400123451", None).unwrap())
                .await
                .unwrap()
                .is_some()
        );
        let numbers =
            async |query| strings(&db, query).await.into_iter().map(|it| it.parse().unwrap());
        let notes = numbers("SELECT id || '' FROM notes").await.map(OutgoingId::Note);
        let texts =
            numbers("SELECT id || '' FROM outbox").await.map(|it| OutgoingId::Text(TextId(it)));
        let outgoing = outgoing::read(&db, notes.chain(texts).collect()).await.unwrap();
        assert!(outgoing.iter().any(|it| it.words.contains("sign up at the desk")));

        let mut command = database.command("serve");
        command.args(["--listen", "127.0.0.1:0"]);
        let server = Server::spawn(
            &database,
            &std::fs::read_to_string(folder.join(FILES[1])).unwrap(),
            command,
        );
        let admin = server.browser();
        admin.ok("/session", json!({ "name": "Root", "password": PASSWORD }));
        for (path, words) in [
            ("/player/texts?player=2", "καλημέρα"),
            ("/player?player=1", "mill"),
            ("/needs?kind=report&player=2", "too loud"),
            ("/accounts", "Olive"),
            ("/audit", "texted STOP"),
            ("/draft?since=0", "Quickstep"),
        ] {
            assert!(admin.get(path).to_string().contains(words), "{path} of {}", folder.display());
        }
    }
}

#[test]
#[ignore = "it makes this release's folder, once"]
fn keep_this_releases_data() {
    let database = Database::sqlite();
    let mut venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let bo = venue.join("Bo", "+447400123452");
    venue.admin.get("/draft?since=0");
    venue.text(ada.number, "say καλημέρα");
    venue.awaits(&bo, "καλημέρα");
    for (number, text) in
        [(bo.number, "report too loud"), ("+447400123453", "hello"), (ada.number, "go mill")]
    {
        venue.text(number, text);
    }
    venue.awaits_as(&ada, "You are at the mill", "delivered");
    venue.text(ada.number, "stop");
    until("the report", || venue.needs("report").pop());
    assert!(venue.server.terminate().success());
    let folder = PathBuf::from(FOLDERS).join(env!("CARGO_PKG_VERSION"));
    std::fs::create_dir_all(FOLDERS).and_then(|()| std::fs::create_dir(&folder)).unwrap();
    FILES.iter().for_each(|file| {
        _ = std::fs::copy(database.folder.path().join(file), folder.join(file)).unwrap();
    });
}
