//! How the run is going.

use crate::ids::{CharacterId, DestinationId};
use crate::rules::{DayTally, Game};
use crate::time::WallTime;
use crate::town::Keyword;
use crate::town::parser::{Alias, Meaning};

calls! {
    /// The figures behind the console's charts.
    Operators may Get "/statistics" GetStatistics {} -> Statistics;
    /// The aliases that staff have taught, and all that one can mean.
    Operators may Get "/words" GetWords {} -> Words;
    /// Ask the authors to teach the game a text that it did not understand.
    Operators may Post "/proposals" Propose { text: String } -> ();
    /// The texts that operators have proposed as aliases.
    Authors may Get "/proposals" GetProposals {} -> Vec<Proposal>;
    /// What players have lately asked characters that fitted no topic, the commonest first.
    Staff may Get "/unanswered" GetUnanswered {} -> Vec<Unanswered>;
    /// Take a proposal off the list.
    Authors may Post "/proposals/dismiss" Dismiss { text: String } -> ();
}

data! {
    pub struct Statistics {
        /// Every date from the first to the last.
        pub days: Vec<DayTally>,
        /// The players in town, by tens of health.
        pub health: [u64; 10],
        /// The busiest first.
        pub crowds: Vec<(DestinationId, u64)>,
        /// The commonest of late first.
        pub misunderstood: Vec<Misunderstood>,
    }

    /// Texts that stumble on the same words.
    pub struct Misunderstood {
        pub words: String,
        /// The commonest of them.
        pub text: String,
        /// That, and the next few.
        pub alike: Vec<String>,
        pub times: u64,
        /// What the words may mean.
        pub guess: Option<Meaning>,
        pub is_proposed: bool,
    }

    pub struct Words {
        /// The latest first.
        pub taught: Vec<Alias>,
        /// Each with its label.
        pub meanings: Vec<(Meaning, String)>,
    }

    pub struct Unanswered {
        pub character: CharacterId,
        pub words: String,
        pub times: u64,
    }

    pub struct Proposal {
        pub text: String,
        pub by: String,
        pub at: WallTime,
    }
}

impl Words {
    pub fn of(game: &Game) -> Self {
        let release = game.release();
        let town = &release.town;
        let keywords =
            Meaning::KEYWORDS.into_iter().filter(|&it| Meaning::Keyword(it).is_in(release));
        let keywords = keywords.map(|it| {
            let label = match it {
                Keyword::Greeting => "A greeting".to_owned(),
                Keyword::HowToPlay => "Question: how to play".to_owned(),
                Keyword::WhereTo => "Question: where to go".to_owned(),
                Keyword::Courtesy => "Nothing: skip it, like “please”".to_owned(),
                verb => format!("Command: {}", release.command(verb, "")),
            };
            (Meaning::Keyword(it), label)
        });
        let places = town
            .destinations
            .iter()
            .map(|it| (Meaning::Destination(it.id.clone()), format!("Place: {}", it.label())));
        let things = town
            .things
            .iter()
            .map(|it| (Meaning::Thing(it.id.clone()), format!("Thing: {}", &*it.name)));
        let cast = town
            .characters
            .iter()
            .map(|it| (Meaning::Character(it.id.clone()), format!("Character: {}", &*it.name)));
        let mut named = Vec::from_iter(places.chain(things).chain(cast));
        named.sort_by(|(_, one), (_, other)| one.cmp(other));
        Self {
            taught: game.taught().iter().rev().cloned().collect(),
            meanings: keywords.chain(named).collect(),
        }
    }
}

impl Statistics {
    /// The host adds what was misunderstood.
    pub fn of(game: &Game) -> Self {
        let mut days = Vec::<DayTally>::new();
        for tally in game.tallies() {
            while let Some(day) = days.last().map(|it| it.day.next()).filter(|&day| day < tally.day)
            {
                days.push(DayTally { day, ..DayTally::default() });
            }
            days.push(*tally);
        }
        let mut health = [0; 10];
        let mut crowds = std::collections::BTreeMap::new();
        for (id, player) in game.players().filter(|(_, player)| player.is_playing()) {
            health[usize::from(player.health.value().max(1) - 1) / 10] += 1;
            if let Some(spot) = game.spot(id) {
                *crowds.entry(spot.destination.clone()).or_default() += 1;
            }
        }
        let mut crowds = Vec::from_iter(crowds);
        crowds.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        Self { days, health, crowds, misunderstood: Vec::new() }
    }
}
