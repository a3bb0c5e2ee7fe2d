//! The words beside the table, and the same arrows in words for those who cannot see them.

use figurines_core::api::{BoardView, TownState, TownView};
use figurines_core::ids::DestinationId;

use crate::page::{fill, set_text};

pub fn show(town: &TownView, view: &BoardView) {
    let everyone = view.crowds.iter().map(|it| it.players).sum::<u32>() + view.on_the_way;
    set_text("name", &town.name);
    set_text("time", &view.clock.time.to_string());
    let summary = match (&view.batch, view.clock.state) {
        (Some(batch), _) => {
            format!("The table is being set\n{} of {} moved", batch.done, batch.total)
        }
        (_, TownState::Open) if everyone == 0 => "Nobody has come yet".to_owned(),
        (_, TownState::Open) => format!("{everyone} in town\n{} on their way", view.on_the_way),
        (_, TownState::Closed) => format!("{everyone} in town\nClosed for now"),
        (_, TownState::Ended) => "The day is over".to_owned(),
    };
    set_text("summary", &summary);
    let place = |at: Option<&DestinationId>| at.map_or("the edge", |at| town.label(at));
    let way = |name: &str, from, to| format!("{name}: {} to {}", place(from), place(to));
    match &view.batch {
        Some(batch) => fill(
            "journeys",
            "li",
            batch.moves.iter().map(|it| way(&it.figurine.name, it.from.as_ref(), it.to.as_ref())),
        ),
        None => fill(
            "journeys",
            "li",
            view.travellers.iter().map(|it| way(&it.name, Some(&it.from), Some(&it.to))),
        ),
    };
}
