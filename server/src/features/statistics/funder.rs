//! The report for whoever paid for the run. It names nobody.

use std::sync::Arc;

use anyhow::Result;
use axum::response::Html;
use figurines_core::protocol::accounts::{Sending, Tariff};
use figurines_core::protocol::charts::Tone;
use figurines_core::protocol::figures::{counted, grouped, percent, roughly};
use figurines_core::protocol::statistics::Statistics;
use figurines_core::rules::{Attendance, DayTally, Status};
use figurines_core::time::Span;
use maud::html;

use crate::db::Db;
use crate::engine::EngineHandle;
use crate::http::Answer;
use crate::http::markup::{self, bars};
use crate::messaging::outbox::spending;
use crate::settings::Settings;

pub async fn page(db: Db, engine: EngineHandle, settings: Arc<Settings>) -> Answer<Html<String>> {
    Ok(report(&db, &engine, &settings).await?)
}

pub async fn report(db: &Db, engine: &EngineHandle, settings: &Settings) -> Result<Html<String>> {
    let visitors = engine.ask(|game| {
        let visitors = game.players().map(|(_, it)| it).filter(|it| !it.profile.is_staff);
        Vec::from_iter(visitors.map(|it| (it.status, it.attendance)))
    });
    let visitors = visitors.await?;
    let days = engine.ask(|game| Statistics::of(game).days).await?;
    let outline = engine.outline();
    let zone = outline.calendar.zone();
    let town = &*outline.release.town.about.name;
    let tariff = settings.tariff();
    let players = visitors.len() as u64;
    let total = |count: fn(&DayTally) -> u64| days.iter().map(count).sum::<u64>();
    let by_day = |title, tone, count: fn(&DayTally) -> u64| {
        let label = |at: usize| {
            days.get(at).map(|it| it.day.date().strftime("%-d %b").to_string()).unwrap_or_default()
        };
        bars(title, tone, &Vec::from_iter(days.iter().map(count)), label)
    };
    let stay = |it: &Attendance| {
        it.last_text.map_or(0, |last| zone.day(last).days_since(zone.day(it.joined)) + 1) as usize
    };
    let stays = Vec::from_iter(visitors.iter().map(|(_, it)| stay(it)));
    // In a run of one day, every stay would be a day and every chart one bar.
    let is_one_day = days.len() == 1;
    let median = if is_one_day {
        let lengths =
            visitors.iter().map(|(_, it)| it.last_text.map_or(Span::ZERO, |last| last - it.joined));
        roughly(middle(lengths.collect()).unwrap_or(Span::ZERO))
    } else {
        counted(middle(stays.clone()).unwrap_or(0) as u64, "day")
    };
    let mut by_stay = vec![0; stays.iter().max().map_or(0, |longest| longest + 1)];
    stays.iter().for_each(|&stay| by_stay[stay] += 1);
    let with = |status| visitors.iter().filter(|it| it.0 == status).count() as u64;
    let texted = stays.iter().filter(|&&stay| stay > 0).count() as u64;
    let segments =
        if settings.sending() == Sending::Simulated { 0 } else { spending::total(db).await? };
    let each =
        Tariff { price: tariff.price / players.max(1) as f64, ..tariff.clone() }.of(segments);
    let date =
        |day: Option<&DayTally>| day.map(|it| it.day.date().strftime("%-d %B %Y").to_string());
    let body = html! {
        div.report {
            header {
                h1 { (town) }
                @match date(days.first()).zip(date(days.last())) {
                    Some((only, _)) if is_one_day => p { "The run in figures, on " (only) "." },
                    Some((first, last)) => p { "The run in figures, from " (first) " to " (last) "." },
                    None => p { "Nobody has signed up yet." },
                }
                ul.headlines {
                    li { b { (grouped(players)) } "signed up" }
                    li { b { (median) } "was the median stay" }
                    li { b { (grouped(total(|it| it.texts_in + it.texts_out))) } "texts, in and out" }
                    @if segments > 0 { li { b { (each) } "for each player's texts" } }
                }
            }
            section {
                h2 { "Who came, and how long they stayed" }
                p {
                    (percent(texted, players)) " of those who signed up sent a text. A stay runs from signing up "
                    "to the last text. Of their figurines, " (grouped(with(Status::Gone))) " left town and "
                    (grouped(with(Status::Dead))) " died in the story."
                }
                div.charts hidden[is_one_day] {
                    (by_day("Sign-ups", Tone::Sea, |it| it.sign_ups.into()))
                    (bars("Players, by the days that they stayed", Tone::Sea, &by_stay, |at| at.to_string()))
                    (by_day("Players who sent a text", Tone::Sea, |it| it.players.into()))
                }
            }
            section {
                h2 { "Texts, and what they cost" }
                p {
                    "Players sent " (counted(total(|it| it.texts_in), "text")) ". The town wrote "
                    (grouped(total(|it| it.texts_out)))
                    @if segments == 0 { ". None went by SMS, so there is no bill." } @else {
                        ". Those that went by SMS took " (counted(segments, "segment"))
                        ", which at " (tariff.price) " each come to " (tariff.of(segments)) "."
                    }
                }
                div.charts hidden[is_one_day] {
                    (by_day("Texts from players", Tone::Sea, |it| it.texts_in))
                    (by_day("Texts to players", Tone::Signal, |it| it.texts_out))
                }
            }
        }
    };
    Ok(Html(markup::printable(None, &format!("{town}: report"), &["charts", "report"], body)))
}

fn middle<T: Ord + Copy>(mut values: Vec<T>) -> Option<T> {
    values.sort_unstable();
    values.get(values.len() / 2).copied()
}
