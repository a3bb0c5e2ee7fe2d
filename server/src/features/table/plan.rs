//! The table's plan, at true scale, for whoever builds it. Each kind of thing is a group of its own.

use figurines_core::protocol::TownView;
use figurines_core::protocol::board::{Edge, Grid, Mark, Point};
use figurines_core::town::Edition;
use maud::html;

const LABEL_HEIGHT: f64 = 24.0;
const ARM: f64 = 20.0;

pub fn svg(edition: &Edition) -> String {
    let mut town = TownView::at_first(edition);
    town.theme = town.theme.holding(&edition.town.pictures);
    let map = &town.map;
    let [width, depth] = town.map.size;
    let paint = |layer| match layer {
        "sand" => ("#f6ecd2", "none", 0),
        "green" => ("#e4ecd4", "none", 0),
        "water" => ("#d3e7ec", "none", 0),
        "block" => ("#eee6d8", "none", 0),
        "street" => ("none", "#e2dac6", 16),
        _ => ("none", "#c9c0aa", 3),
    };
    let plan = html! {
        svg xmlns="http://www.w3.org/2000/svg" width={ (width) "mm" } height={ (depth) "mm" }
            viewBox={ "0 0 " (width) " " (depth) }
            font-family="sans-serif" text-anchor="middle" dominant-baseline="central" {
            title { (town.name) }
            rect #outline width=(width) height=(depth) fill="#fff" stroke="#000" {}
            @if town.theme.ground.is_some() { g #ground { (crate::http::markup::ground(&town)) } }
            @for (layer, nth) in map.layers().into_iter().zip(1..) {
                @let (fill, stroke, line) = paint(layer.ground.name());
                g id={ (layer.ground.name()) @if !map.changing.is_empty() { "-" (nth) } }
                    fill=(fill) stroke=(stroke) stroke-width=(line)
                    stroke-linecap="round" stroke-linejoin="round" {
                    @for outline in layer.outlines { path d=(outline.0) {} }
                }
            }
            g #spots fill="#8a8578" {
                @for spot in Grid::of(map).spots() {
                    circle cx=(spot.at().x) cy=(spot.at().y) r="1.5" {}
                }
            }
            g #footprints fill="none" stroke="#000" stroke-width="0.5" {
                @for it in &map.footprints {
                    @let corner = Point::from(it.at) - Point::from([it.size; 2]) * 0.5;
                    rect x=(corner.x) y=(corner.y) width=(it.size) height=(it.size) {}
                }
            }
            g #silhouettes fill="#1d2a33" fill-rule="evenodd" {
                @for it in &map.footprints { path d=(it.shape()) transform=(it.transform()) {} }
            }
            g #labels font-size=(LABEL_HEIGHT) {
                @for it in &map.footprints {
                    @let [x, y] = it.label_at(LABEL_HEIGHT);
                    text x=(x) y=(y) { (town.label(&it.destination)) }
                }
            }
            g #marks fill="#b23a20" font-size="16" {
                @for mark in Mark::all() {
                    @let at = mark.at(map.size);
                    @let inward = |along: f64, side: u16|
                        if along < f64::from(side) { along + ARM } else { along - ARM };
                    path
                        d={ "M" (at.x - ARM) " " (at.y) "h" (2.0 * ARM) "M" (at.x) " " (at.y - ARM) "v" (2.0 * ARM) }
                        stroke="#b23a20" {}
                    text x=(inward(at.x, width)) y=(inward(at.y, depth)) { (mark) }
                }
                @for edge in Edge::ALL {
                    @let at = edge.foot(Point::from(map.size) * 0.375, map.size) + edge.reading().to_the_left() * 14.0;
                    @let angle = edge.reading().y.atan2(edge.reading().x).to_degrees();
                    text x=(at.x) y=(at.y) transform={ "rotate(" (angle) " " (at.x) " " (at.y) ")" } {
                        (format!("{edge:?}"))
                    }
                }
            }
        }
    };
    plan.into_string() + "\n"
}
