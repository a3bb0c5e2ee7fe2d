//! A canvas that is drawn on in the table's millimetres, through the projector's homography.

use std::f64::consts::TAU;

use figurines_core::protocol::board::{Calibration, Edge, Homography, Point};
use figurines_core::town::Millimetres;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    CanvasRenderingContext2d, CanvasWindingRule, CssStyleDeclaration, HtmlCanvasElement, Window,
};

use crate::page;

pub type Drawn = Result<(), JsValue>;

/// Text is set at this size and scaled, as browsers round small sizes.
const TYPE_SIZE: f64 = 40.0;
pub const FONT: &str = "700 40px \"Atkinson Hyperlegible Next\", sans-serif";
/// How far writing may stray from true perspective, in pixels.
const TOLERANCE: f64 = 0.4;

/// How the table lies in the window.
#[derive(Clone, Copy)]
pub struct Lens {
    pub homography: Homography,
    pub region: [Point; 4],
    pub window: [u32; 2],
    pub density: f64,
}

impl Lens {
    pub fn of(calibration: &Calibration, table: Millimetres, density: f64) -> Option<Self> {
        let homography = calibration.homography(table).ok()?;
        let region = calibration.region(table);
        Some(Self { homography, region, window: calibration.window, density })
    }
}

pub struct Canvas {
    element: HtmlCanvasElement,
    pen: CanvasRenderingContext2d,
    tokens: CssStyleDeclaration,
    pub lens: Lens,
    is_blank: bool,
}

/// A line of writing.
#[derive(Clone, Copy)]
pub struct Writing<'a> {
    pub text: &'a str,
    pub centre: Point,
    pub read_from: Edge,
    pub size: f64,
    /// It is squeezed to this length, if need be.
    pub longest: f64,
    /// A dark rim, to be read by over the map.
    pub has_rim: bool,
}

impl<'a> Writing<'a> {
    pub fn new(text: &'a str, centre: Point, size: f64) -> Self {
        Self { text, centre, read_from: Edge::South, size, longest: f64::INFINITY, has_rim: true }
    }
}

impl Canvas {
    pub fn find(window: &Window, id: &str, lens: Lens) -> Result<Self, JsValue> {
        let element: HtmlCanvasElement = page::element(id).ok_or("a canvas is missing")?;
        let tokens = window.get_computed_style(&element)?.ok_or("the canvas has no style")?;
        let pen = element.get_context("2d")?.ok_or("this browser cannot draw")?.dyn_into()?;
        Ok(Self { element, pen, tokens, lens, is_blank: true })
    }

    pub fn wipe(&mut self) {
        if !std::mem::replace(&mut self.is_blank, true) {
            let [width, height] = [self.element.width(), self.element.height()].map(f64::from);
            self.pen.clear_rect(0.0, 0.0, width, height);
        }
    }

    /// Draws a whole picture, within the lens's region.
    pub fn draw(&mut self, lens: Lens, picture: impl FnOnce(&Self) -> Drawn) -> Drawn {
        let [width, height] =
            lens.window.map(|side| (f64::from(side) * lens.density).round() as u32);
        if [width, height] != [self.element.width(), self.element.height()] {
            self.element.set_width(width);
            self.element.set_height(height);
        }
        self.wipe();
        self.lens = lens;
        self.is_blank = false;
        self.pen.save();
        self.trace([&lens.region[..]]);
        self.pen.clip();
        self.pen.set_font(FONT);
        self.pen.set_text_baseline("middle");
        self.pen.set_line_join("round");
        self.pen.set_line_cap("round");
        let drawn = picture(self);
        self.pen.restore();
        drawn
    }

    /// The value of `--table-NAME`.
    pub fn token(&self, name: &str) -> String {
        self.tokens.get_property_value(&format!("--table-{name}")).unwrap_or_default()
    }

    pub fn ink(&self, colour: &str, opacity: f64) -> &Self {
        self.pen.set_fill_style_str(colour);
        self.pen.set_stroke_style_str(colour);
        self.pen.set_global_alpha(opacity);
        self
    }

    /// Pixels to a millimetre, about a point.
    pub fn scale(&self, at: Point) -> f64 {
        let [across, down] = self.axes(at, Edge::South);
        across.cross(down).abs().sqrt()
    }

