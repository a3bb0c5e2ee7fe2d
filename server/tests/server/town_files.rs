//! Towns and sheets, out and back in.

use std::collections::BTreeSet;
use std::io::{Cursor, Write};

use figurines::features::studio::files::{export, import, toml_files};
use figurines::towns;
use figurines_core::town::SourceFile;
use figurines_core::town::draft::Draft;
use serde_json::{Value, json};

pub fn starter() -> Draft {
    Draft::of(
        towns::playable(figurines_core::town::load(&towns::embedded("starter"), &towns::BASES))
            .unwrap()
            .authored(),
    )
}

pub fn imported(files: &[SourceFile], draft: Draft) -> Result<Draft, String> {
    let merged = import(files, &draft).map_err(|faults| faults.join("\n"))?;
    assert_eq!(merged.conflicts, []);
    Ok(merged.draft)
}

#[test]
fn export_then_import_gives_an_equal_town_in_each_format() {
    for draft in [starter(), Draft::of(towns::release(None).unwrap().authored())] {
        let file = |name: &str| vec![SourceFile::new(name, export(&draft, name).unwrap())];
        for files in [file("town.json"), file("town.zip"), toml_files(&draft).unwrap()] {
            assert!(imported(&files, Draft::default()).unwrap() == draft, "{}", files[0].name);
        }
        // Each sheet puts back all that it holds.
        for (name, kind) in [
            ("events.csv", "event"),
            ("descriptions.csv", "description"),
            ("dilemmas.csv", "dilemma"),
            ("translations.csv", "text"),
        ] {
            let without = draft
                .iter()
                .filter(|(key, _)| key.kind() != kind)
                .map(|(key, item)| (key.clone(), item.clone()))
                .collect();
            let unstamped = String::from_utf8(export(&draft, name).unwrap())
                .unwrap()
                .replacen("exported", "notes", 1);
            let back = imported(&[SourceFile::new(name, unstamped)], without).unwrap();
            for name in [name, &name.replace("csv", "xlsx")] {
                assert_eq!(
                    draft.changes_to(&imported(&file(name), draft.clone()).unwrap()),
                    [],
                    "{name}"
                );
            }
            let differing = draft
                .changes_to(&back)
                .into_iter()
                .map(|it| it.0)
                .find(|key| draft.value(key) != back.value(key));
            assert_eq!(
                differing.map(|key| (draft.value(&key).clone(), back.value(&key).clone())),
                None,
                "{name}"
            );
        }
    }
}

