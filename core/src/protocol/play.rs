//! A player's own site. It holds only what their figurine could know.

use super::story::{Bulletin, Scene, Shown};
use std::collections::{BTreeMap, BTreeSet};

use super::charts::Chart;
use super::{Line, Token, TownClock};
use crate::ids::{EventId, LanguageId, PlayerId};
use crate::narrator::Prose;
use crate::rules::{Game, GameEvent, Happening, Place, PlayTimes, Player, Status};
use crate::run::Run;
use crate::time::{GameTime, TimeOfDay, WallTime};
use crate::town::{Edition, Figurine, Map, Millimetres, MissionEnd, Phrases, ThingKind};

pub const DATA: &str = "/api/v1/play/data.json";

calls! {
    /// The pages' words: in the player's language, or else the browser's, or else the town's.
    Anyone may Get "/phrases" GetPhrases {} -> PageWords;
    /// Have a code texted to a number. The answer is the same whether or not that is playing.
    Anyone may Post "/play/code" AskForCode { number: String } -> ();
    /// Sign in with that code. The answer sets a cookie.
    Anyone may Post "/play/session" Enter { number: String, code: String } -> ();
    /// Sign out.
    Player may Post "/play/session/end" Exit {} -> ();
    /// The player's situation.
    Player may Get "/play/now" GetNow {} -> Now;
    /// Note a visit, and say when the one before it was.
    Player may Post "/play/visit" Visit {} -> Option<WallTime>;
    /// Their latest texts in and out from before a time, oldest first; or those that hold `search`.
    Player may Get "/play/story" GetStory { before: Option<WallTime>, #[serde(default)] search: String } -> Story;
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

    /// How a player's texts reach them. The site always has them all.
    #[derive(Copy, Default)]
    pub enum Channel {
        #[default]
        Sms,
        /// The day's first text also goes to their phone.
        WebAndDaily,
        Web,
    }

    pub struct Now {
        pub situation: Situation,
        /// Whether the run lets players play from the page, and so choose their channel.
        pub may_text: bool,
        /// None where they have no choice.
        pub channel: Option<Channel>,
        pub is_shared: bool,
        /// Play times change from tomorrow, so not on the last day.
        pub may_set_times: bool,
        /// They have texted STOP.
        pub has_stopped: bool,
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

    pub struct Journey {
        pub stops: Vec<Stop>,
        /// A chart as SVG, and the same in words.
        pub health: (String, String),
        /// Each with whether the player helped them.
        pub people: Vec<(String, bool)>,
        pub turns: Vec<Turn>,
    }

    pub struct Stop {
        pub time: TimeOfDay,
        pub label: String,
        pub at: Millimetres,
    }

    /// A question, an answer, or a turn of a mission, as it was texted.
    pub struct Turn {
        pub time: TimeOfDay,
        pub text: String,
        pub is_success: Option<bool>,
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
            town: edition.town.about.name.to_string(),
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

impl Game {
    pub fn is_over_for(&self, player: PlayerId) -> bool {
        self.has_ended() || self.player(player).is_some_and(Player::is_out)
    }
}

impl Journey {
    /// From the player's milestones, and the texts that told of them.
    pub fn of(
        game: &Game,
        id: PlayerId,
        milestones: &[GameEvent],
        told: &BTreeMap<EventId, Prose>,
    ) -> Option<Self> {
        let player = game.player(id)?;
        let edition = game.edition_for(id);
        let day = game.release().day();
        let map = edition.town.laid_out_map();
        let minutes = |time: GameTime| time.0 / 60_000;
        let mut stops = Vec::<Stop>::new();
        let mut turns = Vec::<Turn>::new();
        let mut health = Vec::new();
        let mut met = game.friends(id);
        let mut helped = BTreeSet::new();
        let mut in_need = None;
        for GameEvent { id: event, game: moment, place, what, .. } in milestones {
            let time = day.face(*moment);
            match what {
                Happening::Arrived(_) => {
                    if let Some((label, at)) = on_the_map(edition, &map, place)
                        && stops.last().is_none_or(|last| last.at != at)
                    {
                        stops.push(Stop { time, label, at });
                    }
                    health.extend(health.is_empty().then_some((minutes(*moment), 100)));
                }
                Happening::HealthChanged { to, .. } => health.push((minutes(*moment), to.value())),
                Happening::Met { other } => met.push(*other),
                Happening::Used { thing, subjects, .. }
                    if edition.thing(thing).is_some_and(|it| it.kind == ThingKind::Medicine) =>
                {
                    helped.extend(subjects);
                }
                Happening::MissionGiven { in_need: given, .. } => in_need = *given,
                Happening::MissionEnded { ending, .. } => {
                    helped.extend(in_need.filter(|_| *ending == MissionEnd::Success));
                    if let Some(turn) = turns.last_mut().filter(|it| it.time == time) {
                        turn.is_success = Some(*ending == MissionEnd::Success);
                    }
                }
                Happening::Affected { .. } => {
                    if let Some(text) = told.get(event).map(Prose::as_str)
                        && turns.last().is_none_or(|last| last.text != text)
                    {
                        turns.push(Turn { time, text: text.to_owned(), is_success: None });
                    }
                }
                _ => {}
            }
        }
        if player.is_playing() {
            health.push((minutes(game.game_time()), player.health.value()));
        }
        let mut seen = BTreeSet::new();
        let is_listed = |it: &&PlayerId| seen.insert(**it) && !player.apart_from.contains(it);
        let people = helped.iter().chain(&met).filter(is_listed).filter_map(|id| {
            let other = game.player(*id).filter(|it| !it.is_erased)?;
            Some((other.profile.nickname.clone(), helped.contains(id)))
        });
        let face = |minutes: i64| day.face(GameTime(minutes * 60_000)).to_string();
        let chart = Chart::steps(&health, face, |level| edition.health_phrase(level).to_owned());
        Some(Self { stops, health: (chart.svg, chart.in_words), people: people.collect(), turns })
    }
}

/// The label and the position of the destination that `place` is at, or on the way to.
fn on_the_map(edition: &Edition, map: &Map, place: &Place) -> Option<(String, Millimetres)> {
    let at = place.destination()?;
    Some((edition.destination(at)?.label().to_owned(), map.footprint(at)?.at))
}
