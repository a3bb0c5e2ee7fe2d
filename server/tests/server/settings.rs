//! The settings that the manual and the template show must work as they stand.

use figurines::settings::Settings;

use crate::database::Database;
use crate::process::{Server, outcome};

fn read(toml: &str) -> anyhow::Result<Settings> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("figurines.toml"), toml)?;
    Settings::in_folder(folder.path())
}

#[test]
fn every_example_in_the_manual_is_taken() {
    let page = include_str!("../../../docs/gateways.md");
    let examples = Vec::from_iter(page.split("```toml\n").skip(1));
    assert!(!examples.is_empty());
    for example in examples {
        let (example, _) = example.split_once("```").unwrap();
        let needed = if example.contains("public_url") {
            ""
        } else {
            "public_url = 'https://town.example.org'\n"
        };
        read(&format!("{needed}{}", example.replace("\"TOKEN\"", "\"sixteen-letters-or-more\"")))
            .unwrap();
    }
}

#[test]
fn every_line_of_the_template_can_be_uncommented() {
    let lines = include_str!("../../src/settings/template.toml").lines().skip(1);
    let all = Vec::from_iter(lines.map(|it| it.strip_prefix("# ").unwrap_or(it))).join("\n");
    assert_eq!(read(&all).unwrap().budget(), Some(75_000));
}

#[test]
fn a_number_in_quotes_is_refused_with_its_line() {
    let refusal = read("[bill]\nprice = '4p'").unwrap_err().to_string();
    assert!(refusal.contains(":2: error: `price` should be a number like"), "{refusal}");
}

#[test]
fn the_number_to_text_is_made_whole_or_refused() {
    let from = |typed| read(&format!("region = 'GB'\ngateway.from = '{typed}'")).ok()?.gateway.from;
    assert_eq!(from("07400 123456").unwrap(), "+447400123456");
    assert_eq!(from("60 777").unwrap(), "60777");
    assert_eq!(from("banana"), None);
}

#[test]
fn a_real_run_never_falls_back_to_the_simulator() {
    assert!(
        format!("{:#}", read("gateway.account_sid = 'AC1'").unwrap_err())
            .contains("set its `kind`")
    );
    let database = Database::sqlite();
    drop(Server::start(&database));
    std::fs::remove_file(database.folder.path().join("figurines.toml")).unwrap();
    let (is_serving, said) = outcome(database.command("serve").args(["--listen", "127.0.0.1:0"]));
    assert!(!is_serving && said.contains("there is a run here, but no"), "{said}");
}

#[test]
fn the_doctor_shows_the_calendar_before_the_first_start() {
    let database = Database::sqlite();
    let doctor = |calendar: &str| {
        let settings = format!("time_zone = 'UTC'\nschedule = 'evening'\n[calendar]\n{calendar}");
        std::fs::write(database.folder.path().join("figurines.toml"), settings).unwrap();
        outcome(&mut database.command("doctor")).1
    };
    assert!(
        doctor("first_day = 2001-01-01").contains("FAULT Calendar: the run's last day is past")
    );
    let said = doctor("first_day = 2099-01-01\nopens = '19:30'\ncloses = '10:30'");
    assert!(said.contains("from Thu 1 Jan 2099 at 19:30 to Fri 2 Jan 2099 at 10:30"), "{said}");
}
