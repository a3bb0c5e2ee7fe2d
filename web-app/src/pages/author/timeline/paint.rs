//! Drawing the timeline. Only the rows in view are drawn, and all bars of one colour together.

use std::collections::BTreeSet;

use figurines_core::tools::studio::timeline::{BEATS, Bar, BarId, BarKind, Minute, Pace};
use figurines_core::town::HUB;
use figurines_core::town::draft::Draft;
use web_sys::CanvasRenderingContext2d;

use super::gestures::Drag;
use super::layout::{Area, GUTTER, HEADER, LETTER, LONGEST_LABEL, Layout, PACING};
use super::palette::{Palette, arc_colour, arc_mark};
use crate::client::Rehearsed;
use crate::pages::author::words::gist;

const FONT: &str = "12px \"Atkinson Hyperlegible Next\", sans-serif";
const BOLD_FONT: &str = "700 12px \"Atkinson Hyperlegible Next\", sans-serif";
const SMALL_FONT: &str = "10.5px \"Atkinson Hyperlegible Next\", sans-serif";

pub struct Scene<'a> {
    pub pen: &'a CanvasRenderingContext2d,
    pub palette: &'a Palette,
    pub layout: &'a Layout<'a>,
    pub draft: &'a Draft,
    pub selected: &'a BTreeSet<BarId>,
    pub drag: Option<Drag>,
    /// The keyboard's row.
    pub row: Option<usize>,
    pub cursor: Minute,
    pub now: Option<Minute>,
    pub rehearsed: Option<&'a Rehearsed>,
}

