//! The settings that the manual and the template show must work as they stand.

use figurines::settings::Settings;

fn read(toml: &str) -> anyhow::Result<Settings> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join("figurines.toml"), toml)?;
    Settings::in_folder(folder.path())
}

#[test]
fn every_example_in_the_manual_is_taken() {
    for page in
        [include_str!("../../../docs/gateways.md"), include_str!("../../../docs/staging.md")]
    {
        let examples = Vec::from_iter(page.split("```toml\n").skip(1));
        assert!(!examples.is_empty());
        for example in examples {
            let (example, _) = example.split_once("```").unwrap();
            let needed = if example.contains("public_url") {
                ""
            } else {
                "public_url = 'https://town.example.org'\n"
            };
            read(&format!(
                "{needed}{}",
                example.replace("\"TOKEN\"", "\"sixteen-letters-or-more\"")
            ))
            .unwrap();
        }
    }
}

#[test]
fn every_line_of_the_template_can_be_uncommented() {
    let lines = include_str!("../../src/settings.toml").lines().skip(1);
    let all = Vec::from_iter(lines.map(|it| it.strip_prefix("# ").unwrap_or(it))).join("\n");
    assert_eq!(read(&all).unwrap().budget(), Some(75_000));
}

#[test]
fn a_number_in_quotes_is_refused_with_its_line() {
    let refusal = read("[bill]\nprice = '4p'").unwrap_err().to_string();
    assert!(refusal.contains(":2: error: `price` should be a number like"), "{refusal}");
}
