//! `check`, `explain`, `play`, and the ways in which `serve` refuses to start.

use std::io::Write;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::database::{Database, TOWN};
use crate::process::{Server, figurines};

/// The exit code, and all that was printed.
pub fn run(arguments: &[&str], input: &str) -> (i32, String) {
    let mut command = figurines();
    let mut child = command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

#[test]
fn check_gives_the_file_line_and_remedy_and_fails_on_errors() {
    let (code, report) = run(&["check", "--json"], "");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!((code, &report["problems"]), (0, &json!([])));
    assert!(
        report["destinations"]
            .as_array()
            .unwrap()
            .contains(&json!({ "id": "library", "name": "the library" }))
    );

    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(TOWN, folder.path().join("town.toml")).unwrap();
    std::fs::write(
        folder.path().join("more.toml"),
        "[[event]]\nid = 'x'\nscopes = [{ at = 'mil' }]",
    )
    .unwrap();
    std::fs::write(folder.path().join("._more.toml"), [0, 5, 22, 7]).unwrap();
    let (code, report) = run(&["check", folder.path().to_str().unwrap()], "");
    assert_eq!(code, 1);
    assert!(
        report.contains("more.toml:3: error: there is no destination `mil`; did you mean `mill`?"),
        "{report}"
    );

    let (code, report) = run(&["check", "--json", "no-such-town"], "");
    let report: Value = serde_json::from_str(&report).unwrap();
    assert_eq!((code, &report["problems"][0]["file"]), (1, &json!("no-such-town")));
}

#[test]
fn explain_answers_line_for_line() {
    let (_, lines) =
        run(&["explain", "--json"], "\"go to the libary\"\n\"a bit cold ☃\"\r\n\"b)\"\n");
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let fields =
        |line: &Value| json!([line["command"], line["target"], line["encoding"], line["segments"]]);
    let expected = [
        json!(["go", "library", "gsm7", 1]),
        json!([null, null, "ucs2", 1]),
        json!(["answer", "b", "gsm7", 1]),
    ];
    assert_eq!(lines.iter().map(fields).collect::<Vec<_>>(), expected);
    assert_eq!(run(&["explain"], "take teh umbrela\n").1, "PICK UP umbrella (1 GSM segment)\n");
    assert!(run(&["explain", "--json"], "go\n").1.contains("line 1 is not a JSON string"));
}

#[test]
fn explain_takes_a_situation() {
    let explain = |options: &[&str], text: &str| run(&[&["explain"], options].concat(), text).1;
    assert!(explain(&["--named", "lantern"], "take it").starts_with("PICK UP lantern"));
    assert!(
        explain(&["--at", "pier", "--came-from", "the cafe"], "go back").starts_with("GO cafe")
    );
    assert!(explain(&["--option", "Yes", "--option", "No"], "nah").starts_with("ANSWER b"));
    assert!(
        explain(&["--at", "peir"], "look")
            .contains("there is no destination `peir`; did you mean `pier`")
    );
    let two: Value =
        serde_json::from_str(&explain(&["--json"], "\"take rope and go pier\"")).unwrap();
    assert_eq!([&two["target"], &two["then"][0]["target"]], ["rope", "pier"]);
}

#[test]
fn play_converses_and_checks_transcripts() {
    let (_, screen) = run(&["play", TOWN], "go mill\n\n/nonsense\n");
    assert!(
        screen.contains("you < You are at the mill.") && screen.contains("# write `ada joins`"),
        "{screen}"
    );

    let script = tempfile::Builder::new().suffix(".txt").tempfile().unwrap();
    let path = script.path().to_str().unwrap();
    std::fs::write(path, "10:00 ada joins\n10:00 ada < Go away.\n").unwrap();
    let (code, difference) = run(&["play", TOWN, path], "");
    assert!(
        code == 1 && difference.contains("-10:00 ada < Go away.\n+10:00 ada < Welcome"),
        "{difference}"
    );
    assert_eq!(
        [run(&["play", TOWN, path, "--update"], "").0, run(&["play", TOWN, path], "").0],
        [0, 0]
    );
}

#[test]
fn serve_refuses_bad_settings_and_a_folder_that_is_in_use() {
    let database = Database::sqlite();
    let serve = || {
        run(
            &[
                "serve",
                "--listen",
                "127.0.0.1:0",
                "--data",
                database.folder.path().to_str().unwrap(),
            ],
            "",
        )
    };
    for (settings, cause) in [
        (
            "\ntimezone = 'Europe/London'",
            "figurines.toml:2: error: `timezone` means nothing here; did you mean `time_zone`?",
        ),
        ("time_zone = 'Europe/Lundun'", "`time_zone`: `Europe/Lundun` is no time zone"),
        ("schedule = 'fortnight'", "it has: `month`"),
        ("calendar.first_day = 2006-09-01", "last day is past"),
        ("schedule = 'demo'\ncalendar.first_day = 2099-09-01", "`demo` opens at once"),
    ] {
        std::fs::write(database.folder.path().join("figurines.toml"), settings).unwrap();
        let (code, printed) = serve();
        assert!(code == 1 && printed.contains(cause), "{printed}");
    }
    std::fs::remove_file(database.folder.path().join("figurines.toml")).unwrap();
    let _first = Server::start(&database);
    assert!(serve().1.contains("another server is using"));
}

#[test]
fn rehearse_writes_its_figures_its_texts_and_its_report() {
    let folder = tempfile::tempdir().unwrap();
    let [texts, report] =
        ["texts.jsonl", "report.html"].map(|name| folder.path().join(name).display().to_string());
    let rehearse = |more: &[&str]| {
        run(&[&["rehearse", "--players", "12", "--schedule", "evening"], more].concat(), "")
    };
    let found: Value =
        serde_json::from_str(&rehearse(&["--json", "--price", "0.5", "--texts", &texts]).1)
            .unwrap();
    assert_eq!(
        found["bill"].as_f64(),
        found["segments_out"].as_f64().map(|segments| segments / 2.0)
    );

    let lines = std::fs::read_to_string(texts).unwrap();
    let lines: Vec<Value> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let count =
        |direction: &str| lines.iter().filter(|line| line["direction"] == direction).count();
    assert_eq!(json!([count("in"), count("out")]), json!([found["texts_in"], found["texts_out"]]));
    assert!(
        lines[0]["at"].as_str().unwrap().starts_with("2025-03-03T19:") && lines[0]["player"] == 1
    );

    let (_, summary) = rehearse(&["--budget", "1", "--story", "12", "--report", &report]);
    assert!(
        summary.contains(found["digest"].as_str().unwrap()) && summary.contains("is too little"),
        "{summary}"
    );
    assert!(std::fs::read_to_string(report).unwrap().contains("player 12,"));
    assert!(run(&["rehearse", "--schedule", "evning"], "").1.contains("did you mean `evening`?"));
    assert!(rehearse(&["--price", "£1"]).1.contains("no currency sign"));
}

#[test]
fn new_writes_a_town_that_is_sound_and_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let town = folder.path().join("my town").display().to_string();
    assert_eq!(run(&["new", &town], "").0, 0);
    assert!(run(&["check", &town], "").1.ends_with("No problems.\n"));
    let (code, refusal) = run(&["new", &town], "");
    assert!(code == 1 && refusal.contains("is not empty"), "{refusal}");
}

#[test]
fn rehearse_plays_into_no_folder_that_holds_a_run() {
    let rehearse = |database: &Database| {
        crate::process::outcome(database.command("rehearse").args([
            "--players",
            "2",
            "--schedule",
            "evening",
            "--json",
        ]))
    };
    // One has only been set up, or keeps its run in PostgreSQL.
    let served = Database::sqlite();
    let set_up = Database::sqlite();
    drop(Server::start(&served));
    std::fs::write(set_up.folder.path().join("figurines.toml"), "region = 'GB'").unwrap();
    for database in [served, set_up] {
        let before = database.files();
        let (is_done, said) = rehearse(&database);
        assert!(!is_done && said.contains("holds a run already"), "{said}");
        assert!(database.files() == before);
    }
    assert!(rehearse(&Database::sqlite()).0);
}