impl Scene<'_> {
    pub fn paint(&self) {
        let layout = self.layout;
        let [width, height] = self.layout.window.size;
        let rows = layout.rows_in_view().flat_map(|row| layout.bars(row));
        let in_view = rows.filter(|(bar, area)| {
            let [left, right] = layout.label(bar).unwrap_or([area.x; 2]);
            area.x.min(left) < width && (area.x + area.width).max(right) > GUTTER
        });
        let (grounds, bars): (Vec<_>, Vec<_>) =
            in_view.partition(|(bar, _)| bar.kind == BarKind::Ground);
        self.ink(&self.palette.card, 1.0).fill_rect(0.0, 0.0, width, height);
        self.pen.set_text_baseline("middle");
        self.grounds(&grounds);
        self.bars(&bars);
        let selected = grounds.iter().chain(&bars).filter(|it| self.selected.contains(&it.0.id));
        self.outlines(selected.map(|(bar, area)| (bar.kind, *area)), &self.palette.ink);
        self.ghosts();
        self.names();
        self.header();
    }

    fn ink(&self, colour: &str, opacity: f64) -> &CanvasRenderingContext2d {
        self.pen.set_fill_style_str(colour);
        self.pen.set_stroke_style_str(colour);
        self.pen.set_global_alpha(opacity);
        self.pen
    }

    /// Cut short to fit.
    fn write(&self, text: &str, area: Area) {
        let x = area.x.max(GUTTER) + 7.0;
        let room = area.x + area.width - x - 5.0;
        let fitting: String = text.chars().take((room / LETTER).max(0.0) as usize).collect();
        let y = area.y + area.height / 2.0 + 0.5;
        _ = self.pen.fill_text_with_max_width(&fitting, x, y, room.max(1.0));
    }

    /// What comes before its label: its reach in a rehearsal, or else the mark of its arc.
    fn lead(&self, bar: &Bar) -> String {
        let reach = self.rehearsed.and_then(|it| it.reach(&bar.id.key));
        reach
            .or(bar.arc.map(arc_mark))
            .map(|it| it.replace("nobody", "0%") + " · ")
            .unwrap_or_default()
    }

    fn met(&self, bar: &Bar) -> Option<u32> {
        self.rehearsed?.met.get(&bar.id.key.0).copied()
    }

    /// Where it is shut, the ground is darker and its top is dashed.
    fn grounds(&self, grounds: &[(&Bar, Area)]) {
        let pen = self.pen;
        let palette = self.palette;
        for (is_shut, colour, opacity) in [(false, &palette.wash, 0.4), (true, &palette.line, 0.33)]
        {
            self.ink(colour, opacity).begin_path();
            grounds.iter().filter(|it| it.0.is_shut == is_shut).for_each(|(_, it)| {
                pen.rect(it.x + 1.0, it.y + 1.0, it.width - 1.0, it.height - 1.0);
            });
            pen.fill();
        }
        for (bar, area) in grounds.iter().filter(|it| it.0.arc.is_some() && !it.0.is_left_out) {
            self.ink(&arc_colour(bar.arc, palette.is_dark), 1.0).fill_rect(
                area.x + 1.0,
                area.y + 1.0,
                area.width - 1.0,
                3.0,
            );
        }
        self.ink(&palette.faint, 1.0).set_font(SMALL_FONT);
        let roomy = grounds
            .iter()
            .filter(|(bar, area)| area.height >= 38.0 && bar.id.place != HUB && !bar.is_left_out);
        // Descriptions may overlap, and then one of them has the words.
        let mut written = Vec::<&Area>::new();
        for (bar, area) in roomy {
            let is_over = |it: &&Area| {
                it.y == area.y
                    && it.x.max(area.x) + 1.0 < (it.x + it.width).min(area.x + area.width)
            };
            if written.iter().any(is_over) {
                continue;
            }
            written.push(area);
            let met = self.lead(bar);
            let shut = if bar.is_shut { "Shut · " } else { "" };
            let gist = gist(self.draft.value(&bar.id.key));
            self.write(&format!("{met}{shut}{gist}"), Area { height: 20.0, ..*area });
        }
        self.ring_the_unmet(grounds);
    }

    fn ring_the_unmet(&self, bars: &[(&Bar, Area)]) {
        let unmet = bars.iter().filter(|it| self.met(it.0) == Some(0));
        self.outlines(unmet.map(|(bar, area)| (bar.kind, *area)), &self.palette.signal);
    }

    /// An event is square, a dilemma is pointed at both ends, and a mission is a pennant. Those who are
    /// only there, characters and things, are lines that their names stand on.
    fn trace(&self, kind: BarKind, Area { x, y, width, height }: Area) {
        let point = (height * 0.45).max(3.0).min(width / 3.0);
        let right = x + width - 1.0;
        let middle = y + height / 2.0;
        let corners: &[(f64, f64)] = match kind {
            BarKind::Ground | BarKind::Event => return self.pen.rect(x, y, width - 1.0, height),
            BarKind::Character => {
                return self.pen.rect(x, y + 0.78 * height, width - 1.0, 0.22 * height);
            }
            BarKind::Thing => {
                let dashes = (0..).map(|nth| x.max(GUTTER - 9.0) + 9.0 * f64::from(nth));
                let dashes = dashes.take_while(|&it| it < right.min(self.layout.window.size[0]));
                return dashes
                    .for_each(|x| self.pen.rect(x, y + 0.85 * height, 5.0, 0.15 * height));
            }
            BarKind::Dilemma => &[
                (x, middle),
                (x + point, y),
                (right - point, y),
                (right, middle),
                (right - point, y + height),
                (x + point, y + height),
            ],
            BarKind::Mission => {
                &[(x, y), (right, y), (right - point, middle), (right, y + height), (x, y + height)]
            }
        };
        self.pen.move_to(corners[0].0, corners[0].1);
        corners[1..].iter().for_each(|&(x, y)| self.pen.line_to(x, y));
        self.pen.close_path();
    }

    /// After a rehearsal, a bar is as strong as the share of players who met it.
    fn bars(&self, bars: &[(&Bar, Area)]) {
        let strength = |bar: &Bar| {
            self.met(bar).zip(self.rehearsed).map_or(4, |(met, it)| {
                1 + [1, 5, 25].iter().filter(|&&share| 100 * met >= share * it.players).count()
            })
        };
        let styled = bars.iter().map(|(bar, area)| ((bar.arc, strength(bar)), bar.kind, *area));
        let mut sorted = Vec::from_iter(styled);
        sorted.sort_by_key(|it| it.0);
        for alike in sorted.chunk_by(|a, b| a.0 == b.0) {
            let (arc, strength) = alike[0].0;
            self.ink(&arc_colour(arc, self.palette.is_dark), 0.12 + 0.22 * strength as f64)
                .begin_path();
            alike.iter().for_each(|&(_, kind, area)| self.trace(kind, area));
            self.pen.fill();
        }
        self.ring_the_unmet(bars);
        self.ink(&self.palette.ink, 1.0).set_font(FONT);
        for (bar, area) in bars.iter().filter(|(_, area)| area.height >= 12.0) {
            let words = self.lead(bar) + &String::from_iter(bar.label.chars().take(LONGEST_LABEL));
            let y = area.y + area.height / 2.0 + 0.5;
            match self.layout.label(bar).filter(|_| !self.layout.window.is_overview) {
                Some([left, right]) if left < area.x => {
                    self.pen.set_text_align("right");
                    _ = self.pen.fill_text_with_max_width(
                        &words,
                        right - 4.0,
                        y,
                        right - left - 6.0,
                    );
                    self.pen.set_text_align("left");
                }
                Some([left, right]) => {
                    _ = self.pen.fill_text_with_max_width(
                        &words,
                        left + 3.0,
                        y,
                        right - left - 6.0,
                    );
                }
                None if bar.kind > BarKind::Mission => {
                    self.write(&words, Area { y: area.y - 2.5, ..*area });
                }
                None => self.write(&words, *area),
            }
        }
    }

    fn outlines(&self, areas: impl Iterator<Item = (BarKind, Area)>, colour: &str) {
        self.ink(colour, 1.0).begin_path();
        areas.for_each(|(kind, area)| {
            self.trace(if kind > BarKind::Mission { BarKind::Event } else { kind }, area);
        });
        self.pen.set_line_width(2.0);
        self.pen.stroke();
    }

    /// Where the drag in hand would leave things.
    fn ghosts(&self) {
        let layout = self.layout;
        match self.drag {
            Some(Drag::Shift { shift, .. }) => {
                let selected = Vec::from_iter(
                    layout.timeline.bars().filter(|(_, bar)| self.selected.contains(&bar.id)),
                );
                let shift = layout.timeline.allow(selected.iter().copied(), shift);
                let ghosts = selected.iter().map(|&(row, bar)| {
                    let moved =
                        Bar { from: bar.from + shift.from, to: bar.to + shift.to, ..bar.clone() };
                    let lane = layout.lane(row, bar).filter(|_| shift.rows == 0).unwrap_or(0);
                    (bar.kind, layout.bar(row.saturating_add_signed(shift.rows), &moved, lane))
                });
                self.outlines(ghosts, &self.palette.sea);
            }
            Some(Drag::Sweep { rows, minutes, .. }) => {
                let [top, bottom] =
                    [rows[0].min(rows[1]), rows[0].max(rows[1])].map(|it| layout.row(it));
                let [left, right] = minutes.map(|it| layout.x(it));
                let height = bottom.y + bottom.height - top.y;
                self.ink(&self.palette.sea, 0.3).fill_rect(left, top.y, right - left, height);
            }
            _ => {}
        }
    }

    fn names(&self) {
        let layout = self.layout;
        let [width, height] = self.layout.window.size;
        self.ink(&self.palette.card, 1.0).fill_rect(0.0, 0.0, GUTTER, height);
        self.pen.set_font(if layout.window.is_overview { SMALL_FONT } else { BOLD_FONT });
        for row in layout.rows_in_view() {
            let area = layout.row(row);
            let is_cursor = self.row == Some(row);
            if is_cursor {
                self.ink(&self.palette.sea, 0.16).fill_rect(0.0, area.y, width, area.height);
            }
            let label = &layout.timeline.rows[row].label;
            // It stays in view for as long as any of its row does.
            let y = (area.y + (area.height / 2.0).min(12.0) + 0.5)
                .max((HEADER + 10.0).min(area.y + area.height - 8.0));
            if !layout.window.is_overview {
                self.ink(&self.palette.line, 0.45).fill_rect(0.0, area.y + area.height, width, 1.0);
            }
            self.ink(&self.palette.ink, 1.0);
            _ = self.pen.fill_text_with_max_width(label, 10.0, y, GUTTER - 14.0);
        }
        if let (top, share @ ..0.999) = layout.scroll_bar() {
            let [top, length] = [top, share].map(|it| it * (height - HEADER));
            self.ink(&self.palette.line, 0.8).fill_rect(
                width - 8.0,
                HEADER + top,
                6.0,
                length.max(12.0),
            );
        }
    }

    fn header(&self) {
        let Self { layout, palette, pen, .. } = *self;
        self.ink(&palette.card, 1.0).fill_rect(0.0, 0.0, layout.window.size[0], HEADER);
        pen.set_font(SMALL_FONT);
        // What happens rises from the strip's middle, and the harm hangs below it.
        let middle = 50.0;
        let pace = &layout.timeline.pace;
        type Measure = fn(&Pace) -> f64;
        let measures: [(Measure, _, f64, _); 2] = [
            (|it| it.happenings, &palette.sea, -30.0, "How much happens"),
            (|it| it.harm, &palette.signal, 25.0, "How much harm"),
        ];
        for (measure, colour, room, _) in measures {
            let most = pace.iter().map(measure).fold(1.0, f64::max);
            let width = 60.0 * layout.scale - 2.0;
            self.ink(colour, 0.85);
            for (it, at) in pace.iter().zip((0..).step_by(60)) {
                let height = room * measure(it) / most;
                pen.fill_rect(layout.x(at) + 1.0, middle + room.signum(), width, height);
            }
        }
        self.ruler();
        self.days();
        self.beats();
        self.flag(self.cursor, &palette.sea, &layout.timeline.face(self.cursor));
        self.now.inspect(|&now| self.flag(now, &palette.signal, "Now"));
        self.ink(&palette.card, 1.0).fill_rect(0.0, 0.0, GUTTER - 1.0, HEADER);
        _ = self.ink(&palette.faint, 1.0).fill_text("Time in town", 10.0, PACING + 12.0);
        _ = pen.fill_text("Day of the run", 10.0, HEADER - 8.5);
        for (_, colour, room, name) in measures {
            _ = self.ink(colour, 1.0).fill_text(name, 10.0, middle + 0.4 * room);
        }
    }

    fn ruler(&self) {
        let Self { layout, palette, .. } = *self;
        let [width, height] = layout.window.size;
        let has_room = |&gap: &Minute| f64::from(gap) * layout.scale >= 46.0;
        let gap = [1, 5, 10, 30, 60, 120].into_iter().find(has_room).unwrap_or(240);
        let first = layout.window.first_minute as Minute / gap * gap;
        let ticks = (first..layout.timeline.length()).step_by(gap as usize);
        for (at, x) in ticks.map(|at| (at, layout.x(at))).take_while(|it| it.1 < width) {
            let time = layout.timeline.face(at);
            _ = self.ink(&palette.faint, 1.0).fill_text(&time, x + 4.0, PACING + 12.0);
            if x >= GUTTER {
                self.ink(&palette.line, 0.25).fill_rect(x, PACING + 4.0, 1.0, height);
            }
        }
    }

    /// Those of the run, each of which has an equal part of the story.
    fn days(&self) {
        let Self { layout, palette, .. } = *self;
        let days = layout.timeline.days;
        let width = f64::from(layout.timeline.length()) * layout.scale / f64::from(days);
        for day in (0..days).step_by((22.0 / width).ceil().max(1.0) as usize) {
            let x = layout.x(0) + f64::from(day) * width;
            let name =
                if width > 50.0 { format!("Day {}", day + 1) } else { (day + 1).to_string() };
            self.ink(&palette.wash, 0.9).fill_rect(x + 1.0, HEADER - 16.0, width - 1.0, 14.0);
            _ = self.ink(&palette.faint, 1.0).fill_text(
                &name,
                x.max(GUTTER.min(x + width - 50.0)) + 4.0,
                HEADER - 8.5,
            );
        }
    }

    fn beats(&self) {
        let mut beats = self.layout.timeline.beats;
        if let Some(Drag::Beat(dragged, to)) = self.drag {
            beats[dragged] = to;
        }
        for (x, (_, name, _)) in beats.map(|at| self.layout.x(at)).into_iter().zip(BEATS) {
            self.ink(&self.palette.ink, 1.0).fill_rect(x - 1.0, 4.0, 2.0, PACING - 4.0);
            _ = self.pen.fill_text(name, x + 5.0, 10.0);
        }
    }

    fn flag(&self, at: Minute, colour: &str, name: &str) {
        let x = self.layout.x(at);
        if x >= GUTTER {
            self.ink(colour, 1.0).fill_rect(x - 1.0, PACING + 3.0, 2.0, self.layout.window.size[1]);
            self.pen.fill_rect(x, PACING + 3.0, 38.0, 17.0);
            _ = self.ink(&self.palette.card, 1.0).fill_text(name, x + 5.0, PACING + 12.0);
        }
    }
}
