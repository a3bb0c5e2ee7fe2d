//! A player's story, as far as their browser has it.

use figurines_core::protocol::play::Story;
use figurines_core::protocol::{Direction, Line};
use figurines_core::time::{TimeOfDay, WallTime};
use serde::{Deserialize, Serialize};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Chronicle {
    /// In order, and each once.
    pub lines: Vec<(TimeOfDay, Line)>,
    /// It has every line up to this time. Later ones may have gaps between them.
    whole_until: Option<WallTime>,
}

/// Reading back from the latest page, until one meets what was whole already.
#[derive(Default)]
pub struct CatchingUp {
    /// Where the next page ends.
    pub before: Option<WallTime>,
    latest: Option<WallTime>,
}

impl Chronicle {
    /// A line that is here already takes its newer form.
    pub fn add(&mut self, lines: Vec<(TimeOfDay, Line)>) {
        for (time, line) in lines {
            let order = |it: &Line| (it.at, it.direction);
            let end = self.lines.partition_point(|(_, old)| order(old) <= order(&line));
            let mut alike = self.lines[..end]
                .iter_mut()
                .rev()
                .take_while(|(_, old)| order(old) == order(&line));
            match alike.find(|(_, old)| old.id == line.id) {
                Some(old) => *old = (time, line),
                None => self.lines.insert(end, (time, line)),
            }
        }
    }

    /// Gives where to go on from, unless there is no gap left.
    pub fn catch_up(&mut self, so_far: CatchingUp, page: Story) -> Option<CatchingUp> {
        let latest = so_far.latest.or(page.lines.last().map(|(_, it)| it.at));
        let before = page.lines.first().map(|(_, it)| it.at);
        self.add(page.lines);
        if page.has_earlier && before > self.whole_until {
            return Some(CatchingUp { before, latest });
        }
        self.whole_until = latest;
        None
    }

    pub fn latest(&self) -> Option<WallTime> {
        self.lines.last().map(|(_, it)| it.at)
    }

    /// The place of the first line after a time.
    pub fn after(&self, time: Option<WallTime>) -> usize {
        self.lines.partition_point(|(_, it)| Some(it.at) <= time)
    }

    pub fn place_of(&self, direction: Direction, id: &str) -> Option<usize> {
        self.lines.iter().rposition(|(_, it)| it.direction == direction && it.id == id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn line(at: i64) -> (TimeOfDay, Line) {
        (
            TimeOfDay::default(),
            Line::new(at.to_string(), Direction::Out, WallTime(at), String::new()),
        )
    }

    /// Reads a story of so many lines, 30 a page, and gives how many pages that took.
    fn read(chronicle: &mut Chronicle, length: i64, most_pages: u32) -> u32 {
        let mut next = Some(CatchingUp::default());
        let mut pages = 0;
        while let Some(so_far) = next.take().filter(|_| pages < most_pages) {
            let end = so_far.before.map_or(length, |it| it.0);
            let page = Story {
                lines: ((end - 30).max(0)..end).map(line).collect(),
                has_earlier: end > 30,
            };
            next = chronicle.catch_up(so_far, page);
            pages += 1;
        }
        pages
    }

    #[test]
    fn no_absence_leaves_a_gap() {
        let mut chronicle = Chronicle::default();
        assert_eq!(read(&mut chronicle, 40, 9), 2);
        assert_eq!(read(&mut chronicle, 45, 9), 1);
        // A line comes by itself, and then the signal goes after one page.
        chronicle.add(vec![line(144)]);
        read(&mut chronicle, 145, 1);
        assert_eq!(read(&mut chronicle, 150, 9), 4);
        assert!(chronicle.lines == Vec::from_iter((0..150).map(line)));
    }
}
