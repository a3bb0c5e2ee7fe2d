//! What a visitor says about themselves. Their phone number stays with the host.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_segmentation::UnicodeSegmentation;

use super::has_contact_details;
use crate::ids::{FigurineId, LanguageId, QuestionId, WordId};
use crate::sms;
use crate::time::{Calendar, Span, TimeOfDay, WallTime};
use crate::town::parser::name_key;
use crate::town::{
    MAX_ANSWER_LENGTH, MAX_DESCRIPTION_LENGTH, MAX_NICKNAME_LENGTH, Part, Period, Pronouns,
    Release, Town, Wording,
};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Registration {
    pub figurine: Option<FigurineId>,
    pub nickname: String,
    /// Completes "You are ...".
    pub description: String,
    pub pronouns: Pronouns,
    pub answers: BTreeMap<QuestionId, String>,
    /// Without it, the town's own.
    pub language: Option<LanguageId>,
    /// Without them, whenever the game is open.
    pub play_times: Option<PlayTimes>,
    pub age: AgeBand,
    pub consent: Consent,
    /// A character played by staff, under the same rules.
    pub is_staff: bool,
    /// In a town that sorts newcomers, the word that their birth month has chosen.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sorted: Option<WordId>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AgeBand {
    #[default]
    Adult,
    /// Under 18.
    Minor,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Consent {
    /// To take part and be texted. Nobody is registered without it.
    pub play: bool,
    /// To have their texts shown in the venue.
    pub screen: bool,
    pub research: bool,
}

/// In a day of one player's.
pub const MOST_PERIODS: usize = 4;

/// In the venue's time. They may cross midnight.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PlayTimes {
    pub from: TimeOfDay,
    pub to: TimeOfDay,
    /// Up to three more periods of the same day.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub also: Vec<Period>,
}

impl PlayTimes {
    /// None for no periods at all.
    pub fn of(periods: &[Period]) -> Option<Self> {
        let (&Period { from, to }, also) = periods.split_first()?;
        Some(Self { from, to, also: also.to_vec() })
    }

    pub fn periods(&self) -> Vec<Period> {
        [&[Period { from: self.from, to: self.to }], &self.also[..]].concat()
    }

    pub fn contains(&self, time: TimeOfDay) -> bool {
        Period { from: self.from, to: self.to }.contains(time)
            || self.also.iter().any(|it| it.contains(time))
    }

    /// Whether each period meets the opening hours of some day that is still to come.
    pub fn suit(&self, calendar: &Calendar, now: WallTime) -> bool {
        let meets =
            |mine: Period, open: Period| mine.contains(open.from) || open.contains(mine.from);
        self.periods()
            .into_iter()
            .all(|mine| hours_left(calendar, now).any(|open| meets(mine, open)))
    }

    /// The half hours at which a period can usefully begin or end, in order from the opening.
    pub fn marks(calendar: &Calendar, now: WallTime) -> Vec<TimeOfDay> {
        let half = Span::minutes(30);
        let is_open = |time: TimeOfDay| {
            let half_an_hour_before = time.after(Span::minutes(23 * 60 + 30));
            Self { from: half_an_hour_before, to: time.after(half), also: Vec::new() }
                .suit(calendar, now)
        };
        let mut marks = Vec::from_iter((0..48).map(|half| TimeOfDay::new(half / 2, half % 2 * 30)));
        let first_shut = marks.iter().position(|&it| !is_open(it));
        marks.rotate_left(first_shut.unwrap_or(0));
        marks.retain(|&it| is_open(it));
        marks
    }

    pub(super) fn has_too_many(&self) -> bool {
        self.also.len() >= MOST_PERIODS
    }
}

fn hours_left(calendar: &Calendar, now: WallTime) -> impl Iterator<Item = Period> {
    let left = calendar.sessions().iter().filter(move |it| it.closes > now);
    left.map(|it| {
        let from = calendar.zone().time(it.opens);
        Period {
            from,
            to: if it.closes - it.opens < Span::DAY {
                calendar.zone().time(it.closes)
            } else {
                from
            },
        }
    })
}

impl std::fmt::Display for PlayTimes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let periods = self.periods().into_iter().map(|it| format!("{} to {}", it.from, it.to));
        f.write_str(&Vec::from_iter(periods).join(", "))
    }
}

/// A registration that has been checked and tidied.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Profile {
    pub figurine: Option<FigurineId>,
    pub nickname: String,
    /// The nickname in the GSM alphabet, so that one name cannot triple everyone's bill.
    pub spelling: String,
    pub description: String,
    pub pronouns: Pronouns,
    pub answers: BTreeMap<QuestionId, String>,
    pub language: LanguageId,
    pub age: AgeBand,
    pub consent: Consent,
    pub is_staff: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum RegistrationError {
    #[error("A name needs at least one letter or digit.")]
    NoNickname,
    #[error("A name can have up to {MAX_NICKNAME_LENGTH} characters.")]
    NicknameTooLong,
    #[error("Someone in town has that name, or one that is typed the same way. Try another.")]
    NicknameTaken,
    #[error("Say in a few words what your figurine looks like.")]
    NoDescription,
    #[error("A description can have up to {MAX_DESCRIPTION_LENGTH} characters.")]
    DescriptionTooLong,
    #[error("An answer can have up to {MAX_ANSWER_LENGTH} characters.")]
    AnswerTooLong(QuestionId),
    #[error("Other players read this, so leave out phone numbers, e-mail addresses and links.")]
    HasContactDetails(String),
    #[error("Nobody can join without agreeing to take part.")]
    NoConsent,
    #[error("The town asks no question `{0}`.")]
    NoSuchQuestion(QuestionId),
    #[error("The town has no figurine `{0}`.")]
    NoSuchFigurine(FigurineId),
    #[error("The town cannot be played in `{0}`.")]
    NoSuchLanguage(LanguageId),
    #[error("Give up to {MOST_PERIODS} periods of play in a day.")]
    TooManyPeriods,
}

