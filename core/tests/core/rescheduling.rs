//! However a calendar is changed during play, the story is told in order and to its end.

use figurines_core::protocol::calendar::OpenDay;
use figurines_core::rules::{Happening, Setup, StaffAction};
use figurines_core::run::{Input, Run};
use figurines_core::time::{GameTime, Phase, Span, TimeOfDay, WallTime, Zone};
use figurines_core::town::{Closure, Schedule, SpecialDay, Timetable};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{fairground, join};

#[derive(Debug, Clone)]
enum Edit {
    Days(u16),
    Hours(u8, u8),
    Day { ahead: i64, hours: Option<(u8, u8)> },
    CloseFor(i64),
    Staff(StaffAction),
}

fn an_edit() -> impl Strategy<Value = Edit> {
    let hours = || (0..24_u8, 0..24_u8);
    prop_oneof![
        (1..9_u16).prop_map(Edit::Days),
        hours().prop_map(|(opens, closes)| Edit::Hours(opens, closes)),
        (0..4_i64, proptest::option::of(hours()))
            .prop_map(|(ahead, hours)| Edit::Day { ahead, hours }),
        (0..60_i64).prop_map(Edit::CloseFor),
        any::<bool>()
            .prop_map(|silently| Edit::Staff(StaffAction::Close { silently, until: None })),
        any::<bool>().prop_map(|silently| Edit::Staff(StaffAction::Open { silently, until: None })),
    ]
}

fn edited(mut it: Timetable, edit: &Edit, now: WallTime) -> Timetable {
    let at = |hour| TimeOfDay::new(hour, 0);
    match *edit {
        Edit::Days(days) => it.schedule.days = days,
        Edit::Hours(opens, closes) => {
            (it.schedule.opens, it.schedule.closes) = (at(opens), at(closes));
        }
        Edit::Day { ahead, hours } => it.schedule.special_days.insert(
            0,
            SpecialDay {
                date: Zone::default().day(now).plus(ahead).date(),
                closed: hours.is_none(),
                opens: hours.map(|it| at(it.0)),
                closes: hours.map(|it| at(it.1)),
            },
        ),
        Edit::CloseFor(hours) => {
            it.closures = vec![Closure { from: now, until: now + Span::hours(hours) }];
        }
        Edit::Staff(_) => {}
    }
    it
}

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(19), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_story_stays_in_order_and_ends_at_the_last_closing(edits in proptest::collection::vec((0..900_i64, an_edit()), 1..10)) {
        let schedule = Schedule { days: 5, ..Schedule::default() };
        let mut timetable = Timetable { schedule, zone: None, closures: Vec::new() };
        let mut now = WallTime(0);
        let calendar = timetable.calendar(Zone::default(), now).unwrap();
        let mut run = Run::new(fairground(), Setup { calendar, tuning: Default::default(), seed: 1, now });
        join(&mut run, "Ada");
        let all_due = Input::Tick { limit: u32::MAX };
        let mut events = Vec::new();
        for (minutes, edit) in &edits {
            now = now + Span::minutes(*minutes);
            events.extend(run.step(now, &all_due).events);
            let (before, told, had_opened) = (run.calendar().clone(), run.game_time(), run.has_opened());
            let new = edited(timetable.clone(), edit, now);
            let action = match edit {
                Edit::Staff(action) => action.clone(),
                _ => StaffAction::Reschedule(Box::new(new.clone())),
            };
            let outcome = run.step(now, &Input::Staff(action));
            events.extend(outcome.events);
            if outcome.rejection.is_some() {
                prop_assert_eq!(run.calendar(), &before);
                continue;
            }
            timetable = new;
            prop_assert_eq!(run.game_time(), told);
            let past = |sessions: &[figurines_core::time::Session]| Vec::from_iter(sessions.iter().filter(|it| it.closes < now).copied());
            prop_assert!(!had_opened || past(run.calendar().sessions()) == past(before.sessions()));
            let was_in_hours = before.current_or_next(now).is_some_and(|it| it.opens <= now);
            prop_assert!(!(was_in_hours && matches!(edit, Edit::CloseFor(1..)) && run.is_open()));
            let last = OpenDay::all(run.calendar(), run.release(), told, now).pop().unwrap();
            prop_assert!(last.story.is_none_or(|[_, to]| to == run.release().day().face(run.release().day().ends())));
        }
        let is_to_open = matches!(run.phase(), Phase::Open { .. } | Phase::Closed { reopens: Some(_), .. });
        events.extend(run.step(now + Span::DAY.share(30, 1), &all_due).events);
        prop_assert!(events.is_sorted_by_key(|it| it.game));
        let hours = events.iter().filter_map(|it| match it.what { Happening::DayBegan { hour } => Some(hour), _ => None });
        prop_assert!(Vec::<GameTime>::from_iter(hours).is_sorted());
        prop_assert_eq!(run.phase(), Phase::Ended { since: run.calendar().last_closing() });
        prop_assert!(!is_to_open || run.game_time() == run.release().day().ends());
    }
}
