//! What anyone may know of a town. None of its story is here.

use crate::ids::{DestinationId, FigurineId};
use crate::town::{Destination, Edition, Figurine, Map, Question};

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
    }

    pub struct PlaceName {
        pub id: DestinationId,
        pub label: String,
    }
}

impl TownView {
    pub fn of(edition: &Edition) -> Self {
        let town = &edition.town;
        let name = |it: &Destination| PlaceName { id: it.id.clone(), label: it.label().to_owned() };
        Self {
            name: town.about.name.to_string(),
            invitation: town.about.invitation.as_deref().map(str::to_owned),
            map: town.laid_out_map(),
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
