//! A text has come from a phone. Only a player's goes any further than this.

use anyhow::Result;
use figurines_core::api::traffic::Trouble;
use figurines_core::sms;
use figurines_core::town::Phrase;

use crate::address::{Address, western_digit};
use crate::gateway::Outcome;
use crate::host::Host;
use crate::intake::PhoneText;
use crate::secrets;
use crate::store::{Act, Fate, Letter, Reference};

/// From anyone who has not texted STOP, these are for the game.
const STARTS: [&str; 3] = ["START", "UNSTOP", "YES"];
pub const CODE_DIGITS: u32 = 5;
/// People put a word or two around a code.
const LONGEST_WITH_CODE: usize = 40;
/// Of a text that the gateway takes, and then is too busy to send.
const MOST_RETRIES: u32 = 5;

#[derive(Debug, PartialEq)]
pub enum Sender {
    Player,
    /// They have proved the number of their sign-up.
    Visitor,
    Stranger,
}

/// Returns once all that the text calls for is on disk. `delivery` is the gateway's id for it.
pub async fn receive(host: &Host, from: &Address, delivery: &str, text: String) -> Result<Sender> {
    let store = host.store();
    let is_stop = sms::is_opt_out(&text);
    if is_stop
        || (STARTS.iter().any(|it| it.eq_ignore_ascii_case(text.trim()))
            && store.is_stopped(from).await?)
    {
        set_stopped(host, from, is_stop, delivery).await?;
        return Ok(Sender::Player);
    }
    if let Some(code) = code_in(&text)
        && store.prove(from, &code, host.now()).await?
    {
        host.announce([].into());
        return Ok(Sender::Visitor);
    }
    if host.take_in(PhoneText { from: from.clone(), delivery: delivery.to_owned(), text }).await? {
        return Ok(Sender::Player);
    }
    if from.number().is_some() && host.settings().gateway.allows(from) {
        let release = host.release().await?;
        let edition = release.edition(&release.language);
        let words = crate::towns::phrases(edition)
            .fill(Phrase::StrangerText, &[("town", &edition.town.about.name)]);
        store.answer_stranger(from, &words, host.now()).await?;
        host.wake_outbox();
    }
    Ok(Sender::Stranger)
}

/// Takes a gateway's report on a text that it was given.
pub async fn report(host: &Host, reference: Reference, outcome: Outcome) -> Result<()> {
    let is_opt_out = outcome == Outcome::OptedOut;
    if let Outcome::Misconfigured(why) = &outcome {
        let words = format!("The SMS gateway takes texts and then fails them: {why}.");
        host.vitals().raise(Trouble::Gateway, words, host.now());
    }
    let retries = if matches!(outcome, Outcome::Missed(_)) { 1 } else { MOST_RETRIES };
    let fate = match outcome {
        Outcome::Later(why) | Outcome::Missed(why) if reference.round < retries => {
            host.store().requeue(reference, &why, host.now()).await?;
            host.wake_outbox();
            return Ok(());
        }
        Outcome::Accepted => Fate::Sent,
        Outcome::Delivered => Fate::Delivered,
        Outcome::OptedOut => Fate::Withheld("the carrier has had STOP from them"),
        Outcome::Unknown(why)
        | Outcome::Later(why)
        | Outcome::Missed(why)
        | Outcome::Refused(why)
        | Outcome::Misconfigured(why) => Fate::Failed(why),
    };
    let Some(letter) = host.store().report(reference, fate, host.now()).await? else {
        return Ok(());
    };
    if is_opt_out {
        note_opt_out(host, &letter).await?;
    }
    host.wake_engine();
    host.announce(letter.ticket.player.into_iter().collect());
    Ok(())
}

/// The carrier has had a STOP that never came here.
pub async fn note_opt_out(host: &Host, letter: &Letter) -> Result<()> {
    let Some(to) = &letter.to else { return Ok(()) };
    set_stopped(host, to, true, &letter.reference().to_string()).await
}

async fn set_stopped(host: &Host, address: &Address, is_stopped: bool, cause: &str) -> Result<()> {
    let player = host.store().player_at(address).await?;
    let id =
        secrets::digest(&format!("{player:?} {cause}")).try_into().map_err(anyhow::Error::msg)?;
    let act =
        Act::new("A phone", if is_stopped { "texted STOP" } else { "texted START" }, host.now())?;
    host.store().set_stopped(address, is_stopped, &Act { id, ..act.to(player) }).await
}

fn code_in(text: &str) -> Option<String> {
    use unicode_normalization::UnicodeNormalization;
    let text = Some(text).filter(|text| text.chars().count() <= LONGEST_WITH_CODE)?;
    let digits: String = text.nfkc().map(western_digit).filter(char::is_ascii_digit).collect();
    (digits.len() == CODE_DIGITS as usize).then_some(digits)
}
