//! A player's own site. It holds only what their figurine could know.

use std::collections::BTreeMap;

use super::journey::{Journey, on_the_map};
use super::runs::RunId;
use super::story::{Bulletin, Scene, Shown};
use crate::narrator::OutgoingText;

use super::{Direction, Line, Token, TownClock};
use crate::ids::{LanguageId, PlayerId};
use crate::rules::{Channel, Game, Place, PlayTimes, Player, Status};
use crate::run::Run;
use crate::time::{TimeOfDay, WallTime};
use crate::town::{Figurine, Millimetres, Phrase, Phrases};

pub const DATA: &str = "/api/v1/play/data.json";

calls! {
    /// The pages' words: in the player's language, or else the browser's, or else the town's.
    Anyone may Get "/phrases" GetPhrases {} -> PageWords;
    /// Have a code texted to a number. The answer is the same whether or not that is playing.
    Anyone may Post "/play/code" AskForCode { number: String } -> ();
    /// Sign in with that code. The answer sets a cookie.
    Anyone may Post "/play/session" Enter { number: String, code: String } -> ();
    /// A code that signs the player in once within an hour: on another device, or in the installed app.
    Player may Post "/play/handover" HandOver {} -> String;
    /// Sign in with that code. The answer sets a cookie.
    Anyone may Post "/play/handover/session" TakeOver { code: String } -> ();
    /// Have this browser notified of the player's texts, in place of SMS. With none, it no longer is.
    Player may Post "/play/subscription" Subscribe { subscription: Option<Subscription> } -> ();
    /// Sign out.
    Player may Post "/play/session/end" Exit {} -> ();
    /// The player's situation.
    Player may Get "/play/now" GetNow {} -> Now;
    /// Note a visit, and say when the one before it was.
    Player may Post "/play/visit" Visit {} -> Option<WallTime>;
    /// Their latest texts in and out from before a time, oldest first; or those that hold `search`.
    /// It gives `lines` of them, from 1 to 500: without it 30, or for a search 100.
    Player may Get "/play/story" GetStory {
        before: Option<WallTime>, #[serde(default)] search: String, lines: Option<u32>
    } -> Story;
    /// Their path, health, company and choices.
    Player may Get "/play/journey" GetJourney {} -> Journey;
    /// Do something. A repeat of `id` has no further effect.
    Player may Post "/play/deeds" Play { id: Token, wish: PlayerRequest } -> ();
    /// Make a link to the keepsake in place of any earlier one, or only withdraw that.
    Player may Post "/play/share" Share { on: bool } -> Option<String>;
}

data! {
    pub struct PageWords {
        pub language: LanguageId,
        pub phrases: Phrases,
        /// Without a gateway, a card is the only way to sign in.
        pub sends_codes: bool,
        /// This browser played in an earlier run, whose keepsake is still kept.
        pub has_old_keepsake: bool,
    }

    pub enum PlayerRequest {
        Text(String),
        Rest,
        LeaveTown,
        /// From tomorrow.
        PlayTimes(Option<PlayTimes>),
        Channel(Channel),
        Erase,
    }

    /// As `PushSubscription.toJSON()` gives it.
    pub struct Subscription {
        pub endpoint: String,
        pub keys: SubscriptionKeys,
    }

    pub struct SubscriptionKeys {
        pub p256dh: String,
        pub auth: String,
    }

    pub struct Now {
        pub situation: Situation,
        /// Whether the run lets players play from the page, and so choose their channel.
        pub may_text: bool,
        /// None where they have no choice.
        pub channel: Option<Channel>,
        pub is_shared: bool,
        /// None for a link that was made before version 0.7, which cannot be had back.
        pub share_link: Option<String>,
        /// What a browser subscribes with. None where this player can have no notifications.
        pub push_key: Option<String>,
        /// Whether this browser is subscribed.
        pub is_notified: bool,
        /// The times at which play times can usefully begin or end.
        pub open_hours: Vec<TimeOfDay>,
        pub printing: Printing,
        /// Play times change from tomorrow, so not on the last day.
        pub may_set_times: bool,
        /// They have texted STOP.
        pub has_stopped: bool,
    }

    /// Whose story it is, and as of which erasure. A copy of any other printing is out of date.
    pub struct Printing(pub RunId, pub PlayerId, pub u32);

    /// What has happened to a player since their page was last told.
    pub struct News {
        /// None if only the clock has changed.
        pub situation: Option<Situation>,
        pub clock: TownClock,
        pub lines: Vec<(TimeOfDay, Line)>,
    }

    pub struct Situation {
        pub town: String,
        pub name: String,
        pub shape: String,
        pub clock: TownClock,
        /// While the town is closed, when it opens, in words.
        pub closed_notice: Option<String>,
        pub status: Status,
        pub is_over: bool,
        /// Where they are, or are going.
        pub place: Option<(String, Millimetres)>,
        pub is_on_the_way: bool,
        pub description: Option<String>,
        /// The address of its picture, and its size.
        pub map: (String, Millimetres),
        pub feeling: String,
        pub carrying: Option<String>,
        pub company: Vec<String>,
        pub question: Option<String>,
        #[serde(rename = "errand")]
        pub mission: Option<String>,
        pub hints: Vec<String>,
        /// Their own public qualities.
        pub qualities: Vec<Shown>,
        pub bulletin: Bulletin,
        /// As they will be tomorrow.
        pub play_times: Option<PlayTimes>,
    }

    pub struct Story {
        /// Each with the time on the town's clocks.
        pub lines: Vec<(TimeOfDay, Line)>,
        pub has_earlier: bool,
    }
}

