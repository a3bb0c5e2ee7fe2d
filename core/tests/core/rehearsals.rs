//! Whole runs, played by bots.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use figurines_core::ids::PlayerId;
use figurines_core::narrator::Prose;
use figurines_core::rules::{Happening, Thrift};
use figurines_core::run::Input;
use figurines_core::sms;
use figurines_core::tools::rehearsal::{BudgetTrial, Findings, Plan, Rehearsal};
use figurines_core::town::Release;

use crate::support::{bundled, files, release_of};

/// The findings, and every text that went out with its player's language.
fn rehearse(release: Arc<Release>, plan: Plan) -> (Findings, Vec<(String, Prose)>) {
    let mut texts = Vec::new();
    let mut texts_in = 0;
    let found = Rehearsal::new(release, &plan).unwrap().finish(&mut |game, _, input, outcome| {
        texts_in += u64::from(matches!(input, Input::Text { .. }));
        for text in outcome.texts {
            let language = game.player(text.player).unwrap().profile.language.to_string();
            texts.push((language, text.prose));
        }
    });
    assert_eq!((found.texts_in, found.texts_out), (texts_in, texts.len() as u64));
    assert_eq!(
        found.segments_out,
        texts.iter().map(|(_, text)| u64::from(sms::segments(text.as_str()))).sum::<u64>()
    );
    (found, texts)
}

fn players(players: u32) -> Plan {
    Plan { players, ..Plan::default() }
}

#[test]
fn the_seed_alone_decides_the_run() {
    let found = |seed| rehearse(bundled(), Plan { seed, ..players(30) }).0;
    assert_eq!(found(1), found(1));
    assert_ne!(found(1).digest, found(2).digest);
}

#[test]
fn the_bundled_town_makes_a_good_month_for_a_thousand() {
    let (found, texts) = rehearse(bundled(), players(1_000));
    // The others belong to a story that went another way.
    for mission in found.missions.iter().filter(|it| it.given >= 10) {
        assert!(
            mission.won > 0 && mission.failed > 0,
            "{}: {} won, {} failed",
            mission.id,
            mission.won,
            mission.failed
        );
        assert!(mission.win.as_ref().is_some_and(|story| !story.lines.is_empty()));
    }
    let early_deaths: u32 = found.hours[..16].iter().map(|hour| hour.deaths).sum();
    assert!(
        (50..=250).contains(&found.deaths) && early_deaths * 10 <= found.deaths,
        "{} and {early_deaths}",
        found.deaths
    );
    assert!((2..=20).contains(&found.median_texts_a_day));
    assert!(
        found.texts_in >= 50_000
            && (40..65).contains(&(10 * found.texts_in / found.player_days_texting))
    );
    assert_eq!(found.hours.iter().map(|hour| hour.texts_out).sum::<u64>(), found.texts_out);
    assert_eq!((found.days, found.moves_by_open_hour.len()), (24, 240));
    assert_eq!(
        found.stories.iter().map(|story| story.temperament).collect::<BTreeSet<_>>().len(),
        5
    );
    // Only speech that is gathered from several players may share a longer text.
    assert_eq!(
        texts.iter().map(|(_, text)| text.as_str()).find(|text| (sms::segments(text) > 1
            && text.matches('"').count() < 4)
            || text.contains(['{', '}'])
            || text.contains("  ")
            || text.as_bytes().windows(3).any(|it| matches!(it, [b'a'..=b'z', b'.', b'A'..=b'Z']))),
        None
    );
}

#[test]
fn the_bundled_town_is_full_of_choices_and_its_texts_are_worth_their_price() {
    let (found, texts) = rehearse(bundled(), players(300));
    assert!(found.choices_median >= 12 && found.stayers_without_a_choice * 50 < found.stayers);
    assert!(found.short_texts * 20 <= found.texts_out && found.texts_out <= found.texts_in * 3);
    let mut sentences = BTreeMap::<&str, usize>::new();
    for (_, text) in &texts {
        let all = text
            .as_str()
            .split_inclusive(['.', '?', '!'])
            .map(|it| it.trim_matches([' ', '\'', '"']));
        for sentence in BTreeSet::from_iter(all.filter(|it| !it.is_empty())) {
            *sentences.entry(sentence).or_default() += 1;
        }
    }
    sentences.retain(|_, times| *times * 50 > texts.len());
    assert_eq!(sentences, BTreeMap::new());
}

