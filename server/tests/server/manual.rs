//! The manual names only what is there.

use std::path::{Path, PathBuf};

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

#[test]
fn each_test_and_file_that_the_architecture_names_exists() {
    let files = ["core", "server", "web-app/src", "e2e"]
        .map(|it| files_in(&Path::new(ROOT).join(it)))
        .concat();
    let sources = files.iter().filter(|it| it.extension().is_some_and(|it| it == "rs"));
    let source = String::from_iter(sources.map(|it| std::fs::read_to_string(it).unwrap()));
    let page = std::fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let names = Vec::from_iter(page.split('`').skip(1).step_by(2));
    let tests = names.iter().filter(|it| it.matches('_').count() > 1 && !it.contains([' ', '.']));
    let paths = names.iter().filter(|it| it.ends_with(".rs") || it.ends_with(".ts"));
    assert!(tests.clone().count() > 13 && paths.clone().count() > 13);
    let missing = tests
        .filter(|name| !source.contains(&format!("fn {name}(")))
        .chain(paths.filter(|path| !files.iter().any(|it| it.ends_with(path))));
    assert_eq!(Vec::from_iter(missing.copied()), [""; 0]);
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|it| it.unwrap().path());
    let own = paths.filter(|it| !it.ends_with("node_modules"));
    own.flat_map(|it| if it.is_dir() { files_in(&it) } else { vec![it] }).collect()
}
