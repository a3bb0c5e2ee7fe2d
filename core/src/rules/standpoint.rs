//! The game as conditions read it.

use super::Game;
use crate::ids::PlayerId;
use crate::time::{GameTime, Span};
use crate::town::{Branch, Fact, Facts, HUB, Level, MissionEnd, StoryDay};

/// That of one player, or with none of the town as a whole.
#[derive(Clone, Copy)]
pub struct Standpoint<'a> {
    game: &'a Game,
    player: Option<PlayerId>,
    time: GameTime,
}

impl Game {
    pub fn for_player(&self, player: PlayerId) -> Standpoint<'_> {
        Standpoint { player: Some(player), ..self.for_town() }
    }

    pub fn for_town(&self) -> Standpoint<'_> {
        Standpoint { game: self, player: None, time: self.game_time() }
    }
}

impl Standpoint<'_> {
    /// For a page, whose clock runs on between steps.
    pub fn at(self, time: GameTime) -> Self {
        Self { time, ..self }
    }

    fn read(&self, fact: &Fact) -> Option<Level> {
        let game = self.game;
        let story = &game.world.story;
        Some(match fact {
            Fact::Quality(id) => game.quality(self.player, id)?,
            Fact::Day => Level::Number(game.calendar.days_begun(game.now()).max(1) as i64),
            Fact::Time => Level::Number(self.time.0 / Span::minutes(1).millis()),
            Fact::Players => Level::Number(game.turnout().into()),
            Fact::Happened(id) => Level::Flag(*story.fired.get(id)? == Branch::Held),
            Fact::Variant(word) => Level::Flag(game.tuning().variant.as_ref() == Some(word)),
            Fact::Ending => Level::word(story.ending.as_ref()?),
            personal => of_player(game, self.player?, personal)?,
        })
    }
}

fn of_player(game: &Game, id: PlayerId, fact: &Fact) -> Option<Level> {
    let player = &game.players[id];
    let past = &player.past;
    Some(match fact {
        Fact::Health => Level::Number(player.health.value().into()),
        Fact::Others => Level::Number(game.company(id).len() as i64),
        Fact::Place if player.journey.is_some() => Level::word(HUB),
        Fact::Place => Level::word(&game.spot(id)?.destination),
        Fact::Side => Level::word(game.spot(id)?.side.key()),
        Fact::Held => Level::word(game.held(id)?),
        Fact::WithInNeed => Level::Flag(game.company(id).contains(&player.in_need()?)),
        Fact::Answered(dilemma) => match past.dilemmas.get(dilemma)? {
            Some(response) => Level::word(response.key()),
            None => Level::Flag(player.dilemma.as_ref() != Some(dilemma)),
        },
        Fact::Voted(vote) => Level::word((*past.votes.get(vote)?)?.key()),
        Fact::Mission(mission) => Level::word(match past.missions.get(mission)? {
            None => "open",
            Some(MissionEnd::Success) => "success",
            Some(MissionEnd::Failure) => "failure",
        }),
        Fact::Seen(event) => Level::Flag(past.events.contains(event)),
        Fact::Met(character) => Level::Flag(past.talks.contains_key(character)),
        Fact::Found(code_word) => Level::Flag(past.code_words.contains(code_word)),
        Fact::NewTo(quality) => Level::Flag(!game.new_to(id, quality).is_empty()),
        Fact::Used(verb) => Level::Flag(past.verbs.contains(verb)),
        _ => return None,
    })
}

impl Facts for Standpoint<'_> {
    fn level(&self, fact: &Fact) -> Level {
        self.read(fact).unwrap_or(Level::Flag(false))
    }

    fn day(&self) -> StoryDay {
        self.game.release.day()
    }
}
