//! Pieces of the pages that the server writes itself.

use anyhow::Result;
use figurines_core::protocol::charts::{Chart, Tone};
use figurines_core::protocol::story::Bulletin;
use figurines_core::protocol::{QrCode, ThemeView, TownView};
use figurines_core::time::LocalDay;
use figurines_core::town::{Edition, Figurine, Footprint, Keyword, Phrase, Phrases, Style};
use maud::{DOCTYPE, Markup, PreEscaped, html};

const QUIET_ZONE: usize = 4;
/// Where the code on a stage leads.
pub const WAY_IN: &str = "/in";
/// That of the town in play, unless its query gives another.
pub const THEME: &str = "/assets/theme.css";

/// `styles` are beyond those of every page.
pub fn document(
    language: &str,
    title: &str,
    styles: &[&str],
    head: Markup,
    body: Markup,
) -> String {
    themed(language, title, styles, THEME, head, body)
}

fn themed(
    language: &str,
    title: &str,
    styles: &[&str],
    theme: &str,
    head: Markup,
    body: Markup,
) -> String {
    let head = html! {
        @for style in ["tokens", "fonts", "base"].iter().chain(styles) {
            link rel="stylesheet" href={ "/assets/" (style) ".css" };
        }
        link rel="stylesheet" href=(theme);
        (head)
    };
    unstyled(language, title, head, body)
}

