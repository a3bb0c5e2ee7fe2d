//! The town itself, which changes only with a new release.

use figurines_core::api::TownView;
use figurines_core::board::Point;
use figurines_core::town::{Footprint, Outline};
use wasm_bindgen::JsValue;
use web_sys::{CanvasWindingRule, Path2d};

use crate::canvas::{Canvas, Drawn};

pub fn draw(canvas: &Canvas, town: &TownView) -> Drawn {
    let map = &town.map;
    canvas.colour("land")?;
    canvas.pen.fill_rect(0.0, 0.0, map.size[0].into(), map.size[1].into());
    fill(canvas, "sand", &map.sand)?;
    fill(canvas, "green", &map.greens)?;
    fill(canvas, "water", &map.water)?;
    stroke(canvas, "street", &map.streets, 16.0, &[])?;
    stroke(canvas, "path", &map.paths, 4.0, &[12.0, 10.0])?;
    stroke(canvas, "path", &map.railways, 4.0, &[])?;
    stroke(canvas, "path", &map.railways, 14.0, &[2.5, 12.0])?;
    fill(canvas, "block", &map.blocks)?;
    for footprint in &map.footprints {
        stand(canvas, footprint)?;
    }
    Ok(())
}

/// Drawn over the arrows, so that none hides a name.
pub fn label(canvas: &Canvas, town: &TownView) -> Drawn {
    for footprint in &town.map.footprints {
        let below = f64::from(footprint.size) / 2.0 + 0.75 * canvas.text_height();
        canvas.write(
            town.label(&footprint.destination),
            footprint.centre() + Point { x: 0.0, y: below },
            "label",
        )?;
    }
    Ok(())
}

fn fill(canvas: &Canvas, colour: &str, areas: &[Outline]) -> Drawn {
    canvas.colour(colour)?;
    for area in areas {
        canvas.pen.fill_with_path_2d(&Path2d::new_with_path_string(&area.0)?);
    }
    Ok(())
}

fn stroke(canvas: &Canvas, colour: &str, lines: &[Outline], width: f64, dashes: &[f64]) -> Drawn {
    let pen = &canvas.pen;
    pen.save();
    canvas.colour(colour)?;
    pen.set_line_width(width);
    pen.set_line_cap(if dashes.is_empty() { "round" } else { "butt" });
    pen.set_line_dash(&dashes.iter().copied().map(JsValue::from).collect::<js_sys::Array>())?;
    for line in lines {
        pen.stroke_with_path(&Path2d::new_with_path_string(&line.0)?);
    }
    pen.restore();
    Ok(())
}

fn stand(canvas: &Canvas, footprint: &Footprint) -> Drawn {
    let (pen, centre, size) = (&canvas.pen, footprint.centre(), f64::from(footprint.size));
    let shape = Path2d::new_with_path_string(footprint.shape())?;
    pen.save();
    pen.transform(
        size / 100.0,
        0.0,
        0.0,
        size / 100.0,
        centre.x - size / 2.0,
        centre.y - size / 2.0,
    )?;
    canvas.colour("metal")?;
    pen.fill_with_path_2d_and_winding(&shape, CanvasWindingRule::Evenodd);
    pen.restore();
    Ok(())
}
