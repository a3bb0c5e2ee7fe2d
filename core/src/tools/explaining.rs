//! How a town reads a text, in a situation that is made up for the purpose.

use serde::Serialize;

use crate::ids::{CharacterId, DestinationId, ThingId};
use crate::suggest;
use crate::town::Release;
use crate::town::parser::{
    Command, Enquiry, Noise, Noun, Question, QuestionId, Reading, Situation, Supposed, Target,
    Verb, name_key,
};

/// A situation as a person gives it: content by its id or its name, and players by any name.
#[derive(Debug, Clone, Default)]
pub struct Scene {
    pub at: Option<String>,
    pub came_from: Option<String>,
    pub holding: Option<String>,
    /// With none, every thing is in reach.
    pub lying: Vec<String>,
    /// Characters and players who are there.
    pub with: Vec<String>,
    /// Players who are not.
    pub elsewhere: Vec<String>,
    /// By the last text that the writer was sent.
    pub named: Vec<String>,
    /// What the game has asked them to choose from.
    pub which: Vec<String>,
    /// The text that they sent before.
    pub last: Option<String>,
    pub question: Asking,
}

#[derive(Debug, Clone, Default)]
pub enum Asking {
    Nothing,
    /// A question with three letters, and no words for them.
    #[default]
    Letters,
    /// A dilemma or a vote of the town's.
    Id(String),
    Options(Vec<String>),
}

#[derive(Debug, PartialEq, Serialize)]
pub struct Explanation {
    #[serde(flatten)]
    pub first: Act,
    /// The text's further commands. One with no `command` is not understood.
    pub then: Vec<Act>,
    /// Why it gets no reply.
    pub ignored: Option<Noise>,
}

#[derive(Debug, Default, PartialEq, Serialize)]
pub struct Act {
    pub command: Option<&'static str>,
    pub target: Option<String>,
    /// What the game would ask the player to choose from.
    pub choices: Vec<String>,
    /// Whom a thing is used on.
    pub on: Option<String>,
    /// Whether it names someone or something that is not there, and so comes to nothing.
    pub absent: bool,
    /// What SAY passes on.
    pub words: Option<String>,
    pub enquiry: Option<Enquiry>,
}

impl Scene {
    /// The error says which name is wrong.
    pub fn in_town(&self, release: &Release) -> Result<Supposed, String> {
        let find = Finder(release);
        let mut it = Supposed {
            here: self.at.as_deref().map(|it| find.destination(it)).transpose()?,
            held: self.holding.as_deref().map(|it| find.thing(it)).transpose()?,
            elsewhere: self.elsewhere.clone(),
            question: self.question.in_town(release)?,
            ..Supposed::default()
        };
        let lying = self.lying.iter().map(|it| find.thing(it)).collect::<Result<Vec<_>, _>>()?;
        it.lying = Some(lying).filter(|it| !it.is_empty());
        for name in &self.with {
            match find.character(name).ok().and_then(|id| release.character(&id)) {
                Some(character) => it.characters.push((character.id.clone(), character.pronouns)),
                None => it.company.push(name.clone()),
            }
        }
        if let Some(text) = &self.last {
            let command = release.lexicon().read(text, &it).command();
            it.recall
                .note_command(&command.ok_or(format!("the last text, `{text}`, is no command"))?);
        }
        let nouns = |names: &[String]| {
            let noun = |name: &String| {
                it.player_named(&name_key(name))
                    .map(Noun::Player)
                    .map_or_else(|| find.noun(name), Ok)
            };
            names.iter().map(noun).collect::<Result<Vec<_>, _>>()
        };
        let [named, choices] = [nouns(&self.named)?, nouns(&self.which)?];
        it.asked = choices.first().map(|choice| match choice {
            Noun::Destination(_) => Verb::Go,
            Noun::Thing(_) => Verb::PickUp,
            Noun::Character(_) => Verb::Talk,
            Noun::Player(_) => Verb::Find,
        });
        if !named.is_empty() {
            it.recall.note_text(named, false);
        }
        it.recall.choices = choices;
        it.recall.came_from =
            self.came_from.as_deref().map(|it| find.destination(it)).transpose()?;
        Ok(it)
    }
}

impl Asking {
    fn in_town(&self, release: &Release) -> Result<Option<Question>, String> {
        Ok(Some(match self {
            Self::Nothing => return Ok(None),
            Self::Letters => Question::unworded(),
            Self::Options(options) if options.len() > 3 => {
                return Err("a question has at most 3 options".into());
            }
            Self::Options(options) => Question::offering(options),
            Self::Id(id) if let Some(it) = release.dilemma(&id.as_str().into()) => {
                Question::new(QuestionId::Dilemma(it.id.clone()), it.letters().collect())
            }
            Self::Id(id) if let Some(it) = release.vote(&id.as_str().into()) => {
                Question::of_vote(it)
            }
            Self::Id(id) => {
                let town = &release.town;
                let ids = town
                    .dilemmas
                    .iter()
                    .map(|it| it.id.as_str())
                    .chain(town.votes.iter().map(|it| it.id.as_str()));
                return Err(format!(
                    "there is no dilemma or vote `{id}`; {}",
                    suggest::remedy(id, ids)
                ));
            }
        }))
    }
}

struct Finder<'a>(&'a Release);

