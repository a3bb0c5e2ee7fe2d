//! What an operator can change of the projection.

use std::ops::RangeInclusive;

use crate::town::Colour;

data! {
    #[serde(default)]
    pub struct Look {
        pub projection: bool,
        /// For a wall or a screen, where there is no model to light.
        pub map: bool,
        pub labelling: Labelling,
        /// These two are in millimetres on the table.
        pub font_size: u8,
        pub line_width: u8,
        pub arrows: Colour,
        pub names: Colour,
        pub batch_size: u8,
    }

    #[derive(Copy)]
    pub enum Labelling {
        AtArrows,
        /// Each arrow has its number, and the names are listed by the operator's edge.
        InBox,
    }
}

impl Look {
    pub const FONT_SIZES: RangeInclusive<u8> = 14..=50;
    pub const LINE_WIDTHS: RangeInclusive<u8> = 2..=12;
    pub const BATCH_SIZES: RangeInclusive<u8> = 1..=24;

    /// The first field that is out of its range, and that range.
    pub fn misfit(&self) -> Option<(&'static str, RangeInclusive<u8>)> {
        let fields = [
            ("font_size", self.font_size, Self::FONT_SIZES),
            ("line_width", self.line_width, Self::LINE_WIDTHS),
            ("batch_size", self.batch_size, Self::BATCH_SIZES),
        ];
        let (field, _, range) =
            fields.into_iter().find(|(_, value, range)| !range.contains(value))?;
        Some((field, range))
    }
}

impl Default for Look {
    fn default() -> Self {
        Self {
            projection: true,
            map: true,
            labelling: Labelling::AtArrows,
            font_size: 30,
            line_width: 6,
            arrows: Colour::rgb(0xf2_b75c),
            names: Colour::rgb(0xff_f6e0),
            batch_size: 12,
        }
    }
}
