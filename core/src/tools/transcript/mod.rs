//! Transcripts: scripts that read like a phone's screen, and check themselves.
//!
//! A script's actions are played, and all that the game sends is written back among them. The
//! script holds if nothing changes. The game is stored and restored after every step.

mod action;
mod playthrough;
mod probe;
mod script;

use std::sync::Arc;

pub use action::Action;
pub use playthrough::Playthrough;
pub use script::Preamble;
use script::{Script, Zones};

use crate::town::{self, Bases, Problem, SourceFile};

/// What a script is played against.
pub struct Venue<'a> {
    pub town: &'a [SourceFile],
    pub bases: &'a Bases,
    pub zones: Zones,
}

/// A script, and what really happened when it was played.
#[derive(Debug)]
pub struct Played {
    pub written: String,
    pub actual: String,
}

#[derive(Debug, thiserror::Error)]
pub enum ScriptError {
    #[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
    Town(Vec<Problem>),
    #[error("{file}:{line}: error: {message}")]
    Line { file: String, line: usize, message: String },
}

impl Played {
    /// Whether the two agree in all but comments and blank lines.
    pub fn holds(&self) -> bool {
        fn telling(text: &str) -> impl Iterator<Item = &str> {
            text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
        }
        telling(&self.written).eq(telling(&self.actual))
    }
}

pub fn play(file: &SourceFile, venue: &Venue<'_>) -> Result<Played, ScriptError> {
    let written = town::decode(file).map_err(|problem| ScriptError::Town(vec![problem]))?;
    let at_line = |(line, message)| ScriptError::Line { file: file.name.clone(), line, message };
    let script = Script::read(&written, venue.zones).map_err(at_line)?;

    let mut files = venue.town.to_vec();
    files.push(SourceFile::new(&file.name, script.town));
    let loaded = town::load(&files, venue.bases);
    let errors =
        || ScriptError::Town(loaded.problems.into_iter().filter(Problem::is_error).collect());
    let release = Arc::new(loaded.release.ok_or_else(errors)?);

    let mut game =
        Playthrough::new(release, venue.bases, &script.preamble).map_err(|it| at_line((1, it)))?;
    for (line, entry) in &script.entries {
        game.follow(entry).map_err(|message| at_line((*line, message)))?;
    }
    let actual = [script.head, &game.take_lines()].concat();
    Ok(Played { written, actual })
}
