//! A text has come from a phone. Only a player's goes any further than this.

use anyhow::Result;

use crate::address::{Address, western_digit};
use crate::host::Host;

pub const CODE_DIGITS: u32 = 5;
/// People put a word or two around a code.
const LONGEST_WITH_CODE: usize = 40;

#[derive(Debug, PartialEq)]
pub enum Sender {
    Player,
    /// They have proved the number of their sign-up.
    Visitor,
    Stranger,
}

/// Returns once all that the text calls for is on disk. `delivery` is the gateway's id for it.
pub async fn receive(host: &Host, from: &Address, delivery: &str, text: String) -> Result<Sender> {
    if let Some(code) = code_in(&text)
        && host.store().prove(from, &code, host.now()).await?
    {
        host.announce([].into());
        return Ok(Sender::Visitor);
    }
    let Some(player) = host.store().player_at(from).await? else { return Ok(Sender::Stranger) };
    host.receive(player, delivery, text).await?;
    Ok(Sender::Player)
}

fn code_in(text: &str) -> Option<String> {
    use unicode_normalization::UnicodeNormalization;
    let text = Some(text).filter(|text| text.chars().count() <= LONGEST_WITH_CODE)?;
    let digits: String = text.nfkc().map(western_digit).filter(char::is_ascii_digit).collect();
    (digits.len() == CODE_DIGITS as usize).then_some(digits)
}
