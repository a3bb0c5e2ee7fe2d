//! A screen that leads a piece, and the buttons in its players' hands.

use std::cmp::Reverse;

use super::{QrCode, captions};
use crate::ids::{PlayerId, QualityId, VoteId};
use crate::rules::Game;
use crate::time::{GameTime, Span, WallTime};
use crate::town::{Colour, Edition, Level, Stage, TallyShown, Vote};

const SCORES_SHOWN: usize = 6;

data! {
    pub struct StageView {
        pub progress: Progress,
        /// How much of the story has been told, in thousandths.
        pub told: u32,
        /// Where each question comes, likewise.
        pub cues: Vec<u32>,
        pub players: u32,
        pub caption: Option<String>,
        pub question: Option<Asking>,
        pub teams: Vec<Team>,
        /// At the end, the teams' sizes as each question opened.
        pub history: Vec<Vec<u32>>,
        /// With its percentage.
        pub gauge: Option<(String, u32)>,
        /// Each word, with whether it has been collected.
        pub collection: Option<(String, Vec<(String, bool)>)>,
        /// The highest first.
        pub scores: Option<(String, Vec<(String, i64)>)>,
        pub way_in: Option<WayIn>,
    }

    #[derive(Copy)]
    pub enum Progress {
        Waiting,
        Running,
        Paused,
        Over,
    }

    /// What a host needs to know.
    #[derive(Copy)]
    pub struct Hosting {
        pub progress: Progress,
        pub left: Span,
        /// Whether there is a cue to come.
        pub can_skip: bool,
    }

    pub struct Asking {
        pub id: VoteId,
        pub words: String,
        pub answers: Vec<Answer>,
        pub left: Span,
        pub lasts: Span,
    }

    pub struct Answer {
        /// What to text for it.
        pub command: String,
        pub label: String,
        /// None while the count is kept back.
        pub votes: Option<u32>,
    }

    pub struct Team {
        pub name: String,
        pub colour: Colour,
        pub size: u32,
        /// None until the end.
        pub meaning: Option<String>,
    }

    pub struct WayIn {
        pub call: String,
        pub address: String,
        pub code: QrCode,
        /// What to text, and to which number.
        pub by_text: Option<String>,
        pub number: Option<String>,
    }

    pub struct Handset {
        pub progress: Progress,
        /// At the end there are none.
        pub team: Option<(String, Colour)>,
        pub caption: Option<String>,
        /// One that is theirs to answer. It has no counts.
        pub question: Option<Asking>,
        /// Each with what to text for it, and its words.
        pub buttons: Vec<(String, String)>,
        /// The texts that they were last sent.
        pub news: Vec<String>,
    }
}

impl Progress {
    pub fn of(game: &Game) -> Self {
        match () {
            () if game.has_ended() => Self::Over,
            () if game.is_open() => Self::Running,
            () if game.has_opened() => Self::Paused,
            () => Self::Waiting,
        }
    }
}

impl Hosting {
    pub fn of(game: &Game, now: WallTime) -> Option<Self> {
        let time = game.game_time_at(now);
        game.is_hosted().then(|| Self {
            progress: Progress::of(game),
            left: game.real_time(time, game.release().day().ends()),
            can_skip: game.next_cue(time).is_some(),
        })
    }
}

impl StageView {
    /// The host adds the way in.
    pub fn of(game: &Game, now: WallTime) -> Option<Self> {
        let edition: &Edition = game.release();
        let stage = edition.town.stage.as_ref()?;
        let day = edition.town.day();
        let told = |time: GameTime| (time.0 * 1_000 / day.ends().0) as u32;
        let mut cues = Vec::from_iter(
            edition.town.votes.iter().map(|it| told(*day.range(it.from, it.to).start())),
        );
        cues.dedup();
        let is_open =
            |it: &&Vote| game.poll(&it.id).is_some_and(|it| !it.is_closed) && game.may_be_put(it);
        let labelled = |id: &'_ Option<QualityId>| {
            id.clone().map(|id| {
                (
                    edition
                        .quality(&id)
                        .and_then(|it| it.label.as_deref())
                        .unwrap_or_default()
                        .to_owned(),
                    id,
                )
            })
        };
        let gauge = labelled(&stage.gauge).and_then(|(label, id)| {
            let id = &id;
            let (level, most) = (
                game.quality(None, id)?.number()?.max(0),
                i64::from(edition.quality(id)?.max?.max(1)),
            );
            Some((label, ((level * 100 + most - 1) / most) as u32))
        });
        Some(Self {
            progress: Progress::of(game),
            told: told(game.game_time_at(now)),
            cues,
            players: game.players().filter(|it| !it.1.is_out()).count() as u32,
            caption: captions::current(game, edition),
            question: edition
                .town
                .votes
                .iter()
                .find(is_open)
                .map(|it| Asking::of(game, edition, it, now, it.tally)),
            teams: teams(game, edition, stage),
            history: if game.has_ended() { game.team_history().to_vec() } else { Vec::new() },
            gauge,
            collection: labelled(&stage.collection)
                .map(|(label, id)| (label, collection(game, &id))),
            scores: labelled(&stage.score).map(|(label, id)| (label, scores(game, &id))),
            way_in: None,
        })
    }
}

