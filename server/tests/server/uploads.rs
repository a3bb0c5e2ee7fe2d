//! Uploads that are small, and would come to a great deal.

use std::io::{Cursor, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::database::Database;
use crate::process::{Server, token};
use crate::town_files::workbook;

fn zipped(name: &str, text: &str) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(text.as_bytes()).unwrap();
    zip.finish().unwrap().into_inner()
}

#[cfg(target_os = "linux")]
#[test]
fn each_is_taken_or_refused_with_its_cause_by_a_server_that_has_512_mb() {
    let database = Database::sqlite();
    let mut server = Server::with(&database, "");
    let admin = server.first_admin();
    let cell =
        |at: String, text: &str| format!("<c r='{at}' t='inlineStr'><is><t>{text}</t></is></c>");
    let far_cells = String::from_iter(
        (2..100_000).map(|row| format!("<row>{}</row>", cell(format!("GR{row}"), "x"))),
    );
    let heading = format!("<row>{}{}</row>", cell("A1".into(), "id"), cell("B1".into(), "text"));
    let rows = |heading: &str, count: u32, row: &str| {
        let rows = (0..count).map(|nth| format!("\n{}", row.replace('#', &nth.to_string())));
        (heading.to_owned() + &String::from_iter(rows)).into_bytes()
    };
    for (name, bytes, cause) in [
        ("town.zip", zipped("a.toml", &" ".repeat(60 << 20)), "unpack to 50 MB"),
        (
            "town.zip",
            zipped("a.toml", &format!("a = [{}]", "{},".repeat(10_000_000))),
            "12 MB of text",
        ),
        (
            "town.zip",
            zipped("a.toml", &format!("a = [{}]", "{},".repeat(3_000_000))),
            "more than a town can hold",
        ),
        ("town.json", format!("[{}0]", "0,".repeat(5_000_000)).into(), "more than a town can hold"),
        ("a.csv", format!("id,text\n{}", "a,b\n".repeat(4_700_000)).into(), "over 4000000 cells"),
        ("a.csv", format!("id,text\n{}", ",".repeat(19_000_000)).into(), "over 4000000 cells"),
        (
            "a.csv",
            format!("id,at\nfog,{}", format!("\"{}\"\nfog,", "a,".repeat(9_000)).repeat(100))
                .into(),
            "values",
        ),
        (
            "a.csv",
            format!("id,text\n{}", format!("a,{}\n", " ".repeat(1 << 20)).repeat(15)).into(),
            "12 MB of text",
        ),
        ("a.csv", format!("id,text\n{}", "a,b\n".repeat(40_000)).into(), "30000 rows"),
        ("a.xlsx", workbook(&(heading + &far_cells)), "far to the right"),
        ("a.csv", rows("language,path,translation", 3_000, "l#,town.name,Ici"), "3001 languages"),
        // These are taken.
        ("a.csv", rows("destination,id,outside", 29_000, "green,d#,Mud."), "d28999"),
        (
            "a.csv",
            rows("id,at,text", 29_000, &format!("e#,green,{}", "Rain. ".repeat(55))),
            "e28999",
        ),
    ] {
        let file = json!({ "name": name, "base64": BASE64_STANDARD.encode(bytes) });
        let faults = admin.ok("/draft/import", json!({ "files": [file] })).to_string();
        assert!(faults.contains(cause), "{cause}: {faults:.300}");
    }
    let save = format!(
        r#"{{"writer":"{}","edits":[{{"key":"event.a","base":0,"item":{{"position":1,"value":[{}0]}}}}]}}"#,
        token(),
        "0,".repeat(14_000_000)
    );
    let reply = admin.request(
        "POST",
        "/api/v1/draft",
        &[("content-type", "application/json")],
        Some(save.as_bytes()),
    );
    assert!(reply.refusal().starts_with("413 - This is more than a town can hold"));
    // A limit on address space would say nothing, as the allocator reserves 1 GB at the start.
    let status = std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    assert!(peak.trim_end_matches("kB").trim().parse::<u32>().unwrap() < 500_000, "{peak}");
}
