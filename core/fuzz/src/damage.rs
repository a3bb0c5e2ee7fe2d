//! Seeded damage to samples: the slips of a typist, and values that parsers seldom expect.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

/// Marks that mean something in one format or another, and characters that are hard to count or fold.
const AWKWARD: [&str; 26] = [
    "{", "}", "[", "]", "|", "\"", "'", "=", ".", ",", ":", "\\", " ", "\t", "\n", "\r", "\0",
    "\u{301}", "\u{200d}", "\u{feff}", "ß", "İ", "😀", "去", "…", "\u{200b}",
];
const NUMBERS: [&str; 10] =
    ["0", "1", "-1", "24", "60", "256", "9999", "65535", "4294967296", "9223372036854775807"];

#[derive(Debug, Clone)]
enum Edit {
    Cut(usize),
    Insert(Vec<u8>),
    /// Replaces the next number.
    Renumber(&'static str),
    RemoveLine,
    /// Puts a line of any sample before this one.
    InsertLine(Index),
}

pub fn damaged(samples: &[Vec<u8>]) -> impl Strategy<Value = Vec<u8>> {
    let lines = samples.iter().flat_map(|sample| sample.split_inclusive(|&byte| byte == b'\n'));
    let lines: Vec<&[u8]> = lines.chain([&b"\n"[..]]).collect();
    let edit = prop_oneof![
        3 => (1..12_usize).prop_map(Edit::Cut),
        1 => vec(any::<u8>(), 1..4).prop_map(Edit::Insert),
        2 => "(?s).{1,3}".prop_map(|text| Edit::Insert(text.into())),
        3 => select(&AWKWARD[..]).prop_map(|mark| Edit::Insert(mark.into())),
        1 => (select(&AWKWARD[..]), 2..2_000_usize)
            .prop_map(|(mark, times)| Edit::Insert(mark.repeat(times).into())),
        4 => select(&NUMBERS[..]).prop_map(Edit::Renumber),
        3 => Just(Edit::RemoveLine),
        4 => any::<Index>().prop_map(Edit::InsertLine),
    ];
    (any::<Index>(), vec((any::<Index>(), edit), 1..4)).prop_map(move |(sample, edits)| {
        let mut bytes = sample.get(samples).clone();
        for (place, edit) in edits {
            edit.apply(place.index(bytes.len() + 1), &mut bytes, &lines);
        }
        bytes
    })
}

impl Edit {
    fn apply(&self, at: usize, bytes: &mut Vec<u8>, lines: &[&[u8]]) {
        let next = |from: usize, wanted: fn(&u8) -> bool| {
            bytes[from..].iter().position(wanted).map_or(bytes.len(), |further| from + further)
        };
        let line = bytes[..at].iter().rposition(|&byte| byte == b'\n').map_or(0, |end| end + 1);
        let (range, replacement): (_, &[u8]) = match self {
            Self::Cut(length) => (at..bytes.len().min(at + length), b""),
            Self::Insert(more) => (at..at, more),
            Self::Renumber(number) => {
                let start = next(at, u8::is_ascii_digit);
                (start..next(start, |byte| !byte.is_ascii_digit()), number.as_bytes())
            }
            Self::RemoveLine => (line..next(at, |&byte| byte == b'\n'), b""),
            Self::InsertLine(which) => (line..line, which.get(lines)),
        };
        bytes.splice(range, replacement.iter().copied());
    }
}
