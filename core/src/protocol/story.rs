//! The town's story as it stands: what anyone may know of it, and what staff see.

use std::collections::BTreeMap;

use crate::dice::Fingerprint;
use crate::ids::{CharacterId, DestinationId, PlayerId, QualityId, ReleaseId};
use crate::rules::Game;
use crate::time::GameTime;
use crate::town::{Branch, Character, Edition, Keyword, Level, Owner, Quality, TallyShown, Vote};

calls! {
    /// The town's qualities, turning points, votes and characters, hidden ones too.
    Operators may Get "/story" GetBackstage {} -> Backstage;
}

data! {
    /// What the public may know.
    #[derive(Default)]
    pub struct Bulletin {
        pub qualities: Vec<Shown>,
        /// The vote that is open, or else the last to have closed.
        pub vote: Option<VoteView>,
        pub ending: Option<String>,
    }

    /// A quality that has a label.
    pub struct Shown {
        pub label: String,
        /// None for a flag, which is shown only while it is set.
        pub value: Option<String>,
    }

    pub struct VoteView {
        pub question: String,
        pub is_open: bool,
        pub options: Vec<OptionView>,
    }

    pub struct OptionView {
        /// What to text for it.
        pub command: String,
        pub label: String,
        /// None while the count is kept back.
        pub votes: Option<u32>,
    }

    pub struct Backstage {
        pub qualities: Vec<(QualityId, Quality, Level)>,
        /// What `players` stands for just now.
        pub turnout: u32,
        /// Every turning point, and how it went if it has fired.
        pub turning_points: Vec<(String, Option<Branch>)>,
        pub votes: Vec<VoteView>,
        pub ending: Option<String>,
        /// Each with their name, and where they are.
        pub characters: Vec<(CharacterId, String, Vec<DestinationId>)>,
    }
}

/// How the map stands. It is not for browsers, which are given only the result.
#[derive(Debug, Clone, PartialEq)]
pub struct Scene {
    pub(super) layers: Vec<bool>,
    pub(super) characters: Vec<(CharacterId, DestinationId)>,
    /// Of a dark map, the rooms that are lit, each with its neighbours.
    pub(super) lit: Option<BTreeMap<DestinationId, Vec<DestinationId>>>,
}

impl Scene {
    pub fn of(game: &Game, time: GameTime) -> Self {
        let town = &game.release().town;
        let facts = game.for_town().at(time);
        // Whether one whose `if` is about the player is there differs from reader to reader.
        let is_public = |it: &&Character| {
            it.condition.as_ref().is_none_or(|it| !it.reads(|fact| town.is_of_one_player(fact)))
        };
        let characters = town.characters.iter().filter(is_public).flat_map(|it| {
            game.haunts(it, &facts, time).into_iter().map(|at| (it.id.clone(), at.clone()))
        });
        let lit = town.destinations.iter().map(|it| &it.id).filter(|it| game.is_lit(it));
        let lit = lit.map(|it| (it.clone(), game.release().corridors.from(it).to_vec()));
        Self {
            layers: town.map.layers_that_hold(&facts),
            characters: characters.filter(|it| game.is_lit(&it.1)).collect(),
            lit: town.map.dark.then(|| lit.collect()),
        }
    }

    /// For its author, from whom nothing is hidden.
    pub fn lit_up(self) -> Self {
        Self { lit: None, ..self }
    }

    /// Where its picture is. That is cached, so the address differs whenever the picture does.
    pub fn address(&self, release: ReleaseId, edition: &Edition) -> String {
        let layers = self.layers.iter().fold(Fingerprint::default(), |all, &it| all.number(it));
        let all = self.characters.iter().fold(layers, |all, (who, at)| all.text(who).text(at));
        let all = self
            .lit
            .iter()
            .flatten()
            .fold(all, |all, (room, next)| next.iter().fold(all.text(room), Fingerprint::text));
        format!("/map.svg?release={release}&language={}&scene={:x}", edition.language, all.value())
    }
}

impl Bulletin {
    pub fn of(game: &Game, edition: &Edition) -> Self {
        let mut votes = Vec::from_iter(edition.town.votes.iter().filter(|vote| {
            game.poll(&vote.id).is_some_and(|it| it.counts != [0; 3] || game.may_be_put(vote))
        }));
        let day = edition.town.day();
        votes.sort_by_key(|it| {
            (game.poll(&it.id).is_some_and(|it| !it.is_closed), *day.range(it.from, it.to).end())
        });
        Self {
            qualities: Shown::all(game, edition, None),
            vote: votes.last().and_then(|vote| VoteView::of(game, edition, vote, vote.tally)),
            ending: ending_in(game, edition),
        }
    }
}

fn ending_in(game: &Game, edition: &Edition) -> Option<String> {
    let reached = &game.ending()?.id;
    Some(edition.town.endings.iter().find(|it| it.id == *reached)?.name.to_string())
}

impl Shown {
    /// A player's, or with none the town's. A number is no news until it has changed, and its label
    /// might give away what is to come.
    pub(super) fn all(game: &Game, edition: &Edition, player: Option<PlayerId>) -> Vec<Self> {
        let owner = if player.is_some() { Owner::Player } else { Owner::Town };
        let own = edition.town.qualities.iter().filter(|(_, it)| it.of == owner);
        let shown = own.filter_map(|(id, quality)| {
            let label = quality.label.as_ref()?.to_string();
            let value = match game.quality(player, id)? {
                Level::Flag(is_set) => is_set.then_some(None)?,
                level @ Level::Word(_) if owner == Owner::Town => Some(quality.show(&level)),
                level => game.has_changed(player, id).then(|| Some(quality.show(&level)))?,
            };
            Some(Self { label, value })
        });
        shown.collect()
    }
}

impl VoteView {
    fn of(game: &Game, edition: &Edition, vote: &Vote, shown: TallyShown) -> Option<Self> {
        let poll = game.poll(&vote.id)?;
        let options = vote.options().map(|(letter, option)| OptionView {
            command: edition.command(Keyword::Vote, &edition.command(letter.keyword(), "")),
            label: option.label.to_string(),
            votes: (poll.is_closed || shown == TallyShown::Live)
                .then_some(poll.counts[letter as usize]),
        });
        Some(Self {
            question: vote.label.to_string(),
            is_open: !poll.is_closed,
            options: options.collect(),
        })
    }
}

impl Backstage {
    pub fn of(game: &Game) -> Self {
        let release = game.release();
        let town = &release.town;
        let time = game.game_time();
        let qualities = town
            .qualities
            .iter()
            .filter_map(|(id, it)| Some((id.clone(), it.clone(), game.quality(None, id)?)));
        let characters = town.characters.iter().map(|it| {
            let places = game.haunts(it, &game.for_town(), time).into_iter().cloned();
            (it.id.clone(), it.name.to_string(), places.collect())
        });
        Self {
            qualities: qualities.collect(),
            turnout: game.turnout(),
            turning_points: town
                .turning_points
                .iter()
                .map(|it| (it.id.to_string(), game.turn_taken(&it.id)))
                .collect(),
            votes: town
                .votes
                .iter()
                .filter_map(|it| VoteView::of(game, release, it, TallyShown::Live))
                .collect(),
            ending: ending_in(game, release),
            characters: characters.collect(),
        }
    }
}
