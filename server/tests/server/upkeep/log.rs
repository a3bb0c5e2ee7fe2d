//! SQLite's write-ahead log.

use figurines::db::Db;

use super::{awaits, join_both, text};
use crate::database::Database;
use crate::process::{Server, until};

#[tokio::test]
async fn a_long_log_is_folded_after_the_next_batch() {
    const FILLER: u64 = 13_000_000;
    let database = Database::sqlite();
    let server = Server::start(&database);
    join_both(&server);
    let db = database.open().await.unwrap();
    let fill =
        format!("PRAGMA wal_autocheckpoint = 0; CREATE TABLE filler AS SELECT zeroblob({FILLER})");
    let folded = || database.folder.path().join(Db::FILE).metadata().unwrap().len();
    assert!(folded() < FILLER);
    sqlx::raw_sql(sqlx::AssertSqlSafe(fill)).execute(db.pool()).await.unwrap();

    assert!(text(&server, "Ada", "1", "say onwards"));
    awaits(&server, "Bo", "onwards");
    until("the folding", || (folded() > FILLER).then_some(()));
}
