//! A canvas that is drawn on in the table's millimetres, in the colours of the style sheet.

use figurines_core::board::Point;
use figurines_core::town::Millimetres;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{CanvasRenderingContext2d, CssStyleDeclaration, HtmlCanvasElement, Window};

pub type Drawn = Result<(), JsValue>;

const FACE: &str = "\"Atkinson Hyperlegible Next\", sans-serif";
/// On a small screen, names and lines grow beyond their true size to stay this large.
const SMALLEST_TEXT_PIXELS: f64 = 11.0;
const TEXT_MILLIMETRES: f64 = 27.0;

pub struct Canvas {
    element: HtmlCanvasElement,
    pub pen: CanvasRenderingContext2d,
    tokens: CssStyleDeclaration,
    table: Millimetres,
    /// How much larger than life text and lines are drawn.
    pub boost: f64,
}

/// A canvas does not wait for a font as a page does.
pub async fn load_fonts(window: &Window) -> Drawn {
    let fonts = window.document().ok_or("there is no document")?.fonts();
    // Without the font, the fallback will do.
    _ = JsFuture::from(fonts.load(&format!("600 16px {FACE}"))).await;
    Ok(())
}

impl Canvas {
    pub fn find(window: &Window, id: &str) -> Result<Self, JsValue> {
        let element = window
            .document()
            .and_then(|it| it.get_element_by_id(id))
            .ok_or("a canvas is missing")?;
        let tokens = window.get_computed_style(&element)?.ok_or("the canvas has no style")?;
        let element: HtmlCanvasElement = element.dyn_into()?;
        let pen = element.get_context("2d")?.ok_or("this browser cannot draw")?.dyn_into()?;
        Ok(Self { element, pen, tokens, table: [0, 0], boost: 1.0 })
    }

    /// Centres the table in the window, as large as it fits. Says whether that wiped the canvas.
    pub fn fit(&mut self, window: &Window, table: Millimetres) -> Result<bool, JsValue> {
        let density = window.device_pixel_ratio();
        let [width, height] = [self.element.client_width(), self.element.client_height()]
            .map(|it| (f64::from(it) * density).round());
        if [width as u32, height as u32] == [self.element.width(), self.element.height()]
            && table == self.table
        {
            return Ok(false);
        }
        self.element.set_width(width as u32);
        self.element.set_height(height as u32);
        self.table = table;
        let [across, down] = table.map(f64::from);
        let scale = (width / across).min(height / down);
        self.boost = (SMALLEST_TEXT_PIXELS * density / (TEXT_MILLIMETRES * scale)).clamp(1.0, 2.0);
        self.pen.set_transform(
            scale,
            0.0,
            0.0,
            scale,
            (width - across * scale) / 2.0,
            (height - down * scale) / 2.0,
        )?;
        self.pen.rect(0.0, 0.0, across, down);
        self.pen.clip();
        self.pen.set_line_join("round");
        self.pen.set_text_align("center");
        self.pen.set_text_baseline("middle");
        Ok(true)
    }

    pub fn wipe(&self) {
        self.pen.clear_rect(0.0, 0.0, self.table[0].into(), self.table[1].into());
    }

    /// Fills and strokes in the token `--table-NAME` from now on.
    pub fn colour(&self, name: &str) -> Drawn {
        let colour = self.tokens.get_property_value(&format!("--table-{name}"))?;
        self.pen.set_fill_style_str(&colour);
        self.pen.set_stroke_style_str(&colour);
        Ok(())
    }

    pub fn text_height(&self) -> f64 {
        TEXT_MILLIMETRES * self.boost
    }

    /// Writes centred on `at`, or as near as keeps it on the table, with a dark rim to be read by.
    pub fn write(&self, text: &str, at: Point, colour: &str) -> Drawn {
        self.pen.set_font(&format!("600 {}px {FACE}", self.text_height()));
        let half = self.pen.measure_text(text)?.width() / 2.0 + 8.0;
        let x = at.x.min(f64::from(self.table[0]) - half).max(half);
        self.colour("land")?;
        self.pen.set_line_width(self.text_height() / 3.0);
        self.pen.stroke_text(text, x, at.y)?;
        self.colour(colour)?;
        self.pen.fill_text(text, x, at.y)
    }

    pub fn dot(&self, at: Point, radius: f64) -> Drawn {
        self.pen.begin_path();
        self.pen.arc(at.x, at.y, radius, 0.0, std::f64::consts::TAU)?;
        self.pen.fill();
        Ok(())
    }
}
