//! Bringing a database that has been put back in time up to its ledger.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use figurines_core::rules::{Game, StaffAction};
use figurines_core::run::Input;

use super::erasure;
use crate::db::{Db, VERSION, scrubbing, sql};
use crate::engine::{Hook, play_alone};
use crate::features::moderation;
use crate::messaging::contacts;
use crate::messaging::ledger::{Erased, Ledger};

/// Takes in all that `ledger` knows and the database does not. Of another run's, only its
/// erasures from earlier runs count.
pub async fn apply_ledger(db: &Db, ledger: &Ledger) -> Result<()> {
    let known = Ledger::of(db).await?;
    erase_keepsakes(db, &known, ledger).await?;
    let own = ledger.erased_before.iter().filter(|(run, _)| run.0 == known.run);
    let of_a_later_run = Ledger {
        erased: own.map(|&(_, player)| Erased { player, at: ledger.run, contact: None }).collect(),
        ..known.clone()
    };
    let ledger = if known.run == ledger.run { ledger } else { &of_a_later_run };
    let erased_at: HashMap<_, _> = known.erased.iter().map(|it| (it.player, it.at)).collect();
    let is_known = |it: &Erased| erased_at.get(&it.player).is_some_and(|&at| at >= it.at);
    let erased = Vec::from_iter(ledger.erased.iter().filter(|it| !is_known(it)));
    if !erased.is_empty() {
        // Timers that are overdue are played first, and what they bring may need a person.
        const HOOKS: &[Hook] = &[
            |tx, commit| Box::pin(moderation::on_commit(tx, commit)),
            |tx, commit| Box::pin(erasure::on_commit(tx, commit)),
        ];
        let orders = |game: &Game| {
            let present = erased.iter().filter(|it| is_still_in(game, it));
            let orders = present.map(|it| Input::Staff(StaffAction::Erase { player: it.player }));
            (game.now(), orders.collect())
        };
        play_alone(db, HOOKS, orders).await?;
    }
    let mut tx = db.begin().await?;
    for Erased { player, at, contact } in erased {
        if let Some(contact) = contact {
            contacts::forget(&mut tx, contact).await?;
        }
        let note = "INSERT INTO erasures (player, at, contact, version) VALUES ($1, $2, $3, $4)
             ON CONFLICT (player) DO UPDATE SET at = excluded.at, contact = excluded.contact
             WHERE erasures.at < excluded.at";
        tx.run(sql!(note, player, at, contact, VERSION)).await?;
        scrubbing::call_for(&mut tx).await?;
    }
    let known_stops: HashSet<_> = known.stops.iter().collect();
    for stop in ledger.stops.iter().filter(|it| !known_stops.contains(it)) {
        stop.apply(&mut tx).await?;
    }
    tx.run(sql!("UPDATE run SET spent = $1 WHERE spent < $1", ledger.spent)).await?;
    tx.commit().await
}

async fn erase_keepsakes(db: &Db, known: &Ledger, ledger: &Ledger) -> Result<()> {
    let mut tx = db.begin().await?;
    if known.erased_before != ledger.erased_before {
        for &(run, player) in &ledger.erased_before {
            erasure::erase_keepsakes(&mut tx, run, Some(player)).await?;
        }
    }
    tx.commit().await
}

/// A restored run gives out players' numbers again.
fn is_still_in(game: &Game, erased: &Erased) -> bool {
    game.player(erased.player).is_some_and(|it| !it.is_erased && it.attendance.joined <= erased.at)
}
