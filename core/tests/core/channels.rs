//! Whole runs, with some of the players on the web.

use std::collections::BTreeMap;

use figurines_core::narrator::{Prominence, TextKind};
use figurines_core::rules::{Channel, Happening};
use figurines_core::run::budget::forecast;
use figurines_core::tools::rehearsal::{Mix, Plan, Rehearsal};

use crate::support::bundled;

fn rehearsal(players: u32, mix: Mix) -> Rehearsal {
    Rehearsal::new(bundled(), &Plan { players, mix, ..Plan::default() }).unwrap()
}

/// The story takes another course with each seed, which moves the bill by up to 5%.
#[test]
fn with_70_percent_on_push_3000_carries_1000_players_on_average() {
    let segments = [1, 2, 3].map(|seed| {
        let plan = Plan { seed, mix: Mix { push: 70, ..Mix::default() }, ..Plan::default() };
        Rehearsal::new(bundled(), &plan).unwrap().finish(&mut |_, _, _, _| {}).segments_out
    });
    let mean = segments.iter().sum::<u64>() / 3;
    assert!((60_000..=75_000).contains(&mean), "{segments:?} segments, at 0.04 each");
}

#[test]
fn one_text_a_day_is_one_on_each_day_whenever_its_reader_wakes() {
    let mut days = BTreeMap::<_, [u32; 2]>::new();
    let mut late_wakers = 0;
    rehearsal(100, Mix { web_and_daily: 100, ..Mix::default() }).finish(
        &mut |run, at, _, outcome| {
            let day = run.calendar().zone().day(at);
            for event in outcome.events {
                if matches!(event.what, Happening::DayBegan { .. } | Happening::Welcomed) {
                    days.entry((event.player.unwrap(), day)).or_default()[0] += 1;
                }
            }
            for text in outcome
                .texts
                .iter()
                .filter(|it| run.goes_by_text(it) && it.kind != TextKind::Ending)
            {
                days.entry((text.player, day)).or_default()[1] += 1;
                late_wakers += u32::from(
                    text.kind == TextKind::News && text.prose.as_str().contains("You wake"),
                );
            }
        },
    );
    assert!(days.len() > 1_000 && late_wakers > 50, "{} days, {late_wakers} late", days.len());
    assert_eq!(days.into_iter().find(|(_, counts)| *counts != [1, 1]), None);
}

#[test]
fn on_the_web_all_that_is_said_is_written_down_and_by_text_no_count_stands_alone() {
    let mut unheard = BTreeMap::new();
    let [mut quiet, mut counts] = [0; 2];
    rehearsal(200, Mix { web: 50, ..Mix::default() }).finish(&mut |run, _, _, outcome| {
        let is_on_the_web = |player| run.player(player).unwrap().channel == Channel::Web;
        for event in outcome.events.iter().filter(|it| matches!(it.what, Happening::Said { .. })) {
            unheard.extend(
                event
                    .witnesses
                    .iter()
                    .filter(|&&it| is_on_the_web(it))
                    .map(|&it| ((it, event.id), event.game)),
            );
        }
        for text in &outcome.texts {
            text.events.iter().for_each(|&it| _ = unheard.remove(&(text.player, it)));
            quiet += u32::from(text.prominence == Prominence::Quiet);
            assert!(is_on_the_web(text.player) || text.prominence != Prominence::Quiet);
            if let Some((_, rest)) = text.prose.as_str().split_once("You missed ") {
                counts += 1;
                assert!(
                    !is_on_the_web(text.player) && rest.contains(". While you were away: "),
                    "{rest}"
                );
            }
        }
    });
    assert!(quiet > 1_000 && counts > 50, "{quiet} quiet texts, {counts} counts");
    assert_eq!(unheard, BTreeMap::new());
}

#[test]
fn the_forecast_goes_by_where_players_read() {
    let halfway = |mix| {
        let mut rehearsal = rehearsal(60, mix);
        let middle = rehearsal.run().calendar().sessions()[12].closes;
        rehearsal.play_until(middle, &mut |_, _, _, _| {});
        forecast(rehearsal.run(), 0, middle)
    };
    let none = Mix::default();
    let [by_text, half, daily, push] = [
        none,
        Mix { push: 50, ..none },
        Mix { web_and_daily: 100, ..none },
        Mix { push: 100, ..none },
    ]
    .map(halfway);
    assert!((by_text * 4 / 10..by_text * 6 / 10).contains(&half), "{half} of {by_text}");
    assert!((1..by_text / 5).contains(&daily) && push == 0, "{daily} and {push}");
}

#[test]
fn shares_of_more_than_the_whole_are_refused() {
    let plan = Plan { mix: Mix { push: 70, web_and_daily: 40, web: 0 }, ..Plan::default() };
    let refusal = Rehearsal::new(bundled(), &plan).err().unwrap().to_string();
    assert_eq!(refusal, "the shares of the channels come to 110%; they can come to 100% at most");
}
