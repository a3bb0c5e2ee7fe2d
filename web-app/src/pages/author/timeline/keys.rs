//! What the keys mean on the timeline.

use std::collections::BTreeSet;

use figurines_core::tools::studio::timeline::{Bar, BarId, Minute, Shift};

use super::gestures::Held;

pub const KEYS: [(&str, &str); 10] = [
    ("Drag on empty ground, or N", "Make one"),
    ("Drag, or Shift and an arrow", "Move what is selected"),
    ("Drag an end, or < > , .", "Stretch it"),
    ("The same with Alt", "Copy it"),
    ("Arrows, Page Up and Down", "Move the cursor"),
    ("Click, Enter, [ ]", "Select; with Shift, several"),
    ("Shift and drag, or A", "Select an area, or a whole arc"),
    ("Ctrl and the wheel, + − 0 1", "Zoom; the whole run, an hour"),
    ("Delete", "Take it off the timeline"),
    ("Ctrl Z, Ctrl Y", "Undo, redo"),
];

#[derive(Debug, PartialEq)]
pub enum Action {
    /// Moves the cursor.
    Go {
        rows: isize,
        minutes: Minute,
    },
    Shift(Shift),
    Select(Which),
    SelectArc,
    Create,
    Zoom(f64),
    /// Shows the whole day.
    Fit,
    Hour,
    Remove,
    Cancel,
}

/// One of the bars in the cursor's row.
#[derive(Debug, PartialEq)]
pub enum Which {
    Next,
    Previous,
    At(Minute),
}

impl Action {
    pub fn of(key: &str, held: Held, step: Minute, cursor: Minute) -> Option<Self> {
        let shift = |from, to, rows| Self::Shift(Shift { from, to, rows, is_copy: held.copy });
        let arrow = |rows, minutes| match held.shift || held.copy {
            true => shift(minutes, minutes, rows),
            false => Self::Go { rows, minutes },
        };
        Some(match key {
            "ArrowLeft" => arrow(0, -step),
            "ArrowRight" => arrow(0, step),
            "ArrowUp" => arrow(-1, 0),
            "ArrowDown" => arrow(1, 0),
            "PageUp" => Self::Go { rows: 0, minutes: -60 },
            "PageDown" => Self::Go { rows: 0, minutes: 60 },
            "]" | "}" => Self::Select(Which::Next),
            "[" | "{" => Self::Select(Which::Previous),
            "Enter" | " " => Self::Select(Which::At(cursor)),
            "," => shift(0, -step, 0),
            "." => shift(0, step, 0),
            "<" => shift(-step, 0, 0),
            ">" => shift(step, 0, 0),
            "n" | "N" => Self::Create,
            "a" | "A" => Self::SelectArc,
            "+" | "=" => Self::Zoom(1.6),
            "-" => Self::Zoom(1.0 / 1.6),
            "0" => Self::Fit,
            "1" => Self::Hour,
            "Delete" | "Backspace" => Self::Remove,
            "Escape" => Self::Cancel,
            _ => return None,
        })
    }
}

impl Which {
    pub fn among<'a>(self, bars: &'a [Bar], selected: &BTreeSet<BarId>) -> Option<&'a Bar> {
        let last = bars.iter().rposition(|bar| selected.contains(&bar.id));
        match self {
            Self::Next => bars.get(last.map_or(0, |at| at + 1)),
            Self::Previous => bars.get(last.unwrap_or(bars.len()).saturating_sub(1)),
            Self::At(minute) => bars.iter().rfind(|bar| (bar.from..=bar.to).contains(&minute)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pages::author::timeline::sample;

    #[test]
    fn an_arrow_moves_the_cursor_or_with_a_key_held_the_selection() {
        let left = |shift, copy| Action::of("ArrowLeft", Held { shift, copy }, 5, 0).unwrap();
        let moved = Shift { from: -5, to: -5, ..Shift::default() };
        assert_eq!(left(false, false), Action::Go { rows: 0, minutes: -5 });
        assert_eq!(left(true, false), Action::Shift(moved));
        assert_eq!(left(false, true), Action::Shift(Shift { is_copy: true, ..moved }));
    }

    #[test]
    fn tab_is_left_to_the_browser() {
        assert_eq!(Action::of("Tab", Held::default(), 5, 0), None);
    }

    #[test]
    fn brackets_walk_along_the_bars() {
        let bars = Vec::from_iter(sample::timeline().bars().map(|(_, bar)| bar.clone()));
        let only = |at: usize| BTreeSet::from([bars[at].id.clone()]);
        assert_eq!(Which::Next.among(&bars, &BTreeSet::new()), bars.first());
        assert_eq!(Which::Previous.among(&bars, &BTreeSet::new()), bars.last());
        assert_eq!(Which::Next.among(&bars, &only(0)), Some(&bars[1]));
        assert_eq!(Which::Next.among(&bars, &only(1)), None);
    }
}
