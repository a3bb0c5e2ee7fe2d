//! Everything that the game says of its own accord, and the elements that each may use beyond
//! [`Slot::EVERYWHERE`].

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Manner, Slot};

macro_rules! wordings {
    ($($(#[$doc:meta])* $name:ident $([$($slot:ident),*])?,)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(Serialize, Deserialize, JsonSchema)]
        #[serde(rename_all = "snake_case")]
        pub enum Wording {
            $($(#[$doc])* $name,)*
        }

        impl Wording {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn slots(self) -> &'static [Slot] {
                match self {
                    $(Self::$name => &[$($(Slot::$slot),*)?],)*
                }
            }
        }
    };
}

wordings! {
    // The start and the end of a game, and of a day.
    Welcome, Opening, Closing, Missed[Count], LastMissed[Text], Epilogue, EpilogueDead, Farewell,
    Removed, Closed[When], Paused, ClosedForGood, NotStarted, AlreadyDead, CameLate,
    Today[When], Tomorrow[When], OnDate[When, Weekday, Count, Month],

    // Travel.
    SetOff, Met[Player], Arrived, ArrivedShutOut, WentInside, Moved, Carried, Whereabouts,
    OnTheWay, OnTheRoad, Offboard, GoWhere, NoSuchDestination, AlreadyThere, AlreadyThereShut,
    TooWeakToGo,

    // Speech.
    Heard[Player, Words], Said[List], SaidToNobody, SayWhat, SpeechTooLong, SpeechUsedUp,
    SpeechHasContact, Muted,

    // Finding.
    Found[Player], FindWhom, NoSuchPlayer, PlayerElsewhere[Player], PlayerGone[Player],
    PlayerResting[Player], FindOnTheWay, TooWeakToFind,

    // Things.
    PickedUp[Thing], PutOn[Thing], Dropped[Thing], TookOff[Thing], Used[Thing],
    UsedOn[Thing, Subject], UsedOnYou[Thing, Player], NothingHappens[Thing], AlreadyHeld[Thing],
    PickUpWhat, NotHere, NothingHere, NothingHeld, TooWeakForThings,

    // Health.
    Collapsed, Recovered, Died, SawDeath[Player],

    // Dilemmas and missions.
    Answered, NoDilemma, DilemmaOpen[List], MissionCompleted, MissionFailed,

    // Resting.
    Resting[When], Woke,

    // Help and safety.
    Help, Reported, Blocked[Player], Withdrew, BlockWhom, BlockedTooMany, NotUnderstood, Which[List],

    // What a player saw others do.
    SawArrive[List], SawLeave[List], SawLeaveTown[Player], SawPickUp[Player, Thing],
    SawPutOn[Player, Thing], SawDrop[Player, Thing], SawTakeOff[Player, Thing], SawRest[Player],
    SawWake[Player], SawCollapse[Player], SawRecover[Player],

    // Filler.
    Health, HealthRose, HealthFell, Holding[Thing], Wearing[Thing], LetGo[Thing], OwnDescription,
    Alone, PlayersHere[List], PlayersInNeed[List], ThingsHere[List], NoThingsHere,

    // The members of lists.
    ListedPlayer[Player, List], ListedHolding[Player, Thing], ListedWearing[Player, Thing],
    OtherPlayers[Count], TwoThings[Thing], FewThings[Thing], ManyThings[Thing], OtherThings,

    // Guidance. A language with no base may leave these out.
    Greeting, HowToPlay, Suggestion[List], Places[List], MapLink[Text], MapOnCard, DidYouMean[List],
    WaysOn[List], NoWayYet, StillOnTheWay, Guarded[Character], AnsweredAlready,
    RestUndone, RestNotUnderstood, NoUseTo[Player, Thing], NoSuchSubject[Thing],

    // Those from here on may be left out in the classic manner. Empty lists.
    Nobody, Nothing,

    // Characters.
    CharactersHere[List], Topics[List], NobodyToAsk, CharacterElsewhere[Character, Text],
    CharacterGone[Character], CharacterSays[Character, Words], Declined[Character, Thing],

    // Giving and looking.
    Gave[Thing, Subject], GivenYou[Thing, Player], GiveToWhom[Thing], HandsFull[Player],
    TooWeakToTake[Player], NotCarried[Thing], LookedAtThing[Thing], LookedAtPlayer[Player],

    // Votes and code words, and what stands in for a text that content lacks.
    Voted[Text], VoteOpen[List], NoVote, CodeWordUsed, CodeWordTaken, Noted, WayShut,

    // Commands that the player has yet to use.
    TeachTalk[Character], TeachSay, TeachPickUp[Thing], TeachUse[Thing], TeachGive[Thing, Player],
    TeachLookAt[Thing],
}

impl Wording {
    /// Whether a language with no base may leave it out, and so leave it unsaid.
    pub fn is_optional(self) -> bool {
        self == Self::CameLate || (Self::Greeting..=Self::NoSuchSubject).contains(&self)
    }

    pub fn is_used_in(self, manner: Manner) -> bool {
        manner != Manner::Classic || self < Self::Nobody
    }

    /// Its key in a town file.
    pub fn key(self) -> String {
        let key = serde_json::to_value(self).unwrap_or_default();
        key.as_str().unwrap_or_default().to_owned()
    }
}
