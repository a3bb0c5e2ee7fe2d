//! Charts, as SVG for a page. They are drawn in stand-in colours, which `charts.css` replaces.

use plotters::prelude::*;

use super::figures::grouped;

const SIZE: (u32, u32) = (520, 220);
const MOST_LABELS: usize = 6;
/// So that a first bar does not fill the chart.
const FEWEST_PLACES: usize = 7;

/// In the order of the rules in `charts.css`.
#[derive(Debug, Clone, Copy)]
pub enum Tone {
    Sea = 1,
    Signal,
    Text,
    Grid,
}

impl Tone {
    fn colour(self) -> RGBColor {
        RGBColor(0, 0, self as u8)
    }
}

pub struct Chart {
    /// Its labels are escaped, so it is safe as markup.
    pub svg: String,
    /// The same values, for those who cannot see it.
    pub in_words: String,
}

impl Chart {
    /// A bar for each value. `label` names a position.
    pub fn bars(tone: Tone, values: &[u64], label: impl Fn(usize) -> String) -> Self {
        let in_words =
            values.iter().enumerate().map(|(at, value)| format!("{}: {value}", label(at)));
        let in_words = Vec::from_iter(in_words).join(", ");
        let mut svg = String::new();
        // Drawing into a string has nothing to fail at, and the words would still be there.
        _ = draw_bars(&mut svg, tone, values, label);
        Self { svg, in_words }
    }

    /// A line that holds each level until the next, for a phone. Levels run from 0 to 100.
    pub fn steps(
        points: &[(i64, u8)],
        across: impl Fn(i64) -> String,
        up: impl Fn(u8) -> String,
    ) -> Self {
        let mut changes = Vec::from_iter(points.iter().map(|&(at, level)| (across(at), up(level))));
        changes.dedup_by(|later, earlier| later.1 == earlier.1);
        let in_words = Vec::from_iter(changes.iter().map(|(at, level)| format!("{at}: {level}")));
        let mut svg = String::new();
        _ = draw_steps(&mut svg, points, across, up);
        Self { svg, in_words: in_words.join(", ") }
    }
}

type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn draw_bars(
    svg: &mut String,
    tone: Tone,
    values: &[u64],
    label: impl Fn(usize) -> String,
) -> Drawn {
    let count = values.len().max(FEWEST_PLACES);
    let top = values.iter().copied().max().unwrap_or(0).max(4);
    let area = SVGBackend::with_string(svg, SIZE).into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    let builder =
        builder.margin_top(10).margin_right(24).x_label_area_size(26).y_label_area_size(66);
    let mut chart = builder.build_cartesian_2d(-0.5..count as f64 - 0.5, 0..top + top / 12)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .max_light_lines(1)
        .light_line_style(TRANSPARENT)
        .bold_line_style(Tone::Grid.colour())
        .axis_style(TRANSPARENT)
        .label_style(("sans-serif", 20).into_font().color(&Tone::Text.colour()))
        .x_labels(count.min(MOST_LABELS))
        .y_labels(5)
        .x_label_formatter(&|&at| {
            if at >= 0.0 && at.fract() == 0.0 { label(at as usize) } else { String::new() }
        })
        .y_label_formatter(&|&value| grouped(value))
        .draw()?;
    let half = if count > 60 { 0.5 } else { 0.4 };
    let bar = |(at, &value): (usize, &u64)| {
        Rectangle::new([(at as f64 - half, 0), (at as f64 + half, value)], tone.colour().filled())
    };
    chart.draw_series(values.iter().enumerate().filter(|(_, value)| **value > 0).map(bar))?;
    area.present()
}

fn draw_steps(
    svg: &mut String,
    points: &[(i64, u8)],
    across: impl Fn(i64) -> String,
    up: impl Fn(u8) -> String,
) -> Drawn {
    let first = points.first().map_or(0, |point| point.0);
    let last = points.last().map_or(0, |point| point.0);
    let area = SVGBackend::with_string(svg, (400, 210)).into_drawing_area();
    let mut builder = ChartBuilder::on(&area);
    let builder =
        builder.margin_top(10).margin_right(20).x_label_area_size(24).y_label_area_size(136);
    let mut chart = builder.build_cartesian_2d(first..last.max(first + 1), 0..100_i32)?;
    chart
        .configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .bold_line_style(Tone::Grid.colour())
        .axis_style(TRANSPARENT)
        .label_style(("sans-serif", 17).into_font().color(&Tone::Text.colour()))
        .x_labels(4)
        .y_labels(6)
        .x_label_formatter(&|&at| across(at))
        .y_label_formatter(&|&level| up(level as u8))
        .draw()?;
    let corners = points.array_windows().flat_map(|&[(from, before), (to, after)]| {
        [(from, before.into()), (to, before.into()), (to, after.into())]
    });
    chart.draw_series(LineSeries::new(corners, Tone::Signal.colour().stroke_width(3)))?;
    area.present()
}
