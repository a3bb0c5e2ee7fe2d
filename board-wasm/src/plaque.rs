//! The words beside the table, and the same arrows in words for those who cannot see them.

use figurines_core::ids::DestinationId;
use figurines_core::protocol::story::Shown;
use figurines_core::protocol::table::BatchView;
use figurines_core::protocol::{BoardView, TownState, TownView};

use crate::page::{fill, set_text};

pub fn show(town: &TownView, view: &BoardView) {
    set_text("name", town.title());
    set_text("time", &view.clock.time.to_string());
    set_text("summary", &[vec![summary(view)], standing(view)].concat().join("\n"));
    fill("journeys", "li", ways(town, view).into_iter());
}

pub fn standing(view: &BoardView) -> Vec<String> {
    let line = |it: &Shown| format!("{} {}", it.label, it.value.as_deref().unwrap_or_default());
    view.standing.iter().map(line).collect()
}

fn summary(view: &BoardView) -> String {
    if let Some(BatchView { done, total, .. }) = view.batch {
        return format!("The table is being set\n{done} of {total} moved");
    }
    let everyone = view.crowds.iter().map(|it| it.players).sum::<u32>() + view.on_the_way;
    match view.clock.state {
        TownState::Open if everyone == 0 => "Nobody has come yet".to_owned(),
        TownState::Open => format!("{everyone} in town\n{} on their way", view.on_the_way),
        TownState::Closed => format!("{everyone} in town\nClosed for now"),
        TownState::Ended => "The day is over".to_owned(),
    }
}

fn ways(town: &TownView, view: &BoardView) -> Vec<String> {
    let place = |at: Option<&DestinationId>| at.map_or("the edge", |at| town.label(at));
    let way = |name: &str, from, to| format!("{name}: {} to {}", place(from), place(to));
    let Some(BatchView { moves, .. }) = &view.batch else {
        let travellers = view.travellers.iter();
        return travellers.map(|it| way(&it.name, Some(&it.from), Some(&it.to))).collect();
    };
    moves.iter().map(|it| way(&it.figurine.name, it.from.as_ref(), it.to.as_ref())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::protocol::table::Crowd;

    use crate::sample;

    #[test]
    fn those_on_their_way_count_as_in_town() {
        assert_eq!(summary(&sample::view()), "Nobody has come yet");
        let crowds = vec![Crowd { at: "mill".into(), players: 3, incapacitated: 1 }];
        let view = BoardView { crowds, on_the_way: 2, ..sample::view() };
        assert_eq!(summary(&view), "5 in town\n2 on their way");
    }

    #[test]
    fn an_update_is_told_in_words() {
        let view = sample::updating(1, &[true]);
        assert_eq!(summary(&view), "The table is being set\n3 of 4 moved");
        assert_eq!(ways(&sample::town(), &view), ["Ada: the edge to Mill"]);
    }
}
