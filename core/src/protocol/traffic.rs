//! Texts on their way, what they cost, and what is wrong.

use super::Line;
use crate::ids::PlayerId;
use crate::rules::{Channel, Game, Thrift};
use crate::run::budget::forecast;
use crate::time::{Span, WallTime};

pub const MOST_TIMED_TEXTS: usize = 10_000;
pub const MOST_SCRIPT_BYTES: usize = 1 << 20;

calls! {
    /// The latest texts in both directions, and the bill.
    Admins may Get "/traffic" GetTraffic {} -> Traffic;
    /// Play texts as if players had sent them. Each line is `WAIT PLAYER TEXT`, such as `30s 12 go pier`,
    /// and waits from the line before. It gives the number of texts. Only the simulator takes it.
    Admins may Post "/traffic/script" PlayScript { id: super::Token, script: String } -> usize;
}

data! {
    pub struct Traffic {
        /// Newest first.
        pub texts: Vec<Passage>,
        pub bill: Bill,
        pub is_simulated: bool,
    }

    pub struct Passage {
        /// None for what the server writes itself.
        pub player: Option<PlayerId>,
        pub line: Line,
    }

    /// In segments.
    pub struct Bill {
        pub spent: u64,
        /// For the whole run.
        pub forecast: u64,
        pub budget: Option<u64>,
        pub thrift: Thrift,
        /// How many players have every text by SMS, one a day, and none.
        pub readers: [u32; 3],
        /// How many the budget would carry, with that mix and at that forecast.
        pub carries: Option<u64>,
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Trouble {
        Database,
        Gateway,
        Budget,
        Clock,
        Outage,
        Backup,
        /// The file that a restore takes STOPs and erasures from cannot be written.
        Ledger,
        /// Sending waits for an admin, after a restore.
        Held,
        /// The gateway will not text one number.
        Recipient,
        Webhook,
        /// The gateway's list of incoming texts cannot be read.
        CatchingUp,
        /// The town's folder and the studio have changed the same item.
        Town,
        /// A setting has been changed, and does not count.
        Settings,
        Certificate,
 /// A push service refuses notifications.
 Push,
    }
}

#[derive(Debug, PartialEq)]
pub struct TimedText {
    pub wait: Span,
    pub player: PlayerId,
    pub text: String,
}

impl Bill {
    pub fn of(game: &Game, spent: u64, budget: Option<u64>, now: WallTime) -> Self {
        let forecast = forecast(game, spent, now);
        let readers = [Channel::Sms, Channel::WebAndDaily, Channel::Web].map(|channel| {
            game.players().filter(|(_, it)| !it.is_erased && it.channel == channel).count() as u32
        });
        let players = u64::from(readers.iter().sum::<u32>());
        let carries = budget.and_then(|it| it.saturating_mul(players).checked_div(forecast));
        Self { spent, forecast, budget, thrift: game.thrift(), readers, carries }
    }
}

impl TimedText {
    /// Blank lines and those that start with `#` are passed over.
    pub fn read_all(script: &str) -> Result<Vec<Self>, String> {
        let script = script.trim_start_matches('\u{feff}');
        let lines = script.split('\n').flat_map(|it| it.trim_end().split('\r'));
        let lines =
            lines.map(str::trim).zip(1..).filter(|(it, _)| !it.is_empty() && !it.starts_with('#'));
        let mistake = "is not a wait, a player's number and a text, like `30s 12 go pier`.";
        let read = |(line, number): (_, usize)| {
            Self::read(line).ok_or_else(|| format!("Line {number} {mistake}"))
        };
        let texts: Vec<Self> = lines.map(read).collect::<Result<_, _>>()?;
        let is_in_range = (1..=MOST_TIMED_TEXTS).contains(&texts.len());
        is_in_range.then_some(texts).ok_or(format!("Give from 1 to {MOST_TIMED_TEXTS} texts."))
    }

    fn read(line: &str) -> Option<Self> {
        let (wait, rest) = line.split_once(char::is_whitespace)?;
        let (player, text) = rest.trim_start().split_once(char::is_whitespace)?;
        Some(Self {
            wait: super::from_word(wait).ok()?,
            player: PlayerId(player.parse().ok()?),
            text: text.trim().to_owned(),
        })
    }
}
