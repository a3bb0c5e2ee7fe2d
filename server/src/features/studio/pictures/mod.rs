//! Making an upload fit for a town. Only its pixels are kept, so nothing in it can run or fetch.

mod svg;

use std::io::Cursor;

use anyhow::{Context, Result, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::protocol::studio::{MAX_UPLOAD_BYTES, Purpose};
use figurines_core::tools::drawing::trace;
use figurines_core::town::{Picture, SourceFile};
use image::codecs::jpeg::JpegEncoder;
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, Rgba, RgbaImage};

const MOST_MEGAPIXELS: u64 = 50;
/// Past this, a picture with no clear parts is kept as a JPEG.
const LIGHT_BYTES: usize = 150 << 10;
const JPEG_QUALITY: u8 = 82;

/// A `data:` address, or for a silhouette its outline.
pub fn prepare(file: &SourceFile, purpose: Purpose) -> Result<String> {
    ensure!(
        file.bytes.len() <= MAX_UPLOAD_BYTES,
        "a picture can have up to {} MB",
        MAX_UPLOAD_BYTES >> 20
    );
    let side = match purpose {
        Purpose::Logo => 720,
        Purpose::Silhouette => 1_000,
        Purpose::Ground => 2_400,
    };
    let pixels = match image::guess_format(&file.bytes) {
        Ok(ImageFormat::Png | ImageFormat::Jpeg) => fitted(decoded(&file.bytes)?, side),
        Ok(other) => bail!("this is a {other:?} picture; save it as SVG, PNG or JPEG"),
        Err(_) => svg::draw(file, side)?,
    };
    match purpose {
        Purpose::Silhouette => Ok(trace(pixels.width() as usize, &cover(&pixels))?.0),
        Purpose::Logo | Purpose::Ground => address(pixels),
    }
}

/// It reads only the head of the file.
fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
    let decoder = ImageReader::new(Cursor::new(bytes)).with_guessed_format()?.into_decoder();
    let decoder = decoder.map_err(|_| anyhow!("this is not a whole PNG or JPEG; save it again"))?;
    let (width, height) = decoder.dimensions();
    ensure!(
        u64::from(width) * u64::from(height) <= MOST_MEGAPIXELS * 1_000_000,
        "a picture can have up to {MOST_MEGAPIXELS} megapixels, and this is {width} by {height}"
    );
    Ok(decoder)
}

/// The right way up, as a camera marks that.
fn decoded(bytes: &[u8]) -> Result<DynamicImage> {
    let mut decoder = decoder(bytes)?;
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)
        .ok()
        .context("this picture is damaged; save it again")?;
    picture.apply_orientation(orientation);
    Ok(picture)
}

fn fitted(picture: DynamicImage, side: u32) -> RgbaImage {
    let is_large = picture.width().max(picture.height()) > side;
    if is_large { picture.thumbnail(side, side) } else { picture }.into_rgba8()
}

fn address(pixels: RgbaImage) -> Result<String> {
    let mut bytes = Vec::new();
    pixels.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)?;
    let is_jpeg = bytes.len() > LIGHT_BYTES && pixels.pixels().all(|it| it[3] == u8::MAX);
    let picture = DynamicImage::from(pixels);
    if is_jpeg {
        bytes.clear();
        JpegEncoder::new_with_quality(&mut bytes, JPEG_QUALITY).encode_image(&picture.to_rgb8())?;
    }
    if bytes.len() > Picture::MAX_BYTES {
        let side = picture.width().max(picture.height()) * 3 / 4;
        return address(fitted(picture, side));
    }
    Ok(format!(
        "data:image/{};base64,{}",
        if is_jpeg { "jpeg" } else { "png" },
        BASE64_STANDARD.encode(bytes)
    ))
}

/// How much of each pixel is the shape's: that is how far it is from the colour of the ground.
fn cover(pixels: &RgbaImage) -> Vec<u8> {
    let is_light = |it: &Rgba<u8>| it.0[..3].iter().all(|&it| it > 200);
    let corners =
        [0, pixels.height() - 1].map(|y| [0, pixels.width() - 1].map(|x| *pixels.get_pixel(x, y)));
    let corners = corners.as_flattened();
    let ground = if pixels.pixels().any(|it| it[3] < 128) {
        // White within a dark shape is a hole, such as a window. A shape that is all white is not.
        Rgba([if pixels.pixels().filter(|it| it[3] >= 128).all(is_light) { 0 } else { 255 }; 4])
    } else {
        // A shape may fill some of the corners.
        *corners.iter().find(|it| is_light(it)).unwrap_or(&corners[0])
    };
    let distance = |it: &Rgba<u8>| {
        let furthest = (0..3).map(|nth| it[nth].abs_diff(ground[nth])).max().unwrap_or(0);
        u32::from(furthest) * u32::from(it[3]) / 255
    };
    let full = pixels.pixels().map(distance).max().unwrap_or(0).clamp(60, 150);
    pixels.pixels().map(|it| (distance(it) * 255 / full).min(255) as u8).collect()
}
