//! Make-believe players. They look at what their figurine could see, and act only by texting.

use crate::dice::Dice;
use crate::game::{Consent, Game, Pronouns, Registration, Stage};
use crate::ids::PlayerId;
use crate::town::{Keyword, Release};

#[derive(Debug, Clone)]
pub struct Bot {
    dice: Dice,
}

#[derive(Debug, Clone, Copy)]
enum Urge {
    Travel,
    Talk,
    Take,
    Use,
}

impl Bot {
    pub fn new(seed: u64) -> Self {
        Self { dice: Dice::new(seed) }
    }

    /// Makes up someone to be. The name may turn out to be taken.
    pub fn registration(&mut self, release: &Release) -> Option<Registration> {
        let figurine = self.dice.pick(&release.town.figurines)?;
        Some(Registration {
            figurine: Some(figurine.id.clone()),
            nickname: self.dice.pick(&release.town.bots.names)?.clone(),
            description: figurine.description.to_string(),
            pronouns: Pronouns::They,
            consent: Consent { play: true, screen: true, research: true },
            ..Registration::default()
        })
    }

    /// What the bot texts next, if anything.
    pub fn text(&mut self, game: &Game, me: PlayerId) -> Option<String> {
        let (release, player) = (game.release(), game.player(me).filter(|it| it.is_playing())?);
        if let Some(dilemma) = player.dilemma.as_ref().and_then(|it| release.dilemma(it)) {
            let letter = *self.dice.pick(&dilemma.letters().collect::<Vec<_>>())?;
            return Some(release.command(letter.keyword(), ""));
        }
        let (is_able, is_there) = (!player.is_incapacitated(), player.journey.is_none());
        let things: Vec<_> = game.things_by(me).map(|(thing, _)| thing).collect();
        let urges = [
            (Urge::Travel, 5 * u32::from(is_able && is_there)),
            (Urge::Talk, 2 * u32::from(!game.company(me).is_empty())),
            (Urge::Take, 2 * u32::from(is_able && player.held.is_none() && !things.is_empty())),
            (
                Urge::Use,
                u32::from(
                    is_able && player.held.is_some() && player.stage() != Some(Stage::Waiting),
                ),
            ),
        ];
        Some(match self.dice.weighted(&urges)? {
            Urge::Travel => self.set_off(game, me)?,
            Urge::Talk => {
                release.command(Keyword::Say, self.dice.pick(&release.town.bots.sayings)?)
            }
            Urge::Take => {
                release.command(Keyword::PickUp, &release.thing(self.dice.pick(&things)?)?.name)
            }
            Urge::Use => release.command(Keyword::Use, ""),
        })
    }

    /// A text that starts a journey, if the bot is free to.
    pub fn set_off(&mut self, game: &Game, me: PlayerId) -> Option<String> {
        game.player(me).filter(|it| !it.is_incapacitated())?;
        let (release, here) = (game.release(), game.spot(me)?);
        let elsewhere: Vec<_> =
            release.town.destinations.iter().filter(|it| it.id != here.destination).collect();
        Some(release.command(Keyword::Go, &self.dice.pick(&elsewhere)?.name))
    }
}
