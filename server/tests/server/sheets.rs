//! What a sheet changes, and what it must leave alone.

use std::io::{Cursor, Write};

use figurines::features::studio::files::{export, import};
use figurines::towns::{BASES, csv};
use figurines_core::tools::studio::sheets::{self, Row, Sheet};
use figurines_core::town::SourceFile;
use figurines_core::town::draft::{Draft, Key};
use rust_xlsxwriter::{ExcelDateTime, Format, Formula, Workbook, Worksheet};
use serde_json::{Value, json};

use crate::town_files::{imported, starter};

/// Each field that a file changes, by its path, with what it becomes.
fn changed(draft: &Draft, name: &str, bytes: impl Into<Vec<u8>>) -> Result<Value, String> {
    let after = imported(&[SourceFile::new(name, bytes)], draft.clone())?;
    let fields = draft.differences(&after).into_iter().flat_map(|key| {
        draft
            .fields_changed_in(&after, &key)
            .into_iter()
            .map(move |it| ([vec![key.to_string()], it.steps].concat().join("."), it.new))
    });
    Ok(fields.collect())
}

fn edited(draft: &Draft, key: &str, field: &str, text: &str) -> Draft {
    let mut value = draft.value(&key.into()).clone();
    value[field] = json!(text);
    draft.clone().with(draft.with_consequences(vec![draft.setting(key.into(), value)]))
}

/// The first row that has `name` in any cell.
fn cell<'a>(rows: &'a mut [Row], name: &str, heading: &str) -> &'a mut String {
    let column = rows[0].iter().position(|it| it == heading).unwrap();
    &mut rows.iter_mut().find(|row| row.iter().any(|it| it == name)).unwrap()[column]
}

fn file(name: &str, rows: Vec<Row>) -> [SourceFile; 1] {
    [SourceFile::new(name, csv::to_csv(rows).unwrap())]
}

fn sheet(rows: &[&[&str]]) -> Worksheet {
    let mut sheet = Worksheet::new();
    sheet.write_row_matrix(0, 0, rows.iter().map(|it| it.iter().copied())).unwrap();
    sheet
}

fn book(sheets: impl IntoIterator<Item = Worksheet>) -> Vec<u8> {
    let mut book = Workbook::new();
    sheets.into_iter().for_each(|it| book.push_worksheet(it));
    book.save_to_buffer().unwrap()
}

#[test]
fn an_import_changes_only_the_columns_that_it_has() {
    for (text, expected) in [
        (
            "id,at,text\nmother-calls,cairn,A rumble.",
            json!({ "event.mother-calls.text": "A rumble." }),
        ),
        (
            "id,from,to\nmother-calls,10:20,11:40",
            json!({ "event.mother-calls.scopes.1.from": "10:20", "event.mother-calls.scopes.1.to": "11:40" }),
        ),
        ("id,text\nwashing,Sheets: A or B?", json!({ "dilemma.washing.text": "Sheets: A or B?" })),
        (
            "ID,A Text,B Text\nwashing,Aye.,Nay.",
            json!({ "dilemma.washing.a.text": "Aye.", "dilemma.washing.b.text": "Nay." }),
        ),
        (
            "id,text\nmother-calls,One.\nID,Text\ncloud-is-examined,Two.",
            json!({ "event.mother-calls.text": "One.", "event.cloud-is-examined.text": "Two." }),
        ),
    ] {
        assert_eq!(changed(&starter(), "sheet.csv", text), Ok(expected), "{text}");
    }
}

