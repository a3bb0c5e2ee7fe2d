//! What a string in a town is, going by its schema.

use smol_str::SmolStr;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextType {
    Plain,
    Name,
    Template,
    Condition,
    TimeOfDay,
    Date,
    Language,
    /// The id of an item of this kind, such as `destination`.
    Id(SmolStr),
    /// One of the words that a quality can be.
    Word,
    Colour,
    Outline,
    Picture,
    /// It has a syntax of its own, as a span of time does.
    Other,
}

impl TextType {
    /// From the name of its Rust type, or else its format.
    pub(super) fn named(name: &str) -> Self {
        match name {
            "" => Self::Plain,
            "Name" => Self::Name,
            "Template" => Self::Template,
            "Condition" => Self::Condition,
            "QualityId" => Self::Id("qualities".into()),
            "WordId" => Self::Word,
            "TimeOfDay" => Self::TimeOfDay,
            "date" => Self::Date,
            "Colour" => Self::Colour,
            "Outline" => Self::Outline,
            "Picture" => Self::Picture,
            "TurningPointId" => Self::Id("turning_point".into()),
            "LanguageId" => Self::Language,
            _ if let Some(kind) = name.strip_suffix("Id") => Self::Id(kind.to_lowercase().into()),
            _ => Self::Other,
        }
    }

    pub fn is_translatable(&self) -> bool {
        matches!(self, Self::Name | Self::Template)
    }

    pub fn is_id_of(&self, kind: &str) -> bool {
        matches!(self, Self::Id(own) if own == kind)
    }
}
