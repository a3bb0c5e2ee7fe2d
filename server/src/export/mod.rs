//! Players, events and texts as CSV, for research. It is written a page at a time.

mod cast;

use anyhow::Result;
use cast::Cast;
use figurines_core::api::{Direction, word_for};
use figurines_core::sms;
use figurines_core::time::WallTime;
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
}

type Row = Vec<String>;

impl Export {
    pub async fn new(host: Host, table: Table, is_identified: bool) -> Result<Self> {
        Ok(Self {
            cast: Cast::of(&host, is_identified).await?,
            host,
            part: Some(Part::Heading(table)),
            cursor: 0,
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
                        let witnesses =
                            Vec::from_iter(event.witnesses.iter().filter_map(|&it| cast.name(it)));
                        Some(vec![
                            event.id.to_string(),
                            timestamp(event.wall),
                            cast.day().face(event.game).to_string(),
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
                let texts = store.next_texts_in(&mut self.cursor).await?.into_iter().filter_map(
                    |(player, line)| {
                        let town_time =
                            line.game.map(|it| cast.day().face(it).to_string()).unwrap_or_default();
                        let [kind, delivery] = Default::default();
                        let (segments, text) =
                            (sms::segments(&line.text).to_string(), cast.typed(&line.text));
                        Some(vec![
                            cast.name(player)?.into(),
                            "in".into(),
                            timestamp(line.at),
                            town_time,
                            kind,
                            delivery,
                            segments,
                            text,
                        ])
                    },
                );
                (texts.collect(), Some(Part::Texts(Direction::Out)))
            }
            Part::Texts(Direction::Out) => {
                let texts = store.next_texts_out(&mut self.cursor).await?.into_iter().filter_map(
                    |(text, delivery)| {
                        Some(vec![
                            cast.name(text.player)?.into(),
                            "out".into(),
                            timestamp(text.wall),
                            cast.day().face(text.game).to_string(),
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
        if self.cursor == before {
            (self.part, self.cursor) = (next, 0);
        }
        Ok(rows)
    }
}

fn timestamp(at: WallTime) -> String {
    at.timestamp().map(|it| it.to_string()).unwrap_or_default()
}
