//! Which words a person should look at before a room does. It knows mostly English.

use rustrict::{CensorStr, Type};

/// The filter also finds rude words that run across two sentences, so its finding must hold for
/// one word or one clause as well.
pub fn is_rude(text: &str) -> bool {
    let is_strong = |clause: &str| clause.is(Type::INAPPROPRIATE & Type::MODERATE_OR_HIGHER);
    text.is_inappropriate()
        && (text.split_whitespace().any(CensorStr::is_inappropriate)
            || text.split([',', '.', '?', '!']).any(is_strong))
}

#[cfg(test)]
mod tests {
    use super::is_rude;

    #[test]
    fn disguises_are_seen_through_but_sentences_are_not_run_together() {
        assert!(["s.h.i.t", "f u c k off", "kill yourself"].into_iter().all(is_rude));
        assert!(
            !["I can swim, a bit. Can you?", "We came in August. It rained."]
                .into_iter()
                .any(is_rude)
        );
    }
}
