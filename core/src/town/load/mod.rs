//! From files to a release, with every problem traced to its file and line.

mod allowance;
mod document;
mod expected;
mod paths;
mod source;
mod survey;

use super::voice::Base;
use std::collections::BTreeMap;
use std::sync::LazyLock;

pub use allowance::Allowance;
use document::{Location, Node};
use expected::Expected;
pub use paths::{key_of, position, set_field, step_to};
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
pub use source::{MAX_FILE_BYTES, SourceFile, decode};
pub(super) use survey::{Leaf, Survey};

use super::{FORMAT, Manner, Problem, Problems, Release, Town, Voice, check};
use crate::ids::LanguageId;

pub static TOWN_SCHEMA: LazyLock<Schema> = LazyLock::new(|| schemars::schema_for!(Town));
static TOWN: LazyLock<Expected> = LazyLock::new(|| Expected::of(&TOWN_SCHEMA));

/// The default voice of each language that the host knows.
#[derive(Debug, Clone, Default)]
pub struct Bases(BTreeMap<LanguageId, Base>);

impl Bases {
    /// Each file is named for its language: `en.toml`.
    pub fn read(files: &[SourceFile]) -> Result<Self, Vec<Problem>> {
        let voices = files.iter().map(|file| {
            let name = file.name.rsplit('/').next().unwrap_or_default();
            Ok((name.trim_end_matches(".toml").into(), read_settings(file)?))
        });
        voices.collect::<Result<_, _>>().map(Self)
    }

    pub fn get(&self, language: &LanguageId) -> Option<&Voice> {
        Some(&self.0.get(language)?.voice)
    }

    pub(super) fn in_manner(&self, language: &LanguageId, manner: Manner) -> Option<Voice> {
        Some(self.0.get(language)?.in_manner(manner))
    }

    pub(super) fn voices(&self) -> impl Iterator<Item = &Voice> {
        self.0.values().map(|base| &base.voice)
    }
}

#[derive(Debug)]
pub struct Loaded {
    /// As much of the town as could be read.
    pub town: Option<Town>,
    /// The town ready to play, if it has no errors.
    pub release: Option<Release>,
    /// In the order of files and lines.
    pub problems: Vec<Problem>,
}

impl From<Problem> for Loaded {
    fn from(problem: Problem) -> Self {
        Self { town: None, release: None, problems: vec![problem] }
    }
}

/// Reads a town from TOML files, or from one JSON file.
pub fn load(files: &[SourceFile], bases: &Bases) -> Loaded {
    match document::read_all(files) {
        Ok((root, problems)) => load_document(&root, problems, bases),
        // Without one of its files, the rest of a town is all broken references.
        Err(problems) => Loaded { town: None, release: None, problems },
    }
}

/// The same for a town that is already in memory. Its problems have paths, but no files or lines.
pub fn load_json(town: &serde_json::Value, bases: &Bases) -> Loaded {
    load_document(&Node::from_json(town, &mut |_| Location::default()), Vec::new(), bases)
}

fn load_document(root: &Node, mut problems: Vec<Problem>, bases: &Bases) -> Loaded {
    if let Some(problem) = newer_format(root) {
        return problem.into();
    }
    let (town, mut survey) = Survey::read::<Town>(root, &TOWN);
    problems.append(&mut survey.problems);
    if let Some(why) = town.as_ref().and_then(allowance::too_many_languages) {
        return survey.trace(Problem::error("translation", why)).into();
    }
    let mut found = Problems::default();
    let release = town.clone().map(|town| Release::indexed(town, bases, &mut found));
    if let Some(release) = &release {
        check::run(release, &survey.unreadable, &mut found);
        if root.get("format").is_none() {
            check::unstated_format(release, &mut found);
        }
    }
    problems.extend(found.0.into_iter().map(|problem| survey.trace(problem)));
    problems.sort();
    problems.dedup();
    Loaded { town, release: release.filter(|_| !problems.iter().any(Problem::is_error)), problems }
}

/// Reads any file of settings with the care that a town's files get.
pub fn read_settings<T: DeserializeOwned + JsonSchema>(
    file: &SourceFile,
) -> Result<T, Vec<Problem>> {
    read_as::<T, T>(file)
}

/// The same, but it gives only the keys that the file has, with no defaults.
pub fn read_keys<T: JsonSchema>(file: &SourceFile) -> Result<serde_json::Value, Vec<Problem>> {
    read_as::<T, _>(file)
}

fn read_as<Shape: JsonSchema, T: DeserializeOwned>(file: &SourceFile) -> Result<T, Vec<Problem>> {
    let (root, _) = document::read_all(std::slice::from_ref(file))?;
    match Survey::read(&root, &Expected::of(&schemars::schema_for!(Shape))) {
        (Some(value), survey) if survey.problems.is_empty() => Ok(value),
        (_, survey) => Err(survey.problems),
    }
}

/// Surveys a town that is already in memory, as JSON.
pub(super) fn survey_json(town: &serde_json::Value) -> (Option<Town>, Survey) {
    Survey::read(&Node::from_json(town, &mut |_| Location::default()), &TOWN)
}

pub(super) fn leaves_of(town: &Town) -> Vec<Leaf> {
    let mut leaves = Vec::new();
    Leaf::gather(&serde_json::to_value(town).unwrap_or_default(), &TOWN, "", &mut leaves);
    leaves
}

fn newer_format(root: &Node) -> Option<Problem> {
    let node = root.get("format")?;
    let format = node.as_scalar()?.as_i64().filter(|&format| format > FORMAT.into())?;
    let message = format!(
        "this town is in format {format}, and this program reads up to {FORMAT}; upgrade Figurines"
    );
    Some(node.at.error("format", message))
}
