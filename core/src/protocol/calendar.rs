//! When the run is open, and changing that.

use std::collections::BTreeMap;

use super::settings::{Key, Lock};
use crate::ids::ScheduleId;
use crate::time::{Calendar, GameTime, LocalDay, Session, Span, TimeOfDay, WallTime, Zone};
use crate::town::{Release, Weekday};

calls! {
    /// The run's days and hours.
    Operators may Get "/calendar" GetCalendar {} -> CalendarView;
    /// What an edit would move. Nothing is changed.
    Operators may Post "/calendar/preview" PreviewCalendar { edit: Edit } -> Moves;
    /// Make an edit, unless any setting has changed since the preview of that `revision`.
    Operators may Post "/calendar" ChangeCalendar { edit: Edit, revision: u64 } -> ();
}

data! {
    pub struct CalendarView {
        pub stage: Stage,
        pub now: WallTime,
        pub zone: Zone,
        pub pattern: Pattern,
        /// The town's, each with the pattern that it starts from.
        pub schedules: Vec<Pattern>,
        pub locks: BTreeMap<Key, Lock>,
        pub days: Vec<OpenDay>,
        /// Those that would be open but for an edit.
        pub dark_days: Vec<LocalDay>,
        pub closed_until: Option<WallTime>,
        /// Why the days are not as the settings have them.
        pub objection: Option<String>,
    }

    #[derive(Copy)]
    #[schemars(rename = "CalendarStage")]
    pub enum Stage {
        /// Nobody has played, so everything can change.
        Ahead,
        /// Only what is to come can change.
        Playing,
        /// The calendar is that of the run after this one: a rehearsal is on, or the story is over.
        Next,
    }

    /// The usual days and hours.
    pub struct Pattern {
        pub schedule: ScheduleId,
        pub first_day: LocalDay,
        pub days: u16,
        pub opens: TimeOfDay,
        pub closes: TimeOfDay,
        pub closed_on: Vec<Weekday>,
        /// The schedule opens at once, for this long, and the rest means nothing.
        pub lasts: Option<Span>,
        /// It opens when its host says, and not at once.
        #[serde(default)]
        pub hosted: bool,
    }

    pub struct OpenDay {
        pub day: LocalDay,
        pub sessions: Vec<Session>,
        /// The town's clocks at its opening, or now, and at its closing. None once it is over.
        pub story: Option<[TimeOfDay; 2]>,
    }

    #[schemars(rename = "CalendarEdit")]
    pub enum Edit {
        Pattern(Pattern),
        /// It keeps the last day where it is, so the story goes faster or slower.
        Days(DayEdit),
        /// It keeps the number of open days, so the last day moves.
        DaysAndEnd(DayEdit),
        /// Goes over to the settings as they are, where an earlier version ignored them.
        AsSet,
    }

    #[derive(Copy)]
    pub enum DayEdit {
        Hours { day: LocalDay, opens: TimeOfDay, closes: TimeOfDay },
        Dark { day: LocalDay },
        /// Takes back either of those.
        Usual { day: LocalDay },
        CloseUntil { day: LocalDay, time: TimeOfDay },
        Reopen,
    }

    pub struct Moves {
        pub revision: u64,
        pub before: Vec<OpenDay>,
        pub after: Vec<OpenDay>,
    }
}

impl OpenDay {
    /// The days of a calendar, for a story that has come to `told` by `now`.
    pub fn all(calendar: &Calendar, release: &Release, told: GameTime, now: WallTime) -> Vec<Self> {
        let ahead = |sessions: &[Session]| -> i128 {
            sessions.iter().map(|it| i128::from((it.closes - it.opens.max(now)).millis())).sum()
        };
        let story_left = i128::from((release.day().ends() - told).millis());
        let open_left = ahead(calendar.sessions()).max(1);
        let face =
            |open| release.day().face(GameTime(told.0 + (open * story_left / open_left) as i64));
        let mut open = 0;
        let days = calendar.days().map(|sessions| {
            let before = open;
            open += ahead(sessions);
            Self {
                day: calendar.zone().day(sessions[0].opens),
                sessions: sessions.to_vec(),
                story: (open > before).then(|| [face(before), face(open)]),
            }
        });
        days.collect()
    }
}
