//! Editing the draft together, and publishing it.

use std::collections::BTreeMap;

use super::Token;
use crate::ids::ReleaseId;
use crate::time::{GameTime, WallTime};
use crate::town::draft::{Change, Conflict, Draft, Item, Key, Patch};

pub const UNDERLAY: &str = "/api/v1/underlay";
pub const MAX_UPLOAD_BYTES: usize = 20 << 20;

calls! {
    /// The items that have changed since a revision. With 0, the whole draft.
    Authors may Get "/draft" GetDraft { since: u64 } -> DraftNews;
    /// Change items. One that someone else has changed since its `base` is left as it is.
    /// With `together`, so are all the others; and a removal or a rename clashes with any other change.
    Authors may Post "/draft" Save {
        writer: Token,
        edits: Vec<Edit>,
        #[serde(default)] together: bool
    } -> Vec<Revised>;
    /// The latest revisions that replaced or removed anything, newest first. With `key`, those of one item.
    Authors may Get "/draft/history" GetHistory { key: Option<Key>, before: Option<u64> } -> Vec<Replacement>;
    /// The items that one revision replaced, as they were and as it made them.
    Authors may Get "/draft/replaced" GetReplaced { revision: u64 } -> Patch;
    /// Makes an SVG, a PNG or a JPEG fit for a town: a `data:` address, or for a silhouette its outline.
    Authors may Post "/draft/picture" PreparePicture { file: Upload, purpose: Purpose } -> String;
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
        /// The revision that this was made from, or 0 for a new item.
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

    #[derive(Copy)]
    pub enum Purpose {
        Logo,
        Ground,
        Silhouette,
    }

    pub struct Replacement {
        pub revision: u64,
        pub by: String,
        pub at: WallTime,
        /// The first few, and how many in all.
        pub keys: Vec<Key>,
        pub count: u32,
    }

    /// It has either `changes` or `faults`.
    #[derive(Default)]
    pub struct Imported {
        #[serde(skip_serializing_if = "Option::is_none")]
        pub changes: Option<Vec<Change>>,
        /// Each names its row or its line, and its cause.
        #[serde(skip_serializing_if = "Option::is_none")]
        pub faults: Option<Vec<String>>,
        /// The items that the changes replace, and those that own them.
        pub before: Draft,
        /// Cells that have changed since the export, whose fields have too. They are not among the changes.
        pub conflicts: Vec<Conflict>,
    }
}