pub fn unstyled(language: &str, title: &str, head: Markup, body: Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang=(language) {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="/assets/icon.svg";
                (head)
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// A page for the printer, with a button for it. Without an edition it is for staff, in English.
pub fn printable(edition: Option<&Edition>, title: &str, styles: &[&str], body: Markup) -> String {
    let (language, print) = edition.map_or(("en", "Print".to_owned()), |it| {
        (it.language.as_str(), crate::towns::phrases(it).get(Phrase::Print).to_owned())
    });
    printable_in(
        language,
        &print,
        title,
        styles,
        edition.map(|it| it.town.theme.style).unwrap_or_default(),
        body,
    )
}

/// `print` is the word on its button.
pub fn printable_in(
    language: &str,
    print: &str,
    title: &str,
    styles: &[&str],
    style: Style,
    body: Markup,
) -> String {
    let theme =
        format!("{THEME}?medium=print&{}", serde_urlencoded::to_string(style).unwrap_or_default());
    let script = html! { script type="module" src="/assets/print.js" {} };
    let body = html! { main { p.print { button.primary #print { (print) } } (body) } };
    themed(language, title, &[&["paper"], styles].concat(), &theme, script, body)
}

/// The piece's name is always beside it.
pub fn logo(theme: &ThemeView) -> Markup {
    html! { @if let Some(logo) = &theme.logo { img.logo src=(logo) alt=""; } }
}

pub fn credits(theme: &ThemeView) -> Markup {
    html! { @if !theme.credits.is_empty() { div.credits { @for line in &theme.credits { p dir="auto" { (line) } } } } }
}

/// In an edition's own words for the months.
pub fn date(months: &[String], day: LocalDay) -> String {
    let date = day.date();
    let month = months.get(date.month() as usize - 1);
    month.map_or(date.to_string(), |month| format!("{} {month} {}", date.day(), date.year()))
}

/// Each keyword, and what it is for.
pub fn keywords(edition: &Edition) -> Markup {
    let phrases = crate::towns::phrases(edition);
    let keywords = [
        Keyword::Go,
        Keyword::Say,
        Keyword::Talk,
        Keyword::Ask,
        Keyword::Find,
        Keyword::PickUp,
        Keyword::Use,
        Keyword::Give,
        Keyword::Drop,
        Keyword::LookAt,
        Keyword::Update,
        Keyword::Rest,
        Keyword::Help,
        Keyword::Report,
        Keyword::LeaveTown,
    ];
    let keywords = keywords.into_iter().filter_map(|it| Some((it, Phrase::about(it)?)));
    // Some carriers answer HELP themselves, so its second word is given too.
    let words = |keyword| {
        let words = edition.voice.keywords.get(&keyword).into_iter().flatten();
        let shown = words.take(if keyword == Keyword::Help { 2 } else { 1 });
        Vec::from_iter(shown.map(|it| it.to_uppercase())).join(" / ")
    };
    let keywords = keywords.into_iter().filter(|(keyword, _)| edition.keyword(*keyword).is_some());
    html! { dl.keywords { @for (keyword, about) in keywords { dt { (words(keyword)) } dd { (phrases.get(about)) } } } }
}

pub fn bars(title: &str, tone: Tone, values: &[u64], label: impl Fn(usize) -> String) -> Markup {
    let Chart { svg, in_words } = Chart::bars(tone, values, label);
    chart(title, &svg, &in_words)
}

pub fn chart(title: &str, svg: &str, in_words: &str) -> Markup {
    html! { figure.chart { figcaption { (title) } div role="img" aria-label=(in_words) { (PreEscaped(svg)) } } }
}

/// `over` is drawn on top of the town, in its millimetres.
pub fn map(town: &TownView, title: &str, over: Markup) -> Markup {
    let [width, depth] = town.map.size;
    html! {
        svg.map xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (depth) } role="img"
            aria-label=(title) {
            (ground(town))
            @for layer in town.map.layers() {
                g class=(layer.ground.name()) { @for outline in layer.outlines { path d=(outline.0) {} } }
            }
            g.places { @for it in &town.map.footprints { path d=(it.shape()) transform=(it.transform()) {} } }
            (over)
            g.labels {
                @for it in &town.map.footprints {
                    @let [x, y] = it.label_at(Footprint::LABEL_HEIGHT);
                    text x=(x) y=(y) { (town.label(&it.destination)) }
                }
            }
            g.characters { @for it in &town.characters { text x=(it.at[0]) y=(it.at[1]) { (it.name) } } }
        }
    }
}

pub fn ground(town: &TownView) -> Markup {
    let [width, depth] = town.map.size;
    html! {
        @if let Some(ground) = &town.theme.ground {
            image href=(ground) width=(width) height=(depth) preserveAspectRatio="none" {}
        }
    }
}

/// What the public may know of the story so far.
pub fn bulletin(bulletin: &Bulletin, phrases: &Phrases) -> Markup {
    html! {
        @if let Some(ending) = &bulletin.ending { h2 { (phrases.get(Phrase::TheEnding)) } p { (ending) } }
        @if let Some(vote) = bulletin.vote.as_ref().filter(|it| it.is_open) {
            h2 { (phrases.get(Phrase::Vote)) }
            p { (vote.question) }
        }
        @if !bulletin.qualities.is_empty() {
            h2 { (phrases.get(Phrase::TheTown)) }
            @for it in &bulletin.qualities {
                p { (it.label) @if let Some(value) = &it.value { ": " b { (value) } } }
            }
        }
    }
}

pub fn silhouette(figurine: Option<&Figurine>) -> Markup {
    html! { svg.figurine viewBox="0 0 100 100" aria-hidden="true" { path d=(Figurine::shape(figurine)) {} } }
}

pub fn qr_code(text: &str) -> Result<QrCode> {
    let code = qrcode::QrCode::new(text)?;
    let colours = code.to_colors().into_iter().enumerate();
    let dark = colours.filter(|(_, colour)| *colour == qrcode::Color::Dark);
    let modules = dark.map(|(at, _)| {
        format!("M{} {}h1v1h-1z", at % code.width() + QUIET_ZONE, at / code.width() + QUIET_ZONE)
    });
    Ok(QrCode { side: (code.width() + 2 * QUIET_ZONE) as u32, path: modules.collect() })
}

pub fn qr(code: &QrCode, label: &str) -> Markup {
    html! {
        svg.qr viewBox={ "0 0 " (code.side) " " (code.side) } role="img" aria-label=(label) {
            path d=(code.path) {}
        }
    }
}
