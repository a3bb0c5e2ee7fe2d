//! Figurines, the map, QR codes and charts.

use figurines_core::protocol::charts::Chart;
use figurines_core::protocol::{QrCode, ThemeView, TownView};
use figurines_core::town::{Figurine, Footprint};
use leptos::prelude::*;

#[component]
pub fn Silhouette(of: Option<Figurine>) -> impl IntoView {
    view! {
        <svg class="figurine" viewBox="0 0 100 100" aria-hidden="true">
            <path d=Figurine::shape(of.as_ref()).to_owned() />
        </svg>
    }
}

/// Its children are drawn over the town, in the table's millimetres.
#[component]
pub fn TownMap(
    town: TownView,
    #[prop(into)] label: Signal<String>,
    #[prop(optional)] children: Option<Children>,
) -> impl IntoView {
    let [width, depth] = town.map.size;
    let layers = town.map.layers().into_iter().map(|layer| {
        let outlines = layer.outlines.iter().map(|it| view! { <path d=it.0.clone() /> });
        view! { <g class=layer.ground.name()>{outlines.collect_view()}</g> }
    });
    let ground = town.theme.ground.clone().map(|address| {
        view! { <image href=address width=width height=depth preserveAspectRatio="none" /> }
    });
    let places = town.map.footprints.iter();
    let places =
        places.map(|it| view! { <path d=it.shape().to_owned() transform=it.transform() /> });
    let labels = town.map.footprints.iter().map(|it| {
        let [x, y] = it.label_at(Footprint::LABEL_HEIGHT);
        view! {
            <text x=x y=y>
                {town.label(&it.destination).to_owned()}
            </text>
        }
    });
    let characters = town.characters.iter().map(|it| {
        view! {
            <text x=it.at[0] y=it.at[1]>
                {it.name.clone()}
            </text>
        }
    });
    view! {
        <svg class="map" viewBox=format!("0 0 {width} {depth}") role="img" aria-label=label>
            {ground}
            {layers.collect_view()}
            <g class="places">{places.collect_view()}</g>
            {children.map(|children| children())}
            <g class="labels">{labels.collect_view()}</g>
            <g class="characters">{characters.collect_view()}</g>
        </svg>
    }
}

/// The piece's name is always beside it.
pub fn logo(theme: &ThemeView) -> AnyView {
    theme.logo.clone().map(|address| view! { <img class="logo" alt="" src=address /> }).into_any()
}

pub fn credits(theme: &ThemeView) -> AnyView {
    let lines = theme.credits.iter().map(|line| view! { <p dir="auto">{line.clone()}</p> });
    view! { <div class="credits">{lines.collect_view()}</div> }.into_any()
}

/// A ring around one destination on a [`TownMap`].
pub fn ring(footprint: Option<&Footprint>) -> AnyView {
    let Some(&Footprint { at: [x, y], size, .. }) = footprint else { return ().into_any() };
    let radius = f64::from(size) * 0.6 + 50.0;
    view! { <circle class="here" cx=x cy=y r=radius /> }.into_any()
}

#[component]
pub fn Qr(code: QrCode, #[prop(into)] label: String) -> impl IntoView {
    view! {
        <svg class="qr" viewBox=format!("0 0 {0} {0}", code.side) role="img" aria-label=label>
            <path d=code.path />
        </svg>
    }
}

pub fn chart(title: &str, Chart { svg, in_words }: Chart) -> impl IntoView + use<> {
    view! {
        <figure class="chart">
            <figcaption>{title.to_owned()}</figcaption>
            <div role="img" aria-label=in_words inner_html=svg></div>
        </figure>
    }
}
