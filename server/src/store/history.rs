//! Reading back what has happened.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use figurines_core::api::{Delivery, Direction, Line, from_word};
use figurines_core::game::{GameEvent, Input};
use figurines_core::ids::{EventId, PlayerId, TextId};
use figurines_core::narrator::OutgoingText;
use figurines_core::time::{GameTime, WallTime};
use sqlx::{AnyConnection, AssertSqlSafe};

use super::inbox::TEXT;
use super::rows::listed;
use super::volumes::History;
use super::{Entry, Store, read_body};

const PAGE: i64 = 2_000;

/// An event, and the `seq` of the input that caused it.
pub(super) async fn event(
    connection: &mut AnyConnection,
    id: EventId,
) -> Result<Option<(GameEvent, i64)>> {
    let query = sqlx::query_as("SELECT version, body, input FROM events WHERE id = $1")
        .bind(i64::try_from(id.0)?);
    let row: Option<(i64, String, i64)> = query.fetch_optional(connection).await?;
    row.map(|(version, body, input)| Ok((read_body(version, &body)?, input))).transpose()
}

/// The player and the line, if the row is of a text.
pub(super) fn line_in(
    (key, version, body, game): (String, i64, String, Option<i64>),
) -> Result<Option<(PlayerId, Line)>> {
    let Entry::Input(Input::Text { player, text, received }) = read_body(version, &body)? else {
        return Ok(None);
    };
    let (id, game) = (line_id(&key), game.map(GameTime));
    Ok(Some((
        player,
        Line {
            id,
            direction: Direction::In,
            at: received,
            game,
            text,
            delivery: None,
            reason: None,
            more: None,
        },
    )))
}

fn line_id(key: &str) -> String {
    key.splitn(3, ':').last().unwrap_or_default().to_owned()
}

impl Store {
    /// Those of `events` in which a text came to nothing, each with the id of that text's line.
    pub async fn slips(
        &self,
        events: impl IntoIterator<Item = EventId>,
    ) -> Result<HashMap<EventId, String>> {
        let ids = listed(events.into_iter().filter_map(|it| it.0.try_into().ok()).chain([-1]));
        let sql = format!(
            "SELECT events.version, events.body, key FROM events JOIN inputs ON seq = input WHERE id IN ({ids})"
        );
        let rows: Vec<(i64, String, String)> =
            sqlx::query_as(AssertSqlSafe(sql)).persistent(false).fetch_all(&self.readers).await?;
        let mut slips = HashMap::new();
        for (version, body, key) in rows {
            let GameEvent { id, what, .. } = read_body(version, &body)?;
            slips.extend(what.is_slip().then(|| (id, line_id(&key))));
        }
        Ok(slips)
    }

    /// A player's last texts in and out from before a time, oldest first. It may give a few fewer
    /// than `limit`, so that texts of one moment stay on one page.
    pub async fn story(
        &self,
        player: PlayerId,
        before: Option<WallTime>,
        limit: u32,
    ) -> Result<Vec<Line>> {
        let (before, more) = (before.unwrap_or(WallTime(i64::MAX)), limit + 1);
        let mut lines = [
            self.texts_from(player, before, more).await?,
            self.texts_to(player, before, more).await?,
        ]
        .concat();
        lines.reverse();
        lines.sort_by_key(|line| (line.at, line.direction));
        if let Some(cut) = lines.len().checked_sub(more as usize).map(|last_out| lines[last_out].at)
        {
            let from = lines.partition_point(|line| line.at <= cut);
            lines.drain(..if from < lines.len() { from } else { 0 });
        }
        Ok(lines)
    }

