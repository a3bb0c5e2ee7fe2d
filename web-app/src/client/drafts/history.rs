//! Undo and redo.

use figurines_core::town::draft::{Item, Key};

const MOST_STEPS: usize = 200;

#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
}

#[derive(Clone, Copy)]
pub enum UndoOrRedo {
    Undo,
    Redo,
}

#[derive(Clone)]
pub struct Replacement {
    pub key: Key,
    pub before: Option<Item>,
    pub after: Option<Item>,
}

struct Step {
    /// Typing in one field is one step.
    field: Option<String>,
    items: Vec<Replacement>,
}

impl History {
    pub fn record(&mut self, field: Option<String>, items: Vec<Replacement>) {
        let Some(new) = items.first() else { return };
        match self.done.last_mut().filter(|last| field.is_some() && last.field == field) {
            Some(typing) => typing.items[0].after.clone_from(&new.after),
            None => self.done.push(Step { field, items }),
        }
        self.done.drain(..self.done.len().saturating_sub(MOST_STEPS));
        self.undone.clear();
    }

    pub fn can_go(&self, way: UndoOrRedo) -> bool {
        match way {
            UndoOrRedo::Undo => !self.done.is_empty(),
            UndoOrRedo::Redo => !self.undone.is_empty(),
        }
    }

    /// Gives what must be replaced to go one step that way.
    pub fn go(&mut self, way: UndoOrRedo) -> Vec<Replacement> {
        let (from, to) = match way {
            UndoOrRedo::Undo => (&mut self.done, &mut self.undone),
            UndoOrRedo::Redo => (&mut self.undone, &mut self.done),
        };
        let Some(Step { mut items, .. }) = from.pop() else { return Vec::new() };
        items.iter_mut().for_each(|it| std::mem::swap(&mut it.before, &mut it.after));
        to.push(Step { field: None, items: items.clone() });
        items
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn record(history: &mut History, field: Option<&str>, before: i64, after: i64) {
        let item = |value: i64| Some(Item { position: 0, value: value.into() });
        let it = Replacement { key: "town".into(), before: item(before), after: item(after) };
        history.record(field.map(str::to_owned), vec![it]);
    }

    fn go(history: &mut History, way: UndoOrRedo) -> Option<i64> {
        history.go(way).pop()?.after?.value.as_i64()
    }

    #[test]
    fn typing_in_one_field_is_one_step() {
        let mut history = History::default();
        record(&mut history, Some("name"), 0, 1);
        record(&mut history, Some("name"), 1, 2);
        record(&mut history, Some("label"), 2, 3);
        let ways = [UndoOrRedo::Undo, UndoOrRedo::Undo, UndoOrRedo::Undo, UndoOrRedo::Redo];
        assert_eq!(ways.map(|way| go(&mut history, way)), [Some(2), Some(0), None, Some(2)]);
    }

    #[test]
    fn a_new_step_ends_redo_but_an_empty_one_does_not() {
        let mut history = History::default();
        record(&mut history, None, 0, 1);
        history.go(UndoOrRedo::Undo);
        history.record(None, Vec::new());
        assert!(history.can_go(UndoOrRedo::Redo) && !history.can_go(UndoOrRedo::Undo));
        record(&mut history, None, 0, 2);
        assert!(!history.can_go(UndoOrRedo::Redo));
    }

    #[test]
    fn the_oldest_steps_are_forgotten() {
        let mut history = History::default();
        (0..250).for_each(|value| record(&mut history, None, value, value + 1));
        assert_eq!(std::iter::from_fn(|| go(&mut history, UndoOrRedo::Undo)).last(), Some(50));
    }
}
