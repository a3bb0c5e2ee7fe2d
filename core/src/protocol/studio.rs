//! Editing the draft together, and publishing it.

use std::collections::BTreeMap;

use super::Token;
use crate::ids::ReleaseId;
use crate::time::{GameTime, WallTime};
use crate::town::draft::{Change, Item, Key};

pub const UNDERLAY: &str = "/api/v1/underlay";
pub const MAX_UPLOAD_BYTES: usize = 20 << 20;

calls! {
    /// The items that have changed since a revision. With 0, the whole draft.
    Authors may Get "/draft" GetDraft { since: u64 } -> DraftNews;
    /// Change items. One that someone else has changed since its `base` is left as it is.
    Authors may Post "/draft" Save { writer: Token, edits: Vec<Edit> } -> Vec<Revised>;
    /// The default wording of each language, as TOML by the name of its file.
    Authors may Get "/bases" GetBases {} -> BTreeMap<String, String>;
    /// What publishing the draft would come to.
    Authors may Get "/draft/impact" GetImpact {} -> Impact;
    /// Publish the draft, if it is still at `revision`. A repeat of `id` has no further effect.
    Authors may Post "/releases" Publish { id: Token, revision: u64 } -> ();
    /// Every release, newest first.
    Authors may Get "/releases" GetReleases {} -> Vec<(ReleaseId, WallTime)>;
    /// One release, as items.
    Authors may Get "/release" GetRelease { id: ReleaseId } -> Vec<(Key, Item)>;
    /// What a town's files or a sheet would change in the draft. Nothing is changed yet.
    Authors may Post "/draft/import" Import { files: Vec<Upload> } -> Imported;
    /// Put a plan or a photograph under the map editor, or with none take it away.
    Authors may Post "/underlay" SetUnderlay { picture: Option<Upload> } -> ();
}

data! {
    pub struct DraftNews {
        pub revision: u64,
        pub items: Vec<Revised>,
        /// The release that is being played, and how far it has come.
        pub release: ReleaseId,
        pub now: Option<GameTime>,
        /// It changes with the underlay.
        pub underlay: Option<WallTime>,
    }

    pub struct Revised {
        pub key: Key,
        pub item: Option<Item>,
        pub revision: u64,
        pub by: String,
    }

    pub struct Edit {
        pub key: Key,
        pub item: Option<Item>,
        /// The item's revision that this was made from, or 0 for a new item.
        pub base: u64,
    }

    pub struct Impact {
        /// By path, the players who are at it, hold it or are in the middle of it.
        pub users: BTreeMap<String, u32>,
        /// Why it would be refused, and the path of what must be kept.
        pub objection: Option<(String, Option<String>)>,
        /// What would become of stored values of qualities that it removes or narrows.
        pub qualities: Vec<String>,
        /// What its changes to the schedule would do to this run.
        pub schedule: Vec<String>,
    }

    pub struct Upload {
        pub name: String,
        pub base64: String,
    }

    pub enum Imported {
        Changes(Vec<Change>),
        /// Each names its row or its line, and its cause.
        Faults(Vec<String>),
    }
}
