//! An update's arrows, and figurines in the spotlight.

use figurines_core::api::board::{BatchView, Lit, Named};
use figurines_core::api::{BoardView, TownView};
use figurines_core::board::{
    Edge, FIGURINE_SPACING, Label, Labelling, Look, Plate, Point, Segment, place_labels, place_list,
};
use figurines_core::town::Millimetres;

use crate::canvas::{Canvas, Drawn, Writing};

const RING: f64 = 0.62 * FIGURINE_SPACING;
/// In a larger crowd, an audit gives only numbers, and beyond the second figure only rings.
const MOST_NAMED: usize = 30;
const MOST_NUMBERED: usize = 120;

/// Labels that have been given their places.
#[derive(Default)]
pub struct Lettering {
    /// Each with the spot that it points to.
    plates: Vec<Option<(String, Plate, Point)>>,
    list: Option<(Plate, Vec<String>)>,
    read_from: Option<Edge>,
}

impl Lettering {
    pub fn of_batch(town: &TownView, view: &BoardView) -> Self {
        let Some(batch) = &view.batch else { return Self::default() };
        let moves = Vec::from_iter(batch.moves.iter().map(|it| (&it.figurine, it.path)));
        let is_boxed = view.look.labelling == Labelling::InBox;
        Self::new(&moves, !is_boxed, is_boxed, facing(view, batch.edge), &view.look, town.map.size)
    }

    pub fn of_lit(town: &TownView, view: &BoardView) -> Self {
        let Some(first) = view.lit.first().filter(|_| view.lit.len() <= MOST_NUMBERED) else {
            return Self::default();
        };
        let lit = Vec::from_iter(
            view.lit.iter().map(|it| (&it.figurine, Segment { from: it.at, to: it.at })),
        );
        let edge = facing(view, Edge::nearest(first.at, town.map.size));
        Self::new(&lit, lit.len() <= MOST_NAMED, false, edge, &view.look, town.map.size)
    }

    fn new(
        figurines: &[(&Named, Segment)],
        with_names: bool,
        with_list: bool,
        edge: Edge,
        look: &Look,
        table: Millimetres,
    ) -> Self {
        let size = f64::from(look.font_size);
        let texts = |with_names: bool| {
            Vec::from_iter(figurines.iter().map(|(it, _)| {
                if with_names {
                    format!("{} {}", it.player, it.name)
                } else {
                    it.player.to_string()
                }
            }))
        };
        fn labels<'a>(texts: &'a [String], figurines: &[(&Named, Segment)]) -> Vec<Label<'a>> {
            texts.iter().zip(figurines).map(|(text, &(_, path))| Label { text, path }).collect()
        }
        let list = with_list
            .then(|| texts(true))
            .map(|lines| (place_list(&labels(&lines, figurines), edge, size, table), lines));
        let texts = texts(with_names);
        let plates = place_labels(
            &labels(&texts, figurines),
            list.as_ref().map(|it| it.0),
            edge,
            size,
            table,
        );
        let plates = texts
            .into_iter()
            .zip(plates)
            .zip(figurines)
            .map(|((text, plate), (_, path))| Some((text, plate?, path.from)));
        Self { plates: plates.collect(), list, read_from: Some(edge) }
    }

    fn draw(
        &self,
        canvas: &Canvas,
        look: &Look,
        opacity: f64,
        is_wanted: impl Fn(usize) -> bool,
    ) -> Drawn {
        let (Some(read_from), size, dark) =
            (self.read_from, f64::from(look.font_size), canvas.token("edge"))
        else {
            return Ok(());
        };
        let plates = || {
            self.plates
                .iter()
                .enumerate()
                .filter(|(at, _)| is_wanted(*at))
                .filter_map(|(_, it)| it.as_ref())
        };
        let write = |text: &str, centre, opacity| {
            let longest = Plate::length_of(text, size) - 0.4 * size;
            canvas.ink(look.names.as_str(), opacity).write(Writing {
                text,
                centre,
                read_from,
                size,
                longest,
                has_rim: false,
            })
        };
        let frame = |plate: Plate| {
            let [a, b, c, d] = plate.corners();
            canvas.ink(&dark, 0.88 * opacity).polygon(&[a, b, c, d]);
            canvas.ink(look.names.as_str(), 0.55 * opacity).line(&[a, b, c, d, a], 1.6);
        };
        for &(_, plate, spot) in plates() {
            let end = plate.nearest(spot);
            canvas
                .ink(look.names.as_str(), 0.8 * opacity)
                .line(&[spot + (end - spot).unit() * RING, end], 1.8);
        }
        for (text, plate, _) in plates() {
            frame(*plate);
            write(text, plate.centre, opacity)?;
        }
        let Some((plate, lines)) = &self.list else { return Ok(()) };
        frame(*plate);
        lines.iter().enumerate().try_for_each(|(at, line)| {
            let up = Plate::LINE * size * ((lines.len() - 1) as f64 / 2.0 - at as f64);
            write(
                line,
                plate.centre + read_from.reading().to_the_left() * up,
                if is_wanted(at) { opacity } else { 0.25 },
            )
        })
    }
}

