//! The part of the report about what the audience chose, and what came of it.

use std::collections::BTreeMap;

use figurines_core::ids::EndingId;
use figurines_core::protocol::charts::Tone;
use figurines_core::protocol::figures::{counted, percent};
use figurines_core::tools::rehearsal::QualityFigures;
use figurines_core::town::Level;
use maud::{Markup, html};

use super::report::Report;
use crate::http::markup::bars;

impl Report<'_> {
    pub fn choices_sentence(&self) -> String {
        let found = &self.found;
        let median =
            format!("The median player makes {}.", counted(found.choices_median, "choice"));
        match percent(found.stayers_without_a_choice.into(), found.stayers.into()) {
            _ if found.stayers == 0 => median,
            share => {
                format!("{median} Of those who play past their second day, {share} make none.")
            }
        }
    }

    /// None for a town that has no endings.
    pub fn endings_sentence(&self) -> Option<String> {
        let mut sentence = format!("This run ends in {}.", self.found.ending.as_ref()?);
        for (players, endings) in self.endings_by_size() {
            let endings = Vec::from_iter(endings.iter().map(|(id, runs)| format!("{id} {runs}")));
            sentence += &format!(" With {}: {}.", counted(players, "player"), endings.join(", "));
        }
        let is_reached = |id: &&EndingId| {
            self.endings
                .iter()
                .map(|it| &it.ending)
                .chain([&self.found.ending])
                .flatten()
                .any(|it| it == *id)
        };
        let unreached =
            self.release.town.endings.iter().map(|it| &it.id).filter(|it| !is_reached(it));
        let unreached = Vec::from_iter(unreached.map(EndingId::as_str));
        if !self.endings.is_empty() && !unreached.is_empty() {
            sentence += &format!(" No run reached {}.", unreached.join(", "));
        }
        Some(sentence)
    }

    fn endings_by_size(&self) -> BTreeMap<u32, BTreeMap<&EndingId, u32>> {
        let mut sizes = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (players, ending) in
            self.endings.iter().filter_map(|it| Some((it.players, it.ending.as_ref()?)))
        {
            *sizes.entry(players).or_default().entry(ending).or_default() += 1;
        }
        sizes
    }

    pub fn story(&self) -> Markup {
        let found = &self.found;
        let sizes = self.endings_by_size();
        let (numbers, others): (Vec<_>, Vec<_>) =
            found.qualities.iter().partition(|(_, it)| it.last.number().is_some());
        html! {
            section {
                h2 { "Choices, and what came of them" }
                p { (self.choices_sentence()) }
                @if let Some(ending) = &found.ending { p { "This run ends in " b { (ending) } "." } }
                @if !sizes.is_empty() {
                    table {
                        thead { tr {
                            th { "Runs that ended in" }
                            @for players in sizes.keys() { th { (counted(*players, "player")) } }
                        } }
                        @for ending in &self.release.town.endings {
                            tr {
                                th { (ending.id) }
                                @for runs in sizes.values() { td { (runs.get(&ending.id).unwrap_or(&0)) } }
                            }
                        }
                    }
                }
                .charts {
                    (bars("Players, by their choices", Tone::Sea, &found.players_by_choices, |it| it.to_string()))
                    @for (id, figures) in numbers { (self.chart(id.as_str(), figures)) }
                }
                @if !others.is_empty() {
                    table {
                        thead { tr { th { "Quality" } th.words { "What it was by the end of each hour" } } }
                        @for (id, figures) in others { tr { th { (id) } td.words { (self.changes(figures)) } } }
                    }
                }
            }
        }
    }

    /// Bars cannot go below nothing, so those of a number that does are drawn from its least.
    fn chart(&self, id: &str, figures: &QualityFigures) -> Markup {
        let numbers = figures.by_hour.iter().filter_map(Level::number);
        let least = numbers.clone().min().unwrap_or(0).min(0);
        let title = if least < 0 {
            format!("{id}, above {least}, by town hour")
        } else {
            format!("{id}, by town hour")
        };
        bars(&title, Tone::Sea, &Vec::from_iter(numbers.map(|it| it.abs_diff(least))), |nth| {
            self.hour(nth)
        })
    }

    /// `in (06:00), out (12:00)`.
    fn changes(&self, figures: &QualityFigures) -> String {
        let levels = &figures.by_hour;
        let changes =
            levels.iter().enumerate().filter(|&(nth, level)| nth == 0 || levels[nth - 1] != *level);
        Vec::from_iter(changes.map(|(nth, level)| format!("{level} ({})", self.hour(nth))))
            .join(", ")
    }

    pub fn hour(&self, nth: usize) -> String {
        self.found.hours.get(nth).map(|hour| hour.from.to_string()).unwrap_or_default()
    }
}
