//! A player's texts, and the demo's phone that is drawn on a page.

use super::{Token, TownClock};
use crate::ids::{FigurineId, PlayerId};
use crate::narrator::OutgoingText;
use crate::rules::Registration;
use crate::time::{GameTime, WallTime};

calls! {
    /// Join with a simulated phone, whose key stands in for its number. A repeat has no further effect.
    Demo may Post "/phone" Join { phone: Token, registration: Registration } -> Joined;
    /// A simulated phone's texts.
    Demo may Post "/phone/texts" ReadPhone { phone: Token } -> PhoneView;
    /// Have the simulator send a text from any number. A repeat of `id` has no further effect.
    Admins may Post "/simulator" Simulate { id: Token, number: String, text: String } -> ();
}

data! {
    pub struct Joined {
        pub player: PlayerId,
    }

    pub struct SimulatedText {
        /// Up to 64 letters, digits and dashes. A repeat of an id has no effect.
        pub id: String,
        pub from: Token,
        pub text: String,
    }

    pub struct PhoneView {
        pub player: PlayerId,
        pub nickname: String,
        pub figurine: Option<FigurineId>,
        pub is_over: bool,
        /// Signs its owner in to their own page.
        pub page: String,
        pub clock: TownClock,
        /// The latest texts in and out, oldest first.
        pub lines: Vec<Line>,
        /// Commands that make sense just now.
        pub hints: Vec<String>,
    }

    pub struct Line {
        /// For a text to the game, the id that the phone gave it.
        pub id: String,
        pub direction: Direction,
        pub at: WallTime,
        /// None until it has been played.
        pub game: Option<GameTime>,
        pub text: String,
        /// For a text from the game.
        pub delivery: Option<Delivery>,
        /// Why it failed.
        pub reason: Option<String>,
        /// On the player's own page, the description that it had no room for.
        pub more: Option<String>,
    }

    /// As the game sees it.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub enum Direction {
        In,
        Out,
    }

    /// It only ever moves down this list, unless a failed text is queued to be tried again.
    #[derive(Copy, Eq, PartialOrd, Ord, Hash)]
    pub enum Delivery {
        Queued,
        /// An attempt has been recorded, and the gateway has yet to take it.
        Sending,
        /// It has left, and no phone has confirmed it.
        Sent,
        /// It was kept for the player's page, and not sent.
        Shown,
        /// It went stale before it could leave, or STOP or the budget held it back.
        Expired,
        Failed,
        Delivered,
    }
}

impl Line {
    /// One of which no more is known.
    pub fn new(id: String, direction: Direction, at: WallTime, text: String) -> Self {
        Self { id, direction, at, game: None, text, delivery: None, reason: None, more: None }
    }

    pub fn of(text: &OutgoingText) -> Self {
        let line =
            Self::new(text.id.to_string(), Direction::Out, text.wall, text.prose.as_str().into());
        Self { game: Some(text.game), ..line }
    }
}
