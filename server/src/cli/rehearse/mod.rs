//! `figurines rehearse`.

mod page;
mod report;
mod story;
mod summary;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use figurines_core::ids::PlayerId;
use figurines_core::protocol::Direction;
use figurines_core::run::{Input, Outcome};
use figurines_core::time::{Span, WallTime};
use figurines_core::tools::bots::Conduct;
use figurines_core::tools::rehearsal::{
    BudgetTrial, EndingTrial, Findings, MOST_PLAYERS, Mix, Plan, Rehearsal,
};
use figurines_core::town::Release;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use report::Report;
use serde::Serialize;

use crate::db::Db;
use crate::engine::ServerId;
use crate::features::demo::Recorder;
use crate::settings::Settings;
use crate::{app, towns};

const USUAL_REPORT: &str = "rehearsal.html";
const USUAL_SEEDS: u32 = 5;
const USUAL_SIZES: [u32; 2] = [12, 100];
/// How much of the run is played between two looks at the progress bar.
const STRIDE: Span = Span::minutes(10);

#[derive(clap::Args)]
pub struct Rehearse {
    /// A town's folder or JSON file [default: the bundled town]
    town: Option<PathBuf>,
    #[arg(long, value_name = "N", default_value_t = 1_000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_PLAYERS)))]
    players: u32,
    /// The same seed gives the same run
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Compare the endings of this many seeds at each of --sizes [default: 5, or with --json none]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(0..=1_000))]
    seeds: Option<u32>,
    /// The audiences to compare, such as 12,300 [default: 12,100, or with --seeds that of --players]
    #[arg(long, value_name = "N,N", value_delimiter = ',')]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=i64::from(MOST_PLAYERS)))]
    sizes: Vec<u32>,
    /// One of the town's schedules [default: its first]
    #[arg(long, value_name = "ID")]
    schedule: Option<String>,
    /// In a hosted run, whom the bots play for: mixed, cooperative or selfish
    #[arg(long, default_value = "mixed", value_parser = conduct)]
    conduct: Conduct,
    /// The percentage of players who read on the web, with notifications
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = percentage)]
    push: u8,
    /// The same, with one text a day
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = percentage)]
    web_and_daily: u8,
    /// The same, with neither
    #[arg(long, value_name = "PERCENT", default_value_t = 0, value_parser = percentage)]
    web: u8,
    /// What one segment costs to send, in any currency
    #[arg(long, default_value_t = 0.04, value_parser = amount)]
    price: f64,
    /// The segments that the gateway sends in a second
    #[arg(long, default_value_t = 1.0, value_parser = amount)]
    rate: f64,
    /// Work out what this much money buys, by rehearsing each step of thrift
    #[arg(long, value_parser = amount)]
    budget: Option<f64>,
    /// Keep this player's whole story too, by their number
    #[arg(long, value_name = "PLAYER")]
    story: Vec<u32>,
    /// Print all figures as JSON, in place of the summary
    #[arg(long)]
    json: bool,
    /// Where to write the report [default: rehearsal.html, or with --json nowhere]
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write every text to this file, as a line of JSON
    #[arg(long, value_name = "FILE")]
    texts: Option<PathBuf>,
    /// Leave the finished run in this new data folder, for `figurines serve`
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

fn amount(text: &str) -> Result<f64, String> {
    let amount = text.parse().ok().filter(|amount| (1e-4..=1e12).contains(amount));
    amount.ok_or_else(|| {
        "give a number from 0.0001 up, with a point for decimals and no currency sign".into()
    })
}

fn conduct(word: &str) -> Result<Conduct, &'static str> {
    figurines_core::protocol::from_word(&word.to_lowercase().replace('-', ""))
        .map_err(|_| "give mixed, cooperative or selfish")
}

fn percentage(text: &str) -> Result<u8, &'static str> {
    let share = text.trim_end_matches('%').parse().ok().filter(|&it| it <= 100);
    share.ok_or("give a whole number from 0 to 100")
}

#[derive(Serialize)]
struct TextLine<'a> {
    player: PlayerId,
    direction: Direction,
    at: Option<jiff::Timestamp>,
    text: &'a str,
}

impl Rehearse {
    pub fn run(self, out: &mut dyn Write) -> Result<()> {
        let release = towns::release(self.town.as_deref())?;
        let last = self.players;
        if let Some(player) = self.story.iter().find(|player| !(1..=last).contains(player)) {
            bail!("there is no player {player} for --story; they are numbered from 1 to {last}");
        }
        let plan = Plan {
            players: self.players,
            seed: self.seed,
            conduct: self.conduct,
            schedule: self.schedule.as_deref().map(Into::into),
            mix: Mix { push: self.push, web_and_daily: self.web_and_daily, web: self.web },
            sending_rate: (self.rate * 3_600.0).round() as u32,
            stories: self.story.iter().copied().map(PlayerId).collect(),
            ..Plan::default()
        };
        let findings =
            rehearse(&release, &plan, "Rehearsing", self.texts.as_deref(), self.data.as_deref())?;
        let trial = |thrift| {
            if thrift == plan.thrift {
                return Ok(findings.clone());
            }
            let label = report::thrift_in_words(thrift);
            rehearse(&release, &Plan { thrift, ..plan.clone() }, label, None, None)
        };
        let weigh = |money: f64| BudgetTrial::weigh((money / self.price) as u64, trial);
        let budget = self.budget.map(weigh).transpose()?;
        let endings = self.try_endings(&release, &plan)?;
        let bill = (findings.segments_out as f64 * self.price * 100.0).round() / 100.0;
        let report =
            Report { release: &release, found: findings, price: self.price, bill, budget, endings };

        let path = self.report.or_else(|| (!self.json).then(|| USUAL_REPORT.into()));
        if let Some(path) = &path {
            towns::write(path, report.page())?;
        }
        match path.filter(|_| !self.json) {
            Some(path) => {
                writeln!(out, "{}\nThe whole report is {}", report.summary(), path.display())?;
            }
            None => writeln!(out, "{}", serde_json::to_string(&report)?)?,
        }
        Ok(())
    }

