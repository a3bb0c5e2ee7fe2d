//! The piece's own look: its colours, its logo and credits, and the picture under its map.

use figurines_core::protocol::TownView;
use web_sys::HtmlElement;

use crate::canvas::Lens;
use crate::page;

pub fn put_on(town: &TownView) {
    figurines_live::wear(&town.theme.style);
    page::fill("credits", "p", town.theme.credits.iter().cloned());
    show("logo", town.theme.logo.as_deref());
    show("ground-picture", town.theme.ground.as_deref());
}

fn show(id: &str, address: Option<&str>) -> Option<()> {
    let picture = page::element::<HtmlElement>(id)?;
    picture.set_hidden(address.is_none());
    picture.set_attribute("src", address?).ok()
}

/// A canvas cannot draw a picture in perspective, so it lies under the canvases. With no lens it is hidden.
pub fn lay_ground(town: &TownView, lens: Option<Lens>) -> Option<()> {
    let [frame, picture] = ["ground", "ground-picture"].map(page::element::<HtmlElement>);
    frame.as_ref()?.set_hidden(lens.is_none());
    let corners = lens?.region.map(|it| format!("{}px {}px", it.x, it.y));
    frame?.style().set_property("clip-path", &format!("polygon({})", corners.join(","))).ok()?;
    let [width, height] = town.map.size.map(|it| format!("{it}px"));
    let style = picture?.style();
    let properties = [("width", width), ("height", height), ("transform", lens?.homography.css())];
    properties.iter().try_for_each(|(name, value)| style.set_property(name, value).ok())
}
