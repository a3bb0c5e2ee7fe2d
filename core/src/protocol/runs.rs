//! One run after another, and a dress rehearsal before each.

use super::settings::Lock;
use crate::ids::PlayerId;
use crate::time::{LocalDay, WallTime};

pub const REHEARSAL_MINUTES: std::ops::RangeInclusive<u16> = 10..=480;

calls! {
    /// This run, and those before it.
    Admins may Get "/runs" GetRuns {} -> Runs;
    /// Put another run in the place of the one that is named. It takes a moment.
    Admins may Post "/runs" ChangeOver { from: RunId, to: Successor } -> ();
    /// Erase a past run's keepsakes, or only one player's.
    Admins may Post "/runs/erase" EraseKeepsakes { run: RunId, player: Option<PlayerId> } -> ();
}

data! {
    /// A run is known by when it was made.
    #[derive(Copy)]
    pub struct RunId(pub WallTime);

    pub struct Runs {
        pub id: RunId,
        pub state: RunState,
        /// Its schedule does not open at once.
        pub has_dates: bool,
        /// A host starts it, and its dress rehearsal is of its own length.
        pub is_hosted: bool,
        pub first_day_lock: Option<Lock>,
        /// The latest first.
        pub past: Vec<PastRun>,
    }

    #[derive(Copy)]
    pub enum RunState {
        /// Nobody has joined.
        Empty,
        Rehearsal,
        Peopled,
        Over,
        ChangingOver,
    }

    pub enum Successor {
        /// It opens at once, and tells the whole story in this time.
        Rehearsal { minutes: u16 },
        /// Clears a rehearsal away.
        Real,
        /// After a run that is over. Only keepsakes and the report are kept of that.
        Next { first_day: Option<LocalDay> },
    }

    pub struct PastRun {
        pub id: RunId,
        pub town: String,
        pub ended: WallTime,
        pub players: u32,
        pub keepsakes: u32,
        pub kept_until: WallTime,
    }
}