/// A wall or a screen, which nobody has calibrated, is read from one side only.
fn facing(view: &BoardView, edge: Edge) -> Edge {
    if view.calibration.is_some() { edge } else { Edge::South }
}

/// `drawn` runs from 0 to 1 as the batch comes up.
pub fn batch(
    canvas: &Canvas,
    table: Millimetres,
    look: &Look,
    batch: &BatchView,
    lettering: &Lettering,
    drawn: f64,
) -> Drawn {
    let (arrows, names, edge) = (look.arrows.as_str(), look.names.as_str(), batch.edge);
    // The edge at which to stand is lit, as far as the update has come.
    let (middle, inward) =
        (edge.foot(Point::from(table) * 0.5, table), edge.reading().to_the_left());
    let half = edge.reading() * (Point::from(table).dot(edge.reading()).abs() / 2.0);
    let rim = Segment { from: middle - half + inward * 4.0, to: middle + half + inward * 4.0 };
    canvas.ink(&canvas.token("figurine"), 0.35).line(&[rim.from, rim.to], 8.0);
    canvas
        .ink(&canvas.token("figurine"), 1.0)
        .line(&[rim.from, rim.at(f64::from(batch.done) / f64::from(batch.total.max(1)))], 8.0);
    let count = format!("{} / {}", batch.batch + 1, batch.batches);
    canvas.write(Writing {
        read_from: lettering.read_from.unwrap_or(edge),
        ..Writing::new(&count, rim.at(0.5) + inward * 46.0, 32.0)
    })?;
    for it in &batch.moves {
        if !it.is_done {
            canvas.ink(arrows, 0.5).glow(it.path.from, 3.0 * RING, arrows)?;
            canvas.ink(names, 1.0).ring(it.path.from, RING, 3.5)?;
        }
        canvas
            .ink(names, if it.is_done { 0.35 } else { 0.8 * drawn })
            .ring(it.path.to, RING, 1.8)?;
    }
    for Segment { from, to } in batch.moves.iter().filter(|it| !it.is_done).map(|it| it.path) {
        let clear =
            Segment { from: from + (to - from).unit() * RING.min(0.3 * (to - from).length()), to };
        canvas
            .ink(arrows, 1.0)
            .arrow(&[clear.from, clear.at(drawn)], f64::from(look.line_width) * 1.5);
    }
    lettering.draw(canvas, look, drawn, |at| batch.moves.get(at).is_some_and(|it| !it.is_done))
}

/// `beat` runs from 0 to 1 again and again.
pub fn spotlight(
    canvas: &Canvas,
    look: &Look,
    lit: &[Lit],
    lettering: &Lettering,
    beat: f64,
) -> Drawn {
    let light = canvas.token("yours");
    if let [one] = lit {
        canvas.ink(&light, 0.75).glow(one.at, 230.0, look.names.as_str())?;
        for phase in [0.0, 1.0 / 3.0, 2.0 / 3.0].map(|lead: f64| (beat + lead).fract()) {
            canvas.ink(&light, phase).ring(one.at, RING + 330.0 * (1.0 - phase).powi(2), 5.0)?;
        }
    }
    lit.iter().try_for_each(|it| {
        canvas.ink(&light, 1.0).ring(
            it.at,
            if lit.len() == 1 { RING } else { 0.42 * FIGURINE_SPACING },
            4.0,
        )
    })?;
    lettering.draw(canvas, look, 1.0, |_| true)
}
