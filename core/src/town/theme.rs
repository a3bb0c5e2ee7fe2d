//! A piece's own look. A few choices give every colour and typeface that its pages use.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Colour, Name};
use crate::dice::Fingerprint;

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Theme {
    /// What the piece is called, if not by the name of its town.
    pub title: Option<Name>,
    /// Who made it, and with whose help.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub credits: Vec<Name>,
    #[serde(flatten)]
    pub style: Style,
}

#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Style {
    /// Behind everything.
    pub paper: Option<Colour>,
    /// Of the words.
    pub ink: Option<Colour>,
    /// Of buttons, links and figurines.
    pub accent: Option<Colour>,
    /// Of warnings, and of where a player is.
    pub signal: Option<Colour>,
    /// Of the map's water.
    pub water: Option<Colour>,
    /// Of its parks and fields.
    pub green: Option<Colour>,
    pub headings: Option<Typeface>,
    pub body: Option<Typeface>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Typeface {
    Storybook,
    Plain,
    Book,
    Poster,
    Rounded,
    Typewriter,
}

/// Where a style is shown.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Medium {
    #[default]
    Page,
    /// Always light.
    Print,
    /// In the venue, and always dark.
    Display,
}

impl Typeface {
    /// As `fonts.css` has it, with what stands in until it has come.
    fn family(self) -> &'static str {
        match self {
            Self::Storybook => "\"Young Serif\", georgia, serif",
            Self::Plain => "\"Atkinson Hyperlegible Next\", system-ui, sans-serif",
            Self::Book => "Lora, georgia, serif",
            Self::Poster => "Oswald, \"Arial Narrow\", sans-serif",
            Self::Rounded => "Fredoka, ui-rounded, sans-serif",
            Self::Typewriter => "\"Courier Prime\", ui-monospace, monospace",
        }
    }
}

