//! Every kind of row that the first release wrote, taken through the migrations on each database.

use sqlx::{AnyConnection, AssertSqlSafe, Connection};

use crate::database::Database;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/migrations");

const FIRST_ROWS: &str = "
    INSERT INTO run (id, fence, release, last_input, alive_at) VALUES (1, 1, 1, 2, 900);
    INSERT INTO contacts (owner, address, is_proved, player, is_stopped) VALUES
        ('ada', '+447400123451', 1, 1, 1), ('bo', 'simulator:key', 1, 2, 0), ('cy', 'purged:cy', 1, 3, 0),
        ('duty', '+447400123454', 0, NULL, 0), ('stranger:abc', '+447400123455', 0, NULL, 0);
    INSERT INTO outbox (id, player, contact, kind, segments, version, body, at, status) VALUES
        (7, 1, NULL, 'news', 1, 1, '{}', 5, 'sent'), (-8, NULL, 'stranger:abc', 'closing', 1, 1, '{}', 5, 'queued'),
        (-9, NULL, 'duty', 'safety', 1, 1, '{}', 5, 'queued');
    INSERT INTO inputs (key, arrival, player, version, body, seq, rejection) VALUES
        ('text:12:SM:1', 1, 12, 1, '{}', 1, NULL), ('order:a', 2, NULL, 1, '{}', 2, '{}');
    INSERT INTO needs (kind, id, player, at, words, evidence) VALUES
        ('report', 1, 2, 5, 'loud', '[1]'), ('fault', 1, 0, 5, 'odd', '[]');
    INSERT INTO passes (hash, kind, holder, expires) VALUES
        ('a', 'invitation', 1, 9), ('b', 'link', 2, 9), ('c', 'session', 3, 9), ('d', 'display', 4, 9),
        ('e', 'player', 5, 9), ('f', 'card', 6, 9), ('g', 'share', 7, 9), ('h', 'cancelled_card', 8, 9);";

/// A table, some of its columns, and its rows afterwards.
const EXPECTED: [(&str, &str, &[&str]); 7] = [
    (
        "contacts",
        "id role medium address player is_stopped",
        &[
            "ada visitor phone +447400123451 1 1",
            "bo visitor simulator simulator:key 2 0",
            "cy visitor phone - 3 0",
            "duty duty phone +447400123454 - 0",
            "stranger:-8 stranger phone +447400123455 - 0",
        ],
    ),
    ("stops", "contact ending at", &["ada 451 900"]),
    ("outbox", "id player status", &["7 1 sent"]),
    ("notes", "id contact status", &["8 stranger:-8 queued", "9 duty queued"]),
    ("inputs", "key delivery rejection_version", &["order:a - 1", "text:12:SM:1 SM:1 -"]),
    ("needs", "kind player version body", &["fault - 1 []", "report 2 1 [1]"]),
    (
        "passes",
        "hash account player",
        &["a 1 -", "b 2 -", "c 3 -", "d 4 -", "e - 5", "f - 6", "g - 7", "h - 8"],
    ),
];

async fn migrate_and_compare(url: &str) {
    sqlx::any::install_default_drivers();
    let mut connection = AnyConnection::connect(url).await.unwrap();
    let mut paths = Vec::from_iter(std::fs::read_dir(FOLDER).unwrap().map(|it| it.unwrap().path()));
    paths.retain(|it| {
        url.starts_with("postgres") || !it.to_string_lossy().ends_with(".postgres.sql")
    });
    paths.sort();
    let mut scripts = Vec::from_iter(paths.iter().map(|it| std::fs::read_to_string(it).unwrap()));
    scripts.insert(1, FIRST_ROWS.to_owned());
    for script in scripts {
        sqlx::raw_sql(AssertSqlSafe(script)).execute(&mut connection).await.unwrap();
    }
    for (table, columns, expected) in EXPECTED {
        let cells = columns.split(' ').map(|it| format!("COALESCE(CAST({it} AS TEXT), '-')"));
        let query = format!("SELECT {} FROM {table}", Vec::from_iter(cells).join(" || ' ' || "));
        let mut rows: Vec<String> =
            sqlx::query_scalar(AssertSqlSafe(query)).fetch_all(&mut connection).await.unwrap();
        rows.sort();
        assert_eq!(rows, expected, "{table}");
    }
}

#[tokio::test]
async fn the_first_releases_rows_keep_their_meaning() {
    migrate_and_compare("sqlite::memory:").await;
    if let Some(url) = Database::postgres().await.and_then(|it| it.url) {
        migrate_and_compare(&url).await;
    }
}
