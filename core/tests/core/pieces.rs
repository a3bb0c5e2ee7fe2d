//! The short pieces that come with the program. Each is found by what it uses, as the engine knows none by name.

use std::collections::BTreeSet;
use std::sync::Arc;

use figurines_core::protocol::TownView;
use figurines_core::protocol::stage::{Progress, StageView};
use figurines_core::protocol::story::Scene;
use figurines_core::rules::{Happening, StaffAction};
use figurines_core::run::Input;
use figurines_core::time::{Span, WallTime};
use figurines_core::tools::bots::Conduct;
use figurines_core::tools::card_game::{PLAYERS, Trial};
use figurines_core::tools::rehearsal::{Plan, Rehearsal};
use figurines_core::town::card::deck;
use figurines_core::town::{Release, Town};

use crate::invariants::Watched;
use crate::support::{bundled, files, join, pieces, release_of};

const FOR_EVER: WallTime = WallTime(i64::MAX);

fn piece(is_wanted: fn(&Town) -> bool) -> Arc<Release> {
    let mut all = pieces().into_iter().map(|it| release_of(&files(&it, "toml")));
    all.find(|it| is_wanted(&it.town)).unwrap()
}

fn with_teams() -> Arc<Release> {
    piece(|town| town.stage.as_ref().is_some_and(|it| it.teams.is_some()))
}

fn in_the_dark() -> Arc<Release> {
    piece(|town| town.map.dark)
}

fn plan(players: u32, seed: u64, conduct: Conduct) -> Plan {
    Plan { players, seed, conduct, ..Plan::default() }
}

/// Of so many runs, how many come to the town's first ending.
fn wins(release: &Arc<Release>, plan: Plan, runs: u64) -> usize {
    let is_won = |&seed: &u64| {
        let mut rehearsal =
            Rehearsal::new(release.clone(), &Plan { seed, ..plan.clone() }).unwrap();
        rehearsal.play_until(FOR_EVER, &mut |_, _, _, _| {});
        rehearsal.run().ending().unwrap().id == release.town.endings[0].id
    };
    (1..=runs).filter(is_won).count()
}

#[test]
fn no_rust_names_a_short_piece() {
    let short = pieces().into_iter().map(|it| (release_of(&files(&it, "toml")), it));
    let namings = short.filter(|it| it.0.town.stage.is_some()).flat_map(|(release, folder)| {
        let name = folder.rsplit('/').next().unwrap();
        [format!("\"{name}\""), format!("content/{name}"), release.town.title().to_owned()]
    });
    let namings = Vec::from_iter(namings);
    assert_eq!(namings.len(), 6);
    for file in ["src", "tests", "../server", "../web-app", "../board-wasm"]
        .iter()
        .flat_map(|it| files(it, "rs"))
    {
        let code = String::from_utf8_lossy(&file.bytes);
        assert_eq!(namings.iter().find(|it| code.contains(*it)), None, "{}", file.name);
    }
}

#[test]
fn the_invariants_hold_after_every_step_of_each() {
    for release in [with_teams(), in_the_dark()] {
        let schedule = release.town.schedules.last().map(|it| it.id.clone());
        let mut rehearsal =
            Rehearsal::new(release, &Plan { schedule, ..plan(5, 1, Conduct::Mixed) }).unwrap();
        let mut watched = Watched::new(rehearsal.run().clone());
        rehearsal.play_until(FOR_EVER, &mut |_, at, input, _| _ = watched.step(at, &input));
        assert!(watched.game.has_ended() && watched.game == *rehearsal.run());
    }
}

#[test]
fn those_who_work_together_save_the_ship_about_half_of_the_time_and_the_selfish_do_not() {
    let release = in_the_dark();
    for players in [4, 12, 30] {
        let together = wins(&release, plan(players, 0, Conduct::Cooperative), 100);
        assert!((40..=70).contains(&together), "{players} players won {together} of 100");
        let apart = wins(&release, plan(players, 0, Conduct::Selfish), 20);
        assert!(apart <= 1, "{players} selfish players won {apart} of 20");
    }
}

#[test]
fn each_seed_lays_out_its_own_ship_in_which_every_room_can_be_reached() {
    let release = in_the_dark();
    let entry = &release.town.destinations.iter().find(|it| it.entry).unwrap().id;
    let layouts = BTreeSet::from_iter((0..200).map(|seed| {
        let dealt = release.clone().dealt(seed);
        let is_never_shut = |room: &_| dealt.destination(room).unwrap().condition.is_none();
        assert_eq!(
            dealt.corridors.distances(entry, is_never_shut).len(),
            release.town.destinations.len()
        );
        assert_eq!(dealt.town.map, release.clone().dealt(seed).town.map);
        format!("{:?}", dealt.town.map.footprints)
    }));
    assert_eq!(layouts.len(), 200);
}

#[test]
fn the_public_map_has_only_the_rooms_where_someone_has_been() {
    let mut rehearsal = Rehearsal::new(in_the_dark(), &plan(4, 1, Conduct::Mixed)).unwrap();
    let entry = rehearsal.run().release().town.destinations.iter().filter(|it| it.entry);
    let mut visited = BTreeSet::from_iter(entry.map(|it| it.id.clone()));
    let mut counts = BTreeSet::new();
    rehearsal.play_until(rehearsal.run().now() + Span::minutes(10), &mut |game, _, _, _| {
        visited.extend(game.players().filter_map(|it| Some(game.spot(it.0)?.destination.clone())));
        let view = TownView::of(game.release(), &Scene::of(game, game.game_time()));
        assert_eq!(
            BTreeSet::from_iter(view.map.footprints.into_iter().map(|it| it.destination)),
            visited
        );
        counts.insert(visited.len());
    });
    assert!(counts.contains(&1) && counts.len() > 10, "{counts:?}");
}

