//! A class that joins together, and plays with no phone numbers.

use super::Token;
use super::studio::Upload;
use crate::ids::{GroupId, LanguageId, PlayerId};
use crate::rules::AgeBand;
use crate::time::WallTime;

pub const MOST_MEMBERS: usize = 300;
pub const MAX_LISTED_NAME_LENGTH: usize = 80;

calls! {
    /// Every group that has joined from a list.
    Operators may Get "/groups" GetGroups {} -> Vec<Group>;
    /// The names in a list. Nothing is kept.
    Operators may Post "/groups/list" ReadList { list: List } -> Vec<String>;
    /// Give each a figurine. A repeat of `id` has no further effect.
    Operators may Post "/groups" AddGroup { id: Token, group: NewGroup } -> GroupId;
    /// Keep a group to itself, or let it mix.
    Operators may Post "/groups/keep" KeepGroup { id: Token, group: GroupId, to_itself: bool } -> ();
    /// Erase all who joined with a group.
    Operators may Post "/groups/erase" EraseGroup { id: Token, group: GroupId } -> ();
}

data! {
    pub enum List {
        Pasted(String),
        File(Upload),
    }

    #[derive(Default)]
    pub struct NewGroup {
        pub title: String,
        pub teacher: String,
        /// The teacher has agreed for them all.
        pub has_consent: bool,
        pub age: AgeBand,
        pub keeps_to_itself: bool,
        pub language: Option<LanguageId>,
        pub names: Vec<String>,
    }

    pub struct Group {
        pub id: GroupId,
        pub title: String,
        pub teacher: String,
        pub consented: WallTime,
        pub recorded_by: String,
        pub keeps_to_itself: bool,
        pub members: Vec<Member>,
    }

    pub struct Member {
        pub player: PlayerId,
        /// As it was on the list. Only staff see it, and it never enters the game.
        pub name: String,
        pub nickname: String,
    }
}