impl Finder<'_> {
    fn destination(&self, name: &str) -> Result<DestinationId, String> {
        self.find(
            "destination",
            name,
            self.0.town.destinations.iter().map(|it| (it.id.as_str(), &*it.name)),
        )
    }

    fn thing(&self, name: &str) -> Result<ThingId, String> {
        self.find("thing", name, self.0.town.things.iter().map(|it| (it.id.as_str(), &*it.name)))
    }

    fn character(&self, name: &str) -> Result<CharacterId, String> {
        self.find(
            "character",
            name,
            self.0.town.characters.iter().map(|it| (it.id.as_str(), &*it.name)),
        )
    }

    fn noun(&self, name: &str) -> Result<Noun, String> {
        (self.destination(name).map(Noun::Destination))
            .or_else(|_| self.thing(name).map(Noun::Thing))
            .or_else(|_| self.character(name).map(Noun::Character))
            .map_err(|_| format!("there is no destination, thing, character or player `{name}`"))
    }

    fn find<'a, Id: From<&'a str>>(
        &self,
        kind: &str,
        name: &str,
        all: impl Iterator<Item = (&'a str, &'a str)> + Clone,
    ) -> Result<Id, String> {
        let key = |name: &str| self.0.lexicon().key(name);
        let found = all.clone().find(|(id, own)| *id == name || key(own) == key(name));
        let remedy = || suggest::remedy(name, all.map(|(id, _)| id));
        found
            .map(|(id, _)| id.into())
            .ok_or_else(|| format!("there is no {kind} `{name}`; {}", remedy()))
    }
}

pub fn explain(release: &Release, situation: &Supposed, text: &str) -> Explanation {
    let lexicon = release.lexicon();
    let mut situation = situation.clone();
    let mut reading = lexicon.read(text, &situation);
    let ignored = if let Reading::Noise(noise) = reading { Some(noise) } else { None };
    let mut acts = Vec::new();
    while let Reading::Chain(command, rest) = reading {
        acts.push(Act::of(&command, &situation));
        situation.asked = None;
        situation.recall.note_command(&command);
        if let Command::PickUp(Target::One(thing)) = command {
            situation.held = Some(thing);
        }
        reading = lexicon.read_plainly(&rest, &situation);
    }
    acts.push(reading.command().map(|it| Act::of(&it, &situation)).unwrap_or_default());
    Explanation { first: acts.remove(0), then: acts, ignored }
}

impl Act {
    fn of(command: &Command, situation: &Supposed) -> Self {
        let name = |noun: &Noun| {
            let player = situation.players().find(|(id, _)| *noun == Noun::Player(*id));
            player.map_or_else(|| noun.to_string(), |(_, name)| name.to_owned())
        };
        let is_absent = |target: &Target<Noun>| match target {
            Target::Unknown => true,
            Target::One(Noun::Thing(thing)) => !situation.in_reach(thing),
            Target::One(Noun::Player(player)) => !situation.company().contains(player),
            Target::One(Noun::Character(who)) => !situation.characters_here().contains(who),
            _ => false,
        };
        let target = command.target().unwrap_or(Target::Missing);
        let on = if let Command::Use(_, on) = command { on.clone() } else { Target::Missing };
        let mut act = Self {
            command: Some(command.name()),
            absent: is_absent(&on)
                || (is_absent(&target) && !matches!(command, Command::Find(_) | Command::Block(_))),
            ..Self::default()
        };
        for (target, one) in [(target, &mut act.target), (on, &mut act.on)] {
            match target {
                Target::One(noun) => *one = Some(name(&noun)),
                other => act.choices.extend(other.into_vec().iter().map(name)),
            }
        }
        match command {
            Command::Answer(letter) | Command::Vote(letter) => {
                act.target = letter.map(|it| it.key().to_owned());
            }
            Command::CodeWord(id) => act.target = Some(id.to_string()),
            Command::Say(words) | Command::Tell(_, words) => act.words = Some(words.clone()),
            Command::Enquire(enquiry) => act.enquiry = Some(*enquiry),
            _ => {}
        }
        act
    }

    fn in_words(&self) -> String {
        let Some(command) = self.command else { return "not understood".to_owned() };
        let enquiry = self.enquiry.map(|it| match it {
            Enquiry::Greeting => "a greeting",
            Enquiry::HowToPlay => "how to play",
            Enquiry::HowTo(_) => "how to give a command",
            Enquiry::WhereTo => "where to go",
            Enquiry::WhatHeld => "what is held",
            Enquiry::WhoIsHere => "who is here",
            Enquiry::WhatIsHere => "what is here",
        });
        let parts = [
            Some(command.replace('_', " ").to_uppercase()),
            self.target.as_ref().map(|it| format!(" {it}")),
            self.on.as_ref().map(|it| format!(" on {it}")),
            self.words.as_ref().filter(|it| !it.is_empty()).map(|it| format!(" {it:?}")),
            enquiry.map(|it| format!(": {it}")),
            (!self.choices.is_empty())
                .then(|| format!(", and asks which: {}", self.choices.join(" or "))),
            self.absent.then(|| ", but what it names is not there".to_owned()),
        ];
        parts.into_iter().flatten().collect()
    }
}

impl Explanation {
    pub fn in_words(&self) -> String {
        match self.ignored {
            Some(Noise::Reaction) => "a phone's reaction, which is ignored".to_owned(),
            Some(Noise::AutoReply) => "an automatic reply, which is ignored".to_owned(),
            Some(Noise::Empty) => "no words of the player's own, so it is ignored".to_owned(),
            None => Vec::from_iter([&self.first].into_iter().chain(&self.then).map(Act::in_words))
                .join("; then "),
        }
    }
}