    /// Played or not, newest first.
    async fn texts_from(
        &self,
        player: PlayerId,
        before: WallTime,
        limit: u32,
    ) -> Result<Vec<Line>> {
        let among = |rows: &str| {
            format!(
                "SELECT key, version, body, played_game, arrival FROM inputs WHERE {rows} AND key LIKE $2 AND arrival < $3"
            )
        };
        let rows = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT key, version, body, played_game FROM ({} UNION ALL {}) texts ORDER BY arrival DESC LIMIT $4",
            among(&History::Journal.of_player()),
            among("player = $1 AND seq IS NULL"),
        )))
        .bind(i64::from(player.0))
        .bind(format!("{TEXT}%"))
        .bind(before.0.saturating_mul(1_000))
        .bind(i64::from(limit))
        .fetch_all(&self.readers)
        .await?;
        rows.into_iter()
            .filter_map(|row| line_in(row).transpose())
            .map(|found| Ok(found?.1))
            .collect()
    }

    /// Sent or not, newest first.
    async fn texts_to(&self, player: PlayerId, before: WallTime, limit: u32) -> Result<Vec<Line>> {
        let rows: Vec<(i64, String, String, Option<String>)> = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT version, body, status, reason FROM outbox WHERE {} AND at < $2 ORDER BY at DESC, id DESC LIMIT $3",
            History::Outbox.of_player(),
        )))
        .bind(i64::from(player.0))
        .bind(before.0)
        .bind(i64::from(limit))
        .fetch_all(&self.readers)
        .await?;
        let lines = rows.into_iter().map(|(version, body, status, reason)| {
            let OutgoingText { id, prose, wall, game, .. } = read_body(version, &body)?;
            let (text, delivery) = (prose.as_str().into(), Some(from_word(&status)?));
            Ok(Line {
                id: id.to_string(),
                direction: Direction::Out,
                at: wall,
                game: Some(game),
                text,
                delivery,
                reason,
                more: None,
            })
        });
        lines.collect()
    }

    /// What the game wrote to a player from `from` to `to`, oldest first.
    pub async fn written_to(
        &self,
        player: PlayerId,
        from: WallTime,
        to: WallTime,
    ) -> Result<Vec<OutgoingText>> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT version, body FROM outbox WHERE {} AND at >= $2 AND at <= $3 ORDER BY at, id",
            History::Outbox.of_player(),
        )));
        let rows: Vec<(i64, String)> = query
            .bind(i64::from(player.0))
            .bind(from.0)
            .bind(to.0)
            .fetch_all(&self.readers)
            .await?;
        rows.iter().map(|(version, body)| read_body(*version, body)).collect()
    }

    pub async fn milestones(&self, player: PlayerId) -> Result<Vec<GameEvent>> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT version, body FROM events WHERE {} AND is_milestone = 1 ORDER BY id",
            History::Events.of_player(),
        )));
        let rows: Vec<(i64, String)> =
            query.bind(i64::from(player.0)).fetch_all(&self.readers).await?;
        rows.iter().map(|(version, body)| read_body(*version, body)).collect()
    }

    /// The ids of the lines in which a player wrote to staff, reported or blocked.
    pub async fn private_lines(&self, player: PlayerId) -> Result<HashSet<String>> {
        let query = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT version, body, (SELECT key FROM inputs WHERE seq = input) FROM events WHERE {} AND is_milestone = 1",
            History::Events.of_player(),
        )));
        let rows: Vec<(i64, String, Option<String>)> =
            query.bind(i64::from(player.0)).fetch_all(&self.readers).await?;
        let mut lines = HashSet::new();
        for (version, body, key) in rows {
            let event: GameEvent = read_body(version, &body)?;
            lines.extend(key.filter(|_| event.what.is_private()).as_deref().map(line_id));
        }
        Ok(lines)
    }

    /// When the game last played a text that came from the player's phone.
    pub async fn last_texted(&self, player: PlayerId) -> Result<Option<WallTime>> {
        let query = sqlx::query_scalar(AssertSqlSafe(format!(
            "SELECT MAX(played_at) FROM inputs WHERE {} AND by_phone = 1",
            History::Journal.of_player(),
        )));
        let at: Option<i64> = query.bind(i64::from(player.0)).fetch_one(&self.readers).await?;
        Ok(at.map(WallTime))
    }

    /// The events that a text tells of, each with the input that caused it.
    pub async fn behind(&self, text: TextId) -> Result<Vec<(GameEvent, Option<Entry>)>> {
        let (mut found, mut connection) = (Vec::new(), self.readers.acquire().await?);
        let query = sqlx::query_as("SELECT version, body FROM outbox WHERE id = $1");
        let row: Option<(i64, String)> =
            query.bind(i64::try_from(text.0).unwrap_or(0)).fetch_optional(&mut *connection).await?;
        let text =
            row.map(|(version, body)| read_body::<OutgoingText>(version, &body)).transpose()?;
        for id in text.map(|text| text.events).unwrap_or_default() {
            let Some((event, seq)) = event(&mut connection, id).await? else { continue };
            let query = sqlx::query_as("SELECT version, body FROM inputs WHERE seq = $1").bind(seq);
            let row: Option<(i64, String)> = query.fetch_optional(&mut *connection).await?;
            found.push((event, row.map(|(version, body)| read_body(version, &body)).transpose()?));
        }
        Ok(found)
    }

    /// The next page of all events. Like the two below, it moves `cursor` on, and is empty at the end.
    pub async fn next_events(&self, cursor: &mut i64) -> Result<Vec<GameEvent>> {
        let query = sqlx::query_as(
            "SELECT id, version, body FROM events WHERE id > $1 ORDER BY id LIMIT $2",
        );
        let rows: Vec<(i64, i64, String)> =
            query.bind(*cursor).bind(PAGE).fetch_all(&self.readers).await?;
        *cursor = rows.last().map_or(*cursor, |row| row.0);
        rows.iter().map(|(_, version, body)| read_body(*version, body)).collect()
    }

    pub async fn next_texts_in(&self, cursor: &mut i64) -> Result<Vec<(PlayerId, Line)>> {
        let query = sqlx::query_as(
            "SELECT seq, key, version, body, played_game FROM inputs WHERE seq > $1 AND key LIKE $2 ORDER BY seq LIMIT $3",
        );
        let rows: Vec<(i64, String, i64, String, Option<i64>)> = query
            .bind(*cursor)
            .bind(format!("{TEXT}%"))
            .bind(PAGE)
            .fetch_all(&self.readers)
            .await?;
        *cursor = rows.last().map_or(*cursor, |row| row.0);
        rows.into_iter()
            .filter_map(|(_, key, version, body, game)| {
                line_in((key, version, body, game)).transpose()
            })
            .collect()
    }

    pub async fn next_texts_out(&self, cursor: &mut i64) -> Result<Vec<(OutgoingText, Delivery)>> {
        let query = sqlx::query_as(
            "SELECT id, version, body, status FROM outbox WHERE id > $1 ORDER BY id LIMIT $2",
        );
        let rows: Vec<(i64, i64, String, String)> =
            query.bind(*cursor).bind(PAGE).fetch_all(&self.readers).await?;
        *cursor = rows.last().map_or(*cursor, |row| row.0);
        rows.iter()
            .map(|(_, version, body, status)| Ok((read_body(*version, body)?, from_word(status)?)))
            .collect()
    }
}
