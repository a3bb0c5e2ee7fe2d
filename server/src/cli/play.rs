//! `figurines play`.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};
use figurines_core::time::Span;
use figurines_core::tools::transcript::{self, Action, Playthrough, Preamble, Venue};
use jiff::tz::TimeZone;

use crate::towns::{self, BASES};

const INSTRUCTIONS: &str = "\
# Type a text. An empty line lets time pass until the next one comes.
# A line that starts with / is one of a script: /bo joins, /bo > say hello, /you =";

/// The longest that the terminal waits for a reply, and for news.
const REPLY: Span = Span::minutes(10);
const NEWS: Span = Span::DAY;

#[derive(clap::Args)]
pub struct Play {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    /// A transcript to check, in place of playing
    script: Option<PathBuf>,
    /// Write what really happens into the script
    #[arg(long)]
    update: bool,
}

impl Play {
    pub fn run(self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<ExitCode> {
        let is_town = |path: &Path| {
            path.is_dir() || path.extension().is_some_and(|it| it == "toml" || it == "json")
        };
        match (self.town.as_deref(), self.script.as_deref()) {
            (town, Some(script)) => self.check(town, script, out),
            (Some(script), None) if !is_town(script) => self.check(None, script, out),
            (town, None) => converse(town, input, out).map(|()| ExitCode::SUCCESS),
        }
    }

    fn check(&self, town: Option<&Path>, script: &Path, out: &mut dyn Write) -> Result<ExitCode> {
        let town = &towns::files(town)?;
        let venue = Venue { town, bases: &BASES, zones: |name| TimeZone::get(name).ok() };
        let played = transcript::play(&towns::read(script)?, &venue)?;
        if played.holds() {
            writeln!(out, "{} holds.", script.display())?;
            return Ok(ExitCode::SUCCESS);
        }
        let difference = similar::TextDiff::from_lines(&played.written, &played.actual);
        write!(out, "{}", difference.unified_diff().header("as written", "as played"))?;
        if self.update {
            towns::write(script, &played.actual)?;
        }
        Ok(if self.update { ExitCode::SUCCESS } else { ExitCode::FAILURE })
    }
}

fn converse(town: Option<&Path>, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<()> {
    let mut playthrough = Playthrough::new(towns::release(town)?, &BASES, &Preamble::default())
        .map_err(|it| anyhow!(it))?;
    let opened = if playthrough.run().awaits_host() {
        playthrough.perform("staff ! open", &Action::Open { silently: false, until: None })
    } else {
        let opening = playthrough.run().next_deadline().context("the schedule never opens")?;
        playthrough.wait_until(opening)
    };
    opened.map_err(|it| anyhow!(it))?;
    writeln!(out, "{INSTRUCTIONS}")?;
    for line in
        [Ok(b"/you joins nickname = \"Visitor\"".to_vec())].into_iter().chain(input.split(b'\n'))
    {
        match turn(&mut playthrough, String::from_utf8_lossy(&line?).trim()) {
            Ok(lines) => write!(out, "{lines}")?,
            Err(mistake) => writeln!(out, "# {mistake}")?,
        }
    }
    Ok(())
}

/// Plays a line, then lets time pass until a text comes.
fn turn(playthrough: &mut Playthrough<'_>, typed: &str) -> Result<String, String> {
    let (line, patience) = match typed.strip_prefix('/') {
        Some(line) => (line.to_owned(), Span::ZERO),
        None if typed.is_empty() => (String::new(), NEWS),
        None => (format!("you > {typed}"), REPLY),
    };
    if !line.is_empty() {
        let performed = playthrough.perform(&line, &line.parse::<Action>()?);
        performed.inspect_err(|_| drop(playthrough.take_lines()))?;
    }
    let mut lines = playthrough.take_lines();
    let until = playthrough.run().now() + patience;
    while let Some(next) = playthrough.run().next_deadline()
        && next <= until
        && !lines.contains(" you < ")
    {
        playthrough.wait_until(next)?;
        lines.push_str(&playthrough.take_lines());
    }
    Ok(lines)
}
