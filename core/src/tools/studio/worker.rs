//! What the studio asks of its web worker, which has the engine and a copy of the draft.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::trial::{Played, Survey, Trial};
use crate::ids::ScheduleId;
use crate::town::Problem;
use crate::town::draft::Change;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    /// TOML, by the name of its file.
    Bases(BTreeMap<String, String>),
    /// Takes in the changes, checks the draft, and plays the trial on it.
    Check(Vec<Change>, Option<Trial>),
    Survey(Trial),
    Rehearse {
        players: u32,
        seed: u64,
        /// Without it, the town's first.
        schedule: Option<ScheduleId>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Report<Findings> {
    Checked(Vec<Problem>, Option<Played>),
    Surveyed(Option<Box<Survey>>),
    /// In thousandths.
    Progress(u64),
    Rehearsed(Findings),
    Failed(String),
}
