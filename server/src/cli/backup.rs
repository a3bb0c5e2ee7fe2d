//! `figurines backup` and `figurines restore`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;

use crate::store::{Ledger, Restored};

#[derive(Debug, clap::Args)]
pub struct Backup {
    #[command(flatten)]
    place: super::Place,
    /// The file to write. It holds players' numbers
    file: PathBuf,
}

impl Backup {
    pub async fn run(self) -> Result<()> {
        let store = self.place.open_run().await?;
        // Dropping the work deletes its unfinished copy.
        tokio::select! {
            made = store.back_up(&self.file) => made?,
            Ok(()) = crate::serving::stop_signal() => anyhow::bail!("stopped, and no backup was made"),
        }
        Ok(writeln!(
            stdout(),
            "The run is in {}. Keep figurines.toml with it.",
            self.file.display()
        )?)
    }
}

#[derive(Debug, clap::Args)]
pub struct Restore {
    #[command(flatten)]
    place: super::Place,
    /// A file that `figurines backup` or the timer made
    file: PathBuf,
}

impl Restore {
    pub async fn run(self) -> Result<()> {
        anyhow::ensure!(self.file.is_file(), "there is no file {}", self.file.display());
        let _lock = crate::serving::lock(&self.place.data)?;
        let store = self.place.open().await?;
        let restored = store.restore(&self.file, &self.place.data).await;
        store.close().await;
        let since = match restored? {
            Restored::UpToDate { ledger } => format!(
                "STOPs, erasures and spending since the backup were taken from {}.",
                ledger.display()
            ),
            Restored::Held => format!(
                "The run's own {} was not found, and a copy may be old, so STOPs, erasures and spending since the backup may be missing. No text is sent until an admin says so, under Today. If you have that file, put it in the data folder before you start the server.",
                Ledger::FILE
            ),
        };
        Ok(writeln!(
            stdout(),
            "The run is restored, and closed. Put its figurines.toml in the data folder, start the server, and open the town from the console.\n{since}"
        )?)
    }
}
