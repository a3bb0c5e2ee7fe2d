//! Two authors edit, undo and import at random, as their pages would, on one real draft.
//!
//! Each edit writes a word that is used once. At the end every word must be in the draft or in a
//! conflict, unless an author who could see it took it out.

use std::collections::BTreeSet;

use figurines::db::Db;
use figurines::features::studio::{draft, files};
use figurines::towns::{BASES, csv};
use figurines_core::dice::Dice;
use figurines_core::protocol::Token;
use figurines_core::protocol::studio::{Revised, Save};
use figurines_core::tools::studio::sheets::{Row, Sheet};
use figurines_core::tools::studio::{Edits, UndoOrRedo};
use figurines_core::town::SourceFile;
use figurines_core::town::draft::{Change, Conflict, Draft, Key, Patch};
use serde_json::json;

use crate::database::{Database, strings};
use crate::process::token;
use crate::town_files::starter;

const SEEDS: u64 = 60;
const MOVES: usize = 120;
/// Few, so that the two often meet.
const FIELDS: [(&str, [&str; 2]); 4] = [
    ("event", ["text", "description_add"]),
    ("description", ["outside", "inside"]),
    ("destination", ["long_name", "shut"]),
    ("dilemma", ["text", "reminder"]),
];

type Words = BTreeSet<String>;

fn words_in(text: &str) -> Words {
    text.split("word-").skip(1).map(|it| format!("word-{}", &it[..4])).collect()
}

/// A stale mark only quotes an original.
fn words(draft: &Draft) -> Words {
    let items = draft.iter().filter(|it| it.0.kind() != "stale");
    items.flat_map(|it| words_in(&it.1.value.to_string())).collect()
}

fn offered(conflict: &Conflict) -> Words {
    &words(&conflict.ours.after) - &words(&conflict.ours.before)
}

struct Author {
    name: &'static str,
    writer: Token,
    draft: Draft,
    edits: Edits,
    /// A save that the server has answered, and the page has yet to hear of.
    in_flight: Option<(Save, Vec<Revised>)>,
    exported: Option<(Sheet, Vec<Row>)>,
    /// What this author has put into the draft, and so may undo.
    added: Words,
    /// What they have taken out with their eyes open, now and ever.
    dropped: Words,
    ever_dropped: Words,
}

impl Author {
    async fn arrive(name: &'static str, db: &Db) -> Self {
        let mut author = Self {
            name,
            writer: serde_json::from_value(json!(token())).unwrap(),
            draft: Draft::default(),
            edits: Edits::default(),
            in_flight: None,
            exported: None,
            added: Words::new(),
            dropped: Words::new(),
            ever_dropped: Words::new(),
        };
        author.hear(db).await;
        author
    }

    /// Gives the words that the changes take out.
    fn take(&mut self, changes: Vec<Change>) -> Words {
        let before = words(&self.draft);
        self.draft = self.draft.clone().with(changes);
        let after = words(&self.draft);
        self.added.extend(&after - &before);
        self.dropped = &self.dropped - &(&after - &before);
        &before - &after
    }

    fn drop(&mut self, words: Words) {
        self.ever_dropped.extend(words.clone());
        self.dropped.extend(words);
    }

    fn act(&mut self, changes: Vec<Change>) {
        let changes = self.edits.act(&self.draft, self.draft.with_consequences(changes), None);
        let gone = self.take(changes);
        self.drop(gone);
    }

    async fn send(&mut self, db: &Db) {
        if self.in_flight.is_none()
            && let Some(save) = self.edits.due(&self.draft, &self.writer)
        {
            let answer = draft::save(db, self.name, save.clone()).await.unwrap();
            self.in_flight = Some((save, answer));
        }
    }

    async fn hear(&mut self, db: &Db) {
        if let Some((save, answer)) = self.in_flight.take() {
            self.edits.settle(&self.draft, save, &answer);
        }
        let news = draft::since(db, self.edits.seen).await.unwrap();
        self.draft = self.draft.clone().with(self.edits.hear(&self.draft, news));
    }

    fn go(&mut self, way: UndoOrRedo) {
        let (changes, _) = self.edits.go(&self.draft, way);
        let gone = self.take(changes);
        let others = &(&gone - &self.added) - &self.ever_dropped;
        assert_eq!(others, Words::new(), "{} undid another's words", self.name);
        self.drop(gone);
    }

    fn resolve(&mut self, is_kept: bool) {
        let Some((_, conflict)) = self.edits.conflicts.first().cloned() else { return };
        let changes = self.edits.resolve(&self.draft, &conflict, is_kept);
        let gone = self.take(changes);
        self.drop(if is_kept { gone } else { offered(&conflict) });
    }

    /// Changes one cell of a sheet that was exported a while ago. Says whether it was taken.
    async fn import(&mut self, db: &Db, dice: &mut Dice, word: &str) -> bool {
        let Some((sheet, mut rows)) = self.exported.take().filter(|it| it.1.len() > 1) else {
            return false;
        };
        let heading = if sheet == Sheet::Descriptions { "outside" } else { "text" };
        let column = rows[0].iter().position(|it| it == heading).unwrap();
        let row = 1 + dice.below((rows.len() as u32 - 1).min(3)) as usize;
        let overwritten = words_in(&std::mem::replace(&mut rows[row][column], word.to_owned()));
        let file = SourceFile::new(format!("{sheet:?}.csv"), csv::to_csv(rows).unwrap());
        let (stored, _) = draft::whole(db).await.unwrap();
        let Ok(merged) = files::import(&[file], &stored) else { return false };
        let patch = Patch::of(&stored, stored.changes_to(&merged.draft));
        let changes = self.edits.bring(&self.draft, &patch, "Someone");
        self.edits.raise("Someone", merged.conflicts);
        let gone = self.take(changes);
        assert!(gone.is_subset(&overwritten), "an import took out {gone:?}");
        self.drop(overwritten);
        true
    }
}

