//! A simulated phone's texts, from their writing until the server shows them.

use std::collections::VecDeque;

use figurines_core::protocol::SimulatedText;

#[derive(Default)]
pub struct Unsent {
    /// In the order of writing.
    pub shown: Vec<SimulatedText>,
    /// Those that the server has yet to answer. One goes at a time, so they are played in order.
    queue: VecDeque<SimulatedText>,
}

impl Unsent {
    /// Gives whether sending must start, as no other text is under way.
    pub fn push(&mut self, text: SimulatedText) -> bool {
        self.shown.push(text.clone());
        self.queue.push_back(text);
        self.queue.len() == 1
    }

    /// The same text until it is answered. A retry keeps its id, so it counts once.
    pub fn due(&self) -> Option<SimulatedText> {
        self.queue.front().cloned()
    }

    pub fn acknowledge(&mut self) {
        self.queue.pop_front();
    }

    pub fn refuse(&mut self) {
        if let Some(refused) = self.queue.pop_front() {
            self.shown.retain(|it| it.id != refused.id);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use figurines_core::protocol::Token;

    fn text(id: &str) -> SimulatedText {
        SimulatedText { id: id.into(), from: Token::from_bits(1), text: "look".into() }
    }

    #[test]
    fn texts_go_one_at_a_time_and_stay_shown_once_acknowledged() {
        let mut unsent = Unsent::default();
        assert_eq!(["a", "b"].map(|id| unsent.push(text(id))), [true, false]);
        assert_eq!([unsent.due(), unsent.due()], [Some(text("a")), Some(text("a"))]);
        unsent.acknowledge();
        assert_eq!(unsent.due(), Some(text("b")));
        unsent.acknowledge();
        assert_eq!(unsent.due(), None);
        assert_eq!(unsent.shown, [text("a"), text("b")]);
        assert!(unsent.push(text("c")));
    }

    #[test]
    fn a_refused_text_goes_and_does_not_hold_up_the_next() {
        let mut unsent = Unsent::default();
        unsent.push(text("a"));
        unsent.push(text("b"));
        unsent.refuse();
        assert_eq!(unsent.shown, [text("b")]);
        assert_eq!(unsent.due(), Some(text("b")));
    }
}
