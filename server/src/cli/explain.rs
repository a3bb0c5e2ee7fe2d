//! `figurines explain`.

use std::io::{BufRead, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use figurines_core::protocol::figures::counted;
use figurines_core::sms::{self, Encoding};
use figurines_core::tools::explaining::{Asking, Explanation, Scene, explain};
use figurines_core::town::Release;
use figurines_core::town::parser::{Noise, Supposed};
use serde::Serialize;

use crate::towns;

#[derive(clap::Args)]
pub struct Explain {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    /// Read each line as a JSON string, and answer each with a JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten, next_help_heading = "The player's situation")]
    situation: Situation,
}

#[derive(clap::Args)]
struct Situation {
    /// The destination where they are
    #[arg(long, visible_alias = "place", value_name = "PLACE")]
    at: Option<String>,
    /// The one that they came from, for "back"
    #[arg(long, value_name = "PLACE")]
    came_from: Option<String>,
    /// What they carry
    #[arg(long, value_name = "THING")]
    holding: Option<String>,
    /// What lies there [default: every thing is in reach]
    #[arg(long, value_name = "THINGS", value_delimiter = ',')]
    lying: Vec<String>,
    /// The characters and players who are there
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    with: Vec<String>,
    /// Players who are in town, but not there
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    elsewhere: Vec<String>,
    /// What the game's last text named, for "it", "there" and "her"
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    named: Vec<String>,
    /// What the game has just asked them to choose from, for "the second one"
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    which: Vec<String>,
    /// The text that they sent before, for "again"
    #[arg(long, value_name = "TEXT")]
    last: Option<String>,
    /// The dilemma or vote that is open [default: one with three letters and no words]
    #[arg(long, value_name = "ID", group = "asking")]
    question: Option<String>,
    /// An open question's option, in words. Give it once for each letter
    #[arg(long, value_name = "WORDS", group = "asking")]
    option: Vec<String>,
    /// No question is open
    #[arg(long, group = "asking")]
    no_question: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    explanation: Explanation,
    /// A phone's reaction, which gets no reply.
    reaction: bool,
    encoding: Encoding,
    segments: u32,
}

impl Explain {
    pub fn run(self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<()> {
        let release = towns::release(self.town.as_deref())?;
        let situation =
            Scene::from(self.situation).in_town(&release).map_err(anyhow::Error::msg)?;
        for (line, number) in input.split(b'\n').zip(1..) {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let line = line.trim_end_matches('\r').trim_start_matches('\u{feff}');
            if !self.json {
                writeln!(out, "{}", Report::of(&release, &situation, line).in_words())?;
            } else if !line.trim().is_empty() {
                let text: String = serde_json::from_str(line).with_context(|| {
                    format!("line {number} is not a JSON string, such as \"go library\"")
                })?;
                writeln!(
                    out,
                    "{}",
                    serde_json::to_string(&Report::of(&release, &situation, &text))?
                )?;
            }
        }
        Ok(())
    }
}

impl Report {
    fn of(release: &Release, situation: &Supposed, text: &str) -> Self {
        let explanation = explain(release, situation, text);
        let sms::Size { encoding, segments, .. } = sms::measure(text);
        Self {
            reaction: explanation.ignored == Some(Noise::Reaction),
            explanation,
            encoding,
            segments,
        }
    }

    fn in_words(&self) -> String {
        let encoding = if self.encoding == Encoding::Gsm7 { "GSM" } else { "UCS-2" };
        format!(
            "{} ({})",
            self.explanation.in_words(),
            counted(self.segments, &format!("{encoding} segment"))
        )
    }
}

impl From<Situation> for Scene {
    fn from(it: Situation) -> Self {
        let Situation {
            at, came_from, holding, lying, with, elsewhere, named, which, last, ..
        } = it;
        let question = match it.question {
            _ if it.no_question => Asking::Nothing,
            Some(id) => Asking::Id(id),
            None if it.option.is_empty() => Asking::Letters,
            None => Asking::Options(it.option),
        };
        Self { at, came_from, holding, lying, with, elsewhere, named, which, last, question }
    }
}
