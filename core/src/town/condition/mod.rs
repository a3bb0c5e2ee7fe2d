//! The one language of `if`, and its one evaluator. It has no loops and changes nothing.

mod fact;
mod reading;
mod table;

use std::cmp::Ordering;

pub use fact::Fact;
pub use reading::{ConditionError, is_plain_word, is_reserved, named_in, renamed};
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;
pub use table::{ConditionOrTable, ConditionTable};

use super::{Level, StoryDay};
use crate::ids::QualityId;
use crate::schema::written_as_string;
use crate::time::TimeOfDay;

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Condition {
    source: String,
    test: Test,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Test {
    All(Vec<Test>),
    Any(Vec<Test>),
    Not(Box<Test>),
    Is(Fact),
    Compare(Fact, Comparison, Operand),
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    AtMost,
    More,
    AtLeast,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Operand {
    Flag(bool),
    Number(i64),
    /// In percent of those who have played lately.
    Share(u32),
    Time(TimeOfDay),
    /// Against a number, it is the id of a quality.
    Word(SmolStr),
    Quality(QualityId),
}

/// What a condition is tested against: a game, or a guess at one.
pub trait Facts {
    /// What does not apply, such as an answer that was never given, is false.
    fn level(&self, fact: &Fact) -> Level;

    fn day(&self) -> StoryDay;

    /// An `if` that is left out always holds.
    fn allow(&self, condition: &Option<Condition>) -> bool
    where
        Self: Sized,
    {
        condition.as_ref().is_none_or(|it| it.holds(self))
    }
}

impl Condition {
    pub fn holds(&self, facts: &dyn Facts) -> bool {
        self.test.holds(facts)
    }

    /// The tests that are made of no others.
    pub fn simple_tests(&self) -> Vec<&Test> {
        let mut simple = Vec::new();
        let mut left = vec![&self.test];
        while let Some(test) = left.pop() {
            match test {
                Test::All(tests) | Test::Any(tests) => left.extend(tests.iter().rev()),
                Test::Not(test) => left.push(test),
                Test::Is(_) | Test::Compare(..) => simple.push(test),
            }
        }
        simple
    }

    pub fn reads(&self, is_sought: impl Fn(&Fact) -> bool) -> bool {
        self.simple_tests().into_iter().filter_map(Test::fact).any(is_sought)
    }

    /// The tests that must each hold for it to.
    pub fn demands(&self) -> &[Test] {
        match &self.test {
            Test::All(tests) => tests,
            only => std::slice::from_ref(only),
        }
    }

    /// Whether it may hold for someone, as far as its demands on the whole town go.
    pub fn may_hold(&self, facts: &dyn Facts, is_personal: impl Fn(&Fact) -> bool) -> bool {
        self.demands()
            .iter()
            .all(|test| test.fact_within().is_none_or(&is_personal) || test.holds(facts))
    }

    /// Whether one demands what the other forbids.
    pub fn excludes(&self, other: &Self) -> bool {
        let opposes = |one: &Test, other: &Test| match (one, other) {
            (Test::Not(one), other) => **one == *other,
            (
                Test::Compare(fact, Comparison::Equal, Operand::Word(a)),
                Test::Compare(same, Comparison::Equal, Operand::Word(b)),
            ) => fact == same && a != b,
            _ => false,
        };
        self.demands()
            .iter()
            .any(|one| other.demands().iter().any(|it| opposes(one, it) || opposes(it, one)))
    }

    /// The word that it demands of a fact: `bell`, in `carrying(bell) and tide = out`.
    pub fn demand_of(&self, wanted: &Fact) -> Option<&str> {
        self.demands().iter().find_map(|test| match test {
            Test::Compare(fact, Comparison::Equal, Operand::Word(word)) if fact == wanted => {
                Some(word.as_str())
            }
            _ => None,
        })
    }
}

impl Test {
    pub fn fact(&self) -> Option<&Fact> {
        match self {
            Self::Is(fact) | Self::Compare(fact, ..) => Some(fact),
            Self::All(_) | Self::Any(_) | Self::Not(_) => None,
        }
    }

    /// The same, through any `not`.
    fn fact_within(&self) -> Option<&Fact> {
        if let Self::Not(test) = self { test.fact_within() } else { self.fact() }
    }

    fn holds(&self, facts: &dyn Facts) -> bool {
        match self {
            Self::All(tests) => tests.iter().all(|test| test.holds(facts)),
            Self::Any(tests) => tests.iter().any(|test| test.holds(facts)),
            Self::Not(test) => !test.holds(facts),
            Self::Is(fact) => !matches!(facts.level(fact), Level::Flag(false) | Level::Number(0)),
            Self::Compare(fact, comparison, operand) => {
                comparison.accepts(operand.order_of(facts.level(fact), facts))
            }
        }
    }
}

impl Operand {
    /// How `level` stands to it. Words that differ have no order.
    fn order_of(&self, level: Level, facts: &dyn Facts) -> Option<Ordering> {
        let number = |fact: Fact| facts.level(&fact).number();
        match (level, self) {
            (Level::Number(own), Self::Number(other)) => Some(own.cmp(other)),
            (Level::Number(own), Self::Share(percent)) => {
                Some((own * 100).cmp(&(i64::from(*percent) * number(Fact::Players)?)))
            }
            (Level::Number(own), Self::Time(face)) => Some(own.cmp(&facts.day().minute(*face))),
            (Level::Number(own), Self::Word(id)) => {
                Some(own.cmp(&number(Fact::Quality(id.as_str().into()))?))
            }
            (own, Self::Quality(id)) => match (own, facts.level(&Fact::Quality(id.clone()))) {
                (Level::Number(own), Level::Number(other)) => Some(own.cmp(&other)),
                (own, other) => (own == other).then_some(Ordering::Equal),
            },
            (Level::Word(own), Self::Word(other)) => (own == *other).then_some(Ordering::Equal),
            (Level::Flag(own), Self::Flag(other)) => (own == *other).then_some(Ordering::Equal),
            _ => None,
        }
    }
}

impl Comparison {
    pub fn is_of_order(self) -> bool {
        !matches!(self, Self::Equal | Self::NotEqual)
    }

    fn accepts(self, order: Option<Ordering>) -> bool {
        match self {
            Self::Equal => order.is_some_and(Ordering::is_eq),
            Self::NotEqual => order.is_none_or(Ordering::is_ne),
            Self::Less => order.is_some_and(Ordering::is_lt),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::More => order.is_some_and(Ordering::is_gt),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }
}

impl TryFrom<String> for Condition {
    type Error = ConditionError;

    fn try_from(source: String) -> Result<Self, ConditionError> {
        Ok(Self { test: reading::read(&source)?, source })
    }
}

impl From<Condition> for String {
    fn from(condition: Condition) -> Self {
        condition.source
    }
}

written_as_string!(Condition, "condition");

#[cfg(test)]
mod tests {
    use super::*;

    /// Half past midnight in a day that began at six, with 25 players.
    struct Scene;

    impl Facts for Scene {
        fn level(&self, fact: &Fact) -> Level {
            match fact {
                Fact::Quality(id) if id.as_str() == "returned" => Level::Number(10),
                Fact::Quality(id) if id.as_str() == "taken" => Level::Number(11),
                Fact::Quality(id) if id.as_str() == "tide" => Level::word("out"),
                Fact::Quality(id) => Level::Flag(id.as_str() == "owes-orrell"),
                Fact::Time => Level::Number(18 * 60 + 30),
                Fact::Players => Level::Number(25),
                Fact::Held => Level::word("bell"),
                Fact::Answered(id) if id.as_str() == "claim" => Level::word("b"),
                _ => Level::Flag(false),
            }
        }

        fn day(&self) -> StoryDay {
            StoryDay::new(TimeOfDay::new(6, 0), 24)
        }
    }

    fn holds(source: &str) -> bool {
        Condition::try_from(source.to_owned()).unwrap().holds(&Scene)
    }

    #[test]
    fn these_hold() {
        for source in [
            "owes-orrell and carrying(bell)",
            "returned >= 40% of players",
            "returned < taken",
            "returned>-1",
            "tide = out AND tide != in",
            "time > 23:00 and hour = 0 and hour <= 0 and hour != 1",
            "answered(claim) and answered(claim) = b and answered(other) != b",
            "lost and lost or owes-orrell",
            "not (lost or not owes-orrell)",
            "lost = false",
        ] {
            assert!(holds(source), "{source}");
        }
    }

    #[test]
    fn these_do_not() {
        for source in [
            "owes-orrell and not carrying(bell)",
            "returned >= 41% of players",
            "returned >= players",
            "hour > 0",
            "time < 12:00",
            "answered(other)",
            "lost and (lost or owes-orrell)",
            "not owes-orrell and lost",
        ] {
            assert!(!holds(source), "{source}");
        }
    }
}