fn event(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Value, String> {
    imported(&[SourceFile::new(name, bytes)], starter())
        .map(|draft| draft.value(&"event.fog".into()).clone())
}

pub fn workbook(rows: &str) -> Vec<u8> {
    let relation = |kind: &str, to: &str| {
        format!(
            "<Relationships><Relationship Id='rId1' Type='http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}' Target='{to}'/></Relationships>"
        )
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in [
        ("_rels/.rels", relation("officeDocument", "xl/workbook.xml")),
        ("xl/_rels/workbook.xml.rels", relation("worksheet", "worksheets/sheet1.xml")),
        (
            "xl/workbook.xml",
            "<workbook><sheets><sheet name='Events' sheetId='1' r:id='rId1'/></sheets></workbook>"
                .into(),
        ),
        (
            "xl/worksheets/sheet1.xml",
            format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
        ),
    ] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(xml.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn a_sheet_as_people_really_save_it_gives_the_same_event() {
    let plain = "id,at,from,to,text,health\nfog,green,06:10,06:40,\"The café's fog, again.\",-5\n";
    let expected = json!({ "id": "fog", "scopes": [{ "at": "green", "from": "06:10", "to": "06:40" }], "text": "The café's fog, again.", "health": -5 });
    let cell = |it: &str| {
        if it.parse::<f64>().is_ok() {
            format!("<c><v>{it}</v></c>")
        } else {
            format!("<c t='inlineStr'><is><t>{it}</t></is></c>")
        }
    };
    let rows = [
        &["My events"][..],
        &["ID", "At", "From", "To", "Text", "Health"],
        &["fog", "green", "0.256944444", "0.27777778", "The café’s fog, again.", "-5"],
    ];
    for (name, bytes) in [
        ("a.csv", plain.into()),
        ("a.CSV", "\u{feff}sep=;\r\nMy events;;\r\n\r\n ID ;At;From;To;Text;Health;Notes\r\n;;;;\r\nFOG;Green;6:10 AM;0,2777778;The café’s fog, again.;−5,0;hm\r\n".into()),
        ("a.csv", "id,at,from,to,text,health\rfog,green,6:10,06:40:00,\"The café’s fog, again.\",-5.0".into()),
        ("a.txt", "\u{feff}id\tat\tfrom\tto\ttext\thealth\r\nfog\tgreen\t1899-12-30 06:10\t6.40am\tThe café's fog, again.\t-5".encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("a.xlsx", workbook(&rows.map(|row| format!("<row>{}</row>", row.iter().map(|it| cell(it)).collect::<String>())).concat())),
    ] {
        assert_eq!(event(name, bytes), Ok(expected.clone()), "{name}");
    }
    let latin = event("a.csv", b"id,at,text\nfog,green,It costs \xa35.".to_vec()).unwrap_err();
    assert!(latin.contains("CSV UTF-8"), "{latin}");
    for (from, to, fault) in [
        ("06:10", "soon", "Row 2: in `from`, `soon` is not a time of day"),
        ("-5", "-500", "Row 2: in `health`, `-500` is not a whole number from -100 to 100"),
        (
            "\nfog,green",
            "\n\nfog,gren",
            "Row 3: there is no destination `gren`; did you mean `green`?",
        ),
        ("health", "helth", "Row 1: there is no column `helth`; did you mean `health`?"),
        ("\nfog", "\n", "Row 2: give its `id`"),
        ("\"", "", "Row 2: it has words under no heading"),
        ("\nfog", "\nTotal\nfog", "Row 2: `total` is new, but has no text and no place"),
        ("id,", "name,", "No row names the columns"),
    ] {
        let refusal = event("a.csv", plain.replace(from, to)).unwrap_err();
        assert!(refusal.contains(fault), "{refusal}");
    }
}

/// A workbook is zipped here, as damage to an archive would seldom get past its checksum.
#[test]
fn fuzz_sheet_files() {
    let draft = starter();
    let names = ["events.csv", "descriptions.csv", "dilemmas.csv"];
    let exported = names.map(|name| export(&draft, name).unwrap());
    let stamps = |bytes: &[u8]| {
        let text = String::from_utf8_lossy(bytes);
        BTreeSet::from_iter(
            text.split([',', '\r', '\n']).filter(|it| it.starts_with('v')).map(String::from),
        )
    };
    let sound = stamps(&exported.concat());
    let typed = [
        "sep=;\r\nMy events\r\nID;At;From;To;Text\r\nfog;green;6:10 AM;0,28;\"Fog; again.\"\r\n",
        "<row r='2'><c r='A2' t='inlineStr'><is><t>id</t></is></c><c t='str'><v>text</v></c></row>\
         <row><c t='str'><v>fog</v></c><c r='C3'><v>0.25</v></c></row>",
    ];
    figurines_fuzz::check(exported.into_iter().chain(typed.map(Vec::from)), 300, |bytes| {
        let files = [
            SourceFile::new("a.csv", bytes),
            SourceFile::new("a.xlsx", workbook(&String::from_utf8_lossy(bytes))),
        ];
        // A damaged stamp says that the draft has changed since, so the author may be asked.
        let is_stamp_damaged = !stamps(bytes).is_subset(&sound);
        for files in files.chunks(1) {
            match import(files, &draft) {
                Ok(first) => {
                    let second = import(files, &first.draft).unwrap();
                    assert!(second.draft == first.draft, "a second import");
                    assert!(is_stamp_damaged || [first.conflicts, second.conflicts] == [[], []]);
                }
                Err(faults) => assert!(faults[0].starts_with(&files[0].name), "{faults:?}"),
            }
        }
    });
}