    pub fn fill<'a>(&self, rings: impl IntoIterator<Item = &'a [Point]>, rule: CanvasWindingRule) {
        self.trace(rings);
        self.pen.fill_with_canvas_winding_rule(rule);
    }

    pub fn polygon(&self, corners: &[Point]) {
        self.fill([corners], CanvasWindingRule::Nonzero);
    }

    pub fn line(&self, points: &[Point], width: f64) {
        self.trace([points]);
        let middle = points.get(points.len() / 2);
        self.pen.set_line_width(middle.map_or(0.0, |&middle| width * self.scale(middle)));
        self.pen.stroke();
    }

    pub fn disc(&self, at: Point, radius: f64) -> Drawn {
        self.about(at, Edge::South, |pen| {
            pen.begin_path();
            pen.arc(0.0, 0.0, radius, 0.0, TAU).map(|()| pen.fill())
        })
    }

    pub fn ring(&self, at: Point, radius: f64, width: f64) -> Drawn {
        self.about(at, Edge::South, |pen| {
            pen.begin_path();
            pen.set_line_width(width);
            pen.arc(0.0, 0.0, radius, 0.0, TAU).map(|()| pen.stroke())
        })
    }

    /// A pool of light. `colour` is written `#rrggbb`.
    pub fn glow(&self, at: Point, radius: f64, colour: &str) -> Drawn {
        let light = self.pen.create_radial_gradient(0.0, 0.0, 0.0, 0.0, 0.0, radius)?;
        for (stop, opacity) in [(0.0, "ff"), (0.45, "80"), (0.8, "18"), (1.0, "00")] {
            light.add_color_stop(stop, &format!("{colour}{opacity}"))?;
        }
        self.pen.set_fill_style_canvas_gradient(&light);
        self.disc(at, radius)
    }

    pub fn arrow(&self, spine: &[Point], width: f64) {
        self.polygon(&arrow_outline(spine, width));
    }

    pub fn length_of(&self, text: &str, size: f64) -> f64 {
        self.pen.measure_text(text).map_or(0.0, |it| it.width()) * size / TYPE_SIZE
    }

    /// In the present ink.
    pub fn write(&self, writing: Writing<'_>) -> Drawn {
        let Writing { text, centre, read_from, size, longest, has_rim } = writing;
        let natural = self.length_of(text, size);
        let length = natural.min(longest);
        let reading = read_from.reading();
        let squeeze = length / natural.max(f64::EPSILON);
        // A canvas can only skew text, so in steep perspective each letter gets a skew of its own.
        let end = centre + reading * (length / 2.0);
        let skewed = self.pixel(centre) + self.axes(centre, read_from)[0] * (length / 2.0);
        let is_joined_up =
            text.chars().any(|it| ('\u{300}'..'\u{370}').contains(&it) || it >= '\u{590}');
        let cuts = match (skewed - self.pixel(end)).length() > TOLERANCE && !is_joined_up {
            true => Vec::from_iter(text.match_indices(|_| true)),
            false => vec![(0, text)],
        };
        let pieces = Vec::from_iter(cuts.into_iter().map(|(at, piece)| {
            let up_to = self.length_of(&text[..at + piece.len()], size);
            let own = self.length_of(piece, size);
            (piece, own, centre + reading * ((up_to - own / 2.0) * squeeze - length / 2.0))
        }));
        let scale = size / TYPE_SIZE;
        self.pen.set_stroke_style_str("#0b0e11");
        self.pen.set_line_width(TYPE_SIZE / 4.5);
        for is_rim in [true, false].into_iter().filter(|&is_rim| has_rim || !is_rim) {
            for &(piece, own, centre) in &pieces {
                self.about(centre, read_from, |pen| {
                    pen.scale(scale * squeeze, scale)?;
                    let start = -own / scale / 2.0;
                    match is_rim {
                        true => pen.stroke_text(piece, start, 0.0),
                        false => pen.fill_text(piece, start, 0.0),
                    }
                })?;
            }
        }
        Ok(())
    }

    fn pixel(&self, at: Point) -> Point {
        self.lens.homography.apply(at) * self.lens.density
    }

    /// What a millimetre to the right and one down come to, for a reader at an edge.
    fn axes(&self, at: Point, read_from: Edge) -> [Point; 2] {
        let right = read_from.reading();
        [right, right.to_the_left() * -1.0]
            .map(|step| self.pixel(at + step * 0.5) - self.pixel(at - step * 0.5))
    }

    /// Draws something small, in millimetres from `at`.
    fn about(
        &self,
        at: Point,
        read_from: Edge,
        draw: impl FnOnce(&CanvasRenderingContext2d) -> Drawn,
    ) -> Drawn {
        let [right, down] = self.axes(at, read_from);
        let origin = self.pixel(at);
        self.pen.set_transform(right.x, right.y, down.x, down.y, origin.x, origin.y)?;
        draw(&self.pen).and(self.pen.reset_transform())
    }

    fn trace<'a>(&self, runs: impl IntoIterator<Item = &'a [Point]>) {
        self.pen.begin_path();
        for (at, point) in runs.into_iter().flat_map(|run| run.iter().enumerate()) {
            let Point { x, y } = self.pixel(*point);
            if at == 0 { self.pen.move_to(x, y) } else { self.pen.line_to(x, y) }
        }
    }
}

/// A shaft that widens along `spine`, and a head whose tip is the last point.
fn arrow_outline(spine: &[Point], width: f64) -> Vec<Point> {
    let [first, .., tip] = *spine else { return Vec::new() };
    let length = (3.2 * width + 14.0).min(0.8 * (tip - first).length());
    let shaft = &spine[..=spine.iter().rposition(|&it| (tip - it).length() > length).unwrap_or(0)];
    let heading = (tip - shaft[shaft.len() - 1]).unit();
    let neck = tip - heading * (0.8 * length);
    let side = |sign: f64| {
        let across = heading.to_the_left() * sign;
        let flank = shaft.iter().enumerate().map(move |(at, &point)| {
            let onward = shaft.get(at + 1).copied().unwrap_or(neck) - point;
            let girth = width * (0.2 + 0.35 * at as f64 / shaft.len() as f64);
            point + onward.unit().to_the_left() * (sign * girth)
        });
        let barb = tip - heading * length + across * (0.45 * length);
        flank.chain([neck + across * (0.55 * width), barb])
    };
    side(1.0).chain([tip]).chain(side(-1.0).rev()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_arrow_is_symmetrical_and_ends_at_its_tip() {
        let tip = Point::new(200.0, 0.0);
        let outline = arrow_outline(&[Point::default(), tip * 0.5, tip], 6.0);
        assert_eq!(outline[outline.len() / 2], tip);
        assert!(outline.iter().all(|it| it.x <= tip.x));
        assert!(outline.iter().zip(outline.iter().rev()).all(|(a, b)| a.x == b.x && a.y == -b.y));
    }
}
