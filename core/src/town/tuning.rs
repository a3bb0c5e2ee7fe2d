//! Every number in the rules. A schedule sets them, and staff can change them during play.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::ids::WordId;
use crate::time::Span;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tuning {
    pub delays: Delays,
    pub limits: Limits,
    pub weights: HubWeights,
    /// A way of playing, which a condition reads as `variant(word)`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variant: Option<WordId>,
}

impl Tuning {
    /// The path of a setting that contradicts another, and why.
    pub fn misfit(&self) -> Option<(&'static str, &'static str)> {
        let Delays { reply, error_reply, meeting, longest_meeting, .. } = self.delays;
        let soonest = "the soonest reply cannot come after the latest";
        let pairs = [
            (reply, "delays.reply.0", soonest),
            (error_reply, "delays.error_reply.0", soonest),
            ([meeting, longest_meeting], "delays.meeting", "a meeting cannot outlast the longest"),
        ];
        pairs.into_iter().find(|([least, most], ..)| least > most).map(|(_, path, why)| (path, why))
    }

    /// For a story that is told in `length`, and was paced for `usual`. People still need time to
    /// read and to type, so each delay has a least.
    pub fn quickened(mut self, length: Span, usual: Span) -> Self {
        let minutes = |it: Span| u32::try_from(it.millis() / 60_000).unwrap_or(u32::MAX);
        let it = &mut self.delays;
        let [soonest, latest] = &mut it.reply;
        let [soonest_error, latest_error] = &mut it.error_reply;
        let delays = [
            (&mut it.quiet, 10),
            (&mut it.waiting, 20),
            (&mut it.meeting, 45),
            (&mut it.longest_meeting, 120),
            (&mut it.after_dilemma, 5),
            (&mut it.dilemma, 120),
            (soonest, 1),
            (latest, 3),
            (soonest_error, 1),
            (latest_error, 3),
            (&mut it.gather_speech, 5),
            (&mut it.welcome, 0),
            (&mut it.rest, 60),
        ];
        for (delay, least) in delays {
            let quick = delay.share(minutes(length), minutes(usual));
            *delay = quick.max(Span::seconds(least)).min(*delay);
        }
        self
    }
}

/// In real time, except where it says otherwise.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Delays {
    /// A journey on which nothing happens.
    pub quiet: Span,
    /// How long a traveller waits for someone to meet.
    pub waiting: Span,
    /// How long a meeting lasts after the last word.
    pub meeting: Span,
    /// How long a meeting lasts at most.
    pub longest_meeting: Span,
    /// The rest of a journey once its dilemma is over.
    pub after_dilemma: Span,
    /// The time to answer a dilemma, from when its text left.
    pub dilemma: Span,
    /// The least and the most that the reply to a command waits.
    pub reply: [Span; 2],
    /// The same for a command that failed or was not understood.
    pub error_reply: [Span; 2],
    /// Speech that a player hears this soon after their last text is gathered into one.
    pub gather_speech: Span,
    /// From approval to the welcome text.
    pub welcome: Span,
    /// A REST that names no time.
    pub rest: Span,
    pub longest_rest: Span,
    /// The play time that a text buys outside a player's play times.
    pub extra_play: Span,
    /// The open time without texting that makes a player dormant. Without it, one open day.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dormant_after: Option<Span>,
    /// A server that was down for longer than this had its game clock stopped.
    pub outage: Span,
    /// The game time of unhelped incapacity after which a player is carried to hospital.
    pub rescue: Span,
}

impl Default for Delays {
    fn default() -> Self {
        Self {
            quiet: Span::minutes(5),
            waiting: Span::minutes(10),
            meeting: Span::minutes(15),
            longest_meeting: Span::minutes(60),
            after_dilemma: Span::minutes(2),
            dilemma: Span::minutes(60),
            reply: [Span::minutes(5), Span::minutes(7)],
            error_reply: [Span::minutes(3), Span::minutes(5)],
            gather_speech: Span::minutes(2),
            welcome: Span::ZERO,
            rest: Span::hours(2),
            longest_rest: Span::hours(7 * 24),
            extra_play: Span::hours(1),
            dormant_after: None,
            outage: Span::seconds(60),
            rescue: Span::hours(2),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Limits {
    /// How many of a player's first replies come at once.
    pub quick_replies: u32,
    /// The texts in a row that are not understood, after which error replies pause.
    #[schemars(range(min = 1))]
    pub misunderstandings: u32,
    /// The segments that one SAY may take.
    #[schemars(range(min = 1, max = 10))]
    pub speech_segments: u32,
    /// The segments that a player may say in a day.
    pub daily_speech: u32,
    /// The unasked texts in a day that make a player dormant.
    #[schemars(range(min = 1))]
    pub daily_texts: u32,
    /// What having met counts for in how well two players know each other.
    pub meeting_weight: u32,
    /// What each thing said counts for.
    pub speech_weight: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            quick_replies: 3,
            misunderstandings: 3,
            speech_segments: 3,
            daily_speech: 30,
            daily_texts: 20,
            meeting_weight: 1,
            speech_weight: 2,
        }
    }
}

/// The odds of each experience in the hub.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct HubWeights {
    pub meeting: u16,
    pub dilemma: u16,
    pub mission: u16,
    pub quiet: u16,
    /// What a player's first journey brings, in place of a draw.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_journey: Option<Experience>,
}

impl Default for HubWeights {
    fn default() -> Self {
        Self { meeting: 80, dilemma: 8, mission: 8, quiet: 4, first_journey: None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Experience {
    Meeting,
    Dilemma,
    Mission,
    Quiet,
}
