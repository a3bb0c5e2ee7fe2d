//! The commands that a player's page offers as buttons.

use std::collections::BTreeSet;

use figurines_core::ids::PlayerId;
use figurines_core::run::{Input, Run};
use figurines_core::time::Span;

use crate::support::{bundled, hamlet, join, open_game, release_of, text};

fn ways_on(game: &Run, player: PlayerId) -> Vec<String> {
    game.hints(player).into_iter().filter(|it| it.starts_with("GO ")).collect()
}

#[test]
fn the_first_way_on_leads_round_the_whole_town() {
    let mut game = open_game(release_of(&hamlet()), 1);
    let ada = join(&mut game, "Ada");
    let all = game.release().town.destinations.len();
    let mut visited = BTreeSet::new();
    for _ in 0..all {
        visited.insert(game.spot(ada).unwrap().destination.clone());
        let hint = ways_on(&game, ada).remove(0);
        text(&mut game, ada, &hint);
        game.step(game.now() + Span::minutes(30), &Input::Tick { limit: u32::MAX });
    }
    assert_eq!(visited.len(), all);
}

#[test]
fn a_newcomer_is_offered_the_two_nearest_destinations() {
    let mut game = open_game(bundled(), 1);
    let ada = join(&mut game, "Ada");
    // Until then, only its answers are offered.
    text(&mut game, ada, "a");
    let town = &game.release().town;
    let at = |id| town.map.footprint(id).unwrap().at.map(f64::from);
    let [x, y] = at(&game.spot(ada).unwrap().destination);
    let mut all = Vec::from_iter(town.destinations.iter());
    all.sort_by_key(|it| (at(&it.id)[0] - x).hypot(at(&it.id)[1] - y) as u32);
    assert_eq!(ways_on(&game, ada), [1, 2].map(|nth| format!("GO {}", all[nth].label())));
}
