//! The order of the form, and where each mistake belongs.

use figurines_core::protocol::ApiError;
use figurines_core::town::Phrase;
use leptos::prelude::window;

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Step {
    Figurine,
    Name,
    Questions,
    Phone,
}

impl Step {
    pub fn all(has_questions: bool) -> &'static [Self] {
        match has_questions {
            true => &[Self::Figurine, Self::Name, Self::Questions, Self::Phone],
            false => &[Self::Figurine, Self::Name, Self::Phone],
        }
    }

    /// Each step is a fragment of the address, so that Back and a reload keep to the form.
    fn fragment(self) -> &'static str {
        match self {
            Self::Figurine => "",
            Self::Name => "#name",
            Self::Questions => "#questions",
            Self::Phone => "#you",
        }
    }

    pub fn in_address() -> Self {
        let fragment = window().location().hash().unwrap_or_default();
        Self::all(true)
            .iter()
            .copied()
            .find(|it| it.fragment() == fragment)
            .unwrap_or(Self::Figurine)
    }

    pub fn enter_in_history(self) {
        if self != Self::in_address() {
            _ = window().location().set_hash(self.fragment());
        }
    }

    /// A mistake in a step that is still to come does not hold the visitor up.
    pub fn is_blocked_by(self, mistake: &ApiError) -> bool {
        mistake.field.as_deref().is_some_and(|field| Self::with(field) <= self)
    }

    pub fn title(self, asks_number: bool) -> Phrase {
        match self {
            Self::Figurine => Phrase::ChooseFigurine,
            Self::Name => Phrase::WhoWillYouBe,
            Self::Questions => Phrase::Questions,
            Self::Phone if asks_number => Phrase::YourPhone,
            Self::Phone => Phrase::AboutYou,
        }
    }

    pub fn with(field: &str) -> Self {
        match field {
            "figurine" | "language" => Self::Figurine,
            "nickname" | "description" => Self::Name,
            _ if field.starts_with("answers") => Self::Questions,
            _ => Self::Phone,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_town_without_questions_has_one_step_fewer() {
        assert_eq!(Step::all(true)[2], Step::Questions);
        assert_eq!(Step::all(false), [Step::Figurine, Step::Name, Step::Phone]);
    }

    #[test]
    fn a_mistake_leads_to_the_step_with_its_field() {
        let steps = ["language", "nickname", "answers.lost", "consent"].map(Step::with);
        assert_eq!(steps, Step::all(true));
    }

    #[test]
    fn only_mistakes_so_far_hold_a_visitor_up() {
        let blocks = |field: Option<&str>| {
            Step::Name
                .is_blocked_by(&ApiError { message: String::new(), field: field.map(Into::into) })
        };
        assert!(blocks(Some("figurine")) && blocks(Some("description")));
        assert!(!blocks(Some("consent")) && !blocks(None));
    }
}
