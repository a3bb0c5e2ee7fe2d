//! The rows of each table. They are read and written a page at a time.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use figurines_core::ids::{EventId, PlayerId};
use figurines_core::protocol::word_for;
use figurines_core::sms;
use futures_util::{Stream, StreamExt, stream};
use serde::{Deserialize, Serialize};

use super::participants::Participants;
use crate::db::Db;
use crate::engine::archive::{self, Filed, Happened, Played, Written};
use crate::engine::history;
use crate::towns::csv::{BYTE_ORDER_MARK, to_csv};

const EVENT_COLUMNS: &str = "event,at,town_time,player,place,happening,content,witnesses";
const TEXT_COLUMNS: &str = "player,direction,at,town_time,kind,delivery,segments,text";

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Table {
    Players,
    Events,
    Texts,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Events,
    TextsIn,
    TextsOut,
}

struct Export {
    db: Db,
    participants: Participants,
    part: Option<Part>,
    /// The last row of the part that has been read.
    cursor: u64,
    /// The ids of each player's lines to staff.
    private: HashMap<PlayerId, HashSet<String>>,
    /// Rows that wait for the rest of their hour.
    held: Vec<Dated>,
    events_written: u64,
}

/// A row of events or of texts.
struct Dated {
    town_time: String,
    player: String,
    /// For an event, its id. The cells are those that follow.
    event: Option<EventId>,
    cells: Vec<String>,
}

impl Table {
    pub fn stream(self, db: Db, participants: Participants) -> impl Stream<Item = Result<Vec<u8>>> {
        let (columns, mut rows, part) = match self {
            Self::Players => (participants.columns(), participants.rows(), None),
            Self::Events => (EVENT_COLUMNS.into(), Vec::new(), Some(Part::Events)),
            Self::Texts => (TEXT_COLUMNS.into(), Vec::new(), Some(Part::TextsIn)),
        };
        rows.insert(0, columns.split(',').map(str::to_owned).collect());
        let export = Export {
            db,
            participants,
            part,
            cursor: 0,
            private: HashMap::new(),
            held: Vec::new(),
            events_written: 0,
        };
        let pages = stream::try_unfold(export, async |mut export| {
            let Some(part) = export.part else { return Ok(None) };
            Ok(Some((to_csv(export.next_rows(part).await?)?, export)))
        });
        stream::iter([Ok(BYTE_ORDER_MARK.into()), to_csv(rows)]).chain(pages)
    }
}

impl Export {
    async fn next_rows(&mut self, part: Part) -> Result<Vec<Vec<String>>> {
        let before = self.cursor;
        let rows = match part {
            Part::Events => self.events().await?,
            Part::TextsIn => self.texts_in().await?,
            Part::TextsOut => self.texts_out().await?,
        };
        let is_last = self.cursor == before;
        if is_last {
            self.part = (part == Part::TextsIn).then_some(Part::TextsOut);
            self.cursor = 0;
        }
        let rows =
            if self.participants.is_identified { rows } else { self.regrouped(rows, is_last) };
        let whole =
            |it: Dated| it.event.map(|id| id.to_string()).into_iter().chain(it.cells).collect();
        Ok(rows.into_iter().map(whole).collect())
    }

    /// Moves the cursor on.
    async fn page<T: Filed>(&mut self) -> Result<Vec<T>> {
        let rows = archive::after::<T>(&self.db, self.cursor).await?;
        self.cursor = rows.last().map_or(self.cursor, T::number);
        Ok(rows)
    }

    async fn events(&mut self) -> Result<Vec<Dated>> {
        let events = self.page().await?;
        let participants = &self.participants;
        let rows = events.into_iter().filter_map(|Happened { event, .. }| {
            let mut witnesses =
                Vec::from_iter(event.witnesses.iter().filter_map(|&it| participants.name(it)));
            if !participants.is_identified {
                witnesses.sort_unstable();
            }
            let town_time = participants.town_time(event.game);
            let player = event.player.map_or(Some(""), |it| participants.name(it))?.to_owned();
            let cells = vec![
                participants.moment(event.wall),
                town_time.clone(),
                player.clone(),
                event.place.destination().map(ToString::to_string).unwrap_or_default(),
                word_for(&event.what),
                event.what.source().map(|it| it.to_string()).unwrap_or_default(),
                witnesses.join(" "),
            ];
            Some(Dated { town_time, player, event: Some(event.id), cells })
        });
        Ok(rows.collect())
    }

    async fn texts_in(&mut self) -> Result<Vec<Dated>> {
        let mut rows = Vec::new();
        for (player, line) in self.page().await?.into_iter().filter_map(Played::line) {
            let participants = &self.participants;
            let Some(name) = participants.name(player) else { continue };
            if !participants.is_identified && !self.private.contains_key(&player) {
                self.private.insert(player, history::private_lines(&self.db, player).await?);
            }
            let is_private = self.private.get(&player).is_some_and(|it| it.contains(&line.id));
            let town_time = line.game.map(|it| participants.town_time(it)).unwrap_or_default();
            let cells = vec![
                name.into(),
                "in".into(),
                participants.moment(line.at),
                town_time.clone(),
                String::new(),
                String::new(),
                sms::segments(&line.text).to_string(),
                participants.typed(&line.text, is_private),
            ];
            rows.push(Dated { town_time, player: name.into(), event: None, cells });
        }
        Ok(rows)
    }

    async fn texts_out(&mut self) -> Result<Vec<Dated>> {
        let texts = self.page().await?;
        let participants = &self.participants;
        let rows = texts.into_iter().filter_map(|Written { text, status: delivery, .. }| {
            let player = participants.name(text.player)?.to_owned();
            let town_time = participants.town_time(text.game);
            let cells = vec![
                player.clone(),
                "out".into(),
                participants.moment(text.wall),
                town_time.clone(),
                word_for(text.kind),
                word_for(delivery),
                sms::segments(text.prose.as_str()).to_string(),
                participants.sent(&text),
            ];
            Some(Dated { town_time, player, event: None, cells })
        });
        Ok(rows.collect())
    }

    /// Within each of the town's hours, one player's rows and then the next's. In the order in
    /// which things happened, they would show the order of joining.
    fn regrouped(&mut self, rows: Vec<Dated>, is_last: bool) -> Vec<Dated> {
        let in_one_hour = |a: &Dated, b: &Dated| a.town_time == b.town_time;
        self.held.extend(rows);
        let unfinished = self.held.chunk_by(in_one_hour).next_back().filter(|_| !is_last);
        let whole = self.held.len() - unfinished.map_or(0, <[Dated]>::len);
        let mut rows = Vec::from_iter(self.held.drain(..whole));
        rows.chunk_by_mut(in_one_hour)
            .for_each(|hour| hour.sort_by(|a, b| a.player.cmp(&b.player)));
        for id in rows.iter_mut().flat_map(|it| &mut it.event) {
            self.events_written += 1;
            *id = EventId(self.events_written);
        }
        rows
    }
}
