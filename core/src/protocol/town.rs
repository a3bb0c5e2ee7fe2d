//! What anyone may know of a town. None of its story is here.

use super::story::Scene;
use crate::ids::{DestinationId, FigurineId};
use crate::town::{Destination, Edition, Figurine, Map, Millimetres, Question};

calls! {
    /// The town's name, map, figurines and questions.
    Anyone may Get "/town" GetTown {} -> TownView;
}

data! {
    pub struct TownView {
        pub name: String,
        pub invitation: Option<String>,
        pub map: Map,
        pub places: Vec<PlaceName>,
        pub figurines: Vec<Figurine>,
        pub questions: Vec<Question>,
        pub characters: Vec<Sighting>,
    }

    /// A character, on the map.
    pub struct Sighting {
        pub name: String,
        /// The middle of their mark, beside the place where they are.
        pub at: Millimetres,
    }

    pub struct PlaceName {
        pub id: DestinationId,
        pub label: String,
    }
}

impl TownView {
    /// As the story starts, and with nobody in it: for what is printed or cut.
    pub fn at_first(edition: &Edition) -> Self {
        let layers = edition.town.map.layers_that_hold(edition);
        Self::of(edition, &Scene { layers, characters: Vec::new() })
    }

    pub fn of(edition: &Edition, scene: &Scene) -> Self {
        let town = &edition.town;
        let map = town.laid_out_map().showing(&scene.layers);
        let sightings = scene.characters.iter().enumerate().filter_map(|(nth, (who, at))| {
            let earlier = scene.characters[..nth].iter().filter(|it| it.1 == *at).count();
            Some(Sighting {
                name: edition.character(who)?.name.to_string(),
                at: map.footprint(at)?.mark_at(earlier),
            })
        });
        let name = |it: &Destination| PlaceName { id: it.id.clone(), label: it.label().to_owned() };
        Self {
            name: town.about.name.to_string(),
            invitation: town.about.invitation.as_deref().map(str::to_owned),
            characters: sightings.collect(),
            map,
            places: town.destinations.iter().map(name).collect(),
            figurines: town.figurines.clone(),
            questions: town.questions.clone(),
        }
    }

    pub fn figurine(&self, id: Option<&FigurineId>) -> Option<&Figurine> {
        self.figurines.iter().find(|figurine| Some(&figurine.id) == id)
    }

    pub fn label(&self, destination: &DestinationId) -> &str {
        self.places.iter().find(|place| place.id == *destination).map_or("", |place| &place.label)
    }
}
