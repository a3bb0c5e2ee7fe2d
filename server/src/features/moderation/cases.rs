//! What waits for a person, and who is seeing to it. A claim is a browser's, as two tablets may
//! share one account.

use std::collections::BTreeMap;
use std::ops::Range;

use figurines_core::protocol::console::{Case, CaseItem, Claim, GetCase, Need, Settle};
use figurines_core::protocol::word_for;
use figurines_core::rules::{Alert, StaffAction, staff_text};
use figurines_core::run::Input;
use figurines_core::time::Span;

use crate::db::{Db, Query, Tx, scrubbing, sql};
use crate::engine::{Arrival, EngineHandle, InputKey, inbox};
use crate::http::{Answer, Caller, Failure};
use crate::notifier::{Bell, Notifier, Topic};
use crate::secrets;

/// An open page renews its claim well within this.
const CLAIM_LASTS: Span = Span::minutes(2);
const MOST_ITEMS: u32 = 50;
/// The rows of the topic in `$1` and `$2`.
const TOPIC: &str = "kind = $1 AND player IS NOT DISTINCT FROM $2";

/// Of each kind those at these places in its queue, and how many it has in all.
pub async fn waiting(
    db: &Db,
    engine: &EngineHandle,
    viewer: &Caller,
    places: Range<u64>,
) -> Answer<(Vec<Need>, BTreeMap<Alert, u64>)> {
    let query = sql!(
        "SELECT topics.kind, topics.player, total, items, since, words,
                CASE WHEN claimed_until > $1 AND claim <> $2 THEN claimed_by END AS taken_by
         FROM (SELECT kind, player, MIN(id) AS first, COUNT(*) AS items, MIN(at) AS since,
                      COUNT(*) OVER (PARTITION BY kind) AS total,
                      ROW_NUMBER() OVER (PARTITION BY kind ORDER BY MIN(at), player) AS place
               FROM needs GROUP BY kind, player) AS topics
         JOIN needs ON needs.kind = topics.kind AND needs.player IS NOT DISTINCT FROM topics.player AND id = first
         WHERE place > $3 AND place <= $4 ORDER BY since, place",
        viewer.now(), browser(viewer)?, places.start, places.end
    );
    let mut totals = BTreeMap::new();
    let needs = db.all(query, |row| {
        let kind = row.get("kind")?;
        totals.insert(kind, row.get("total")?);
        Ok(Need {
            kind,
            player: row.get("player")?,
            sign_up: None,
            name: String::new(),
            words: row.get("words")?,
            since: row.get("since")?,
            count: row.get("items")?,
            taken_by: row.get("taken_by")?,
        })
    });
    let mut needs = needs.await?;
    let named = engine.ask(move |game| {
        for need in &mut needs {
            let player = need.player.and_then(|it| game.player(it));
            need.name.extend(player.map(|it| it.profile.nickname.as_str()));
        }
        needs
    });
    Ok((named.await?, totals))
}

pub async fn case(db: Db, caller: Caller, GetCase { kind, player }: GetCase) -> Answer<Case> {
    let query = format!(
        "SELECT id, at, words, version, body FROM needs WHERE {TOPIC} ORDER BY id LIMIT $3"
    );
    let items = db.all(sql!(query, kind, player, MOST_ITEMS), |row| {
        Ok(CaseItem {
            id: row.get("id")?,
            at: row.get("at")?,
            words: row.get("words")?,
            evidence: row.body()?,
        })
    });
    let topic = Topic { kind, player };
    Ok(Case { items: items.await?, taken_by: db.value(rival(topic, &caller)?).await? })
}

pub async fn claim(db: Db, caller: Caller, Claim { kind, player, insist }: Claim) -> Answer<()> {
    let mut tx = db.begin().await?;
    take(&mut tx, Topic { kind, player }, &caller, insist).await?;
    Ok(tx.commit().await?)
}

/// Closes the items as far as `up_to`, and puts the reply in the inbox: both or neither.
pub async fn settle(db: Db, notifier: Notifier, caller: Caller, call: Settle) -> Answer<()> {
    let Settle { id, kind, player, up_to, reply } = call;
    let reply = reply.as_deref().map(staff_text).transpose()?.zip(player);
    let verb = if reply.is_some() { "answered" } else { "closed" };
    let did = format!("{verb} a need: {}", word_for(kind).replace('_', " "));
    let act = caller.act(did)?.to(player).with_id(id);
    let mut tx = db.begin().await?;
    if !act.write(&mut tx).await? {
        return Ok(());
    }
    take(&mut tx, Topic { kind, player }, &caller, false).await?;
    let close = format!("DELETE FROM needs WHERE {TOPIC} AND id <= $3");
    if tx.run(sql!(close, kind, player, up_to)).await? == 0 {
        return Err(done());
    }
    if let Some((text, player)) = reply {
        let reply = Input::Staff(StaffAction::Write { player, text, speaker: None });
        inbox::add(&mut tx, &InputKey::order(&act.id), Arrival::at(caller.now()), reply).await?;
    }
    if kind == Alert::Report {
        // Its evidence may have been all that was left of someone erased.
        scrubbing::call_for_again(&mut tx).await?;
    }
    tx.commit().await?;
    notifier.ring(Bell::Inbox);
    Ok(())
}

async fn take(tx: &mut Tx, topic: Topic, caller: &Caller, insists: bool) -> Answer<()> {
    let Topic { kind, player } = topic;
    // On PostgreSQL this locks the rows, so that of two operators the second sees the first's claim.
    if tx.run(sql!(format!("UPDATE needs SET at = at WHERE {TOPIC}"), kind, player)).await? == 0 {
        return Err(done());
    }
    if let Some(name) = tx.value::<String>(rival(topic, caller)?).await?.filter(|_| !insists) {
        return Err(Failure::conflict(format!("{name} is seeing to this")));
    }
    let claim =
        format!("UPDATE needs SET claim = $3, claimed_by = $4, claimed_until = $5 WHERE {TOPIC}");
    let name = &caller.session()?.account.name;
    tx.run(sql!(claim, kind, player, browser(caller)?, name, caller.now() + CLAIM_LASTS)).await?;
    Ok(())
}

/// The query for the name of anyone else who has a claim.
fn rival(topic: Topic, of: &Caller) -> Answer<Query> {
    let query = format!(
        "SELECT claimed_by FROM needs WHERE {TOPIC} AND claimed_until > $3 AND claim <> $4"
    );
    Ok(sql!(query, topic.kind, topic.player, of.now(), browser(of)?))
}

fn browser(caller: &Caller) -> Answer<String> {
    Ok(secrets::hash(&caller.session()?.token))
}

fn done() -> Failure {
    Failure::conflict("someone has already seen to this")
}
