//! A text has come from a phone. Only a player's goes any further than this.

use anyhow::Result;
use figurines_core::ids::{LanguageId, PlayerId};
use figurines_core::parser::{MAX_TEXT_LENGTH, Preference};
use figurines_core::time::WallTime;
use figurines_core::town::Phrase;

use crate::address::{Address, western_digit};
use crate::gateway::{Incoming, Outcome};
use crate::host::Host;
use crate::intake::PhoneText;
use crate::outbox::Suspension;
use crate::secrets;
use crate::store::{Act, Asking, Fact, Fate, InputKey, Letter, Proof, Reference, Setback};

pub const CODE_DIGITS: u32 = 5;
/// People put a word or two around a code.
const LONGEST_WITH_CODE: usize = 40;
/// Of a text that the gateway takes, and then is too busy to send.
const MOST_RETRIES: u32 = 5;
/// That one text may set off, each after others have been seen to go.
const MOST_SUSPENSIONS: u32 = 2;

#[derive(Debug, PartialEq)]
pub enum Sender {
    Known,
    Stranger,
}

/// How a gateway's text was learnt of.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Way {
    Webhook,
    /// From the gateway's list, which has texts that have been seen to already.
    List,
    /// From that list, of the time that a restore has lost. Only STOP and START still count.
    LostTime,
}

impl PhoneText {
    /// It gives no number away, as the gateway's id is kept nowhere.
    fn key(&self) -> String {
        secrets::digest(&format!("{} {}", self.from.reveal(), self.delivery))
    }
}

/// Returns once all that the text calls for is on disk.
pub async fn from_gateway(host: &Host, incoming: Incoming, way: Way) -> Result<()> {
    let Incoming { id, from, words, sent, preference } = incoming;
    // A sender that is no number, such as a carrier's name, cannot be a player or be answered.
    let Some(from) = Address::from_gateway(&from, host.settings().region()) else { return Ok(()) };
    let (text, now) = (words.chars().take(MAX_TEXT_LENGTH).collect(), host.now());
    let text = PhoneText { from, delivery: id, text, sent: sent.map_or(now, |it| it.min(now)) };
    if way == Way::Webhook || !host.store().was_heard(&text.key()).await? {
        sort(host, text, preference, way).await?;
    }
    Ok(())
}

/// The same for a simulated text.
pub async fn receive(host: &Host, from: &Address, delivery: &str, text: String) -> Result<Sender> {
    let text =
        PhoneText { from: from.clone(), delivery: delivery.to_owned(), text, sent: host.now() };
    sort(host, text, None, Way::Webhook).await
}

async fn sort(host: &Host, text: PhoneText, given: Option<Preference>, way: Way) -> Result<Sender> {
    let (store, key) = (host.store(), text.key());
    let preference = given.or_else(|| host.release().preference_in(&text.text));
    if way == Way::LostTime && !matches!(preference, Some(Preference::Stop | Preference::Start)) {
        return Ok(Sender::Known);
    }
    let sender =
        if see_to_consent(host, &text, preference).await? || see_to_proof(host, &text).await? {
            Sender::Known
        } else {
            let from = text.from.clone();
            if way == Way::LostTime || host.take_in(text).await? {
                return Ok(Sender::Known);
            } else if way == Way::Webhook {
                // One in the list may be from someone who has been erased since.
                answer_stranger(host, &from).await?;
            }
            Sender::Stranger
        };
    store.note_heard(&key, host.now()).await.map(|()| sender)
}

/// Says whether the text was about being texted, and so is not for the game.
async fn see_to_consent(
    host: &Host,
    text: &PhoneText,
    preference: Option<Preference>,
) -> Result<bool> {
    let (store, from, answer) = (host.store(), &text.from, host.release().yes_or_no(&text.text));
    if preference.is_none() && answer.is_none() {
        return Ok(false);
    } else if store.was_heard(&text.key()).await? {
        return Ok(true);
    } else if let Some(player) = store.player_at(from).await?
        && store.has_input(&InputKey::text(player, &text.delivery)).await?
    {
        // A repeat of a YES that went to the game is no answer to a question asked since.
        return Ok(true);
    }
    let is_stopped = match (preference, answer) {
        (Some(Preference::Stop), _) => true,
        (Some(Preference::Start), _) if store.is_stopped(from).await? => false,
        (_, Some(is_yes)) if store.is_asked(from, host.now()).await? => match is_yes {
            true => true,
            false => return store.drop_question(from).await.map(|()| true),
        },
        // A simulated phone shows only the game's own texts.
        (Some(Preference::MaybeStop), _) if from.number().is_some() => {
            let language = language_of(host, store.player_at(from).await?).await?;
            let question =
                host.settings().signed(Phrase::StopQuestion, host.release().edition(&language));
            let asking = store.ask_about_stopping(from, &question, &text.text, host.now()).await?;
            host.wake_outbox();
            host.announce([].into());
            return Ok(asking == Asking::Done);
        }
        _ => return Ok(false),
    };
    set_stopped(host, from, is_stopped, text.sent, &text.delivery).await.map(|()| true)
}

