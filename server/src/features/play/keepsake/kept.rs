//! The keepsakes of past runs. Each is opened by the card, the cookie and the link that its player had.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use axum::response::Html;
use figurines_core::ids::{LanguageId, PlayerId};
use figurines_core::protocol::runs::RunId;
use figurines_core::protocol::{Direction, Token};
use figurines_core::time::WallTime;
use figurines_core::town::Phrase;
use maud::html;

use super::making::{Keepsake, Reader};
use super::page::{Backdrop, page};
use crate::db::{Db, Tx, VERSION, body, columns, sql};
use crate::engine::{EngineHandle, Outline};
use crate::http::markup;
use crate::http::passes::PassKind;
use crate::secrets;

pub struct Kept {
    pub run: RunId,
    pub player: PlayerId,
    kind: PassKind,
}

/// Every player's. If it is cut short, the next call goes on from there.
pub async fn keep(db: &Db, engine: &EngineHandle, run: RunId, players: &[PlayerId]) -> Result<()> {
    let cast = engine.ask(|game| game.cast_list()).await?;
    let last: Option<PlayerId> =
        db.value(sql!("SELECT MAX(player) FROM keepsakes WHERE run = $1", run)).await?;
    for &player in players.iter().filter(|&&it| Some(it) > last) {
        let keepsake = Keepsake::of(db, engine, player, Reader::LaterOwner(&cast)).await?;
        let insert = "INSERT INTO keepsakes (run, player, version, body) VALUES ($1, $2, $3, $4)
            ON CONFLICT DO NOTHING";
        db.run(sql!(insert, run, player, VERSION, keepsake.as_ref().map(body).transpose()?))
            .await?;
    }
    Ok(())
}

pub fn backdrops(outline: &Outline, kept_until: WallTime) -> BTreeMap<LanguageId, Backdrop> {
    let day = outline.calendar.zone().day(kept_until);
    let each = outline.release.editions().map(|edition| {
        let kept_until = markup::date(&edition.grammar.months, day);
        let mut backdrop = Backdrop { kept_until, ..Backdrop::of(outline, edition) };
        // The next run may have other pictures.
        backdrop.town.theme = backdrop.town.theme.holding(&edition.town.pictures);
        (edition.language.clone(), backdrop)
    });
    each.collect()
}

/// In the transaction that clears the run away. Someone may have been erased since theirs was kept.
pub async fn hand_down_passes(tx: &mut Tx, run: RunId) -> Result<()> {
    let erased = "UPDATE keepsakes SET body = NULL WHERE run = $1 AND player IN (SELECT player FROM erasures)";
    tx.run(sql!(erased, run)).await?;
    let insert = "INSERT INTO keepsake_passes (hash, kind, run, player)
        SELECT hash, kind, run, player FROM passes JOIN keepsakes USING (player)
        WHERE run = $1 AND body IS NOT NULL AND kind <> $2";
    tx.run(sql!(insert, run, PassKind::CancelledCard)).await.map(drop)
}

impl Kept {
    pub async fn find(db: &Db, token: Option<&Token>, now: WallTime) -> Result<Option<Self>> {
        let Some(token) = token else { return Ok(None) };
        let query = "SELECT run, player, kind FROM keepsake_passes JOIN past_runs ON id = run
            WHERE hash = $1 AND kept_until > $2";
        let Some(row) = db.first(sql!(query, secrets::hash(token), now)).await? else {
            return Ok(None);
        };
        Ok(Some(columns!(row, Self { run, player, kind })))
    }

    pub fn is_owners(&self) -> bool {
        self.kind != PassKind::Share
    }

    /// `path` is where it is shown.
    pub async fn page(&self, db: &Db, path: &str) -> Result<Html<String>> {
        let Self { run, player, .. } = *self;
        let query = "SELECT version, body FROM keepsakes WHERE run = $1 AND player = $2";
        let row = db.first(sql!(query, run, player)).await?.context("a pass has no keepsake")?;
        let mut keepsake: Keepsake = row.body()?;
        keepsake.lines.retain(|it| self.is_owners() || it.direction == Direction::Out);
        let row = db.first(sql!("SELECT version, body FROM past_runs WHERE id = $1", run)).await?;
        let backdrops: BTreeMap<LanguageId, Backdrop> =
            row.context("a keepsake has no run")?.body()?;
        let backdrop = backdrops.get(&keepsake.language).context("a keepsake has no backdrop")?;
        let Backdrop { phrases, kept_until, .. } = backdrop;
        let shares = "SELECT 1 FROM keepsake_passes WHERE run = $1 AND player = $2 AND kind = $3";
        let is_shared = db.has(sql!(shares, run, player, PassKind::Share)).await?;
        let footer = html! {
            footer.keeping {
                p { (phrases.fill(Phrase::KeptUntil, &[("date", kept_until)])) }
                @if self.is_owners() {
                    @if is_shared {
                        form method="post" action={ (path) "?wish=withdraw" } {
                            button { (phrases.get(Phrase::Withdraw)) }
                        }
                    }
                    details {
                        summary { (phrases.get(Phrase::Erase)) "…" }
                        form method="post" action={ (path) "?wish=erase" } {
                            p { (phrases.get(Phrase::EraseKeepsake)) }
                            button.primary.danger { (phrases.get(Phrase::Erase)) }
                        }
                    }
                }
            }
        };
        Ok(page(&keepsake, backdrop, footer))
    }

    pub async fn withdraw_link(&self, db: &Db) -> Result<()> {
        let delete = "DELETE FROM keepsake_passes WHERE run = $1 AND player = $2 AND kind = $3";
        db.run(sql!(delete, self.run, self.player, PassKind::Share)).await.map(drop)
    }
}
