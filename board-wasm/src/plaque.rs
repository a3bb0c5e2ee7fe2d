//! The words beside the table, and the same journeys in words for those who cannot see it.

use figurines_core::api::{BoardView, TownState, TownView};
use web_sys::Document;

fn document() -> Option<Document> {
    web_sys::window()?.document()
}

fn set(id: &str, text: &str) {
    let element = document().and_then(|document| document.get_element_by_id(id));
    if let Some(element) = element.filter(|it| it.text_content().as_deref() != Some(text)) {
        element.set_text_content(Some(text));
    }
}

pub fn set_status(text: &str) {
    set("status", text);
}

pub fn show(town: &TownView, view: &BoardView) {
    let (everyone, travelling) =
        (view.standing.len() + view.travellers.len(), view.travellers.len());
    set("name", &town.name);
    set("time", &view.clock.time.to_string());
    set(
        "summary",
        &match view.clock.state {
            TownState::Open if everyone == 0 => "Nobody has come yet".to_owned(),
            TownState::Open => format!("{everyone} in town\n{travelling} on their way"),
            TownState::Closed => format!("{everyone} in town\nClosed for now"),
            TownState::Ended => "The day is over".to_owned(),
        },
    );
    list_journeys(town, view);
}

fn list_journeys(town: &TownView, view: &BoardView) -> Option<()> {
    let document = document()?;
    let list = document.get_element_by_id("journeys")?;
    list.set_text_content(None);
    for it in &view.travellers {
        let item = document.create_element("li").ok()?;
        item.set_text_content(Some(&format!(
            "{}: {} to {}",
            it.name,
            town.label(&it.from),
            town.label(&it.to)
        )));
        list.append_child(&item).ok()?;
    }
    Some(())
}
