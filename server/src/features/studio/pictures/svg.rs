//! Drawing an SVG as its author's program does, with nothing from outside it.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use figurines_core::town::{SourceFile, decode};
use image::{ImageDecoder, RgbaImage};
use quick_xml::events::Event;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Group, ImageHrefResolver, Node, Options, Resolvers, Tree};

use super::MOST_MEGAPIXELS;

const NOT_A_PICTURE: &str = "this is not an SVG, a PNG or a JPEG";
const DEEPEST: usize = 100;
const LONGEST_DOCTYPE: usize = 4_000;
/// In paintings of the whole picture. It bounds the time that drawing takes.
const MOST_WORK: f32 = 600.0;
/// The library calls itself for each element that uses another, a thousand deep.
const STACK_BYTES: usize = 64 << 20;

/// With this many pixels along its longer side.
pub fn draw(file: &SourceFile, side: u32) -> Result<RgbaImage> {
    let text = decode(file).ok().filter(|it| it.contains("svg")).context(NOT_A_PICTURE)?;
    look_over(&text)?;
    let drawing =
        std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || rendered(&text, side))?;
    drawing.join().map_err(|_| anyhow!("this drawing cannot be read; save it as a PNG"))?
}

/// For what the library would leave out without a word, or could not cope with.
fn look_over(text: &str) -> Result<()> {
    let mut reader = quick_xml::Reader::from_str(text);
    let mut within = Vec::new();
    loop {
        match reader.read_event().map_err(|why| anyhow!("this is not a whole SVG: {why}"))? {
            Event::Start(element) => {
                within.push(matches!(element.local_name().as_ref(), "text" | "flowRoot"));
            }
            Event::End(_) => drop(within.pop()),
            Event::Text(words) if within.contains(&true) && !words.trim_ascii().is_empty() => {
                bail!("it has words in a font; turn them into outlines or paths, and save it again")
            }
            Event::DocType(declared) => {
                ensure!(declared.len() <= LONGEST_DOCTYPE, "its DOCTYPE is too long");
            }
            Event::Eof => return Ok(()),
            _ => {}
        }
        ensure!(within.len() <= DEEPEST, "it has groups within groups over {DEEPEST} deep");
    }
}

fn rendered(text: &str, side: u32) -> Result<RgbaImage> {
    let fault = OnceLock::new();
    let pixels = AtomicU64::new(0);
    let usual = ImageHrefResolver::default_data_resolver();
    let image_href = ImageHrefResolver {
        resolve_string: Box::new(|_, _, _| {
            _ = fault.set(anyhow!("it links to another file; embed that, and save it again"));
            None
        }),
        resolve_data: Box::new(|kind, bytes: Arc<Vec<u8>>, options, resolvers| {
            let size = super::decoder(&bytes).map(|it| it.dimensions());
            let (width, height) =
                size.map_err(|why| fault.set(why.context("of a picture within it"))).ok()?;
            let own = u64::from(width) * u64::from(height);
            if own + pixels.fetch_add(own, Ordering::Relaxed) > MOST_MEGAPIXELS * 1_000_000 {
                _ = fault
                    .set(anyhow!("the pictures within it have over {MOST_MEGAPIXELS} megapixels"));
                return None;
            }
            usual(kind, bytes, options, resolvers)
        }),
    };
    let tree = Tree::from_str(text, &Options::default(), &Resolvers { image_href });
    let tree = tree.map_err(|why| anyhow!("this SVG cannot be read ({why}); save it as a PNG"))?;
    fault.into_inner().map_or(Ok(()), Err)?;
    let size = tree.size();
    let mut work = 0.0;
    add_work(tree.root(), size.width() * size.height(), &mut work)?;
    let scale = side as f32 / size.width().max(size.height());
    let [width, height] =
        [size.width(), size.height()].map(|it| ((it * scale).round() as u32).max(1));
    let mut pixmap = Pixmap::new(width, height).context("it has no size")?;
    let stretch = Transform::from_scale(width as f32 / size.width(), height as f32 / size.height());
    resvg::render(&tree, stretch, &mut pixmap.as_mut());
    RgbaImage::from_raw(width, height, pixmap.take_demultiplied()).context("it has no size")
}

fn add_work(group: &Group, whole: f32, work: &mut f32) -> Result<()> {
    for node in group.children() {
        let share = node
            .abs_layer_bounding_box()
            .map_or(0.0, |it| (it.width() * it.height() / whole).min(25.0));
        *work += 0.002
            + match node {
                Node::Group(inner) => {
                    let filters: usize = inner.filters().iter().map(|it| it.nodes().len()).sum();
                    share * (f32::from(inner.should_isolate()) * 2.0 + 8.0 * filters as f32)
                }
                _ => share.min(1.0),
            };
        ensure!(
            *work <= MOST_WORK,
            "this drawing has too many shapes or effects; save it as a PNG"
        );
        let mut result =
            if let Node::Group(inner) = node { add_work(inner, whole, work) } else { Ok(()) };
        node.subroots(|root| {
            result =
                std::mem::replace(&mut result, Ok(())).and_then(|()| add_work(root, whole, work));
        });
        result?;
    }
    Ok(())
}
