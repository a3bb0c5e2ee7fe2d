//! A figurine's silhouette.

use figurines_core::town::Figurine;
use leptos::prelude::*;

/// For a town that has not drawn its figurines.
const PAWN: &str = "M50 8a13 13 0 1 0 .1 0zM38 38h24l7 52H31zM22 93h56v7H22z";

#[component]
pub fn Silhouette(of: Option<Figurine>) -> impl IntoView {
    let shape =
        of.and_then(|figurine| figurine.silhouette).map_or(PAWN.to_owned(), |outline| outline.0);
    view! {
        <svg class="figurine" viewBox="0 0 100 100" aria-hidden="true">
            <path d=shape />
        </svg>
    }
}
