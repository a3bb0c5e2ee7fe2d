//! The names beside an update's arrows, and beside figurines in the spotlight.

use figurines_core::protocol::board::{
    Edge, FIGURINE_SPACING, Label, Labelling, Look, Plate, Point, Segment, place_labels, place_list,
};
use figurines_core::protocol::table::Named;
use figurines_core::protocol::{BoardView, TownView};
use figurines_core::town::Millimetres;

use crate::canvas::{Canvas, Drawn, Writing};

pub const RING: f64 = 0.62 * FIGURINE_SPACING;
/// In a larger crowd, an audit gives only numbers, and beyond the second figure only rings.
const MOST_NAMED: usize = 30;
const MOST_NUMBERED: usize = 120;

/// Labels that have been given their places.
#[derive(Default)]
pub struct Lettering {
    /// Each with the spot that it points to.
    plates: Vec<Option<(String, Plate, Point)>>,
    list: Option<(Plate, Vec<String>)>,
    pub read_from: Option<Edge>,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Names,
    Numbers,
    /// Numbers, and their names in a box.
    Listed,
}

impl Lettering {
    pub fn of_batch(town: &TownView, view: &BoardView) -> Self {
        let Some(batch) = &view.batch else { return Self::default() };
        let moves = Vec::from_iter(batch.moves.iter().map(|it| (&it.figurine, it.path)));
        let style = match view.look.labelling {
            Labelling::AtArrows => Style::Names,
            Labelling::InBox => Style::Listed,
        };
        Self::new(&moves, style, facing(view, batch.edge), &view.look, town.map.size)
    }

    pub fn of_lit(town: &TownView, view: &BoardView) -> Self {
        let Some(first) = view.lit.first().filter(|_| view.lit.len() <= MOST_NUMBERED) else {
            return Self::default();
        };
        let lit = view.lit.iter().map(|it| (&it.figurine, Segment { from: it.at, to: it.at }));
        let lit = Vec::from_iter(lit);
        let edge = facing(view, Edge::nearest(first.at, town.map.size));
        let style = if lit.len() <= MOST_NAMED { Style::Names } else { Style::Numbers };
        Self::new(&lit, style, edge, &view.look, town.map.size)
    }

    fn new(
        figurines: &[(&Named, Segment)],
        style: Style,
        edge: Edge,
        look: &Look,
        table: Millimetres,
    ) -> Self {
        let size = f64::from(look.font_size);
        let texts = |style| {
            Vec::from_iter(figurines.iter().map(|(it, _)| match style {
                Style::Names => format!("{} {}", it.player, it.name),
                Style::Numbers | Style::Listed => it.player.to_string(),
            }))
        };
        fn labels<'a>(texts: &'a [String], figurines: &[(&Named, Segment)]) -> Vec<Label<'a>> {
            texts.iter().zip(figurines).map(|(text, &(_, path))| Label { text, path }).collect()
        }
        let list = (style == Style::Listed)
            .then(|| texts(Style::Names))
            .map(|lines| (place_list(&labels(&lines, figurines), edge, size, table), lines));
        let texts = texts(style);
        let taken = list.as_ref().map(|it| it.0);
        let plates = place_labels(&labels(&texts, figurines), taken, edge, size, table);
        let placed = texts.into_iter().zip(plates).zip(figurines);
        let plates = placed.map(|((text, plate), (_, path))| Some((text, plate?, path.from)));
        Self { plates: plates.collect(), list, read_from: Some(edge) }
    }

    pub fn draw(
        &self,
        canvas: &Canvas,
        look: &Look,
        opacity: f64,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Drawn {
        let Some(read_from) = self.read_from else { return Ok(()) };
        let size = f64::from(look.font_size);
        let dark = canvas.token("edge");
        let wanted = self.plates.iter().enumerate().filter(|(at, _)| is_wanted(*at));
        let plates = Vec::from_iter(wanted.filter_map(|(_, it)| it.as_ref()));
        let names = &look.names.to_string();
        let write = |text: &str, centre, opacity| {
            let longest = Plate::length_of(text, size) - 0.4 * size;
            let writing = Writing { text, centre, read_from, size, longest, has_rim: false };
            canvas.ink(names, opacity).write(writing)
        };
        let frame = |plate: Plate| {
            let [a, b, c, d] = plate.corners();
            canvas.ink(&dark, 0.88 * opacity).polygon(&[a, b, c, d]);
            canvas.ink(names, 0.55 * opacity).line(&[a, b, c, d, a], 1.6);
        };
        for &&(_, plate, spot) in &plates {
            let end = plate.nearest(spot);
            canvas.ink(names, 0.8 * opacity).line(&[spot + (end - spot).unit() * RING, end], 1.8);
        }
        for (text, plate, _) in plates {
            frame(*plate);
            write(text, plate.centre, opacity)?;
        }
        let Some((plate, lines)) = &self.list else { return Ok(()) };
        frame(*plate);
        lines.iter().enumerate().try_for_each(|(at, line)| {
            let up = Plate::LINE * size * ((lines.len() - 1) as f64 / 2.0 - at as f64);
            let centre = plate.centre + read_from.reading().to_the_left() * up;
            write(line, centre, if is_wanted(at) { opacity } else { 0.25 })
        })
    }
}

/// A wall or a screen, which nobody has calibrated, is read from one side only.
pub fn facing(view: &BoardView, edge: Edge) -> Edge {
    if view.calibration.is_some() { edge } else { Edge::South }
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::protocol::board::Calibration;
    use figurines_core::protocol::table::Lit;

    use crate::sample;

    fn texts(lettering: &Lettering) -> Vec<&str> {
        lettering.plates.iter().flatten().map(|it| &*it.0).collect()
    }

    #[test]
    fn names_stand_at_their_arrows_or_in_a_box() {
        let mut view = sample::updating(0, &[false, false]);
        view.look.labelling = Labelling::AtArrows;
        assert_eq!(texts(&Lettering::of_batch(&sample::town(), &view)), ["1 Ada", "2 Ada"]);
        view.look.labelling = Labelling::InBox;
        let boxed = Lettering::of_batch(&sample::town(), &view);
        assert_eq!(texts(&boxed), ["1", "2"]);
        assert_eq!(boxed.list.unwrap().1, ["1 Ada", "2 Ada"]);
    }

    #[test]
    fn only_a_calibrated_table_turns_its_names_to_the_operator() {
        let mut view = sample::updating(0, &[false]);
        assert_eq!(Lettering::of_batch(&sample::town(), &view).read_from, Some(Edge::South));
        view.calibration = Some(Calibration::centred([2000, 1000], [800, 600], 1.0));
        assert_eq!(Lettering::of_batch(&sample::town(), &view).read_from, Some(Edge::North));
    }

    #[test]
    fn a_growing_crowd_loses_its_names_and_then_its_numbers() {
        let first_text = |count: usize| {
            let lit = (1..=count as u32).map(|number| {
                let at = Point::new(50.0 * f64::from(number), 500.0);
                Lit { figurine: sample::figurine(number), destination: "mill".into(), at }
            });
            let view = BoardView { lit: lit.collect(), ..sample::view() };
            texts(&Lettering::of_lit(&sample::town(), &view)).first().map(|it| it.contains("Ada"))
        };
        assert_eq!(
            [2, MOST_NAMED + 1, MOST_NUMBERED + 1].map(first_text),
            [Some(true), Some(false), None]
        );
    }
}
