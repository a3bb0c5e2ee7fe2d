//! What goes into a keepsake, for each kind of reader.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use figurines_core::ids::{FigurineId, LanguageId, PlayerId};
use figurines_core::narrator::{OutgoingText, TextKind};
use figurines_core::protocol::Direction;
use figurines_core::protocol::story::Bulletin;
use figurines_core::rules::{CastList, Happening};
use figurines_core::town::{Phrase, Phrases};
use serde::{Deserialize, Serialize};

use crate::db::Db;
use crate::engine::{EngineHandle, history};
use crate::features::play::story;
use crate::towns;

#[derive(Clone, Copy)]
pub enum Reader<'a> {
    Owner,
    /// The owner, once the run has gone. Nothing of another player is left, who could no longer
    /// have it erased.
    LaterOwner(&'a CastList),
    /// They are shown no player's own texts, and no other player's name.
    Anyone(&'a CastList),
}

#[derive(Serialize, Deserialize)]
pub struct Keepsake {
    pub language: LanguageId,
    pub title: String,
    pub description: String,
    pub figurine: Option<FigurineId>,
    pub ending: Option<String>,
    pub last_words: Vec<String>,
    /// The points of an SVG polyline.
    pub way: String,
    /// A chart as SVG, and in words.
    pub health: (String, String),
    pub lines: Vec<Shown>,
}

#[derive(Serialize, Deserialize)]
pub struct Shown {
    /// Of the town's clock.
    pub hour: String,
    pub direction: Direction,
    pub text: String,
    pub more: Option<String>,
}

impl Keepsake {
    /// None until the player's game is over, and for one who has been erased.
    pub async fn of(
        db: &Db,
        engine: &EngineHandle,
        player: PlayerId,
        reader: Reader<'_>,
    ) -> Result<Option<Self>> {
        let found = engine.ask(move |game| {
            let record = game.player(player).filter(|it| !it.is_erased && game.is_over_for(player));
            let profile = record?.profile.clone();
            let ending = Bulletin::of(game, game.release().edition(&profile.language)).ending;
            Some((profile, ending))
        });
        let Some((profile, ending)) = found.await? else { return Ok(None) };
        let release = engine.release();
        let edition = release.edition(&profile.language);
        let phrases = towns::phrases(edition);
        let mut written = story::all_written(db, player).await?;
        let journey = story::journey(db, engine, player, &written).await?;
        let story = story::lines(db, engine, player, None, story::MOST_LINES).await?;

        // Slips of the thumb, and what passed between the player and staff, are no part of the story.
        let told =
            written.iter().filter(|it| it.tells_of_slip).flat_map(|it| it.events.clone()).collect();
        let outcomes = history::outcomes(db, player, &told).await?;
        let lines_of = |is: fn(&Happening) -> bool| {
            outcomes
                .iter()
                .filter(move |(event, _)| is(&event.what))
                .map(|(event, line)| (event.id, line.clone()))
        };
        let slips = HashMap::<_, _>::from_iter(lines_of(Happening::is_slip));
        let is_all_slips = |text: &mut OutgoingText| {
            text.tells_of_slip && text.events.iter().all(|it| slips.contains_key(it))
        };
        let mut left_out =
            HashSet::<_>::from_iter(lines_of(Happening::is_private).map(|(_, line)| line));
        let told_as_slips = written.extract_if(.., is_all_slips).flat_map(|it| it.events);
        left_out.extend(told_as_slips.filter_map(|it| slips.get(&it).cloned()));
        written.retain(|it| {
            !matches!(it.kind, TextKind::Safety | TextKind::Staff | TextKind::Broadcast)
        });
        let fit = HashMap::<_, _>::from_iter(written.iter().filter_map(|text| {
            let words = match reader {
                Reader::Owner => text.prose.as_str().to_owned(),
                Reader::LaterOwner(cast) | Reader::Anyone(cast) => {
                    without_others(text, cast, &phrases)?
                }
            };
            Some((text.id.to_string(), words))
        }));

        let lines = Vec::from_iter(story.lines.into_iter().filter_map(|(time, line)| {
            let text = match (line.direction, reader) {
                (Direction::Out, _) => fit.get(&line.id).cloned(),
                _ if left_out.contains(&line.id) => None,
                (_, Reader::Owner) => Some(line.text),
                (_, Reader::LaterOwner(cast)) => {
                    Some(cast.without_others(player, &line.text, phrases.get(Phrase::Someone)))
                }
                (_, Reader::Anyone(_)) => None,
            };
            let hour = time.to_string()[..2].to_owned();
            Some(Shown { hour, direction: line.direction, text: text?, more: line.more })
        }));
        let last_words = written.iter().filter(|it| it.kind == TextKind::Ending);
        let stops = journey.stops.iter().map(|it| format!("{},{}", it.at[0], it.at[1]));
        let names = [("name", &*profile.nickname), ("town", &*edition.town.about.name)];
        Ok(Some(Self {
            language: edition.language.clone(),
            title: phrases.fill(Phrase::KeepsakeTitle, &names),
            description: profile.description,
            figurine: profile.figurine,
            ending,
            last_words: last_words.filter_map(|it| fit.get(&it.id.to_string()).cloned()).collect(),
            way: Vec::from_iter(stops).join(" "),
            health: journey.health,
            lines,
        }))
    }
}

/// None for a text that holds someone else's speech.
fn without_others(text: &OutgoingText, cast: &CastList, phrases: &Phrases) -> Option<String> {
    let mut quotes = text.prose.quotes().iter().filter(|it| it.author != text.player);
    if text.kind == TextKind::Speech
        || quotes.any(|it| text.prose.as_str()[..it.bytes.start].ends_with('"'))
    {
        return None;
    }
    let prose = text.prose.requoted(|author, words| {
        let stand_in =
            if cast.descriptions.contains(words) { Phrase::Stranger } else { Phrase::Someone };
        (author != text.player).then(|| phrases.get(stand_in).to_owned())
    });
    Some(prose.as_str().to_owned())
}