/// The phrases of a player's site, by number. Its smallest bundle is spared the names of them all.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct SiteWords(Vec<(u32, String)>);

impl SiteWords {
    /// Those of Now and Story.
    pub fn of(phrases: &Phrases) -> Self {
        let used = phrases.0.iter().filter(|&(it, _)| {
            (Phrase::Offline..=Phrase::Nothing).contains(it)
                || [Phrase::Map, Phrase::NotNow, Phrase::Keepsake].contains(it)
        });
        used.collect()
    }

    pub fn get(&self, phrase: Phrase) -> &str {
        self.0.iter().find(|it| it.0 == phrase as u32).map_or("", |it| &it.1)
    }
}

impl<'a> FromIterator<(&'a Phrase, &'a String)> for SiteWords {
    fn from_iter<I: IntoIterator<Item = (&'a Phrase, &'a String)>>(phrases: I) -> Self {
        Self(phrases.into_iter().map(|(&phrase, words)| (phrase as u32, words.clone())).collect())
    }
}

impl Printing {
    pub fn is_same_story(&self, other: &Self) -> bool {
        (self.0, self.1) == (other.0, other.1)
    }
}

impl Situation {
    pub fn of(game: &Run, id: PlayerId, now: WallTime, scene: &Scene) -> Option<Self> {
        let player = game.player(id)?;
        let reader = game.reader(id)?;
        let place = game.place(id);
        let edition = game.edition_for(id);
        let map = edition.town.laid_out_map();
        let company = game.witnesses(id);
        let model = player.profile.figurine.as_ref();
        let figurine = edition.town.figurines.iter().find(|it| Some(&it.id) == model);
        let description = reader.describe(&place, game.game_time_at(now));
        let held = game.held(id).and_then(|it| edition.thing(it));
        Some(Self {
            town: edition.town.title().to_owned(),
            name: player.profile.nickname.clone(),
            shape: Figurine::shape(figurine).to_owned(),
            clock: TownClock::of(game, now),
            closed_notice: reader.closed_notice(),
            status: player.status,
            is_over: game.is_over_for(id),
            place: on_the_map(edition, &map, &place),
            is_on_the_way: matches!(place, Place::OnTheWay(_)),
            description: description.filter(|_| player.is_active()).into_iter().flatten().next(),
            map: (scene.address(game.release_id(), edition), map.size),
            qualities: Shown::all(game, edition, Some(id)),
            bulletin: Bulletin::of(game, edition),
            feeling: edition.health_phrase(player.health.value()).to_owned(),
            carrying: held.map(|it| it.long_name.as_ref().unwrap_or(&it.name).to_string()),
            company: company.iter().map(|&it| game.players[it].profile.nickname.clone()).collect(),
            question: reader.question(),
            mission: reader.mission(),
            hints: game.hints(id),
            play_times: game.play_times_on(id, game.calendar().zone().day(now).next()).cloned(),
        })
    }
}

impl Story {
    /// Lines as their own player reads them. `written` has those that the game wrote.
    pub fn shown(
        run: &Run,
        player: PlayerId,
        lines: Vec<Line>,
        written: &[OutgoingText],
        now: WallTime,
    ) -> Vec<(TimeOfDay, Line)> {
        let mut more: BTreeMap<_, _> = written
            .chunk_by(|a, b| a.wall == b.wall)
            .flat_map(|together| together.iter().map(move |text| (text, together)))
            .filter_map(|(text, together)| {
                Some((text.id.to_string(), run.reader(player)?.left_out_of(text, together)?))
            })
            .collect();
        let lines = lines.into_iter().map(|line| {
            let more = if line.direction == Direction::Out { more.remove(&line.id) } else { None };
            let town_time = run.release().day().face(line.game.unwrap_or(run.game_time_at(now)));
            (town_time, Line { more, reason: None, ..line })
        });
        lines.collect()
    }
}

impl Game {
    pub fn is_over_for(&self, player: PlayerId) -> bool {
        self.has_ended() || self.player(player).is_some_and(Player::is_out)
    }
}
