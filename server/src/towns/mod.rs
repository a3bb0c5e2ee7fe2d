//! Finding a town's files: in a folder, in one file, or in this binary.

pub mod csv;
mod limits;
pub mod workbook;
pub mod zip;

use std::path::Path;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, bail};
use figurines_core::town::{self, Bases, Loaded, MAX_FILE_BYTES, Problem, Release, SourceFile};
pub use limits::{ImportLimits, LONGEST_NAME, MOST_FILES};

#[derive(rust_embed::Embed)]
#[folder = "../content"]
struct Content;

const BUNDLED: &str = "low-marram";
const DEEPEST_FOLDER: usize = 8;

pub static BASES: LazyLock<Bases> =
    LazyLock::new(|| Bases::read(&embedded("base")).expect("the bases are checked by the tests"));

/// The files of the town at `path` or of that name, or with none of the usual one, in the order of their names.
pub fn files(path: Option<&Path>) -> Result<Vec<SourceFile>> {
    let Some(path) = path else { return Ok(embedded(BUNDLED)) };
    // What is on disk comes first.
    if let Some(name) = bundled().into_iter().find(|it| path == Path::new(it) && !path.exists()) {
        return Ok(embedded(&name));
    } else if path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) {
        let archive = read(path)?;
        return zip::unzip(&archive.bytes, &mut Default::default())
            .with_context(|| path.display().to_string());
    } else if !path.is_dir() {
        return Ok(vec![read(path)?]);
    }
    let mut files = Vec::new();
    gather(path, 0, &mut files)?;
    if files.is_empty() {
        let path = path.display();
        bail!("there are no .toml files in {path}; name a town's folder, or its .json file");
    }
    Ok(files)
}

pub fn load(path: Option<&Path>) -> Result<Loaded> {
    Ok(town::load(&files(path)?, &BASES))
}

/// The town ready to play, or all of its errors.
pub fn release(path: Option<&Path>) -> Result<Arc<Release>> {
    playable(load(path)?)
}

pub fn playable(loaded: Loaded) -> Result<Arc<Release>> {
    let errors = loaded.problems.iter().filter(|it| it.is_error());
    let release = loaded.release.map(Arc::new);
    release.with_context(|| format!("the town cannot be played:\n{}", listed(errors)))
}

pub fn listed<'a>(problems: impl IntoIterator<Item = &'a Problem>) -> String {
    problems.into_iter().map(Problem::to_string).collect::<Vec<_>>().join("\n")
}

/// Reads no more than it takes to know that a file is too large.
pub fn read(path: &Path) -> Result<SourceFile> {
    use std::io::Read;
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(SourceFile::new(path.display().to_string(), bytes))
}

pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    std::fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

fn gather(folder: &Path, depth: usize, files: &mut Vec<SourceFile>) -> Result<()> {
    let entries =
        std::fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<_> = entries.with_context(|| format!("cannot read {}", folder.display()))?;
    paths.sort();
    for path in paths {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if zip::is_hidden(&name) {
            continue;
        } else if depth > DEEPEST_FOLDER || files.len() > MOST_FILES {
            bail!(
                "a town has up to {MOST_FILES} files, {DEEPEST_FOLDER} folders deep; is {} a town?",
                folder.display()
            );
        } else if path.is_dir() {
            gather(&path, depth + 1, files)?;
        } else if name.ends_with(".toml") {
            files.push(read(&path)?);
        }
    }
    Ok(())
}

/// The folders in `content/` that are towns, the usual one first.
pub fn bundled() -> Vec<String> {
    let names = Content::iter().filter_map(|it| Some(it.strip_suffix("/town.toml")?.to_owned()));
    let mut names = Vec::from_iter(names.filter(|it| !it.contains('/')));
    names.sort_by_key(|it| (it != BUNDLED, it.clone()));
    names
}

/// The files of one of the folders in `content/`.
pub fn embedded(folder: &str) -> Vec<SourceFile> {
    let is_wanted = |name: &str| Path::new(name).starts_with(folder) && name.ends_with(".toml");
    let mut names = Vec::from_iter(Content::iter().filter(|name| is_wanted(name)));
    names.sort_by(|a, b| Path::new(&**a).cmp(Path::new(&**b)));
    let file = |name: &str| Some(SourceFile::new(name, Content::get(name)?.data));
    names.iter().filter_map(|name| file(name)).collect()
}

/// The pages' words in an edition's language. What neither it nor its base has is in English.
pub fn phrases(edition: &town::Edition) -> town::Phrases {
    let english = BASES.get(&"en".into()).map(|it| it.pages.clone()).unwrap_or_default();
    town::Phrases(english.into_iter().chain(edition.voice.pages.clone()).collect())
}