impl RegistrationError {
    /// The field of the registration that is at fault.
    pub fn field(&self) -> String {
        match self {
            Self::NoNickname | Self::NicknameTooLong | Self::NicknameTaken => "nickname".into(),
            Self::NoDescription | Self::DescriptionTooLong => "description".into(),
            Self::AnswerTooLong(id) | Self::NoSuchQuestion(id) => format!("answers.{id}"),
            Self::HasContactDetails(field) => field.clone(),
            Self::NoConsent => "consent".into(),
            Self::NoSuchFigurine(_) => "figurine".into(),
            Self::NoSuchLanguage(_) => "language".into(),
            Self::TooManyPeriods => "play_times".into(),
        }
    }
}

impl Registration {
    /// For a town with open joining. The month, from 1, goes no further than this.
    pub fn walking_in(town: &Town, month: Option<u8>) -> Self {
        let consent = Consent { play: true, ..Consent::default() };
        Self { sorted: month.and_then(|it| town.sorted_by(it)), consent, ..Self::default() }
    }

    /// Checks all that can be checked without knowing the other players.
    pub fn profile(&self, release: &Release) -> Result<Profile, RegistrationError> {
        use RegistrationError as Error;
        let nickname = words(&self.nickname, MAX_NICKNAME_LENGTH, Error::NicknameTooLong)?;
        let spelling =
            sms::gsm_spelling(&nickname).chars().take(MAX_NICKNAME_LENGTH).collect::<String>();
        if name_key(&nickname).is_empty() || name_key(&spelling).is_empty() {
            return Err(Error::NoNickname);
        }
        let description =
            words(&self.description, MAX_DESCRIPTION_LENGTH, Error::DescriptionTooLong)?;
        let description =
            without_lead_in(&description, release).trim_end_matches(['.', ' ']).to_owned();
        if !description.contains(char::is_alphanumeric) {
            return Err(Error::NoDescription);
        }
        let mut answers = BTreeMap::new();
        // A form may have been filled in before something was renamed.
        let given = release.renames.followed(self);
        for (id, answer) in &given.answers {
            if !release.town.questions.iter().any(|question| question.id == *id) {
                return Err(Error::NoSuchQuestion(id.clone()));
            }
            let answer = words(answer, MAX_ANSWER_LENGTH, Error::AnswerTooLong(id.clone()))?;
            let answer = answer.trim_end_matches(['.', ' ']);
            if answer.contains(char::is_alphanumeric) {
                answers.insert(id.clone(), answer.to_owned());
            }
        }
        let is_known = |id: &&FigurineId| release.town.figurines.iter().any(|it| it.id == **id);
        if let Some(id) = given.figurine.as_ref().filter(|id| !is_known(id)) {
            return Err(Error::NoSuchFigurine(id.clone()));
        }
        let language = self.language.as_ref().unwrap_or(&release.language).clone();
        if release.edition(&language).language != language {
            return Err(Error::NoSuchLanguage(language));
        }
        if !self.consent.play {
            return Err(Error::NoConsent);
        } else if self.play_times.as_ref().is_some_and(PlayTimes::has_too_many) {
            return Err(Error::TooManyPeriods);
        }
        Ok(Profile {
            figurine: given.figurine.clone(),
            nickname,
            spelling: spelling.trim_end().to_owned(),
            description,
            pronouns: self.pronouns,
            answers,
            language,
            age: self.age,
            consent: self.consent,
            is_staff: self.is_staff,
        })
    }
}

impl Profile {
    /// What FIND knows the player by.
    pub fn name_keys(&self) -> [String; 2] {
        [name_key(&self.nickname), name_key(&self.spelling)]
    }
}

fn words(
    typed: &str,
    most: usize,
    too_long: RegistrationError,
) -> Result<String, RegistrationError> {
    let words = sms::tidy(typed);
    // Any number of accents can be piled on one character, so code points have a limit too.
    if words.graphemes(true).count() > most || words.chars().count() > 3 * most {
        Err(too_long)
    } else if has_contact_details(&words) {
        Err(RegistrationError::HasContactDetails(too_long.field()))
    } else {
        Ok(words)
    }
}

/// Asked to complete "You are ...", many type those words as well.
fn without_lead_in<'a>(description: &'a str, release: &Release) -> &'a str {
    let templates =
        release.editions().filter_map(|it| it.wording(Wording::OwnDescription)?.first());
    let mut rests = templates.filter_map(|template| {
        let Some(Part::Literal(lead_in)) = template.parts().first() else { return None };
        let (start, rest) = description.split_at_checked(lead_in.len())?;
        (start.to_lowercase() == lead_in.to_lowercase()).then_some(rest)
    });
    rests.next().unwrap_or(description)
}
