//! What a script sees when it looks behind the texts.

use std::collections::BTreeMap;

use super::Playthrough;
use crate::ids::{DestinationId, PlayerId};
use crate::protocol::word_for;
use crate::rules::{Ground, Happening, Location, Place, Spot, Status};
use crate::town::{HUB, Side};

impl Playthrough<'_> {
    pub(super) fn probe(&self, subject: &str) -> Result<String, String> {
        let destination = DestinationId::from(subject);
        Ok(match subject {
            "clock" => format!("{}, {}", self.run.town_time(), word_for(self.run.phase())),
            HUB => self.silos(None),
            "town"
                if self.run.release().destination(&destination).is_none()
                    && self.id_of(subject).is_err() =>
            {
                self.town()
            }
            _ if self.run.release().destination(&destination).is_some() => {
                let sides = Side::BOTH.map(|side| {
                    let spot = Spot::new(&destination, side);
                    let silos = self.silos(Some(&spot));
                    format!("{} {silos}{}", word_for(side), self.things(spot))
                });
                sides.join("; ")
            }
            _ => self.player(self.id_of(subject)?),
        })
    }

    fn player(&self, id: PlayerId) -> String {
        let Some(player) = self.run.player(id) else { return String::new() };
        let state = match player.status {
            Status::Registered | Status::Approved => return "new".into(),
            Status::Gone => return "gone".into(),
            Status::Dead => return "dead".into(),
            Status::Resting => Some("resting".to_owned()),
            Status::Active => self.run.is_dormant(id).then(|| "dormant".to_owned()),
        };
        let facts = [
            Some(match self.run.place(id) {
                Place::At(spot) => format!("{} {}", word_for(spot.side), spot.destination),
                Place::OnTheWay(to) => format!("on the way to {to}"),
                Place::Offboard => "offboard".to_owned(),
            }),
            Some(format!("health {}", player.health.value())),
            state,
            self.run.held(id).map(|thing| format!("holding {thing}")),
            player.dilemma.as_ref().map(|dilemma| format!("dilemma {dilemma}")),
            player.mission.as_ref().map(|it| format!("mission {}", it.mission)),
            player.in_need().map(|other| format!("for {}", self.handle(other))),
        ];
        let qualities = player.qualities.iter().map(|(id, level)| format!("{id} {level}"));
        Vec::from_iter(facts.into_iter().flatten().chain(qualities)).join(", ")
    }

    /// `12 players, tide out, vote bell 2 1 0, ending island`.
    fn town(&self) -> String {
        let town = &self.run.release().town;
        let qualities = town
            .qualities
            .keys()
            .filter_map(|id| Some(format!("{id} {}", self.run.quality(None, id)?)));
        let votes = town.votes.iter().filter_map(|vote| {
            let [a, b, c] = self.run.poll(&vote.id)?.counts;
            Some(format!("vote {} {a} {b} {c}", vote.id))
        });
        let ending = self.run.ending().map(|it| format!("ending {}", it.id));
        let facts =
            [format!("{} players", self.run.turnout())].into_iter().chain(qualities).chain(votes);
        Vec::from_iter(facts.chain(ending)).join(", ")
    }

    /// `[ada bo] [cy]`.
    fn silos(&self, spot: Option<&Spot>) -> String {
        let here = self.run.silos().filter(|(_, silo)| silo.spot.as_ref() == spot);
        let members =
            |ids: &[PlayerId]| ids.iter().map(|&id| self.handle(id)).collect::<Vec<_>>().join(" ");
        let silos: Vec<String> =
            here.map(|(_, silo)| format!("[{}]", members(&silo.members))).collect();
        if silos.is_empty() { "nobody".to_owned() } else { silos.join(" ") }
    }

    /// `, 2 ladder, 1 pie`.
    fn things(&self, spot: Spot) -> String {
        let here = Location::Lying(Ground::At(spot));
        let mut counts = BTreeMap::<_, u32>::new();
        for (_, instance) in self.run.instances().filter(|(_, it)| it.location == here) {
            *counts.entry(&instance.thing).or_default() += 1;
        }
        counts.iter().map(|(thing, count)| format!(", {count} {thing}")).collect()
    }

    /// What staff are told of an event, beyond the sign-ups that the script itself makes.
    pub(super) fn alert(&self, who: &str, what: &Happening) -> Option<String> {
        Some(match what {
            Happening::Reported { words, heard } => {
                let heard: String =
                    heard.iter().filter_map(|id| self.speech.get(id)).cloned().collect();
                format!("report from {who}: \"{words}\"{heard}")
            }
            Happening::HelpAsked { words } => format!("{who} asks for help: \"{words}\""),
            Happening::WroteToStaff { words } => format!("{who} writes: \"{words}\""),
            Happening::Stumped { character, words } => {
                format!("{character} could not answer: \"{words}\"")
            }
            Happening::Died => format!("{who} has died, and is owed a last text"),
            Happening::Struggling { texts } => {
                format!("{who} was not understood {texts} times in a row")
            }
            _ => return None,
        })
    }
}
