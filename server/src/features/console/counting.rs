//! What an order would send, and to whom, before it is given.

use std::collections::BTreeMap;

use figurines_core::narrator::TextKind;
use figurines_core::protocol::console::{Estimate, GetEstimate, Reach, Recipients, TryOrder};
use figurines_core::rules::{Rejection, staff_text};
use figurines_core::sms;

use super::orders::{given, interpret};
use crate::engine::EngineHandle;
use crate::http::Answer;
use crate::messaging::Messaging;
use crate::messaging::outbox::reach::Intended;

pub async fn estimate(
    engine: EngineHandle,
    messaging: Messaging,
    call: GetEstimate,
) -> Answer<Estimate> {
    let GetEstimate { to, text, translations, speaker } = call;
    let release = engine.release();
    let text = if text.trim().is_empty() { String::new() } else { staff_text(&text)? };
    let translations = given(translations, &release)?;
    let as_read_in = |language| {
        let edition = release.edition(language);
        let text = translations.get(language).unwrap_or(&text);
        let speaker =
            speaker.as_ref().and_then(|it| edition.character(it)).filter(|_| !text.is_empty());
        speaker.map_or_else(|| text.clone(), |it| edition.as_said_by(it, text))
    };
    let kind =
        if matches!(to, Recipients::Player(_)) { TextKind::Staff } else { TextKind::Broadcast };
    let readers = engine.ask(move |game| {
        let players = to.players(game).into_iter();
        Vec::from_iter(
            players.filter_map(|id| Some((id, game.player(id)?.profile.language.clone()))),
        )
    });
    let readers = readers.await?;
    let mut languages = BTreeMap::new();
    let mut lengths = BTreeMap::new();
    let texts = Vec::from_iter(readers.iter().map(|(player, language)| {
        *languages.entry(language.clone()).or_default() += 1;
        let segments =
            lengths.entry(language).or_insert_with(|| sms::segments(&as_read_in(language)));
        Intended { player: *player, kind, segments: *segments }
    }));
    let text = as_read_in(&release.language);
    let reach = messaging.reach(&texts).await?;
    Ok(Estimate {
        size: sms::measure(&text),
        text,
        recipients: texts.len() as u32,
        languages,
        reach,
    })
}

pub async fn try_order(
    engine: EngineHandle,
    messaging: Messaging,
    TryOrder { deed }: TryOrder,
) -> Answer<Reach> {
    let now = engine.now();
    let copied =
        engine.ask(move |run| interpret(deed, run, now).map(|(input, _)| (run.clone(), input)));
    let (copy, input) = copied.await??;
    let played =
        tokio::task::spawn_blocking(move || -> Result<_, Rejection> { copy.try_out(now, &input) });
    let texts = played.await.map_err(anyhow::Error::from)??.into_iter();
    let texts = texts.map(|it| Intended {
        player: it.player,
        kind: it.kind,
        segments: sms::segments(it.prose.as_str()),
    });
    Ok(messaging.reach(&Vec::from_iter(texts)).await?)
}