#[test]
fn an_old_sheet_changes_only_what_was_changed_in_it() {
    let mut rows = Sheet::Events.write(&starter(), &BASES);
    *cell(&mut rows, "mother-calls", "text") = "From the sheet.".into();
    *cell(&mut rows, "cloud-is-examined", "text") = "From the sheet too.".into();
    rows[1..].reverse();
    let draft = edited(&starter(), "event.mother-calls", "description_add", "damp");
    let draft = edited(&draft, "event.cloud-is-examined", "text", "From the studio.");
    let draft = edited(&draft, "event.cloud-copies-you", "text", "Newer than the sheet.");
    let draft = draft.clone().with(draft.rename("event.mother-calls", "thunder").unwrap());
    let draft = draft.clone().with(draft.delete(&"event.cloud-in-the-oven".into()));

    let merged = import(&file("events.csv", rows), &draft).unwrap();
    assert_eq!(draft.differences(&merged.draft), [Key::from("event.thunder")]);
    let fields =
        ["text", "description_add"].map(|it| merged.draft.at(&format!("event.thunder.{it}")));
    assert_eq!(fields, ["From the sheet.", "damp"]);
    let [conflict] = &merged.conflicts[..] else { panic!("{:?}", merged.conflicts) };
    let versions = [&conflict.ours.before, &conflict.ours.after]
        .map(|it| it.at("event.cloud-is-examined.text"));
    assert_eq!(versions, ["From the studio.", "From the sheet too."]);
}

