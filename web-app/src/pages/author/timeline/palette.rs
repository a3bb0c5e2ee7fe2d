//! The timeline's colours.

use web_sys::HtmlCanvasElement;

/// The tokens, as the page has resolved them.
#[derive(Default)]
pub struct Palette {
    pub card: String,
    pub wash: String,
    pub line: String,
    pub ink: String,
    pub faint: String,
    pub sea: String,
    pub signal: String,
    pub is_dark: bool,
}

impl Palette {
    pub fn of(canvas: &HtmlCanvasElement) -> Option<Self> {
        let window = web_sys::window()?;
        let style = web_sys::HtmlElement::style(canvas);
        let computed = window.get_computed_style(canvas).ok()??;
        let [card, wash, line, ink, faint, sea, signal] =
            ["card", "wash", "line", "ink", "faint", "sea", "signal"].map(|token| {
                _ = style.set_property("color", &format!("var(--{token})"));
                computed.get_property_value("color").unwrap_or_default()
            });
        let is_dark = window.match_media("(prefers-color-scheme: dark)").ok()??.matches();
        Some(Self { card, wash, line, ink, faint, sea, signal, is_dark })
    }
}

/// Neighbouring arcs are a golden angle apart, and alternate between lighter and darker.
pub fn arc_colour(arc: Option<usize>, is_dark: bool) -> String {
    let lightness = if is_dark { 0.42 } else { 0.76 } + 0.08 * (arc.unwrap_or(0) % 2) as f64;
    arc.map_or(format!("oklch({lightness} 0.015 250)"), |arc| {
        format!("oklch({lightness} 0.11 {})", (30.0 + 137.5 * arc as f64) % 360.0)
    })
}

/// Tells arcs apart without their colours: A, B, … Z, A2.
pub fn arc_mark(arc: usize) -> String {
    let letter = char::from(b'A' + (arc % 26) as u8);
    if arc < 26 { letter.to_string() } else { format!("{letter}{}", arc / 26 + 1) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_go_on_beyond_the_alphabet() {
        assert_eq!([0, 25, 26, 53].map(arc_mark), ["A", "Z", "A2", "B3"]);
    }
}
