//! Texts that the game did not understand, and those that operators would have it learn.

use anyhow::Result;
use figurines_core::protocol::statistics::{
    Dismiss, GetProposals, GetUnanswered, GetWords, Misunderstood, Proposal, Propose, Unanswered,
    Words,
};
use figurines_core::rules::Happening;

use crate::db::{Db, Rows, Tx, row, sql};
use crate::engine::{Commit, EngineHandle};
use crate::http::{Answer, Caller};

const LOOKED_AT: u32 = 5_000;
/// Of the different texts among those.
const GROUPED: u32 = 1_000;
const LISTED: usize = 20;
const EXAMPLES: usize = 4;
const QUESTIONS_LISTED: u32 = 100;
const PROPOSALS_LISTED: u32 = 200;

pub async fn on_commit(tx: &mut Tx, commit: &Commit<'_>) -> Result<()> {
    let mut rows = Rows::new("misunderstood (event, player, text, asked_of)", "");
    for event in commit.events() {
        let (text, asked_of) = match &event.what {
            Happening::NotUnderstood { text, .. } | Happening::UnknownName { text } => (text, None),
            Happening::Stumped { character, words } => (words, Some(character.as_str())),
            _ => continue,
        };
        rows.push(row![event.id, event.player, text.to_lowercase(), asked_of]);
    }
    rows.insert(tx).await.map(drop)
}

/// In groups. What the game has since been taught is left out.
pub async fn commonest(db: &Db, engine: &EngineHandle) -> Answer<Vec<Misunderstood>> {
    let query = "SELECT text, COUNT(*) AS times
         FROM (SELECT event, text FROM misunderstood WHERE asked_of IS NULL ORDER BY event DESC LIMIT $1) AS latest
         WHERE text <> ''
         GROUP BY text ORDER BY COUNT(*) DESC, MAX(event) DESC LIMIT $2";
    let texts = db
        .all(sql!(query, LOOKED_AT, GROUPED), |row| Ok((row.get("text")?, row.get("times")?)))
        .await?;
    let proposed =
        db.all(sql!("SELECT text FROM proposals"), |row| row.get::<String>("text")).await?;
    let lexicon = engine.ask(|game| game.lexicon().clone()).await?;
    // Reading them all again takes long enough to hold up webhooks.
    let groups = tokio::task::spawn_blocking(move || lexicon.group_by_likeness(texts)).await;
    let groups = groups.map_err(anyhow::Error::from)?.into_iter().take(LISTED).map(|group| {
        let alike = Vec::from_iter(group.texts.iter().take(EXAMPLES).map(|(text, _)| text.clone()));
        Misunderstood {
            text: alike.first().cloned().unwrap_or_default(),
            times: group.times(),
            is_proposed: group.texts.iter().any(|(text, _)| proposed.contains(text)),
            alike,
            words: group.words,
            guess: group.guess,
        }
    });
    Ok(groups.collect())
}

pub async fn words(engine: EngineHandle, _: GetWords) -> Answer<Words> {
    Ok(engine.ask(|game| Words::of(game)).await?)
}

pub async fn unanswered(db: Db, _: GetUnanswered) -> Answer<Vec<Unanswered>> {
    let query = "SELECT asked_of, text, COUNT(*) AS times FROM
         (SELECT event, text, asked_of FROM misunderstood WHERE asked_of IS NOT NULL ORDER BY event DESC LIMIT $1)
         AS latest GROUP BY asked_of, text ORDER BY COUNT(*) DESC, MAX(event) DESC LIMIT $2";
    let questions = db.all(sql!(query, LOOKED_AT, QUESTIONS_LISTED), |row| {
        let character = row.get::<String>("asked_of")?.as_str().into();
        Ok(Unanswered { character, words: row.get("text")?, times: row.get("times")? })
    });
    Ok(questions.await?)
}

/// Only a text that some player has sent can be proposed.
pub async fn propose(db: Db, caller: Caller, Propose { text }: Propose) -> Answer<()> {
    let act = caller.act("proposed an alias")?;
    let insert = "INSERT INTO proposals (text, proposer, at) SELECT text, $1, $2 FROM misunderstood
        WHERE text = $3 LIMIT 1 ON CONFLICT DO NOTHING";
    let mut tx = db.begin().await?;
    if tx.run(sql!(insert, act.line.by, act.line.at, text)).await? == 1 {
        act.commit(tx).await?;
    }
    Ok(())
}

pub async fn proposals(db: Db, _: GetProposals) -> Answer<Vec<Proposal>> {
    let query = "SELECT text, proposer, at FROM proposals ORDER BY at DESC LIMIT $1";
    let proposals = db.all(sql!(query, PROPOSALS_LISTED), |row| {
        Ok(Proposal { text: row.get("text")?, by: row.get("proposer")?, at: row.get("at")? })
    });
    Ok(proposals.await?)
}

pub async fn dismiss(db: Db, Dismiss { text }: Dismiss) -> Answer<()> {
    Ok(db.run(sql!("DELETE FROM proposals WHERE text = $1", text)).await.map(drop)?)
}
