//! Old history is packed, and nobody can tell.

use figurines::db::Db;
use figurines::engine::archive::{self, Filed, Happened, Played, Written};
use figurines::engine::{Batch, Step, commit, history, state};
use figurines::features::privacy;
use figurines::{app, towns};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Line;
use figurines_core::rules::{Happening, StaffAction};
use figurines_core::run::Input;
use figurines_core::time::WallTime;
use figurines_core::tools::rehearsal::{Plan, Rehearsal};
use serde_json::{Value, json};

use crate::database::{Database, execute, stored_run, strings};
use crate::process::outcome;

on_both_databases!(packed_history_reads_replays_is_backed_up_and_is_erased_as_before);

const PLAYERS: u32 = 60;
const ROWS: &str =
    "SELECT '' FROM events UNION ALL SELECT '' FROM outbox UNION ALL SELECT '' FROM inputs";

async fn all<T: Filed>(db: &Db) -> Vec<T> {
    let mut rows = Vec::<T>::new();
    loop {
        match archive::after(db, rows.last().map_or(0, T::number)).await.unwrap() {
            none if none.is_empty() => return rows,
            next => rows.extend(next),
        }
    }
}

/// A page at a time, as a browser reads it.
async fn story(db: &Db, player: PlayerId) -> Vec<Vec<Line>> {
    let mut pages = Vec::<Vec<Line>>::new();
    while pages.last().is_none_or(|it| !it.is_empty()) {
        pages.push(history::story(db, player, pages.last().map(|it| it[0].at), 30).await.unwrap());
    }
    pages
}

/// By every way in which history is read.
async fn everything(db: &Db) -> Value {
    let mut players = Vec::new();
    for player in [1, 2, 31, PLAYERS].map(PlayerId) {
        let mut private = Vec::from_iter(history::private_lines(db, player).await.unwrap());
        private.sort();
        let written =
            history::written_to(db, player, WallTime(0), WallTime(i64::MAX)).await.unwrap();
        players.push(json!([
            story(db, player).await,
            history::milestones(db, player).await.unwrap(),
            written,
            private
        ]));
    }
    let some =
        archive::numbered::<Happened>(&mut db.snapshot().await.unwrap(), &[1, 4_096, 4_097, 9_000])
            .await
            .unwrap();
    assert_eq!(some.len(), 4);
    json!([
        players,
        some,
        all::<Played>(db).await,
        all::<Happened>(db).await,
        all::<Written>(db).await
    ])
}

async fn packed_history_reads_replays_is_backed_up_and_is_erased_as_before(database: Database) {
    let db = database.open().await.unwrap();
    let plan = Plan { players: PLAYERS, ..Plan::default() };
    let mut rehearsal = Rehearsal::new(towns::release(None).unwrap(), &plan).unwrap();
    let mut progress = state::create(&db, rehearsal.run_mut()).await.unwrap();
    let mut batch = Batch { steps: Vec::new(), is_rehearsed: true };
    rehearsal.play_until(WallTime(i64::MAX), &mut |_, at, input, outcome| {
        batch.steps.push(Step::own(at, input, outcome));
    });
    let run = rehearsal.run_mut();
    commit(&db, run, &mut progress, &batch, &[]).await.unwrap();
    // One old text has yet to leave, and so must stay where the outbox looks.
    execute(&db, "UPDATE outbox SET status = 'queued' WHERE id = 5").await;
    execute(
        &db,
        "UPDATE inputs SET by_phone = 1 WHERE player = 2 AND delivery IS NOT NULL AND seq < 4000",
    )
    .await;
    let (before, rows) = (everything(&db).await, strings(&db, ROWS).await.len());

    let (players, now) = (PLAYERS.into(), run.now());
    let stale = archive::pack_what_is_old(&db, progress.fence + 1, players, now).await;
    assert_eq!(stale.unwrap_err().to_string(), "another server has taken over this run");
    while archive::pack_what_is_old(&db, progress.fence, players, now).await.unwrap() {}
    assert!(strings(&db, ROWS).await.len() < rows / 2);
    assert_eq!(strings(&db, "SELECT status FROM outbox WHERE id < 100").await, ["queued"]);
    assert!(everything(&db).await == before);
    let has_texted =
        async |player, since| history::has_texted(&db, PlayerId(player), since).await.unwrap();
    assert!(
        has_texted(2, WallTime(0)).await
            && !has_texted(2, now).await
            && !has_texted(1, WallTime(0)).await
    );
    let (is_alike, said) = outcome(&mut database.command("replay"));
    assert!(is_alike && said.contains("and the state"), "{said}");

    let (file, elsewhere) = (database.folder.path().join("kept.db"), Database::sqlite());
    assert!(
        outcome(database.command("backup").arg(&file)).0
            && outcome(elsewhere.command("restore").arg(&file)).0
    );
    let copy = elsewhere.open().await.unwrap();
    assert!(story(&copy, PlayerId(2)).await == story(&db, PlayerId(2)).await);

    let spoke_early = |it: &&Happened| {
        matches!(it.event.what, Happening::Said { .. }) && !it.event.witnesses.is_empty()
    };
    let player = all::<Happened>(&db).await.iter().find(spoke_early).unwrap().event.player.unwrap();
    let name = stored_run(&db).await.player(player).unwrap().profile.nickname.clone();
    let is_quoted =
        async || all::<Written>(&db).await.iter().any(|it| it.text.prose.is_quoting(player));
    assert!(is_quoted().await);
    let input = Input::Staff(StaffAction::Erase { player });
    let erasure = Batch {
        steps: vec![Step::own(now, input.clone(), run.step(now, &input))],
        is_rehearsed: true,
    };
    commit(&db, run, &mut progress, &erasure, app::HOOKS).await.unwrap();
    privacy::sweep(&db).await.unwrap();
    assert!(!is_quoted().await && story(&db, player).await == [[]]);
    let left =
        json!([all::<Played>(&db).await, all::<Happened>(&db).await, all::<Written>(&db).await])
            .to_string();
    assert!(
        !left.split(|it: char| !it.is_alphanumeric()).any(|word| word == name),
        "{name} is left"
    );
    assert!(history::milestones(&db, player).await.unwrap().is_empty());
}
