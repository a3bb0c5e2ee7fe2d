//! Uploaded pictures, as drawing programs save them.

use std::io::Cursor;

use base64::prelude::*;
use figurines::features::studio::pictures::prepare;
use figurines_core::protocol::studio::Purpose;
use figurines_core::town::{Picture, SourceFile};
use image::{ImageFormat, Rgb, RgbImage, RgbaImage};
use kurbo::{BezPath, Shape};

/// A house, 100 wide and high, with a window.
const HOUSE: &str = "M0 100V40L50 0L100 40V100ZM40 50V70H60V50Z";

fn svg(within: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" viewBox="-20 -20 140 140">{within}</svg>"#
    )
}

fn prepared(bytes: impl Into<Vec<u8>>, purpose: Purpose) -> Result<String, String> {
    prepare(&SourceFile::new("upload", bytes), purpose).map_err(|why| format!("{why:#}"))
}

fn pixels(address: &str) -> RgbaImage {
    image::load_from_memory(&BASE64_STANDARD.decode(Picture::parts(address).unwrap().1).unwrap())
        .unwrap()
        .into_rgba8()
}

fn saved(picture: &RgbImage, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Vec::new();
    picture.write_to(&mut Cursor::new(&mut bytes), format).unwrap();
    bytes
}

#[test]
fn a_house_has_one_outline_whatever_drew_it() {
    let house = BezPath::from_svg(HOUSE).unwrap();
    let scan = RgbImage::from_fn(600, 500, |x, y| {
        let is_ink =
            house.winding(((f64::from(x) - 130.0) / 4.0, (f64::from(y) - 40.0) / 4.0).into()) % 2
                != 0;
        if is_ink { Rgb([30, 30, 60]) } else { Rgb([245, 240, 230]) }
    });
    let styled = svg(&format!(
        r#"<style>.st0{{fill:#C1272D;fill-rule:evenodd}}</style><switch><foreignObject requiredExtensions="&ns_ai;"/><g><path class="st0" d="{HOUSE}"/></g></switch>"#
    ));
    let files = [
        // Layers in millimetres, entities and classes, and a frame that clips.
        format!(r#"<?xml version="1.0"?><svg xmlns="http://www.w3.org/2000/svg" xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" width="210mm" height="297mm" viewBox="0 0 210 297"><g inkscape:groupmode="layer" transform="translate(30 90) scale(1.5)"><path style="fill-rule:evenodd" d="{HOUSE}"/></g><g style="display:none"><rect width="200" height="9"/></g></svg>"#).into_bytes(),
        format!(r#"<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "http://www.w3.org/Graphics/SVG/1.1/DTD/svg11.dtd" [<!ENTITY ns_ai "http://ns.adobe.com/AdobeIllustrator/10.0/">]>{styled}"#).into_bytes(),
        svg(r#"<g clip-path="url(#c)"><rect x="-20" y="-20" width="140" height="140" fill="white"/><path d="M0 100V40L50 0L100 40V100Z"/><rect x="40" y="50" width="20" height="20" fill="white"/></g><defs><clipPath id="c"><rect x="-20" y="-20" width="140" height="140"/></clipPath></defs>"#).into_bytes(),
        saved(&scan, ImageFormat::Png),
        saved(&scan, ImageFormat::Jpeg),
    ];
    for (nth, bytes) in files.into_iter().enumerate() {
        let outline = BezPath::from_svg(&prepared(bytes, Purpose::Silhouette).unwrap()).unwrap();
        let points = (0..2_500).map(|at| (f64::from(at % 50 * 2 + 1), f64::from(at / 50 * 2 + 1)));
        let wrong = points
            .filter(|&it| (outline.winding(it.into()) != 0) != (house.winding(it.into()) % 2 != 0));
        assert!(wrong.count() < 15, "file {nth}");
    }
}

#[test]
fn only_pixels_are_kept() {
    let lively = svg(
        r#"<script>alert(1)</script><a href="javascript:alert(1)"><rect onclick="alert(1)" width="100" height="100" fill="red"/></a>"#,
    );
    let logo = pixels(&prepared(lively, Purpose::Logo).unwrap());
    assert_eq!(
        (logo.dimensions(), logo.get_pixel(360, 360).0, logo.get_pixel(0, 0).0[3]),
        ((720, 720), [255, 0, 0, 255], 0)
    );

    let mut dice = figurines_core::dice::Dice::new(1);
    let photograph = RgbImage::from_fn(2_500, 250, |_, _| Rgb([dice.below(256) as u8; 3]));
    let ground = prepared(saved(&photograph, ImageFormat::Png), Purpose::Ground).unwrap();
    assert_eq!((&ground[..15], pixels(&ground).dimensions()), ("data:image/jpeg", (2_400, 240)));
}

#[test]
fn what_cannot_be_drawn_as_it_was_meant_is_refused_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let beside = folder.path().join("beside.png");
    let png = saved(&RgbImage::new(40, 40), ImageFormat::Png);
    std::fs::write(&beside, &png).unwrap();
    let doubling = (1..30)
        .map(|it| format!(r##"<g id="g{it}"><use href="#g{0}"/><use href="#g{0}"/></g>"##, it - 1));
    let doubling = format!(
        r##"<defs><rect id="g0" width="9" height="9"/>{}</defs><use href="#g29"/>"##,
        String::from_iter(doubling)
    );
    let mut vast = saved(&RgbImage::new(8, 8), ImageFormat::Jpeg);
    let frame = vast.windows(2).position(|it| it == [0xff, 0xc0]).unwrap();
    vast[frame + 5..frame + 9].fill(0x30);
    let cases: [(Vec<u8>, _); 11] = [
        (
            svg(&format!(r#"<image width="9" height="9" xlink:href="{}"/>"#, beside.display()))
                .into(),
            "links to another file",
        ),
        (svg("<text>The <tspan>Mill</tspan></text>").into(), "turn them into outlines"),
        (svg(&("<g>".repeat(500) + &"</g>".repeat(500))).into(), "over 100 deep"),
        (svg(&doubling).into(), "nodes limit reached"),
        (svg(&r#"<rect width="100" height="100"/>"#.repeat(5_000)).into(), "too many shapes"),
        (svg("").into(), "there is no shape in it"),
        (svg("<g>").into(), "not a whole SVG"),
        (b"<html></html>".into(), "not an SVG, a PNG or a JPEG"),
        (b"GIF89a".into(), "save it as SVG, PNG or JPEG"),
        (png[..png.len() / 2].into(), "save it again"),
        (vast, "up to 50 megapixels"),
    ];
    for (bytes, cause) in cases {
        let refusal = prepared(bytes, Purpose::Silhouette).unwrap_err();
        assert!(refusal.contains(cause), "{refusal} should say {cause}");
    }
}
