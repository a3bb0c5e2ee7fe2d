//! What a player's Journey makes of their record.

use std::collections::BTreeMap;

use figurines_core::ids::PlayerId;
use figurines_core::protocol::journey::Journey;
use figurines_core::rules::Happening;
use figurines_core::time::WallTime;
use figurines_core::tools::rehearsal::{Plan, Rehearsal};
use figurines_core::town::{MissionEnd, Source};

use crate::support::bundled;

#[test]
fn each_errand_is_marked_once_as_it_ended_and_on_the_line_that_tells_of_its_end() {
    let mut rehearsal =
        Rehearsal::new(bundled(), &Plan { players: 100, ..Plan::default() }).unwrap();
    let mut records = BTreeMap::<PlayerId, (Vec<_>, BTreeMap<_, _>)>::new();
    rehearsal.play_until(WallTime(i64::MAX), &mut |_, _, _, outcome| {
        for event in outcome.events.into_iter().filter(|it| it.what.is_milestone()) {
            records.entry(event.player.unwrap()).or_default().0.push(event);
        }
        for text in outcome.texts {
            records
                .entry(text.player)
                .or_default()
                .1
                .extend(text.events.iter().map(|&it| (it, text.prose.clone())));
        }
    });
    let mut told_ends = [0; 2];
    for (player, (milestones, told)) in records {
        let journey = Journey::of(rehearsal.run(), player, &milestones, &told).unwrap();
        let marked = Vec::from_iter(journey.turns.iter().filter(|it| it.is_success.is_some()));
        let ends = Vec::from_iter(milestones.iter().filter_map(|it| match &it.what {
            Happening::MissionEnded { mission, ending, criterion } => Some((
                *ending == MissionEnd::Success,
                criterion.clone().map(|it| Source::Criterion(mission.clone(), it)),
            )),
            _ => None,
        }));
        assert_eq!(marked.len(), ends.len());
        for (turn, (is_success, source)) in marked.into_iter().zip(ends) {
            assert!(turn.is_success == Some(is_success) && !turn.text.is_empty());
            let telling =
                milestones.iter().find(|it| source.is_some() && it.what.source() == source);
            if let Some(words) = telling.and_then(|it| told.get(&it.id)) {
                assert_eq!(turn.text, words.as_str());
                told_ends[usize::from(is_success)] += 1;
            }
        }
    }
    assert!(told_ends.iter().all(|&it| it > 10), "{told_ends:?}");
}
