//! Imports run one way. It reads the source, as the compiler lets modules import each other.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};

/// Each crate, and its layers from the top. Any other module is below all of them.
const LAYERS: [(&str, &[&str]); 3] = [
    ("core", &["tools", "protocol", "run", "narrator", "rules", "town"]),
    ("server", &["cli", "app", "features", "http", "messaging", "engine", "notifier", "db"]),
    ("web-app", &["pages", "ui", "client"]),
];

/// The names from a crate's root down to a module or an item.
type ModulePath = Vec<String>;

#[derive(Debug)]
struct Import {
    from: ModulePath,
    to: ModulePath,
}

#[test]
fn no_module_imports_from_a_layer_above_its_own() {
    for (name, layers) in LAYERS {
        let imports = imports_of(name);
        assert!(layers.iter().all(|layer| imports.iter().any(|it| it.from[0] == *layer)));
        let upward = upward(&imports, layers);
        assert!(upward.is_empty(), "in {name}: {upward:#?}");
    }
}

#[test]
fn no_modules_features_or_pages_import_each_other() {
    let folders = [("server", "features"), ("web-app", "pages"), ("web-app", "pages::operate")];
    for (name, folder) in LAYERS.map(|(name, _)| (name, "")).into_iter().chain(folders) {
        let cycle = cycle(&imports_of(name), &module_path(folder));
        assert!(cycle.is_empty(), "in {name} {folder}: {cycle:?}");
    }
}

#[test]
fn no_feature_imports_the_insides_of_another() {
    let imports = imports_of("server");
    let modules = BTreeSet::from_iter(imports.iter().map(|it| &it.from[..]));
    let inside = Vec::from_iter(imports.iter().filter(|Import { from, to }| {
        let are_features = from[0] == "features" && to[0] == "features";
        are_features
            && from.get(1) != to.get(1)
            && to.get(..3).is_some_and(|it| modules.contains(it))
    }));
    assert!(inside.is_empty(), "{inside:#?}");
}

#[test]
fn an_upward_import_and_a_cycle_are_seen_however_they_are_written() {
    let mut imports = Vec::new();
    for (module, source) in [
        ("top", "use crate::{low::{self, Thing}, other::Thing as Other};"),
        ("other", "fn it() { println!(\"crate::top {}\", crate::low::NAME) }"),
        ("low::file", "mod tests { use super::*; const N: u8 = super::super::super::other::N; }"),
    ] {
        read_imports(source.parse().unwrap(), &module_path(module), &mut imports);
    }
    let upward =
        Vec::from_iter(upward(&imports, &["top", "other"]).iter().map(|it| it.to.join("::")));
    assert_eq!(upward, ["other::N"]);
    assert_eq!(cycle(&imports, &[]), ["low", "other"]);
}

fn upward<'a>(imports: &'a [Import], layers: &[&str]) -> Vec<&'a Import> {
    let depth =
        |path: &ModulePath| layers.iter().position(|it| *it == path[0]).unwrap_or(usize::MAX);
    imports.iter().filter(|it| depth(&it.to) < depth(&it.from)).collect()
}

/// The modules in `folder` that are on a cycle, or between two.
fn cycle(imports: &[Import], folder: &[String]) -> Vec<String> {
    let child = |path: &ModulePath| path.strip_prefix(folder)?.first().cloned();
    let edges = imports.iter().filter_map(|it| child(&it.from).zip(child(&it.to)));
    let mut edges = BTreeSet::from_iter(edges.filter(|(from, to)| from != to));
    loop {
        let (importers, imported): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| imported.contains(from) && importers.contains(to));
        if edges.len() == before {
            return importers.into_iter().collect();
        }
    }
}

fn imports_of(name: &str) -> Vec<Import> {
    let mut files = BTreeMap::new();
    gather(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(name).join("src"),
        &[],
        &mut files,
    );
    let mut imports = Vec::new();
    for (module, source) in files {
        if !matches!(&*module[0], "lib" | "main" | "bin") {
            read_imports(source.parse().unwrap(), &module, &mut imports);
        }
    }
    imports
}

fn gather(folder: &Path, parent: &[String], files: &mut BTreeMap<ModulePath, String>) {
    for path in folder.read_dir().unwrap().map(|it| it.unwrap().path()) {
        let mut module = parent.to_vec();
        module
            .extend(path.file_stem().filter(|&it| it != "mod").map(|it| it.display().to_string()));
        if path.is_dir() {
            gather(&path, &module, files);
        } else if path.extension().is_some_and(|it| it == "rs") {
            files.insert(module, std::fs::read_to_string(path).unwrap());
        }
    }
}

/// Every path that starts with `crate` or `super`, in a `use`, an expression or a macro.
fn read_imports(source: TokenStream, module: &[String], imports: &mut Vec<Import>) {
    let tokens = Vec::from_iter(source);
    let mut rest = &tokens[..];
    loop {
        rest = match rest {
            [] => return,
            [TokenTree::Ident(word), TokenTree::Ident(name), TokenTree::Group(body), rest @ ..]
                if word == "mod" =>
            {
                read_imports(body.stream(), &[module, &[name.to_string()]].concat(), imports);
                rest
            }
            [TokenTree::Ident(word), ..] if word == "crate" || word == "super" => {
                let mut paths = Vec::new();
                let rest = read_path(rest, module.to_vec(), &mut paths);
                let paths = paths.into_iter().filter(|to| !to.is_empty());
                imports.extend(paths.map(|to| Import { from: module.to_vec(), to }));
                rest
            }
            [TokenTree::Group(group), rest @ ..] => {
                read_imports(group.stream(), module, imports);
                rest
            }
            [_, rest @ ..] => rest,
        };
    }
}

/// Follows `a::b::{c, d::e}` on from `path`, and gives the tokens that come after it.
fn read_path<'a>(
    tokens: &'a [TokenTree],
    mut path: ModulePath,
    paths: &mut Vec<ModulePath>,
) -> &'a [TokenTree] {
    let is =
        |token: &TokenTree, mark| matches!(token, TokenTree::Punct(it) if it.as_char() == mark);
    let Some((first, rest)) = tokens.split_first() else { return tokens };
    match first {
        TokenTree::Ident(word) if word == "crate" => path.clear(),
        TokenTree::Ident(word) if word == "super" => drop(path.pop()),
        TokenTree::Ident(word) if word != "self" => path.push(word.to_string()),
        TokenTree::Group(group) => {
            for branch in Vec::from_iter(group.stream()).split(|it| is(it, ',')) {
                read_path(branch, path.clone(), paths);
            }
            return rest;
        }
        _ => {}
    }
    match rest {
        [one, two, rest @ ..] if is(one, ':') && is(two, ':') => read_path(rest, path, paths),
        _ => {
            paths.push(path);
            rest
        }
    }
}

fn module_path(written: &str) -> ModulePath {
    written.split_terminator("::").map(str::to_owned).collect()
}
