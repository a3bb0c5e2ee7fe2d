//! Where each player reads, and keeping the game told of it.

use std::collections::HashMap;

use anyhow::Result;
use figurines_core::ids::PlayerId;
use figurines_core::rules::Channel;
use figurines_core::run::Input;

use super::Messaging;
use super::contacts::Medium;
use super::push::subscriptions;
use crate::db::{Row, Tx, sql};
use crate::engine::inbox::{self, Arrival, InputKey};
use crate::notifier::Bell;
use crate::secrets;
use crate::settings::{GatewayKind, Settings};

const READERS: &str = "SELECT player, channel, medium,
    (SELECT COUNT(*) FROM subscriptions WHERE subscriptions.player = contacts.player) AS browsers FROM contacts";

/// Notifications take the place of whatever was chosen, which is there to fall back on.
fn in_effect(row: &Row, settings: &Settings) -> Result<Channel> {
    let has_phone = match row.get("medium")? {
        Medium::Phone => settings.has_gateway(),
        Medium::Simulator => settings.gateway_kind() == GatewayKind::Simulator,
        Medium::Page => false,
    };
    let chosen = row.get::<Option<_>>("channel")?.unwrap_or(settings.play.channel);
    Ok(if has_phone && row.get::<u32>("browsers")? == 0 { chosen } else { Channel::Web })
}

impl Messaging {
    /// Commits a change to where these players may read, together with word of it to the game.
    pub async fn commit_reading(
        &self,
        mut tx: Tx,
        players: impl IntoIterator<Item = PlayerId>,
    ) -> Result<()> {
        let players = Vec::from_iter(players);
        for &player in &players {
            // So that of two changes at once, the later is the one that the game is left with.
            tx.run(sql!("UPDATE contacts SET channel = channel WHERE player = $1", player)).await?;
            if let Some(row) =
                tx.first(sql!(format!("{READERS} WHERE player = $1"), player)).await?
            {
                let input =
                    Input::SetChannel { player, channel: in_effect(&row, &self.0.settings)? };
                let key = InputKey::new("channel", secrets::token()?.as_str());
                inbox::add(&mut tx, &key, Arrival::at(self.now()), input).await?;
            }
        }
        tx.commit().await?;
        self.0.notifier.ring(Bell::Inbox);
        players.into_iter().for_each(|it| self.0.notifier.pages().refresh(it));
        Ok(())
    }

    /// Tells the game of any whom it has wrong: a newcomer, or after a change of settings everyone.
    pub async fn review_reading(&self, only: Option<PlayerId>) -> Result<()> {
        let query = match only {
            Some(player) => sql!(format!("{READERS} WHERE player = $1"), player),
            None => {
                subscriptions::forget_disallowed(&self.0.db, &self.0.settings.push).await?;
                sql!(format!("{READERS} WHERE player IS NOT NULL"))
            }
        };
        let rows =
            self.0.db.all(query, |row| Ok((row.get("player")?, in_effect(row, &self.0.settings)?)));
        let mut channels = HashMap::<PlayerId, _>::from_iter(rows.await?);
        let wrong = self.0.engine.ask(move |game| {
            channels.retain(|&player, channel| {
                game.player(player).is_some_and(|it| it.channel != *channel)
            });
            Vec::from_iter(channels.into_keys().filter(|_| !game.has_ended()))
        });
        for players in wrong.await?.chunks(200) {
            self.commit_reading(self.0.db.begin().await?, players.to_vec()).await?;
        }
        Ok(())
    }
}