impl Style {
    /// Each colour by its key, as it is given or else as it follows from the paper.
    pub fn colours(&self) -> [(&'static str, Colour); 6] {
        let paper = self.paper.unwrap_or(Colour::rgb(0xf4_eee1));
        let usual = |light, dark| Colour::rgb(if paper.is_dark() { dark } else { light });
        let far = usual(0, 0xff_ffff);
        let legible = |it: Colour| it.standing_out(paper, Colour::LEGIBLE, far);
        [
            ("paper", paper),
            ("ink", self.ink.unwrap_or(legible(usual(0x1d_2a33, 0xf1_e9d6)))),
            ("accent", self.accent.unwrap_or(legible(usual(0x1f_5f73, 0x8c_c7d6)))),
            ("signal", self.signal.unwrap_or(legible(usual(0xb2_3a20, 0xff_9478)))),
            ("water", self.water.unwrap_or(usual(0xbf_dbe2, 0x14_344e))),
            ("green", self.green.unwrap_or(usual(0xd9_e4c4, 0x1e_3229))),
        ]
    }

    /// The keys of colours that are hard to read against another, each with that one and their contrast.
    pub fn poor_contrasts(&self) -> Vec<(&'static str, &'static str, f64)> {
        let [paper, ink, accent, signal, water, green] = self.colours();
        let pairs = [(ink, paper), (accent, paper), (signal, paper), (water, ink), (green, ink)];
        let contrasts =
            pairs.into_iter().map(|(it, other)| (it.0, other.0, it.1.contrast(other.1)));
        // Names on the map have a rim, so they need less.
        contrasts.filter(|it| it.2 < if it.1 == "paper" { Colour::LEGIBLE } else { 2.0 }).collect()
    }

    fn has_colours(&self) -> bool {
        *self != Self { headings: self.headings, body: self.body, ..Self::default() }
    }

    /// With paper and ink changed round, if that suits the medium better.
    fn suited_to(self, medium: Medium) -> Self {
        let [paper, ink, accent, signal, ..] = self.colours().map(|it| it.1);
        let [near, far] = match (medium, paper.is_dark()) {
            (Medium::Print, true) => [Colour::WHITE, Colour::BLACK],
            (Medium::Display, false) => [Colour::BLACK, Colour::WHITE],
            _ => return self,
        };
        let ground = ink.standing_out(far, 17.0, near);
        let legible = |it: Colour, contrast| Some(it.standing_out(ground, contrast, far));
        let [water, green] =
            [self.water, self.green].map(|it| Some(it?.standing_out(far, 12.0, near)));
        let [ink, accent, signal] =
            [legible(paper, 11.0), legible(accent, 5.5), legible(signal, 5.5)];
        Self { paper: Some(ground), ink, accent, signal, water, green, ..self }
    }

    /// The CSS properties that take the place of those in `tokens.css`.
    pub fn tokens(&self, medium: Medium) -> Vec<(&'static str, String)> {
        let faces = [("--serif", self.headings), ("--sans", self.body)].into_iter();
        let mut tokens =
            Vec::from_iter(faces.filter_map(|(name, it)| Some((name, it?.family().to_owned()))));
        if self.has_colours() {
            let suited = self.suited_to(medium);
            let [(_, paper), ..] = suited.colours();
            // A piece has its own colours by day and by night.
            tokens
                .push(("color-scheme", if paper.is_dark() { "dark" } else { "light" }.to_owned()));
            let colours = suited.on_pages().into_iter().chain(self.on_the_table());
            // A logo is drawn for the piece's own paper.
            let colours = colours.chain([("--behind-logo", self.colours()[0].1)]);
            tokens.extend(colours.map(|(name, colour)| (name, colour.to_string())));
        }
        tokens
    }

    pub fn css(&self, medium: Medium) -> String {
        let properties =
            self.tokens(medium).into_iter().map(|(name, value)| format!("{name}:{value};"));
        // More specific than any rule in `tokens.css`, so that their order is no matter.
        format!(":root:root{{{}}}", String::from_iter(properties))
    }

    fn on_pages(&self) -> [(&'static str, Colour); 16] {
        let [paper, ink, accent, signal, water, green] = self.colours().map(|it| it.1);
        let card = match paper.is_dark() {
            true => paper.mixed(Colour::BLACK, 25),
            false => paper.mixed(Colour::WHITE, 60),
        };
        let wash = paper.mixed(ink, 9);
        let on_accent = if accent.is_dark() { Colour::WHITE } else { Colour::BLACK };
        [
            ("--paper", paper),
            ("--card", card),
            ("--wash", wash),
            ("--line", paper.standing_out(paper, 3.5, ink)),
            ("--ink", ink),
            ("--faint", paper.standing_out(wash, 5.0, ink)),
            ("--sea", accent),
            ("--on-sea", card.standing_out(accent, Colour::LEGIBLE, on_accent)),
            ("--signal", signal),
            ("--map-land", card),
            ("--map-sand", card.mixed(Colour::rgb(0xd8_b860), 28)),
            ("--map-green", green),
            ("--map-water", water),
            ("--map-street", card.mixed(ink, 20)),
            ("--map-character", signal),
            ("--map-block", card.mixed(ink, 10)),
        ]
    }

    /// The table is lit from above in a dark room, so it takes the hues and keeps its darkness.
    fn on_the_table(&self) -> [(&'static str, Colour); 12] {
        let [paper, ink, accent, signal, water, green] = self.colours().map(|it| it.1);
        let [darker, lighter] = if paper.is_dark() { [paper, ink] } else { [ink, paper] };
        let dimmed = |it: Colour, contrast| it.standing_out(Colour::WHITE, contrast, Colour::BLACK);
        let land = dimmed(darker, 16.0);
        let lit = |it: Colour, contrast| it.standing_out(land, contrast, Colour::WHITE);
        let metal = lit(lighter, 11.0);
        [
            ("--table-edge", land.mixed(Colour::BLACK, 55)),
            ("--table-land", land),
            ("--table-sand", land.mixed(Colour::rgb(0xd8_b860), 14)),
            ("--table-green", dimmed(green, 13.5)),
            ("--table-water", dimmed(water, 11.0)),
            ("--table-street", land.mixed(metal, 18)),
            ("--table-path", land.mixed(metal, 33)),
            ("--table-block", land.mixed(metal, 10)),
            ("--table-metal", metal),
            ("--table-label", land.mixed(metal, 78)),
            ("--table-figurine", lit(accent, 8.0)),
            ("--table-yours", lit(signal, 6.0)),
        ]
    }
}

/// Each is made from an upload in the studio.
#[serde_with::skip_serializing_none]
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Pictures {
    pub logo: Option<Picture>,
    /// It lies under the map, and is stretched to the table.
    pub ground: Option<Picture>,
}

/// A PNG or a JPEG, as a `data:` address. It can hold only pixels, so it is safe on any page.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(extend("format" = "picture"))]
pub struct Picture(pub std::sync::Arc<str>);

impl Picture {
    pub const MAX_BYTES: usize = 2 << 20;

    /// It differs from picture to picture.
    pub fn version(&self) -> u64 {
        // Compressed bytes all depend on those before, so the last will do.
        let end = self.0.get(self.0.len().saturating_sub(2_048)..).unwrap_or_default();
        Fingerprint::default().number(self.0.len() as u64).text(end).value()
    }

    /// Its media type, and its bytes in Base64.
    pub fn parts(address: &str) -> Option<(&str, &str)> {
        let (kind, bytes) = address.strip_prefix("data:")?.split_once(";base64,")?;
        let is_base64 = bytes.bytes().all(|it| it.is_ascii_alphanumeric() || b"+/=".contains(&it));
        let fits = bytes.len() <= Self::MAX_BYTES.div_ceil(3) * 4;
        (matches!(kind, "image/png" | "image/jpeg") && is_base64 && fits).then_some((kind, bytes))
    }
}
