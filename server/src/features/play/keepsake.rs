//! A player's day, typeset.

use figurines_core::protocol::story::Bulletin;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use axum::extract::Path;
use axum::response::Html;
use figurines_core::ids::{EventId, PlayerId};
use figurines_core::narrator::{OutgoingText, TextKind};
use figurines_core::protocol::{Access, Direction, Line, TownView};
use figurines_core::rules::GameEvent;
use figurines_core::town::{Phrase, Phrases};
use maud::html;

use super::story;
use crate::db::{Db, listed, sql};
use crate::engine::{EngineHandle, history};
use crate::http::passes::{InLink, PassKind};
use crate::http::{Answer, Api, Caller, Failure, Route, markup};
use crate::towns;

#[derive(Clone, Copy, PartialEq)]
enum Reader {
    Owner,
    /// They are shown nothing that another player wrote, not even a name.
    Anyone,
}

struct Shown<'a> {
    /// Of the town's clock.
    hour: String,
    line: &'a Line,
    text: &'a str,
}

pub fn routes(api: &mut Api) {
    let summary = "The story of their day, once that is over.";
    api.add(Route::get("/play/keepsake", Access::Player, summary), own);
    let summary = "A keepsake that its player has shared.";
    api.add(Route::get("/keepsake/{token}", Access::Anyone, summary).path::<InLink>(), shared);
}

async fn own(db: Db, engine: EngineHandle, caller: Caller) -> Answer<Html<String>> {
    let page = page(&db, &engine, caller.player()?, Reader::Owner).await?;
    page.ok_or_else(|| Failure::not_found("Your keepsake is made when your day is over."))
}

async fn shared(db: Db, engine: EngineHandle, Path(link): Path<InLink>) -> Answer<Html<String>> {
    let words = "There is no keepsake at this address. Its link may have been withdrawn.";
    let missing = || Failure::not_found(words);
    let player = link.player(&db, PassKind::Share, engine.now()).await?.ok_or_else(missing)?;
    page(&db, &engine, player, Reader::Anyone).await?.ok_or_else(missing)
}

/// None until the player's game is over.
async fn page(
    db: &Db,
    engine: &EngineHandle,
    player: PlayerId,
    reader: Reader,
) -> Result<Option<Html<String>>> {
    let found = engine.ask(move |game| {
        let profile = game.player(player).filter(|_| game.is_over_for(player))?.profile.clone();
        let others = (reader == Reader::Anyone).then(|| game.players()).into_iter().flatten();
        let descriptions = HashSet::from_iter(others.map(|(_, it)| it.profile.description.clone()));
        let ending = Bulletin::of(game, game.release().edition(&profile.language)).ending;
        Some((profile, descriptions, ending))
    });
    let Some((profile, descriptions, ending)) = found.await? else { return Ok(None) };
    let outline = engine.outline();
    let edition = outline.release.edition(&profile.language);
    let town = TownView { characters: Vec::new(), ..TownView::of(edition, &outline.scene) };
    let phrases = towns::phrases(edition);
    let mut written = story::all_written(db, player).await?;
    let journey = story::journey(db, engine, player, &written).await?;
    let story = story::lines(db, engine, player, None, story::MOST_LINES).await?;

    // Slips of the thumb, and what passed between the player and staff, are no part of the story.
    let slips = slips(db, &written).await?;
    let is_all_slips = |text: &mut OutgoingText| {
        text.tells_of_slip && text.events.iter().all(|it| slips.contains_key(it))
    };
    let mut left_out = history::private_lines(db, player).await?;
    let told_as_slips = written.extract_if(.., is_all_slips).flat_map(|it| it.events);
    left_out.extend(told_as_slips.filter_map(|it| slips.get(&it).cloned()));
    written
        .retain(|it| !matches!(it.kind, TextKind::Safety | TextKind::Staff | TextKind::Broadcast));
    let fit = HashMap::<_, _>::from_iter(written.iter().filter_map(|text| {
        let words = match reader {
            Reader::Owner => text.prose.as_str().to_owned(),
            Reader::Anyone => without_others(text, &descriptions, &phrases)?,
        };
        Some((text.id.to_string(), words))
    }));
    let lines = Vec::from_iter(story.lines.iter().filter_map(|(time, line)| {
        let text = match line.direction {
            Direction::In => {
                (reader == Reader::Owner && !left_out.contains(&line.id)).then_some(&line.text)
            }
            Direction::Out => fit.get(&line.id),
        };
        Some(Shown { hour: time.to_string()[..2].to_owned(), line, text: text? })
    }));

    let last_words = written.iter().filter(|it| it.kind == TextKind::Ending);
    let last_words = Vec::from_iter(last_words.filter_map(|it| fit.get(&it.id.to_string())));
    let title =
        phrases.fill(Phrase::KeepsakeTitle, &[("name", &profile.nickname), ("town", &town.name)]);
    let path = Vec::from_iter(journey.stops.iter().map(|it| format!("{},{}", it.at[0], it.at[1])))
        .join(" ");
    let (chart, chart_in_words) = &journey.health;
    let body = html! {
        article.keepsake {
            header {
                (markup::silhouette(town.figurine(profile.figurine.as_ref())))
                h1 dir="auto" { (title) }
                p dir="auto" { (profile.description) }
            }
            @if let Some(ending) = &ending {
                section.ending {
                    h2 dir="auto" { (ending) }
                    @for words in &last_words { p dir="auto" { (words) } }
                }
            }
            (markup::map(&town, phrases.get(Phrase::Map), html! { polyline.way points=(path) {} }))
            (markup::chart(phrases.get(Phrase::Health), chart, chart_in_words))
            div.hours {
                @for hour in lines.chunk_by(|a, b| a.hour == b.hour) {
                    h2 { (hour[0].hour) ":00" }
                    @for Shown { line, text, .. } in hour {
                        p.own[line.direction == Direction::In] dir="auto" {
                            (text) @if let Some(more) = &line.more { " " i { (more) } }
                        }
                    }
                }
            }
        }
    };
    Ok(Some(Html(markup::printable(Some(edition), &title, &["map", "charts", "keepsake"], body))))
}

/// None for a text that holds someone else's speech.
fn without_others(
    text: &OutgoingText,
    descriptions: &HashSet<String>,
    phrases: &Phrases,
) -> Option<String> {
    let mut quotes = text.prose.quotes().iter().filter(|it| it.author != text.player);
    if text.kind == TextKind::Speech
        || quotes.any(|it| text.prose.as_str()[..it.bytes.start].ends_with('"'))
    {
        return None;
    }
    let prose = text.prose.requoted(|author, words| {
        let stand_in =
            if descriptions.contains(words) { Phrase::Stranger } else { Phrase::Someone };
        (author != text.player).then(|| phrases.get(stand_in).to_owned())
    });
    Some(prose.as_str().to_owned())
}

/// The events in which a text came to nothing, each with the id of that text's line.
async fn slips(db: &Db, written: &[OutgoingText]) -> Result<HashMap<EventId, String>> {
    let events = listed(
        written.iter().filter(|it| it.tells_of_slip).flat_map(|it| &it.events).map(|it| it.0),
    );
    let query = format!(
        "SELECT events.version, events.body, delivery FROM events JOIN inputs ON seq = input
         WHERE id IN ({events}) AND delivery IS NOT NULL"
    );
    let slips = db.all(sql!(query).once(), |row| {
        let event: GameEvent = row.body()?;
        Ok(event.what.is_slip().then_some((event.id, row.get("delivery")?)))
    });
    Ok(slips.await?.into_iter().flatten().collect())
}
