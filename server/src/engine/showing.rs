//! Telling open pages of steps that have been committed.

use figurines_core::protocol::{Direction, Line};
use figurines_core::run::Input;

use super::commit::Step;
use crate::notifier::{Change, Notifier};

pub fn announce(notifier: &Notifier, steps: &[Step]) {
    let pages = notifier.pages();
    for step in steps {
        if let Some(&Input::Text { player, ref text, received }) = step.entry.input() {
            match step.key.as_ref().and_then(|it| it.delivery.as_ref()) {
                Some(id) => pages.tell(player, |it| {
                    let game = step.outcome.events.last().map(|event| event.game);
                    it.sent.push(Line {
                        game,
                        ..Line::new(id.clone(), Direction::In, received, text.clone())
                    });
                }),
                // A follower's journal does not say which line it is.
                None => pages.refresh(player),
            }
        }
        for text in &step.outcome.texts {
            pages.tell(text.player, |it| it.written.push(text.clone()));
        }
    }
    let events = || steps.iter().flat_map(|step| &step.outcome.events);
    let change = Change {
        players: events().flat_map(|it| it.player.iter().chain(&it.witnesses)).copied().collect(),
        is_on_the_table: events().any(|it| it.player.is_none() || it.what.shows_on_the_table()),
    };
    change.players.iter().for_each(|&it| pages.nudge(it));
    notifier.announce_change(change);
}