    fn try_endings(&self, release: &Arc<Release>, first: &Plan) -> Result<Vec<EndingTrial>> {
        let is_wanted = !self.json || !self.sizes.is_empty();
        let seeds = self.seeds.unwrap_or(if is_wanted { USUAL_SEEDS } else { 0 });
        let sizes = match self.sizes[..] {
            _ if release.town.endings.is_empty() => &[][..],
            [] if self.seeds.is_some() => &[self.players],
            [] => &USUAL_SIZES,
            _ => &self.sizes,
        };
        let trials = EndingTrial::plans(first, sizes, seeds).into_iter().map(|plan| {
            let Findings { ending, .. } =
                rehearse(release, &plan, "Comparing endings", None, None)?;
            Ok(EndingTrial { players: plan.players, seed: plan.seed, ending })
        });
        trials.collect()
    }
}

fn rehearse(
    release: &Arc<Release>,
    plan: &Plan,
    label: &'static str,
    texts: Option<&Path>,
    data: Option<&Path>,
) -> Result<Findings> {
    let mut rehearsal = Rehearsal::new(release.clone(), plan)?;
    let cannot_write = || format!("cannot write {}", texts.unwrap_or(Path::new("")).display());
    let mut file =
        texts.map(File::create).transpose().with_context(cannot_write)?.map(BufWriter::new);
    let mut keeper = data.map(|folder| Keeper::new(folder, &mut rehearsal)).transpose()?;
    let mut written = Ok(());
    // It is drawn only on a terminal.
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} to go")?;
    let bar = ProgressBar::new(1_000).with_style(style).with_message(label);
    let bar = bar.with_finish(ProgressFinish::AndClear);
    let mut until = rehearsal.run().now();
    loop {
        let has_more = rehearsal.play_until(until, &mut |_, at, input, outcome| {
            if let (Some(file), Ok(())) = (&mut file, &written) {
                written = write_texts(file, at, &input, &outcome);
            }
            if let Some(keeper) = &mut keeper {
                keeper.recorder.add(at, input, outcome);
            }
        });
        if let Some(keeper) = keeper.as_mut().filter(|it| it.recorder.is_full() || !has_more) {
            keeper.keep(&mut rehearsal, has_more)?;
        }
        if !has_more {
            break;
        }
        bar.set_position(rehearsal.progress());
        until = until + STRIDE;
    }
    let findings = rehearsal.finish(&mut |_, _, _, _| {});
    written
        .and_then(|()| file.map_or(Ok(()), |mut file| file.flush()))
        .with_context(cannot_write)?;
    Ok(findings)
}

/// Puts a rehearsal into a data folder.
struct Keeper {
    runtime: tokio::runtime::Runtime,
    db: Db,
    recorder: Recorder,
    _lock: File,
}

impl Keeper {
    fn new(folder: &Path, rehearsal: &mut Rehearsal) -> Result<Self> {
        // A run in PostgreSQL, or one that has yet to start, has no database here.
        let signs = [Db::FILE, ServerId::FILE, Settings::FILE];
        if let Some(sign) = signs.into_iter().find(|it| folder.join(it).exists()) {
            let folder = folder.display();
            bail!("{folder} holds a run already, as it has a {sign}; name a new folder");
        }
        let _lock = app::lock(folder)?;
        let runtime = tokio::runtime::Runtime::new()?;
        let db = runtime.block_on(Db::in_folder(folder))?;
        let recorder = runtime.block_on(Recorder::new(db.clone(), app::HOOKS, rehearsal))?;
        // This leaves the default settings, without which a run is not served.
        Settings::in_folder(folder)?;
        Ok(Self { runtime, db, recorder, _lock })
    }

    fn keep(&mut self, rehearsal: &mut Rehearsal, has_more: bool) -> Result<()> {
        let now = rehearsal.run().now();
        self.runtime.block_on(self.recorder.store(rehearsal, now))?;
        if !has_more {
            self.runtime.block_on(self.db.close());
        }
        Ok(())
    }
}

fn write_texts(
    file: &mut impl Write,
    at: WallTime,
    input: &Input,
    outcome: &Outcome,
) -> std::io::Result<()> {
    let sent = match input {
        Input::Text { player, text, .. } => Some((*player, Direction::In, text.as_str())),
        _ => None,
    };
    let got = outcome.texts.iter().map(|text| (text.player, Direction::Out, text.prose.as_str()));
    sent.into_iter().chain(got).try_for_each(|(player, direction, text)| {
        let line = TextLine { player, direction, at: at.timestamp(), text };
        serde_json::to_writer(&mut *file, &line)?;
        file.write_all(b"\n")
    })
}
