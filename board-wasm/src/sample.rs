//! A town and views of it, for tests.

use figurines_core::ids::PlayerId;
use figurines_core::protocol::board::{Edge, Look, Point, Segment};
use figurines_core::protocol::table::{BatchView, MoveView, Named};
use figurines_core::protocol::{BoardView, PlaceName, TownClock, TownState, TownView};
use figurines_core::town::Map;

pub fn town() -> TownView {
    TownView {
        theme: Default::default(),
        name: "Marram".into(),
        invitation: None,
        map: Map { size: [2000, 1000], ..Map::default() },
        places: vec![PlaceName { id: "mill".into(), label: "Mill".into() }],
        figurines: vec![],
        questions: vec![],
        characters: vec![],
    }
}

pub fn view() -> BoardView {
    BoardView {
        standing: Vec::new(),
        clock: TownClock { time: Default::default(), state: TownState::Open },
        look: Look::default(),
        crowds: vec![],
        on_the_way: 0,
        travellers: vec![],
        followed: None,
        batch: None,
        lit: vec![],
        calibration: None,
    }
}

pub fn figurine(number: u32) -> Named {
    Named { player: PlayerId(number), name: "Ada".into(), description: String::new(), model: None }
}

/// An update of four moves shows this batch, whose moves are done or not. Each brings a newcomer
/// to the mill.
pub fn updating(batch: u32, are_done: &[bool]) -> BoardView {
    let moves = (1..).zip(are_done).map(|(number, &is_done)| {
        let [from, to] = [100.0, 600.0].map(|y| Point::new(400.0 * f64::from(number), y));
        let path = Segment { from, to };
        MoveView { figurine: figurine(number), from: None, to: Some("mill".into()), path, is_done }
    });
    let done = 2 * batch + are_done.iter().filter(|&&it| it).count() as u32;
    let batch = BatchView {
        update: Default::default(),
        batch,
        batches: 2,
        edge: Edge::North,
        moves: moves.collect(),
        done,
        total: 4,
    };
    BoardView { batch: Some(batch), ..view() }
}