#[test]
fn ten_audiences_reach_three_endings_use_every_verb_and_meet_nearly_everything() {
    let mut used = BTreeSet::new();
    let mut endings = BTreeSet::new();
    let mut readers = BTreeMap::<String, u32>::new();
    let mut verdicts = BTreeMap::<_, [u32; 2]>::new();
    for seed in 1..=10 {
        let rehearsal = Rehearsal::new(bundled(), &Plan { seed, ..players(300) }).unwrap();
        let found = rehearsal.finish(&mut |_, _, _, outcome| {
            let kinds =
                outcome.events.iter().filter(|_| seed == 1).map(|it| format!("{:?}", it.what));
            used.extend(kinds.filter_map(|it| it.split([' ', '(']).next().map(String::from)));
        });
        endings.extend(found.ending);
        // Many replies are for a rare turn of a player's own story.
        for it in found.content.into_iter().filter(|it| it.kind != "reaction") {
            *readers.entry(it.path).or_default() += it.players;
        }
        for it in found.missions {
            let [won, failed] = verdicts.entry(it.id).or_default();
            *won += it.won;
            *failed += it.failed;
        }
    }
    assert!(endings.len() >= 3, "{endings:?}");
    assert_eq!(verdicts.iter().find(|(_, both)| both.contains(&0)), None);
    let unmet = Vec::from_iter(readers.iter().filter(|(_, players)| **players == 0));
    assert!(unmet.len() * 50 <= readers.len(), "{unmet:#?}");
    for kind in ["Greeted", "Asked", "Gave", "LookedAt", "Voted", "FoundCodeWord"] {
        assert!(used.contains(kind), "{kind}");
    }
}

#[test]
fn the_bundled_town_makes_a_good_evening_for_forty() {
    // One evening's missions vary by a fifth either way.
    let [mut given, mut won] = [0; 2];
    for seed in 1..=8 {
        let (found, _) =
            rehearse(bundled(), Plan { schedule: Some("evening".into()), seed, ..players(40) });
        given += found.missions.iter().map(|it| it.given).sum::<u32>();
        won += found.missions.iter().map(|it| it.won).sum::<u32>();
        assert!(found.journeys_with_company * 4 >= found.journeys && found.deaths <= 10);
    }
    assert!(given >= 8 * 35 && won >= 8 * 10, "{given} missions, {won} won");
}

#[test]
fn each_player_of_a_bilingual_town_reads_their_own_language() {
    let (found, texts) = rehearse(release_of(&files("../content/starter", "toml")), players(60));
    let german: Vec<_> =
        texts.iter().filter(|(language, _)| language == "de").map(|(_, text)| text).collect();
    assert!(german.len() > 100 && found.missions.iter().all(|it| it.won > 0));
    // What other players wrote is passed on as they wrote it.
    let told = german.iter().map(|text| text.requoted(|_, _| Some(String::new())));
    assert_eq!(
        told.into_iter().find(|it| ["You ", " the "].iter().any(|word| it.as_str().contains(word))),
        None
    );
}

#[test]
fn no_english_is_left_in_the_engine() {
    let (found, texts) =
        rehearse(release_of(&files("tests/towns/greek.toml", "toml")), players(60));
    assert!(found.texts_out > 2_000 && found.not_understood * 10 < found.texts_in);
    assert_eq!(
        texts.iter().find(|(_, text)| text.as_str().contains(|c: char| c.is_ascii_alphabetic())),
        None
    );
}

#[test]
fn a_budget_needs_the_least_thrift_that_keeps_within_it() {
    let found = |thrift| Ok::<_, ()>(rehearse(bundled(), Plan { thrift, ..players(20) }).0);
    let full = found(Thrift::None).unwrap().segments_out;
    let budget = BudgetTrial::weigh(full - 1, found).unwrap();
    assert_eq!(
        (budget.thrift_needed, budget.steps[0].players_carried),
        (Some(Thrift::NoClosingTexts), Some(19))
    );
    // A lower cap changes who is dormant, and so the story: only the lowest is sure to save.
    let sure =
        budget.steps.iter().filter(|it| !matches!(it.thrift, Thrift::HalfCap | Thrift::QuarterCap));
    assert!(sure.is_sorted_by(|more, less| more.segments_out > less.segments_out), "{budget:?}");
}

