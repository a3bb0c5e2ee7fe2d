//! Players, events and texts as CSV, for research. It is written a page at a time.

mod cast;

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};

use anyhow::Result;
use cast::Cast;
use figurines_core::api::{Direction, word_for};
use figurines_core::ids::PlayerId;
use figurines_core::sms;
use futures_util::Stream;
use serde::{Deserialize, Serialize};

use crate::exchange::csv::{BYTE_ORDER_MARK, to_csv};
use crate::host::Host;

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Table {
    Players,
    Events,
    Texts,
}

#[derive(Clone, Copy)]
enum Part {
    Heading(Table),
    Players,
    Events,
    Texts(Direction),
}

pub struct Export {
    host: Host,
    cast: Cast,
    part: Option<Part>,
    cursor: i64,
    /// The ids of each player's lines to staff.
    private: HashMap<PlayerId, HashSet<String>>,
    /// Rows that wait for the rest of their hour.
    held: Vec<Row>,
    events: u64,
}

type Row = Vec<String>;

impl Export {
    pub async fn new(host: Host, table: Table, is_identified: bool) -> Result<Self> {
        Ok(Self {
            cast: Cast::of(&host, is_identified).await?,
            host,
            part: Some(Part::Heading(table)),
            cursor: 0,
            private: HashMap::new(),
            held: Vec::new(),
            events: 0,
        })
    }

    pub fn into_stream(self) -> impl Stream<Item = Result<Vec<u8>>> {
        futures_util::stream::try_unfold(self, async |mut export| {
            let Some(part) = export.part else { return Ok(None) };
            let mark = if matches!(part, Part::Heading(_)) { BYTE_ORDER_MARK } else { "" };
            let bytes = [mark.as_bytes(), &to_csv(export.next_rows(part).await?)?].concat();
            Ok(Some((bytes, export)))
        })
    }

    async fn next_rows(&mut self, part: Part) -> Result<Vec<Row>> {
        let (store, cast, before) = (self.host.store(), &self.cast, self.cursor);
        let (rows, next) = match part {
            Part::Heading(table) => {
                let (columns, first) = match table {
                    Table::Players => (cast.columns(), Part::Players),
                    Table::Events => (
                        "event,at,town_time,player,place,happening,content,witnesses".into(),
                        Part::Events,
                    ),
                    Table::Texts => (
                        "player,direction,at,town_time,kind,delivery,segments,text".into(),
                        Part::Texts(Direction::In),
                    ),
                };
                (vec![columns.split(',').map(str::to_owned).collect()], Some(first))
            }
            Part::Players => (cast.rows(), None),
            Part::Events => {
                let events =
                    store.next_events(&mut self.cursor).await?.into_iter().filter_map(|event| {
                        let mut witnesses =
                            Vec::from_iter(event.witnesses.iter().filter_map(|&it| cast.name(it)));
                        if !cast.is_identified() {
                            witnesses.sort_unstable();
                        }
                        Some(vec![
                            event.id.to_string(),
                            cast.moment(event.wall),
                            cast.town_time(event.game),
                            event.player.map_or(Some(""), |it| cast.name(it))?.to_owned(),
                            event.place.destination().map(ToString::to_string).unwrap_or_default(),
                            word_for(&event.what),
                            event.what.source().map(|it| it.to_string()).unwrap_or_default(),
                            witnesses.join(" "),
                        ])
                    });
                (events.collect(), None)
            }
            Part::Texts(Direction::In) => {
                let texts = store.next_texts_in(&mut self.cursor).await?;
                for &(player, _) in texts.iter().filter(|_| !cast.is_identified()) {
                    if let Entry::Vacant(unread) = self.private.entry(player) {
                        unread.insert(store.private_lines(player).await?);
                    }
                }
                let texts = texts.into_iter().filter_map(|(player, line)| {
                    let town_time = line.game.map(|it| cast.town_time(it)).unwrap_or_default();
                    let [kind, delivery] = Default::default();
                    let is_private =
                        self.private.get(&player).is_some_and(|it| it.contains(&line.id));
                    let (segments, text) =
                        (sms::segments(&line.text).to_string(), cast.typed(&line.text, is_private));
                    Some(vec![
                        cast.name(player)?.into(),
                        "in".into(),
                        cast.moment(line.at),
                        town_time,
                        kind,
                        delivery,
                        segments,
                        text,
                    ])
                });
                (texts.collect(), Some(Part::Texts(Direction::Out)))
            }
            Part::Texts(Direction::Out) => {
                let texts = store.next_texts_out(&mut self.cursor).await?.into_iter().filter_map(
                    |(text, delivery)| {
                        Some(vec![
                            cast.name(text.player)?.into(),
                            "out".into(),
                            cast.moment(text.wall),
                            cast.town_time(text.game),
                            word_for(text.kind),
                            word_for(delivery),
                            sms::segments(text.prose.as_str()).to_string(),
                            cast.sent(&text),
                        ])
                    },
                );
                (texts.collect(), None)
            }
        };
        let is_last = self.cursor == before;
        if is_last {
            (self.part, self.cursor) = (next, 0);
        }
        Ok(match part {
            Part::Heading(_) | Part::Players => rows,
            _ if self.cast.is_identified() => rows,
            _ => self.regrouped(part, rows, is_last),
        })
    }

    /// Within each of the town's hours, one player's rows and then the next's. In the order in
    /// which things happened, they would show the order of joining.
    fn regrouped(&mut self, part: Part, rows: Vec<Row>, is_last: bool) -> Vec<Row> {
        let (player, hour) = if matches!(part, Part::Events) { (3, 2) } else { (0, 3) };
        self.held.extend(rows);
        let unfinished =
            self.held.chunk_by(|a, b| a[hour] == b[hour]).next_back().filter(|_| !is_last);
        let whole = self.held.len() - unfinished.map_or(0, <[Row]>::len);
        let mut rows = Vec::from_iter(self.held.drain(..whole));
        for hour in rows.chunk_by_mut(|a, b| a[hour] == b[hour]) {
            hour.sort_by(|a, b| a[player].cmp(&b[player]));
        }
        for row in rows.iter_mut().filter(|_| matches!(part, Part::Events)) {
            self.events += 1;
            row[0] = self.events.to_string();
        }
        rows
    }
}