/// One of the first few items of a kind, and one of its fields.
fn pick(draft: &Draft, dice: &mut Dice) -> Option<(Key, &'static str)> {
    let (kind, fields) = FIELDS[dice.below(4) as usize];
    let holder = match kind {
        "description" => {
            format!("{}.description", draft.members("destination").get(dice.below(2) as usize)?.0)
        }
        _ => kind.to_owned(),
    };
    let key = draft.members(&holder).get(dice.below(2) as usize)?.0.clone();
    Some((key, fields[dice.below(2) as usize]))
}

#[derive(Default)]
struct Met {
    conflicts: usize,
    imports: usize,
    renames: usize,
    survivors: usize,
}

async fn play(db: &Db, seed: u64, met: &mut Met) {
    let mut tx = db.begin().await.unwrap();
    draft::start_again(&mut tx, &starter().load(&BASES).town.unwrap()).await.unwrap();
    tx.commit().await.unwrap();
    let dice = &mut Dice::new(seed);
    let mut authors = [Author::arrive("Ann", db).await, Author::arrive("Bob", db).await];
    let mut written = Words::new();
    for nth in 0..MOVES {
        let word = format!("word-{nth:04}");
        let author = &mut authors[dice.below(2) as usize];
        let Some((key, field)) = pick(&author.draft, dice) else { continue };
        match dice.below(100) {
            0..30 => {
                let mut value = author.draft.value(&key).clone();
                value[field] = json!(word);
                author.act(vec![author.draft.setting(key, value)]);
                written.insert(word);
            }
            30..33 => {
                let key = author.draft.free_key("event", "fog");
                let event = json!({ "id": key.id(), "text": word });
                author.act(vec![author.draft.setting(key, event)]);
                written.insert(word);
            }
            33..39 => {
                author.act(author.draft.rename(&key.0, &format!("id-{nth}")).unwrap());
                met.renames += 1;
            }
            39..42 if key.kind() != "destination" => author.act(author.draft.delete(&key)),
            42..50 => author.go(UndoOrRedo::Undo),
            50..53 => author.go(UndoOrRedo::Redo),
            53..59 => {
                let sheet = Sheet::ALL[dice.below(3) as usize];
                author.exported =
                    Some((sheet, sheet.write(&draft::whole(db).await.unwrap().0, &BASES)));
            }
            59..67 if author.import(db, dice, &word).await => {
                written.insert(word);
                met.imports += 1;
            }
            67..70 => author.resolve(dice.below(2) == 0),
            70..86 => author.send(db).await,
            _ => author.hear(db).await,
        }
    }
    for nth in 0..8 {
        authors[nth % 2].hear(db).await;
        authors[nth % 2].send(db).await;
    }
    let (stored, _) = draft::whole(db).await.unwrap();
    let mut kept = words(&stored);
    met.survivors += kept.len();
    for author in &authors {
        assert_eq!(
            author.draft.changes_to(&stored),
            [],
            "seed {seed}: {} is out of step",
            author.name
        );
        kept.extend(author.edits.conflicts.iter().flat_map(|it| offered(&it.1)));
        kept.extend(author.dropped.clone());
        met.conflicts += author.edits.conflicts.len();
    }
    assert_eq!(&written - &kept, Words::new(), "seed {seed} lost these");
    let orphans = stored
        .iter()
        .filter(|it| it.0.kind() == "description" && stored.get(&it.0.owners()[0]).is_none());
    assert_eq!(Vec::from_iter(orphans.map(|it| it.0)), Vec::<&Key>::new(), "seed {seed}");
    let errors =
        stored.load(&BASES).problems.into_iter().filter(|it| it.message.contains("no destination"));
    assert_eq!(Vec::from_iter(errors), [], "seed {seed}: a rename left these behind");

    // What one took out of the other's can be had back.
    let history = words_in(&strings(db, "SELECT was FROM replaced").await.concat());
    for [one, other] in [[0, 1], [1, 0]].map(|it| it.map(|at| &authors[at])) {
        let lost = &(&(&one.dropped - &one.added) & &other.added) - &(&history | &words(&stored));
        assert_eq!(&lost - &other.ever_dropped, Words::new(), "seed {seed}: not in the history");
    }
}

#[tokio::test]
async fn interleaved_edits_undos_and_imports_lose_no_edit() {
    let mut met = Met::default();
    for seed in 0..std::env::var("FIGURINES_TEST_SEEDS").map_or(SEEDS, |it| it.parse().unwrap()) {
        let database = Database::sqlite();
        play(&database.open().await.unwrap(), seed, &mut met).await;
    }
    // A promise that holds because nothing happens would prove nothing.
    let counts = [met.conflicts, met.imports, met.renames, met.survivors];
    assert!(counts.iter().all(|&it| it > SEEDS as usize), "{counts:?}");
}