/// Says whether the text was the code of a sign-up.
async fn see_to_proof(host: &Host, text: &PhoneText) -> Result<bool> {
    let Some(code) = code_in(&text.text) else { return Ok(false) };
    let Some(proof) = host.store().prove(&text.from, &code, host.now()).await? else {
        return Ok(false);
    };
    if let Proof::New(entry) = proof {
        let language =
            entry.registration.language.unwrap_or_else(|| host.release().language.clone());
        greet(host, &text.from, &language).await?;
    }
    host.announce([].into());
    Ok(true)
}

/// The first text to a number says who it is from and how to stop. It also finds out, while the
/// visitor is still at the desk, whether the carrier blocks texts after an earlier STOP.
pub async fn greet(host: &Host, to: &Address, language: &LanguageId) -> Result<()> {
    if to.number().is_some() {
        let words = host.settings().signed(Phrase::FirstText, host.release().edition(language));
        host.store().greet(to, &words, host.now()).await?;
        host.wake_outbox();
    }
    Ok(())
}

/// With no player, the town's own.
pub async fn language_of(host: &Host, player: Option<PlayerId>) -> Result<LanguageId> {
    host.ask(move |game| {
        let own = player.and_then(|it| game.player(it)).map(|it| &it.profile.language);
        own.unwrap_or(&game.release().language).clone()
    })
    .await
}

async fn answer_stranger(host: &Host, from: &Address) -> Result<()> {
    if from.number().is_some() && host.settings().vet(from).is_ok() {
        let words = host.settings().signed(Phrase::StrangerText, &host.release());
        host.store().answer_stranger(from, &words, host.now()).await?;
        host.wake_outbox();
    }
    Ok(())
}

/// Takes a gateway's word on a text that it was given.
pub async fn report(host: &Host, reference: Reference, outcome: Outcome) -> Result<()> {
    let (store, now) = (host.store(), host.now());
    let setback = match &outcome {
        Outcome::Queued | Outcome::Stuck(_) => return Ok(()),
        // While other texts go, the fault may be only this one's.
        Outcome::Misconfigured(why) => {
            match store.fact::<Option<Suspension>>(Fact::Suspension).await?.flatten() {
                Some(_) => Some((Setback::OfTheGateway, why)),
                None => Some((Setback::OfItsOwn { most: MOST_SUSPENSIONS }, why)),
            }
        }
        Outcome::Barred(why) => {
            crate::outbox::alert_barred(host, why);
            Some((Setback::OfItsOwn { most: 1 }, why))
        }
        Outcome::Missed(why) => Some((Setback::OfItsOwn { most: 1 }, why)),
        Outcome::Later(why) => Some((Setback::OfItsOwn { most: MOST_RETRIES }, why)),
        _ => None,
    };
    if let Outcome::Misconfigured(why) = &outcome {
        store.set_fact(Fact::Suspension, &Suspension { why: why.clone(), at: now }).await?;
    }
    if let Some((setback, why)) = setback
        && store.requeue(reference, setback, why, now).await?
    {
        host.wake_outbox();
        host.announce([].into());
        return Ok(());
    }
    let is_opt_out = outcome == Outcome::OptedOut;
    let fate = match outcome {
        Outcome::Accepted => Fate::Sent,
        Outcome::Delivered => Fate::Delivered,
        Outcome::OptedOut => Fate::Withheld("the carrier has had STOP from them"),
        failure => Fate::Failed(failure.fault().unwrap_or_default()),
    };
    let Some(letter) = store.report(reference, fate, now).await? else { return Ok(()) };
    if is_opt_out {
        note_opt_out(host, &letter).await?;
    }
    if letter.queued_until.is_some() {
        host.wake_outbox();
    }
    host.wake_engine();
    host.announce(letter.ticket.player.into_iter().collect());
    Ok(())
}

/// The carrier has had a STOP that never came here.
pub async fn note_opt_out(host: &Host, letter: &Letter) -> Result<()> {
    let Some(to) = &letter.to else { return Ok(()) };
    // A START that has come since the text was tried has lifted the block.
    let tried = letter.attempted_at.max(letter.at);
    set_stopped(host, to, true, tried, &letter.reference().to_string()).await
}

async fn set_stopped(
    host: &Host,
    address: &Address,
    is_stopped: bool,
    sent: WallTime,
    cause: &str,
) -> Result<()> {
    let player = host.store().player_at(address).await?;
    let id =
        secrets::digest(&format!("{player:?} {cause}")).try_into().map_err(anyhow::Error::msg)?;
    let act =
        Act::new("A phone", if is_stopped { "texted STOP" } else { "texted START" }, host.now())?;
    host.store().set_stopped(address, is_stopped, sent, &Act { id, ..act.to(player) }).await?;
    host.write_ledger().await;
    host.wake_outbox();
    host.announce(player.into_iter().collect());
    Ok(())
}

fn code_in(text: &str) -> Option<String> {
    use unicode_normalization::UnicodeNormalization;
    let text = Some(text).filter(|text| text.chars().count() <= LONGEST_WITH_CODE)?;
    let digits: String = text.nfkc().map(western_digit).filter(char::is_ascii_digit).collect();
    (digits.len() == CODE_DIGITS as usize).then_some(digits)
}