#[test]
fn an_arrival_leaves_out_nobody_and_nothing_that_it_has_room_for() {
    let starter = release_of(&files("../content/starter", "toml"));
    let [in_a_month, in_an_evening] = [(bundled(), 1000), (starter, 300)].map(arrivals_with_room);
    let looked_at = [0, 1].map(|nth| in_a_month[nth] + in_an_evening[nth]);
    assert!(looked_at.iter().all(|&count| count > 10), "{looked_at:?}");
}

/// How many had room for a player, and for a thing. Each must have used it.
fn arrivals_with_room((release, audience): (Arc<Release>, u32)) -> [u32; 2] {
    let mut looked_at = [0, 0];
    let rehearsal = Rehearsal::new(release.clone(), &players(audience)).unwrap();
    rehearsal.finish(&mut |game, _, _, outcome| {
        for event in outcome.events.iter().filter(|it| matches!(it.what, Happening::Arrived(_))) {
            let player = event.player.unwrap();
            let texts: Vec<_> = outcome.texts.iter().filter(|it| it.player == player).collect();
            let [text] = texts[..] else { continue };
            let words = text.prose.as_str();
            let record = game.player(player).unwrap();
            if !text.events.contains(&event.id) || !record.is_active() {
                continue;
            }
            let room = 160 - sms::measure(words).units as usize;
            let company = game.company(player);
            // Someone who has collapsed is never listed without their health.
            let name = |&id: &PlayerId| {
                let other = game.player(id).unwrap();
                let health = format!(" ({})", release.health_phrase(other.health.value()));
                other.profile.spelling.len()
                    + if other.is_incapacitated() { health.len() } else { 0 }
            };
            if company.iter().map(name).max().is_some_and(|name| room > name + 30) {
                looked_at[0] += 1;
                let quotes = text.prose.quotes();
                assert!(quotes.iter().any(|it| company.contains(&it.author)), "{words}");
            }
            let edition = release.edition(&record.profile.language);
            let things =
                Vec::from_iter(game.things_by(player).map(|(id, _)| edition.thing(id).unwrap()));
            let stems = Vec::from_iter(things.iter().map(|it| &it.name[..3]));
            let names = things.iter().map(|it| it.long_plural.as_ref().unwrap_or(&it.plural).len());
            if names.max().is_some_and(|name| room > name + 30) {
                looked_at[1] += 1;
                assert!(stems.iter().any(|stem| words.contains(stem)), "{words}");
            }
        }
    });
    looked_at
}

#[test]
fn half_a_budget_is_kept_to_and_lasts_to_everyones_ending() {
    use figurines_core::narrator::TextKind;
    use figurines_core::rules::Status;

    let budget =
        Rehearsal::new(bundled(), &players(600)).unwrap().finish(&mut |_, _, _, _| {}).segments_out
            / 2;
    let mut rehearsal =
        Rehearsal::new(bundled(), &Plan { budget: Some(budget), ..players(600) }).unwrap();
    let mut spent = 0;
    let mut ended = BTreeSet::new();
    let mut days_with_replies = BTreeSet::new();
    rehearsal.play_until(figurines_core::time::WallTime(i64::MAX), &mut |game, now, _, outcome| {
        for text in outcome.texts {
            spent += u64::from(sms::segments(text.prose.as_str()));
            ended.extend((text.kind == TextKind::Ending).then_some(text.player));
            days_with_replies
                .extend((text.kind == TextKind::Reply).then(|| game.calendar().zone().day(now)));
        }
    });
    println!("{spent} of {budget} segments; {} endings", ended.len());
    assert!((budget * 8 / 10..=budget).contains(&spent), "{spent} of {budget}");
    let readers = rehearsal.run().players().filter(|(_, it)| it.status != Status::Gone);
    assert_eq!(ended, readers.map(|(id, _)| id).collect());
    assert!(ended.len() > 300 && days_with_replies.len() >= 24);
}

#[test]
fn a_page_adds_to_an_arrival_only_what_its_texts_did_not_say() {
    let plan = Plan { players: 60, schedule: Some("evening".into()), ..Plan::default() };
    let mut added = 0;
    Rehearsal::new(bundled(), &plan).unwrap().finish(&mut |game, _, _, outcome| {
        for texts in outcome.texts.chunk_by(|a, b| a.player == b.player) {
            for more in
                texts.iter().filter_map(|text| game.reader(text.player)?.left_out_of(text, texts))
            {
                added += 1;
                for sentence in more.split_inclusive(". ").map(str::trim) {
                    assert!(texts.iter().all(|it| !it.prose.as_str().contains(sentence)), "{more}");
                }
            }
        }
    });
    assert!(added > 0);
}
