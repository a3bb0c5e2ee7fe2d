//! `figurines backup` and `figurines restore`.

use std::io::{Write, stdout};
use std::path::PathBuf;

use anyhow::Result;

use crate::features::backups::{self, Restored};
use crate::messaging::ledger::Ledger;

#[derive(clap::Args)]
pub struct Backup {
    #[command(flatten)]
    location: super::Location,
    /// The file to write. It holds players' numbers
    file: PathBuf,
}

impl Backup {
    pub async fn run(self) -> Result<()> {
        let db = self.location.open_run().await?;
        // Dropping the work deletes its unfinished copy.
        tokio::select! {
            made = backups::back_up(&db, &self.file) => made?,
            Ok(()) = crate::app::stop_signal() => anyhow::bail!("stopped, and no backup was made"),
        }
        let file = self.file.display();
        Ok(writeln!(stdout(), "The run is in {file}. Keep figurines.toml with it.")?)
    }
}

#[derive(clap::Args)]
pub struct Restore {
    #[command(flatten)]
    location: super::Location,
    /// A file that `figurines backup` or the timer made
    file: PathBuf,
}

impl Restore {
    pub async fn run(self) -> Result<()> {
        anyhow::ensure!(self.file.is_file(), "there is no file {}", self.file.display());
        let _lock = crate::app::lock(&self.location.data)?;
        let db = self.location.open().await?;
        let restored = backups::restore(&db, &self.file, &self.location.data).await;
        db.close().await;
        let since = match restored? {
            Restored::UpToDate { ledger } => format!(
                "STOPs, erasures and spending since the backup were taken from {}.",
                ledger.display()
            ),
            Restored::Held => format!(
                "The run's own {} was not found, and a copy may be old, so STOPs, erasures and \
                 spending since the backup may be missing. No text is sent until an admin says \
                 so, under Today. If you have that file, put it in the data folder before you \
                 start the server.",
                Ledger::FILE
            ),
        };
        Ok(writeln!(
            stdout(),
            "The run is restored, and closed. Put its figurines.toml in the data folder, start \
             the server, and open the town from the console.\n{since}"
        )?)
    }
}
