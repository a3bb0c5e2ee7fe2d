//! Copying a run to a file, by hand or on a timer, and bringing it back.

mod restoring;
mod timer;

use std::path::Path;

use anyhow::{Result, ensure};
pub use restoring::{Restored, restore};
pub use timer::keep_backing_up;

use crate::db::Db;

/// Writes the run as it stands at one moment, while play goes on. The file appears whole or not at all.
pub async fn back_up(db: &Db, file: &Path) -> Result<()> {
    let is_folder = file.is_dir() || file.to_string_lossy().ends_with(std::path::is_separator);
    ensure!(!is_folder, "{} is a folder; name a file", file.display());
    ensure!(!file.exists(), "{} exists already; give another name", file.display());
    crate::db::copying::copy_to(db, file).await
}
