//! What staff see of players.

use super::Line;
use crate::ids::{FigurineId, PlayerId, QualityId, TextId};
use crate::rules::{Attendance, Game, Place, PlayTimes, Profile, Status};
use crate::time::{TimeOfDay, WallTime};
use crate::town::parser::name_key;
use crate::town::{Level, MissionEnd, Side};

pub const PLAYERS_A_PAGE: usize = 30;

calls! {
    /// Find players by name, figurine number or description.
    Operators may Get "/players" FindPlayers {
        #[serde(default)]
        search: String,
        status: Option<Status>,
        #[serde(default)]
        page: u32,
    } -> Found;
    /// One player's state.
    Operators may Get "/player" GetDossier { player: PlayerId } -> Dossier;
    /// A player's latest texts in and out, oldest first.
    Operators may Get "/player/texts" GetTexts { player: PlayerId, before: Option<WallTime> } -> Vec<Line>;
    /// The events and the content behind a text.
    Operators may Get "/why" GetReasons { text: TextId } -> Vec<Reason>;
    /// Tie a player to another phone number.
    Operators may Post "/player/number" CorrectNumber { player: PlayerId, number: String } -> ();
    /// Stop a lost card from working, and sign its player out everywhere. The next card is a new one.
    Operators may Post "/player/card/cancel" CancelCard { player: PlayerId } -> ();
    /// A player's whole phone number. Asking for it goes into the audit log.
    Admins may Post "/player/number/reveal" RevealNumber { player: PlayerId } -> Option<String>;
}

data! {
    pub struct Found {
        pub players: Vec<PlayerRow>,
        pub total: u32,
    }

    pub struct PlayerRow {
        pub id: PlayerId,
        pub nickname: String,
        pub description: String,
        pub figurine: Option<FigurineId>,
        pub status: Status,
        pub health: u8,
        pub whereabouts: String,
    }

    pub struct Dossier {
        pub row: PlayerRow,
        pub profile: Profile,
        pub feeling: String,
        pub is_dormant: bool,
        pub is_muted: bool,
        pub is_erased: bool,
        /// Their supervised group.
        pub group: Option<crate::ids::GroupId>,
        pub holding: Option<String>,
        pub dilemma: Option<String>,
        pub missions: Vec<(String, MissionState)>,
        pub friends: Vec<(PlayerId, String)>,
        pub play_times: Option<PlayTimes>,
        /// Those that have changed.
        pub qualities: Vec<(QualityId, Level)>,
        pub attendance: Attendance,
        pub number_ends: Option<String>,
        /// They have texted STOP.
        pub has_stopped: bool,
    }

    #[derive(Copy)]
    pub enum MissionState {
        Current,
        Completed,
        Failed,
    }

    pub struct Reason {
        pub town_time: TimeOfDay,
        pub happened: String,
        pub because: String,
        /// The content's path in the town, and its wordings as they were then written.
        pub content: Option<(String, Vec<String>)>,
    }
}

impl FindPlayers {
    pub fn answer(&self, game: &Game) -> Found {
        let key = name_key(&self.search);
        let words = self.search.trim().to_lowercase();
        let number = words.trim_start_matches('#').parse().ok().map(PlayerId);
        let exact = number.or(game.player_named(&self.search));
        let found = game.players().filter(|(id, player)| {
            let Profile { nickname, spelling, description, .. } = &player.profile;
            let is_match = || {
                exact == Some(*id)
                    || description.to_lowercase().contains(&words)
                    || (!key.is_empty()
                        && [nickname, spelling].iter().any(|it| name_key(it).contains(&key)))
            };
            self.status.is_none_or(|it| it == player.status) && (words.is_empty() || is_match())
        });
        let mut found: Vec<_> = found.map(|(id, _)| id).collect();
        found.sort_by_key(|&id| (exact != Some(id), std::cmp::Reverse(id)));
        let page = found.chunks(PLAYERS_A_PAGE).nth(self.page as usize).unwrap_or_default();
        Found {
            players: page.iter().filter_map(|&id| PlayerRow::of(game, id)).collect(),
            total: found.len() as u32,
        }
    }
}

impl PlayerRow {
    pub fn of(game: &Game, id: PlayerId) -> Option<Self> {
        let player = game.player(id)?;
        let label = |it| game.release().destination(it).map_or("", |it| it.label());
        Some(Self {
            id,
            nickname: player.profile.nickname.clone(),
            description: player.profile.description.clone(),
            figurine: player.profile.figurine.clone(),
            status: player.status,
            health: player.health.value(),
            whereabouts: match &game.place(id) {
                Place::At(spot) if spot.side == Side::Inside => {
                    format!("{}, inside", label(&spot.destination))
                }
                Place::At(spot) => label(&spot.destination).to_owned(),
                Place::OnTheWay(to) => format!("→ {}", label(to)),
                Place::Offboard => String::new(),
            },
        })
    }
}

impl Dossier {
    /// The host adds what is known of their phone.
    pub fn of(game: &Game, id: PlayerId) -> Option<Self> {
        let player = game.player(id)?;
        let release = game.release();
        let name = |id| Some((id, game.player(id)?.profile.nickname.clone()));
        let missions = player.past.missions.iter();
        Some(Self {
            row: PlayerRow::of(game, id)?,
            profile: player.profile.clone(),
            feeling: release.health_phrase(player.health.value()).to_owned(),
            is_dormant: game.is_dormant(id),
            is_muted: player.is_muted,
            is_erased: player.is_erased,
            group: player.group.clone(),
            holding: game.held(id).and_then(|it| release.thing(it)).map(|it| it.name.to_string()),
            dilemma: player.dilemma.as_ref().map(ToString::to_string),
            missions: missions.map(|(id, &ending)| (id.to_string(), ending.into())).collect(),
            friends: game.friends(id).into_iter().filter_map(name).take(12).collect(),
            play_times: game.play_times_on(id, game.calendar().zone().day(game.now())).cloned(),
            qualities: player.qualities.clone().into_iter().collect(),
            attendance: player.attendance,
            number_ends: None,
            has_stopped: false,
        })
    }
}

impl From<Option<MissionEnd>> for MissionState {
    fn from(ending: Option<MissionEnd>) -> Self {
        match ending {
            None => Self::Current,
            Some(MissionEnd::Success) => Self::Completed,
            Some(MissionEnd::Failure) => Self::Failed,
        }
    }
}
