//! What is wrong with a form, in the language that it is being read in.

use figurines_core::protocol::ApiError;
use figurines_core::rules::RegistrationError;
use figurines_core::town::{
    MAX_ANSWER_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_NICKNAME_LENGTH, Phrase, Phrases,
};

pub fn of_entry(error: &RegistrationError, phrases: &Phrases) -> ApiError {
    let (phrase, most) = match error {
        RegistrationError::NoNickname => (Phrase::NeedName, 0),
        RegistrationError::NicknameTaken => (Phrase::NameInUse, 0),
        RegistrationError::NoDescription => (Phrase::NeedDescription, 0),
        RegistrationError::NicknameTooLong => (Phrase::TooLong, MAX_NICKNAME_LENGTH),
        RegistrationError::DescriptionTooLong => (Phrase::TooLong, MAX_DESCRIPTION_LENGTH),
        RegistrationError::AnswerTooLong(_) => (Phrase::TooLong, MAX_ANSWER_LENGTH),
        RegistrationError::HasContactDetails(_) => (Phrase::NoContactDetails, 0),
        RegistrationError::NoConsent => (Phrase::NeedConsent, 0),
        // The form offers no way to make the others.
        other => return other.clone().into(),
    };
    ApiError {
        message: phrases.fill(phrase, &[("most", &most.to_string())]),
        field: Some(error.field()),
    }
}
