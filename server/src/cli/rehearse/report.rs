//! A rehearsal's findings, for people: a summary for the terminal, and a page with charts.

use figurines_core::protocol::board::TIME_A_MOVE;
use figurines_core::protocol::figures::{counted, grouped, money, percent, roughly};
use figurines_core::rules::Thrift;
use figurines_core::tools::rehearsal::{BudgetTrial, EndingTrial, Findings};
use figurines_core::town::Release;
use serde::Serialize;

#[derive(Serialize)]
pub struct Report<'a> {
    #[serde(skip)]
    pub release: &'a Release,
    #[serde(flatten)]
    pub found: Findings,
    /// Of one segment.
    pub price: f64,
    pub bill: f64,
    pub budget: Option<BudgetTrial>,
    /// Of other runs.
    pub endings: Vec<EndingTrial>,
}

impl Report<'_> {
    pub fn money(&self, segments: u64) -> String {
        money(segments as f64 * self.price)
    }

    pub fn title(&self) -> String {
        let Findings { players, days, .. } = self.found;
        format!("{}, {}", counted(players, "player"), counted(days, "day"))
    }

    pub fn content_met(&self) -> String {
        let all = self.found.content.len() as u64;
        percent(all - self.found.unmet().count() as u64, all)
    }

    pub fn texts_sentence(&self) -> String {
        let found = &self.found;
        format!(
            "A player gets {} a day at the median, and {} at worst. Texts are {}% full, \
             and {} are under 50 characters. \
             A player who is playing sends {:.1} a day, of which {} are not understood.",
            counted(found.median_texts_a_day, "text"),
            found.most_texts_a_day,
            found.fullness_percent,
            percent(found.short_texts, found.texts_out),
            found.texts_in as f64 / found.player_days_texting.max(1) as f64,
            percent(found.not_understood, found.texts_in),
        )
    }

    pub fn bill_sentence(&self) -> String {
        let found = &self.found;
        format!(
            "With {}, {} at {} each cost {}, or {} a player. \
             At {} a second, the longest wait for a text is {}.",
            found.mix,
            counted(found.segments_out, "segment"),
            self.price,
            self.money(found.segments_out),
            money(found.segments_out as f64 * self.price / f64::from(found.players.max(1))),
            (f64::from(found.sending_rate) / 3.6).round() / 1_000.0,
            roughly(found.longest_wait),
        )
    }

    pub fn health_sentence(&self) -> String {
        let found = &self.found;
        let late: u32 =
            found.hours.iter().skip(found.hours.len() * 2 / 3).map(|hour| hour.deaths).sum();
        let share = percent(found.deaths.into(), found.players.into());
        format!(
            "{} of the players die ({share}), {late} of them in the last third. {} leave town.",
            found.deaths, found.left_town
        )
    }

    pub fn company_sentence(&self) -> String {
        let Findings { journeys, journeys_with_company, .. } = self.found;
        let share = percent(journeys_with_company, journeys);
        format!("Of {}, {share} find company on the way.", counted(journeys, "journey"))
    }

    pub fn table_sentence(&self) -> String {
        let moves = &self.found.moves_by_open_hour;
        let mean = moves.iter().sum::<u32>() / moves.len().max(1) as u32;
        let most = moves.iter().copied().max().unwrap_or(0);
        let work = |moves| roughly(TIME_A_MOVE.share(moves, 1));
        format!(
            "An hourly update of the table moves {} on average, and {most} at most. At {} a move, that is {} and {} \
             of one person's time.",
            counted(mean, "figurine"),
            roughly(TIME_A_MOVE),
            work(mean),
            work(most),
        )
    }

    pub fn budget_sentence(&self) -> Option<String> {
        let budget = self.budget.as_ref()?;
        let carried = budget.steps.iter().map(|step| step.players_carried);
        let Some(in_full) = carried.clone().next()? else {
            return Some(
                "Nothing goes by text, so any budget carries any number of players.".into(),
            );
        };
        let verdict = match budget.thrift_needed {
            Some(Thrift::None) => "is enough, with no thrift".to_owned(),
            Some(thrift) => format!("is enough with thrift up to \"{}\"", thrift_in_words(thrift)),
            None => "is too little for these players, whatever the thrift".to_owned(),
        };
        Some(format!(
            "A budget of {} {verdict}. It carries about {} in full, and {} at the thriftiest.",
            self.money(budget.segments),
            counted(in_full, "player"),
            grouped(carried.flatten().max()?),
        ))
    }
}

pub fn thrift_in_words(thrift: Thrift) -> &'static str {
    match thrift {
        Thrift::None => "No thrift",
        Thrift::NoClosingTexts => "No closing texts",
        Thrift::NoHubDescriptions => "No hub descriptions",
        Thrift::NoAcknowledgements => "No replies to SAY",
        Thrift::HalfCap => "Half the daily cap",
        Thrift::QuarterCap => "A quarter of the cap",
        Thrift::CapOfOne => "A cap of one text",
    }
}