#[test]
fn the_questions_branch_quicken_and_end_with_one_that_is_for_the_smallest_team_alone() {
    let release = with_teams();
    let last_opens = release.town.votes.last().unwrap().from;
    let is_last = |id: &_| release.vote(id).unwrap().from == last_opens;
    let mut courses = BTreeSet::new();
    let mut winners = BTreeSet::new();
    for seed in 1..=30 {
        let mut rehearsal =
            Rehearsal::new(release.clone(), &plan(40, seed, Conduct::Mixed)).unwrap();
        let mut asked = Vec::<(_, Span)>::new();
        let mut before_the_last = Vec::new();
        rehearsal.play_until(FOR_EVER, &mut |game, now, _, outcome| {
            let stage = StageView::of(game, now).unwrap();
            assert_eq!(stage.teams.iter().map(|it| it.size).sum::<u32>(), stage.players);
            assert!(
                stage
                    .teams
                    .iter()
                    .all(|it| it.meaning.is_some() == (stage.progress == Progress::Over))
            );
            asked.extend(stage.question.map(|it| (it.id, it.lasts)));
            asked.dedup();
            if outcome
                .events
                .iter()
                .any(|it| matches!(&it.what, Happening::VoteOpened { vote } if is_last(vote)))
            {
                before_the_last = game.team_sizes();
            }
        });
        let game = rehearsal.run();
        let smallest = before_the_last.iter().copied().filter(|&it| it > 0).min().unwrap();
        let moved: u32 = before_the_last
            .iter()
            .zip(game.team_sizes())
            .map(|(was, is)| is.saturating_sub(*was))
            .sum();
        assert!(
            moved <= smallest
                && game.poll(&asked.last().unwrap().0).unwrap().counts.iter().sum::<u32>()
                    <= smallest
        );
        assert!(
            asked[..asked.len() - 1].is_sorted_by(|earlier, later| earlier.1 > later.1),
            "{asked:?}"
        );
        assert_eq!(game.team_history().len(), asked.len());
        winners.extend(game.team_sizes().into_iter().zip(0..).max().map(|it| it.1));
        courses.insert(Vec::from_iter(asked.into_iter().map(|it| it.0)));
    }
    assert!(
        courses.len() >= 4 && winners.len() == 4,
        "{} courses, won by {winners:?}",
        courses.len()
    );
}

#[test]
fn in_the_variant_all_win_if_they_gather_and_nobody_does_by_chance() {
    let release = with_teams();
    let variant = release.town.schedules.iter().find(|it| it.tuning.variant.is_some());
    for players in [20, 200] {
        let wins = |conduct| {
            wins(
                &release,
                Plan { schedule: variant.map(|it| it.id.clone()), ..plan(players, 0, conduct) },
                10,
            )
        };
        assert_eq!([Conduct::Cooperative, Conduct::Mixed].map(wins), [10, 0]);
    }
}

#[test]
fn a_room_that_does_nothing_moves_nobody_and_wins_nothing() {
    let release = with_teams();
    for schedule in &release.town.schedules {
        let plan = Plan { schedule: Some(schedule.id.clone()), ..Plan::default() };
        let mut run = Rehearsal::new(release.clone(), &plan).unwrap().run().clone();
        run.step(run.now(), &Input::Staff(StaffAction::Open { silently: false, until: None }));
        for name in ["Ada", "Bo", "Cy", "Di", "Ed"] {
            join(&mut run, name);
        }
        while let Some(due) = run.next_deadline() {
            run.step(due, &Input::Tick { limit: u32::MAX });
        }
        assert_eq!(run.team_sizes(), [2, 1, 1, 1]);
        assert_ne!(run.ending().unwrap().id, release.town.endings[0].id);
    }
}

#[test]
fn the_months_fall_evenly_among_the_teams() {
    let release = with_teams();
    let words = Vec::from_iter((1..=12).map(|month| release.town.sorted_by(month).unwrap()));
    assert!(words.iter().all(|word| words.iter().filter(|it| *it == word).count() == 3));
}

#[test]
fn the_card_game_is_short_and_favours_no_seat() {
    let spread = bundled().town.card.spread();
    assert_eq!(spread.len(), 3);
    for players in PLAYERS {
        let trial = Trial::of(&spread, players, 20_000, 1).unwrap();
        assert!(trial.in_range > 0.999 && trial.favour() < 0.015, "{trial:?}");
    }
    // Too few values would favour a seat, and the trial shows it.
    assert!(Trial::of(&[6, 6, 6], 6, 20_000, 1).unwrap().favour() > 0.025);
    let cards = deck(&spread);
    for (nth, card) in cards.iter().enumerate() {
        assert!(
            cards[..nth].iter().all(|other| card
                .iter()
                .zip(other)
                .filter(|it| it.0 == it.1)
                .count()
                <= 1)
        );
    }
}
