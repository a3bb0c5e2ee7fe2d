//! What a player has typed on their page, from then until their story has it.

use figurines_core::protocol::Token;
use figurines_core::rules::LATE;
use figurines_core::time::WallTime;
use serde::{Deserialize, Serialize};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Command {
    /// It is the same at each try, so the command counts once.
    pub id: Token,
    pub text: String,
    /// By the browser's clock.
    pub typed: WallTime,
    /// The question that was open then.
    pub question: Option<String>,
    pub standing: Standing,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Standing {
    New,
    /// It could not be sent when it was typed.
    Held,
    Taken,
    TooLate,
    Refused(String),
}

impl Command {
    pub fn is_due(&self) -> bool {
        matches!(self.standing, Standing::New | Standing::Held)
    }

    /// An "A" that has waited must not answer another question than the one that it was meant for.
    pub fn is_too_late(&self, now: WallTime, question: &Option<String>) -> bool {
        let has_lost_its_question = self.question.is_some() && self.question != *question;
        now - self.typed > LATE || (self.standing == Standing::Held && has_lost_its_question)
    }
}

#[cfg(test)]
mod tests {
    use figurines_core::time::Span;

    use super::*;

    #[test]
    fn a_command_is_too_late_once_it_is_old_or_its_question_has_gone() {
        let typed = WallTime(0);
        let asked = Some("Row, or wade?".to_owned());
        let held = |question| Command {
            id: Token::from_bits(1),
            text: "a".into(),
            typed,
            question,
            standing: Standing::Held,
        };
        assert!(!held(asked.clone()).is_too_late(typed + LATE, &asked));
        assert!(held(asked.clone()).is_too_late(typed + LATE + Span::seconds(1), &asked));
        assert!(held(asked.clone()).is_too_late(typed, &None));
        assert!(held(asked.clone()).is_too_late(typed, &Some("Left, or right?".into())));
        assert!(!held(None).is_too_late(typed, &asked));
    }
}