fn teams(game: &Game, edition: &Edition, stage: &Stage) -> Vec<Team> {
    let Some(quality) = stage.teams.as_ref().and_then(|it| edition.quality(it)) else {
        return Vec::new();
    };
    let each = quality.one_of.iter().zip(&stage.colours).zip(game.team_sizes()).enumerate();
    let team = |(nth, ((word, &colour), size))| Team {
        name: quality.show(&Level::word(word)),
        colour,
        size,
        meaning: stage
            .meanings
            .get::<usize>(nth)
            .filter(|_| game.has_ended())
            .map(|it| it.to_string()),
    };
    each.map(team).collect()
}

fn collection(game: &Game, id: &QualityId) -> Vec<(String, bool)> {
    let release = game.release();
    let sources = release.quality(id).into_iter().flat_map(|it| &it.collects);
    let words = sources.filter_map(|source| Some((source, release.quality(source)?))).flat_map(
        |(source, quality)| {
            let has = move |word: &_| {
                game.collected(None, id).contains(&(source.clone(), Clone::clone(word)))
            };
            quality.one_of.iter().map(move |word| (quality.show(&Level::word(word)), has(word)))
        },
    );
    words.collect()
}

fn scores(game: &Game, id: &QualityId) -> Vec<(String, i64)> {
    let scored = game.players().filter(|it| !it.1.is_out());
    let scored = scored
        .filter_map(|(player, it)| Some((player, it, game.quality(Some(player), id)?.number()?)));
    let mut scored = Vec::from_iter(scored.filter(|it| it.2 > 0));
    scored.sort_by_key(|it| Reverse(it.2));
    let line = |(player, record, score): (PlayerId, &crate::rules::Player, i64)| {
        let name = &record.profile.nickname;
        // A name of their own is for the room only with their consent, and a moderator's eye.
        let is_given = *name == game.release().town.name_for(player.0);
        (if is_given { name.clone() } else { player.to_string() }, score)
    };
    scored.into_iter().take(SCORES_SHOWN).map(line).collect()
}

impl Asking {
    fn of(game: &Game, edition: &Edition, vote: &Vote, now: WallTime, shown: TallyShown) -> Self {
        let (opens, closes) = edition.town.day().range(vote.from, vote.to).into_inner();
        let counts = game.poll(&vote.id).filter(|_| shown == TallyShown::Live).map(|it| it.counts);
        let answers = vote.options().map(|(letter, option)| Answer {
            command: edition.command(letter.keyword(), ""),
            label: option.label.to_string(),
            votes: counts.map(|it| it[letter as usize]),
        });
        Self {
            id: vote.id.clone(),
            words: vote
                .caption
                .as_ref()
                .map_or(vote.label.to_string(), |it| captions::spelt(game, edition, it)),
            answers: answers.collect(),
            left: game.real_time(game.game_time_at(now), closes),
            lasts: game.real_time(opens, closes),
        }
    }
}

impl Handset {
    /// The host adds the news.
    pub fn of(game: &Game, player: PlayerId, now: WallTime) -> Option<Self> {
        let record = game.player(player)?;
        let edition = game.edition_for(player);
        let stage = edition.town.stage.as_ref()?;
        let team = stage.teams.as_ref().and_then(|id| {
            let (quality, level) = (edition.quality(id)?, game.quality(Some(player), id)?);
            Some((quality.show(&level), *stage.colours.get(quality.position_of(&level)?)?))
        });
        let is_playing = game.is_open() && record.is_active();
        let vote =
            game.uncast_vote(player).filter(|_| is_playing).and_then(|it| edition.vote(&it.id));
        Some(Self {
            progress: Progress::of(game),
            team: team.filter(|_| !game.has_ended()),
            caption: captions::current(game, edition)
                .filter(|_| !game.has_ended() && game.votes_for(player).next().is_none()),
            question: vote.map(|it| Asking::of(game, edition, it, now, TallyShown::AtClose)),
            buttons: game.buttons(player).filter(|_| is_playing).collect(),
            news: Vec::new(),
        })
    }

    /// Whether a page that counts down by itself has nothing to learn from it.
    pub fn is_like(&self, other: &Self) -> bool {
        let timeless = |it: &Self| Self {
            question: it.question.clone().map(|it| Asking { left: Span::ZERO, ..it }),
            ..it.clone()
        };
        timeless(self) == timeless(other)
    }
}

impl Game {
    /// The code words that are no secret and would work, each with what its button says.
    pub(crate) fn buttons(&self, player: PlayerId) -> impl Iterator<Item = (String, String)> {
        let offered = self
            .edition_for(player)
            .town
            .code_words
            .iter()
            .filter_map(|it| Some((it, it.button.as_ref()?)));
        let live = offered.filter(move |it| self.is_code_word_live(player, &it.0.id()));
        live.map(|(it, button)| (it.word.clone(), button.to_string()))
    }
}
