//! What is wrong with a town, where, and how to mend it.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// The town cannot be played.
    Error,
    /// It can be played, but not as its author would want.
    Warning,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Problem {
    pub file: String,
    /// From 1.
    pub line: u32,
    pub severity: Severity,
    /// The field, by ids: `event.low-tide.text`.
    pub path: String,
    /// The cause, then the remedy.
    pub message: String,
}

impl Problem {
    /// A problem that knows its field, and has yet to be traced to a file.
    pub(crate) fn error(path: impl Into<String>, message: impl Into<String>) -> Self {
        let path = path.into();
        let message = message.into();
        Self { file: String::new(), line: 1, severity: Severity::Error, path, message }
    }

    /// A file that the host could not read at all.
    pub fn unreadable(file: String, message: String) -> Self {
        Self { file, ..Self::error("", message) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

/// What the checks have found so far.
#[derive(Default)]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    pub fn error(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.0.push(Problem::error(path, message));
    }

    pub fn warning(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.0.push(Problem { severity: Severity::Warning, ..Problem::error(path, message) });
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let severity = if self.is_error() { "error" } else { "warning" };
        write!(f, "{}:{}: {severity}: {}", self.file, self.line, self.message)
    }
}
