//! Gives requests their ids, so that a double tap or a retry has its effect once.

use figurines_core::protocol::Token;

/// The second tap of a double tap may come after a quick answer.
const DOUBLE_TAP_MILLIS: f64 = 600.0;

#[derive(Default)]
pub struct Attempts(Option<Attempt>);

struct Attempt {
    id: Token,
    json: String,
    verdict: Verdict,
}

#[derive(Clone, Copy)]
pub enum Verdict {
    /// The server may or may not have acted.
    Unknown,
    Refused,
    Accepted {
        at: f64,
    },
}

impl Attempts {
    /// The id to send a request with, or none for a double tap. `json` is the request under an id.
    pub fn begin(
        &mut self,
        json: &dyn Fn(&Token) -> String,
        fresh: Token,
        now: f64,
    ) -> Option<Token> {
        let id = match self.0.as_ref().filter(|last| last.json == json(&last.id)) {
            Some(Attempt { verdict: Verdict::Accepted { at }, .. })
                if now - at < DOUBLE_TAP_MILLIS =>
            {
                return None;
            }
            Some(Attempt { verdict: Verdict::Unknown, id, .. }) => id.clone(),
            _ => fresh,
        };
        self.0 = Some(Attempt { json: json(&id), id: id.clone(), verdict: Verdict::Unknown });
        Some(id)
    }

    pub fn conclude(&mut self, verdict: Verdict) {
        if let Some(last) = &mut self.0 {
            last.verdict = verdict;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Sends "go" with id 1, and then `words` with id 2 on offer.
    fn second_id(verdict: Verdict, words: &str, now: f64) -> Option<Token> {
        let mut attempts = Attempts::default();
        attempts.begin(&|id| format!("{} go", id.as_str()), Token::from_bits(1), 0.0);
        attempts.conclude(verdict);
        attempts.begin(&|id| format!("{} {words}", id.as_str()), Token::from_bits(2), now)
    }

    #[test]
    fn an_unanswered_request_keeps_its_id() {
        assert_eq!(second_id(Verdict::Unknown, "go", 60_000.0), Some(Token::from_bits(1)));
    }

    #[test]
    fn a_double_tap_is_dropped_but_a_later_repeat_is_new() {
        let accepted = Verdict::Accepted { at: 100.0 };
        assert_eq!(second_id(accepted, "go", 300.0), None);
        assert_eq!(second_id(accepted, "go", 900.0), Some(Token::from_bits(2)));
    }

    #[test]
    fn a_refused_or_changed_request_is_new_at_once() {
        assert_eq!(second_id(Verdict::Refused, "go", 1.0), Some(Token::from_bits(2)));
        assert_eq!(second_id(Verdict::Unknown, "look", 1.0), Some(Token::from_bits(2)));
    }
}
