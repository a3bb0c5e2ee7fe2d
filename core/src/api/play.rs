//! A player's own site. It holds only what their figurine could know.

use std::collections::{BTreeMap, BTreeSet};

use super::{Line, Token, TownClock};
use crate::charts::Chart;
use crate::game::{Game, GameEvent, Happening, Place, PlayTimes, Status};
use crate::ids::{EventId, LanguageId, PlayerId, ReleaseId};
use crate::narrator::Prose;
use crate::time::{GameTime, TimeOfDay, WallTime};
use crate::town::{Ending, Figurine, Millimetres, Phrases, StoryDay, ThingKind};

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
    Player may Post "/play/deeds" Play { id: Token, wish: Wish } -> ();
    /// Make a link to the keepsake in place of any earlier one, or only withdraw that.
    Player may Post "/play/share" Share { on: bool } -> Option<String>;
}

data! {
    pub struct PageWords {
        pub language: LanguageId,
        pub phrases: Phrases,
        /// Without a gateway, a card is the only way to sign in.
        pub sends_codes: bool,
    }

    pub enum Wish {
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
        pub map: (ReleaseId, Millimetres),
        pub feeling: String,
        pub carrying: Option<String>,
        pub company: Vec<String>,
        pub question: Option<String>,
        pub errand: Option<String>,
        pub hints: Vec<String>,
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
    pub fn of(game: &Game, id: PlayerId, now: WallTime) -> Option<Self> {
        let (player, place, clock) = (game.player(id)?, game.place(id), TownClock::of(game, now));
        let (edition, [question, errand]) =
            (game.release().edition(&player.profile.language), game.reminders(id));
        let map = edition.town.laid_out_map();
        // Someone who is resting sees nothing.
        let company = if player.is_active() { game.company(id) } else { Vec::new() };
        Some(Self {
            town: edition.town.about.name.to_string(),
            name: player.profile.nickname.clone(),
            shape: Figurine::shape(
                edition
                    .town
                    .figurines
                    .iter()
                    .find(|it| Some(&it.id) == player.profile.figurine.as_ref()),
            )
            .to_owned(),
            clock,
            closed_notice: game.closed_notice(id),
            status: player.status,
            is_over: game.is_over_for(id),
            place: place.destination().and_then(|at| {
                Some((edition.destination(at)?.label().to_owned(), map.footprint(at)?.at))
            }),
            is_on_the_way: matches!(place, Place::OnTheWay(_)),
            description: game
                .describe(id, &place, game.game_time_at(now))
                .filter(|_| player.is_active())
                .and_then(|it| it.into_iter().next()),
            map: (game.release_id(), map.size),
            feeling: edition.health_phrase(player.health.value()).to_owned(),
            carrying: game
                .held(id)
                .and_then(|it| edition.thing(it))
                .map(|it| it.long_name.as_ref().unwrap_or(&it.name).to_string()),
            company: company
                .into_iter()
                .filter_map(|it| Some(game.player(it)?.profile.nickname.clone()))
                .collect(),
            question,
            errand,
            hints: game.hints(id),
            play_times: game.play_times_on(id, game.calendar().zone().day(now).next()),
        })
    }
}

impl Game {
    pub fn opens_after_today(&self, now: WallTime) -> bool {
        let (zone, last) = (self.calendar().zone(), self.calendar().sessions().last());
        last.is_some_and(|it| zone.day(it.opens) > zone.day(now))
    }

    pub fn is_over_for(&self, player: PlayerId) -> bool {
        self.has_ended()
            || self
                .player(player)
                .is_some_and(|it| matches!(it.status, Status::Gone | Status::Dead))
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
        let (edition, day) =
            (game.release().edition(&player.profile.language), game.release().day());
        let (map, minutes) = (edition.town.laid_out_map(), |time: GameTime| time.0 / 60_000);
        let (mut stops, mut turns, mut health) =
            (Vec::<Stop>::new(), Vec::<Turn>::new(), Vec::new());
        let (mut met, mut helped, mut in_need) = (game.friends(id), BTreeSet::new(), None);
        for GameEvent { id: event, game: time, place, what, .. } in milestones {
            match what {
                Happening::Arrived(_) => {
                    let stop = place.destination().and_then(|at| {
                        Some((edition.destination(at)?.label().to_owned(), map.footprint(at)?.at))
                    });
                    stops.extend(
                        stop.filter(|it| stops.last().is_none_or(|last| last.at != it.1))
                            .map(|(label, at)| Stop { time: day.face(*time), label, at }),
                    );
                    health.extend(health.is_empty().then_some((minutes(*time), 100)));
                }
                Happening::HealthChanged { to, .. } => health.push((minutes(*time), to.value())),
                Happening::Met { other } => met.push(*other),
                Happening::Used { thing, subjects, .. }
                    if edition.thing(thing).is_some_and(|it| it.kind == ThingKind::Medicine) =>
                {
                    helped.extend(subjects);
                }
                Happening::MissionGiven { in_need: given, .. } => in_need = *given,
                Happening::MissionEnded { ending, .. } => {
                    helped.extend(in_need.filter(|_| *ending == Ending::Success));
                    turns
                        .last_mut()
                        .filter(|it| it.time == day.face(*time))
                        .into_iter()
                        .for_each(|it| it.is_success = Some(*ending == Ending::Success));
                }
                Happening::Affected { .. } => {
                    let text = told
                        .get(event)
                        .map(|it| it.as_str().to_owned())
                        .filter(|it| turns.last().is_none_or(|last| last.text != *it));
                    turns.extend(text.map(|text| Turn {
                        time: day.face(*time),
                        text,
                        is_success: None,
                    }));
                }
                _ => {}
            }
        }
        health.extend(
            player.is_playing().then(|| (minutes(game.game_time()), player.health.value())),
        );
        let mut seen = BTreeSet::new();
        let people = helped
            .iter()
            .chain(&met)
            .filter(|it| seen.insert(**it) && !player.apart_from.contains(it))
            .filter_map(|other| {
                Some((
                    game.player(*other).filter(|it| !it.is_erased)?.profile.nickname.clone(),
                    helped.contains(other),
                ))
            });
        let chart = Chart::steps(
            &health,
            |at| face(day, at),
            |level| edition.health_phrase(level).to_owned(),
        );
        Some(Self { stops, health: (chart.svg, chart.in_words), people: people.collect(), turns })
    }
}

fn face(day: StoryDay, minutes: i64) -> String {
    day.face(GameTime(minutes * 60_000)).to_string()
}
