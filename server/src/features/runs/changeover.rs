//! Putting one run in the place of another, in one transaction, while no engine of this server runs.

use std::sync::Arc;

use anyhow::Result;
use figurines_core::protocol::runs::RunId;
use figurines_core::rules::{Setup, StaffAction};
use figurines_core::run::{Input, RecordKind, Run};
use figurines_core::time::{Span, WallTime};
use figurines_core::town::{Release, Schedule, Town};
use serde::{Deserialize, Serialize};

use crate::clock::Clock;
use crate::db::{Act, Db, Fact, SECRET, Tx, scrubbing, sql};
use crate::engine::{Arrival, InputKey, inbox, state};
use crate::features::calendar::{self, BASIS, Basis, REMAKE};
use crate::features::{play, studio, table};
use crate::messaging::contacts::ContactRole;
use crate::messaging::old_stops;
use crate::messaging::outbox::holds;
use crate::settings::{Planned, Settings};
use crate::towns::BASES;

pub(super) const PENDING: Fact<Option<Changeover>> = Fact::named("changeover");

/// What belongs to a run's players, beyond the engine's own tables and the contacts.
const OF_PLAYERS: [&str; 10] = [
    "subscriptions",
    "needs",
    "misunderstood",
    "proposals",
    "screen",
    "codes",
    "spending",
    "erasures",
    "members",
    "parties",
];

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Changeover {
    pub from: RunId,
    pub to: Next,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Next {
    /// The same run anew, which nobody has joined, with this town or its own.
    Remade(Option<Box<Town>>),
    Rehearsal(Span),
    AfterRehearsal,
    /// It waits until the keepsakes have been put away.
    AfterEnding {
        are_keepsakes_kept: bool,
    },
}

impl Next {
    fn needs_an_empty_run(&self) -> bool {
        matches!(self, Self::Remade(_) | Self::Rehearsal(_))
    }
}

impl Changeover {
    pub(super) fn is_ready(&self) -> bool {
        self.to != Next::AfterEnding { are_keepsakes_kept: false }
    }

    /// Says whether it is the only one that has been called for.
    pub async fn call_for(self, tx: &mut Tx) -> Result<bool> {
        PENDING.change(tx, |it| it.is_none().then(|| *it = Some(self)).is_some()).await
    }
}

/// Carries out the changeover that has been called for, if one has. Any server may be the one to.
pub async fn change_over(db: &Db, settings: &Settings, clock: &Clock) -> Result<()> {
    let from = RunId(state::created_at(db).await?);
    let remade = REMAKE.get(db).await?.then_some(Changeover { from, to: Next::Remade(None) });
    let Some(changeover) = PENDING.get(db).await?.or(remade).filter(Changeover::is_ready) else {
        return Ok(());
    };
    let old = state::load(db).await?.run;
    let before = BASIS.get(db).await?;
    let now = clock.now().max(from.0 + Span::from_millis(1));
    let made = successor(&old, &before, &changeover.to, settings, now);
    let mut tx = db.begin().await?;
    state::fence_out(&mut tx).await?;
    if tx.value(sql!("SELECT created_at FROM run")).await? != Some(from) {
        return Ok(());
    }
    PENDING.clear(&mut tx).await?;
    REMAKE.clear(&mut tx).await?;
    let players = sql!("SELECT 1 FROM records WHERE kind = $1 LIMIT 1", RecordKind::Player.name());
    let has_been_joined = changeover.to.needs_an_empty_run() && tx.has(players).await?;
    let (mut run, planned) = match made {
        Ok(made) if !has_been_joined && changeover.from == from => made,
        other => {
            let why = other.err().map_or("someone had just joined".to_owned(), |it| it.to_string());
            return Act::new("The server", format!("kept the run as it was: {why}"), now)?
                .commit(tx)
                .await;
        }
    };
    if matches!(changeover.to, Next::AfterEnding { .. }) {
        play::hand_down_passes(&mut tx, from).await?;
    }
    clear_away(&mut tx, &changeover.to).await?;
    state::replace(&mut tx, &mut run).await?;
    if run.release_id() != old.release_id() {
        studio::draft::start_again(&mut tx, run.release().authored()).await?;
    }
    // What staff have taught the game and how they have paced it are part of the set-up.
    let own = before.set_aside.as_ref().unwrap_or(old.tuning());
    let tuning = match before.planned.filter(|it| it.schedule.id == planned.schedule.id) {
        Some(was) => calendar::retuned(own, &was.schedule.tuning, &planned.schedule.tuning)?,
        None => planned.schedule.tuning.clone(),
    };
    let set_aside = matches!(changeover.to, Next::Rehearsal(_)).then(|| tuning.clone());
    let is_own = set_aside.is_none() && tuning != *run.tuning();
    let taught = old.taught().iter().cloned().map(StaffAction::Teach);
    let carried = taught.chain(is_own.then(|| StaffAction::Tune(Box::new(tuning))));
    for (nth, action) in Vec::from_iter(carried).into_iter().enumerate() {
        inbox::add(&mut tx, &InputKey::new("carried", nth), Arrival::at(now), Input::Staff(action))
            .await?;
    }
    BASIS.change(&mut tx, |it| *it = Basis { planned: Some(planned), set_aside }).await?;
    tx.commit().await
}

fn successor(
    old: &Run,
    basis: &Basis,
    to: &Next,
    settings: &Settings,
    now: WallTime,
) -> Result<(Run, Planned)> {
    let mut id = old.release_id();
    let mut release = old.release().clone();
    if let Next::Remade(Some(town)) = to {
        release = Arc::new(Release::published((**town).clone(), &BASES));
        id.0 += 1;
    }
    let planned = basis.plan(old, settings, &release)?;
    let run = match *to {
        Next::Rehearsal(length) => {
            let nearest = release
                .town
                .schedules
                .iter()
                .min_by_key(|it| it.open_time().millis().abs_diff(length.millis()));
            // A host rehearses their own part, and their own variant.
            let usual = Some(&planned.schedule)
                .filter(|it| it.hosted)
                .or(nearest)
                .cloned()
                .unwrap_or_default();
            let length = usual.hosted_length().unwrap_or(length);
            let schedule =
                Schedule { lasts: Some(length), hosted: usual.hosted, ..Schedule::default() };
            let calendar =
                Planned { schedule, closures: Vec::new(), ..planned.clone() }.calendar(now)?;
            let tuning = usual.tuning.clone().quickened(length, usual.open_time());
            Run::new(release, Setup { calendar, tuning, seed: crate::secrets::random_seed()?, now })
        }
        _ => settings.new_run(release, now)?,
    };
    Ok((run.on_release(id), planned))
}

async fn clear_away(tx: &mut Tx, to: &Next) -> Result<()> {
    for table in OF_PLAYERS {
        tx.run(sql!(format!("DELETE FROM {table}"))).await?;
    }
    tx.run(sql!("DELETE FROM passes WHERE player IS NOT NULL")).await?;
    // Figurines' numbers are given out again, and an old card must not open a new player's page.
    tx.run(sql!("UPDATE audit SET player = NULL WHERE player IS NOT NULL")).await?;
    SECRET.clear(tx).await?;
    table::clear(tx).await?;
    holds::TROUBLES.clear(tx).await?;
    if to.needs_an_empty_run() {
        // Whoever is waiting at the desk goes on waiting.
        return tx.run(sql!("UPDATE contacts SET input = NULL")).await.map(drop);
    }
    old_stops::remember(tx).await?;
    for table in ["sign_ups", "notes", "stops"] {
        tx.run(sql!(format!("DELETE FROM {table}"))).await?;
    }
    tx.run(sql!("DELETE FROM contacts WHERE role <> $1", ContactRole::Duty)).await?;
    scrubbing::call_for(tx).await
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A new table must not carry one run's players into the next by mistake.
    #[tokio::test]
    async fn a_changeover_knows_of_every_table() {
        let engines =
            "run releases records inputs events outbox packs checkpoint checkpoint_records";
        let cleared_with_care = "contacts sign_ups notes stops passes audit facts";
        let kept = "_sqlx_migrations accounts declined draft replaced heard stopped_numbers \
            past_runs keepsakes keepsake_passes";
        let folder = tempfile::tempdir().unwrap();
        let db = Db::in_folder(folder.path()).await.unwrap();
        let tables = sql!("SELECT name FROM sqlite_master WHERE type = 'table'");
        let mut tables: Vec<String> = db.all(tables, |row| row.get("name")).await.unwrap();
        let known = [engines, cleared_with_care, kept]
            .into_iter()
            .flat_map(|it| it.split(' '))
            .chain(OF_PLAYERS);
        tables.retain(|table| !known.clone().any(|it| it == table));
        assert_eq!(tables, [""; 0]);
    }
}