#[test]
fn what_a_spreadsheet_has_spoilt_is_refused_with_the_cause() {
    let draft = imported(
        &[SourceFile::new("a.csv", "id,at,text\n007,green,Spies.\n3-4,green,Odds.")],
        starter(),
    )
    .unwrap();
    let mut failed = sheet(&[&["language", "path", "translation"], &["de", "town.name"]]);
    failed.write_formula(1, 2, Formula::new("=NA()").set_result("#N/A")).unwrap();
    let mut dated = sheet(&[&["id", "text"], &["mother-calls"]]);
    let day = ExcelDateTime::from_ymd(2027, 3, 4).unwrap();
    dated.write_datetime_with_format(1, 1, day, &Format::new().set_num_format("d-mmm")).unwrap();
    for (name, bytes, cause) in [
        (
            "a.csv",
            b"id,text,,\nmother-calls,Rain, then more,".to_vec(),
            "Row 2: it has words under no heading",
        ),
        ("a.csv", b"id,text\n7,Agents.".to_vec(), "made `7` of the id `007`"),
        ("a.csv", b"id,text\n04-Mar,Evens.".to_vec(), "of the id `3-4`"),
        (
            "a.csv",
            b"id,text\nmother-calls,#REF!".to_vec(),
            "Row 2: in `text`, the spreadsheet has left `#REF!`",
        ),
        (
            "a.csv",
            b"id,text\nmother-calls,One.\nid,at\nmother-calls,green".to_vec(),
            "Row 3: it names other columns",
        ),
        (
            "a.csv",
            "language,path,translation\nfrançais,town.name,Ici".into(),
            "Row 2: give its `language`",
        ),
        ("a.xlsx", book([failed]), "Row 2: the spreadsheet has left `#N/A`"),
        ("a.xlsx", book([dated]), "Row 2: in `text`, the spreadsheet has made `2027-03-04"),
    ] {
        let refusal = changed(&draft, name, bytes).unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_workbook_is_read_as_it_is_seen() {
    let saying = |text| sheet(&[&["id", "text"], &["mother-calls", text]]);
    let (mut shown, mut hidden) = (saying("Shown."), saying("Hidden."));
    shown.set_active(true);
    hidden.set_hidden(true);
    assert_eq!(
        changed(&starter(), "a.xlsx", book([shown, hidden])),
        Ok(json!({ "event.mother-calls.text": "Shown." }))
    );

    let mut merged = sheet(&[&["id", "to"], &["mother-calls"], &["cloud-is-examined"]]);
    merged.merge_range(1, 1, 2, 1, "11:50", &Format::new()).unwrap();
    let both = json!({ "event.mother-calls.scopes.1.to": "11:50", "event.cloud-is-examined.scopes.1.to": "11:50" });
    assert_eq!(changed(&starter(), "a.xlsx", book([merged])), Ok(both));
}

#[test]
fn an_exported_workbook_keeps_text_as_text() {
    let sheet = "id,at,text\n007,green,=1+1\n1e3,green,3/4\nmar-4,green,-10";
    let draft = imported(&[SourceFile::new("a.csv", sheet)], starter()).unwrap();
    let bytes = export(&draft, "events.xlsx").unwrap();
    let mut book: calamine::Xlsx<_> = calamine::open_workbook_from_rs(Cursor::new(bytes)).unwrap();
    let cells = calamine::Reader::worksheet_range(&mut book, "events").unwrap();
    let texts =
        Vec::from_iter(cells.used_cells().map(|it| calamine::DataType::get_string(it.2).unwrap()));
    assert!(["007", "=1+1", "1e3", "3/4", "mar-4", "-10"].iter().all(|it| texts.contains(it)));
}

#[test]
fn a_zip_opens_however_its_names_begin() {
    let files = figurines::features::studio::files::toml_files(&starter()).unwrap();
    for beginning in ["./", "./town/", "town\\", "../"] {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for file in &files {
            zip.start_file(
                format!("{beginning}{}", file.name),
                zip::write::SimpleFileOptions::default(),
            )
            .unwrap();
            zip.write_all(&file.bytes).unwrap();
        }
        let file = SourceFile::new("town.zip", zip.finish().unwrap().into_inner());
        assert!(imported(&[file], Draft::default()) == Ok(starter()), "{beginning}");
    }
}

#[test]
fn one_sheet_holds_a_whole_new_language() {
    let german = sheets::translation(&starter(), &BASES, &["de"]);
    let mut rows = sheets::translation(&starter(), &BASES, &["xx"]);
    let english = json!(BASES.get(&"en".into()));
    for part in ["wording", "pages", "keywords"] {
        let has = |key: &String| rows.iter().any(|it| it[1] == format!("{part}.{key}"));
        assert!(english[part].as_object().unwrap().keys().all(has), "{part}");
    }
    // The translator writes German, of which the game knows nothing under this code.
    let mut seen = Vec::new();
    for row in &mut rows[1..] {
        let nth = seen.iter().filter(|it| **it == row[1]).count();
        row[3] = german
            .iter()
            .filter(|it| it[1] == row[1])
            .nth(nth)
            .map_or(String::new(), |it| it[3].clone());
        seen.push(row[1].clone());
    }
    let draft = imported(&file("translations-xx.csv", rows), starter()).unwrap();
    assert_eq!(draft.load(&BASES).problems, []);
    let again = sheets::translation(&draft, &BASES, &["xx"]);
    for path in [
        "town.invitation",
        "wording.set_off",
        "keywords.go",
        "grammar.weekdays",
        "health.0.phrase",
        "pages.send",
    ] {
        let [own, expected] =
            [&again, &german].map(|rows| &rows.iter().find(|it| it[1] == path).unwrap()[3]);
        assert_eq!(own, expected);
    }
}

#[test]
fn a_translation_is_stale_from_when_its_original_changes_until_it_is_seen_to() {
    let path = "event.mother-calls.text";
    let is_stale =
        |draft: &Draft| draft.load(&BASES).problems.iter().any(|it| it.path.ends_with(path));
    let draft = edited(&starter(), "event.mother-calls", "text", "A rumble.");
    assert!(is_stale(&draft));
    let original = starter().at(path).as_str().unwrap().to_owned();
    assert!(!is_stale(&edited(&draft, "event.mother-calls", "text", &original)));

    let mut rows = Sheet::Translations.write(&draft, &BASES);
    assert_eq!(*cell(&mut rows, path, "stale"), original);
    let after = |rows: &[Row], draft: &Draft| {
        imported(&file("a.csv", rows.to_vec()), draft.clone()).unwrap()
    };
    assert!(is_stale(&after(&rows, &draft)));
    *cell(&mut rows, path, "translation") = "Ein Grollen.".into();
    assert!(!is_stale(&after(&rows, &draft)));
    // It has changed again while the translator was at work.
    assert!(is_stale(&after(&rows, &edited(&draft, "event.mother-calls", "text", "A roar."))));
}

#[test]
fn a_language_that_is_only_begun_is_not_called_english() {
    let sheet = "language,path,translation\nfr,town.name,Bout-du-Mont";
    for (more, name) in [("", "FR"), ("\nfr,grammar.name,Français", "Français")] {
        let draft =
            imported(&[SourceFile::new("a.csv", sheet.to_owned() + more)], starter()).unwrap();
        let release = draft.load(&BASES).release.unwrap();
        assert_eq!(release.edition(&"fr".into()).grammar.name, name);
    }
}
