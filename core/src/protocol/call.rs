//! A request's type says where it goes, who may send it and what comes back. The server's routes,
//! its OpenAPI description and the pages are all made from that.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub trait Call: Serialize + DeserializeOwned + JsonSchema + Send + 'static {
    type Answer: Serialize + DeserializeOwned + JsonSchema + Send + 'static;
    const METHOD: Method;
    const PATH: &'static str;
    const ACCESS: Access;
    const SUMMARY: &'static str;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    /// Its fields go in the query. It changes nothing.
    Get,
    /// Its fields go in a JSON body.
    Post,
}

/// Declares requests: `Operators may Get "/today" GetToday {} -> Today;`
macro_rules! calls {
    ($($(#[doc = $doc:literal])+ $access:ident may $method:ident $path:literal
        $name:ident { $($(#[$note:meta])* $field:ident: $kind:ty),* $(,)? } -> $answer:ty;)*) => {$(
        $(#[doc = $doc])+
        #[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub struct $name { $($(#[$note])* pub $field: $kind),* }

        impl $crate::protocol::Call for $name {
            type Answer = $answer;
            const METHOD: $crate::protocol::Method = $crate::protocol::Method::$method;
            const PATH: &'static str = concat!("/api/v1", $path);
            const ACCESS: $crate::protocol::Access = $crate::protocol::Access::$access;
            const SUMMARY: &'static str = concat!($($doc),+);
        }
    )*};
}

/// Declares the plain data that requests and answers hold.
macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

data! {
    /// The first three are people, with passwords. The others are displays, with links.
    #[derive(Copy, Eq)]
    pub enum Role {
        Admin,
        Operator,
        Author,
        Projector,
        Spectator,
        Kiosk,
    }

    #[derive(Copy, Eq)]
    pub enum Access {
        Anyone,
        /// The same, and nobody is asked who they are. So it needs no database.
        #[serde(rename = "anyone", skip_deserializing)]
        Public,
        /// Anyone, unless the run takes sign-ups only at its kiosks.
        Visitors,
        /// Anyone in a demo, and nobody otherwise.
        Demo,
        /// Those who may know where everyone is; in a demo, anyone.
        Onlookers,
        /// A player who is signed in. No such route takes a player's id.
        Player,
        Projectors,
        Spectators,
        Staff,
        Admins,
        Operators,
        Authors,
    }
}

impl Role {
    pub const ALL: [Self; 6] =
        [Self::Admin, Self::Operator, Self::Author, Self::Projector, Self::Spectator, Self::Kiosk];

    pub fn is_display(self) -> bool {
        matches!(self, Self::Projector | Self::Spectator | Self::Kiosk)
    }

    /// The page that it opens on.
    pub fn home(self) -> &'static str {
        match self {
            Self::Admin | Self::Operator => "/operate",
            Self::Author => "/author",
            Self::Projector => "/board",
            Self::Spectator => "/spectate",
            Self::Kiosk => "/join",
        }
    }
}

impl Access {
    pub fn is_for_staff(self) -> bool {
        matches!(
            self,
            Self::Projectors | Self::Staff | Self::Admins | Self::Operators | Self::Authors
        )
    }

    /// The roles that always have it.
    pub fn roles(self) -> &'static [Role] {
        use Role::{Admin, Author, Kiosk, Operator, Projector};
        match self {
            Self::Anyone | Self::Public => &Role::ALL,
            Self::Visitors => &[Admin, Operator, Kiosk],
            Self::Demo | Self::Player => &[],
            Self::Spectators => &[Admin, Operator, Role::Spectator],
            Self::Onlookers | Self::Projectors => &[Admin, Operator, Projector],
            Self::Staff => &[Admin, Operator, Author],
            Self::Admins => &[Admin],
            Self::Operators => &[Admin, Operator],
            Self::Authors => &[Admin, Author],
        }
    }
}

/// A long random word. As the id of a request it makes a retry count once, and as a key it is a
/// secret, so it is never printed.
#[derive(Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct Token(String);

impl Token {
    pub fn from_bits(random: u128) -> Self {
        Self(format!("{random:032x}"))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for Token {
    type Error = &'static str;

    fn try_from(token: String) -> Result<Self, Self::Error> {
        let is_valid = (16..=64).contains(&token.len())
            && token.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'-');
        is_valid
            .then_some(Self(token))
            .ok_or("a key or an id is 16 to 64 letters, digits and dashes")
    }
}

impl std::fmt::Debug for Token {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Token(..)")
    }
}

/// The word that stands for a plain variant in JSON, a query or a column.
pub fn word_for(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(word)) => word,
        Ok(serde_json::Value::Object(fields)) => fields.keys().next().cloned().unwrap_or_default(),
        _ => String::new(),
    }
}

/// The plain variant that [`word_for`] gives this word for.
pub fn from_word<T: DeserializeOwned>(word: &str) -> Result<T, serde_json::Error> {
    serde_json::from_value(word.into())
}
