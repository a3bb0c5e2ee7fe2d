//! `figurines explain`.

use std::io::{BufRead, Write};
use std::path::PathBuf;

use anyhow::{Context, Result};
use figurines_core::protocol::figures::counted;
use figurines_core::sms::{self, Encoding};
use figurines_core::town::Release;
use figurines_core::town::parser::{Anywhere, Command, Reading, Target};
use serde::Serialize;

use crate::towns;

#[derive(clap::Args)]
pub struct Explain {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    /// Read each line as a JSON string, and answer each with a JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explanation {
    command: Option<&'static str>,
    target: Option<String>,
    /// What the game would ask the player to choose from.
    choices: Vec<String>,
    /// A phone's reaction, which gets no reply.
    reaction: bool,
    encoding: Encoding,
    segments: u32,
}

impl Explain {
    pub fn run(self, input: &mut dyn BufRead, out: &mut dyn Write) -> Result<()> {
        let release = towns::release(self.town.as_deref())?;
        for (line, number) in input.split(b'\n').zip(1..) {
            let line = String::from_utf8_lossy(&line?).into_owned();
            let line = line.trim_end_matches('\r').trim_start_matches('\u{feff}');
            if !self.json {
                writeln!(out, "{}", explain(&release, line).in_words())?;
            } else if !line.trim().is_empty() {
                let text: String = serde_json::from_str(line).with_context(|| {
                    format!("line {number} is not a JSON string, such as \"go library\"")
                })?;
                writeln!(out, "{}", serde_json::to_string(&explain(&release, &text))?)?;
            }
        }
        Ok(())
    }
}

fn explain(release: &Release, text: &str) -> Explanation {
    fn named<T: ToString>(target: &Target<T>) -> Vec<String> {
        match target {
            Target::Missing | Target::Unknown => Vec::new(),
            Target::One(one) => vec![one.to_string()],
            Target::Several(all) => all.iter().map(T::to_string).collect(),
        }
    }
    let reading = release.lexicon().read(text, &Anywhere);
    let (command, mut choices) = match &reading {
        Reading::Reaction | Reading::NotUnderstood => (None, Vec::new()),
        Reading::Command(command) => (
            Some(command.name()),
            match command {
                Command::Go(destination) => named(destination),
                Command::PickUp(thing) | Command::Use(thing) => named(thing),
                Command::Talk(character) | Command::Ask(character, _) => named(character),
                Command::Give(_, noun) | Command::LookAt(noun) => named(noun),
                Command::CodeWord(id) => vec![id.to_string()],
                Command::Answer(letter) | Command::Vote(letter) => {
                    letter.iter().map(|&it| it.key().to_owned()).collect()
                }
                _ => Vec::new(),
            },
        ),
    };
    let target = if choices.len() == 1 { choices.pop() } else { None };
    let sms::Size { encoding, segments, .. } = sms::measure(text);
    let reaction = reading == Reading::Reaction;
    Explanation { command, target, choices, reaction, encoding, segments }
}

impl Explanation {
    fn in_words(&self) -> String {
        let command = self.command.map(|command| command.replace('_', " ").to_uppercase());
        let meaning = match (command, &self.target) {
            (None, _) if self.reaction => "a phone's reaction, which is ignored".to_owned(),
            (None, _) => "not understood".to_owned(),
            (Some(command), Some(target)) => format!("{command} {target}"),
            (Some(command), None) if self.choices.is_empty() => command,
            (Some(command), None) => {
                format!("{command}, and asks which: {}", self.choices.join(" or "))
            }
        };
        let encoding = if self.encoding == Encoding::Gsm7 { "GSM" } else { "UCS-2" };
        format!("{meaning} ({})", counted(self.segments, &format!("{encoding} segment")))
    }
}
