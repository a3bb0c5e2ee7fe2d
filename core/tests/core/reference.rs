//! `docs/town-reference.md` is made from the town's schema. `FIGURINES_BLESS=1` writes it anew.

use figurines_core::town::Town;
use serde_json::Value;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/town-reference.md");
const MOST_KEYS_LISTED: usize = 20;
const HEAD: &str = "# Town reference\n\nEvery table and key of a town's files, made from the schema. \
                    [Writing a town](writing-a-town.md) shows how they fit together.\n";

fn about(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('\n', " ").replace('|', "\\|")
}

fn kind(schema: &Value) -> String {
    let options = schema["anyOf"].as_array().or(schema["oneOf"].as_array());
    if let Some(name) = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next()) {
        return format!("[{name}](#{})", name.to_lowercase());
    } else if let Some(options) = options {
        return Vec::from_iter(options.iter().filter(|it| it["type"] != "null").map(kind))
            .join(" or ");
    } else if let Some(words) = schema["enum"].as_array() {
        return Vec::from_iter(words.iter().map(|it| format!("`{it}`"))).join(" or ");
    } else if let Some(fields) = schema["properties"].as_object() {
        if let Some(first) = fields.values().next().filter(|_| fields.len() > MOST_KEYS_LISTED) {
            return format!(
                "table of {}, with the keys of [the base](../content/base/en.toml)",
                kind(first)
            );
        }
        return format!(
            "{{ {} }}",
            Vec::from_iter(fields.iter().map(|(key, it)| format!("`{key}` = {}", kind(it))))
                .join(", ")
        );
    }
    match schema["type"].as_str().or(schema["type"][0].as_str()) {
        _ if !schema["const"].is_null() => format!("`{}`", schema["const"]),
        Some("array") => format!("list of {}", kind(&schema["items"])),
        Some("object") if schema["additionalProperties"].is_object() => {
            format!("table of {}", kind(&schema["additionalProperties"]))
        }
        Some("object") => "table".into(),
        Some("string") => "text".into(),
        Some("boolean") => "true or false".into(),
        Some(_) if !schema["maximum"].is_null() => format!("number up to {}", schema["maximum"]),
        Some(_) => "number".into(),
        None => "values".into(),
    }
}

fn section(name: &str, schema: &Value) -> String {
    let head = format!("\n## {name}\n\n{}", about(schema));
    let Some(fields) = schema["properties"].as_object() else {
        let explained =
            schema["oneOf"].as_array().into_iter().flatten().filter(|it| !about(it).is_empty());
        let notes: String =
            explained.map(|it| format!("\n- {}: {}", kind(it), about(it))).collect();
        return format!("{}\n\nWritten as {}.\n{notes}", head.trim_end(), kind(schema))
            .trim_end()
            .to_owned()
            + "\n";
    };
    let rows = fields.iter().map(|(key, field)| {
        let usual = match &field["default"] {
            _ if schema["required"]
                .as_array()
                .is_some_and(|it| it.contains(&key.as_str().into())) =>
            {
                "needed".into()
            }
            value @ (Value::Bool(_) | Value::Number(_) | Value::String(_)) => format!("`{value}`"),
            _ => String::new(),
        };
        format!("| `{key}` | {} | {usual} | {} |\n", kind(field), about(field))
    });
    format!(
        "{}\n\n| Key | Takes | Default | Meaning |\n|---|---|---|---|\n{}",
        head.trim_end(),
        String::from_iter(rows)
    )
}

#[test]
fn the_reference_is_the_schemas() {
    let schema = schemars::schema_for!(Town).to_value();
    let parts = schema["$defs"].as_object().unwrap().iter().map(|(name, part)| section(name, part));
    let page = format!("{HEAD}{}{}", section("Town", &schema), String::from_iter(parts));
    if std::env::var_os("FIGURINES_BLESS").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    assert!(std::fs::read_to_string(PAGE).unwrap() == page, "run this test with FIGURINES_BLESS=1");
}
