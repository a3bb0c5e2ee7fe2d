//! What anyone may know of a town. None of its story is here.

use super::story::Scene;
use crate::ids::{DestinationId, FigurineId};
use crate::town::{
    Destination, Edition, Figurine, Map, Millimetres, Picture, Pictures, Question, Style, Town,
};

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
        #[serde(default)]
        pub theme: ThemeView,
    }

    #[derive(Default)]
    pub struct ThemeView {
        /// None if the piece goes by the name of its town.
        pub title: Option<String>,
        pub credits: Vec<String>,
        pub style: Style,
        /// The addresses of its pictures.
        pub logo: Option<String>,
        pub ground: Option<String>,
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

impl ThemeView {
    pub fn of(town: &Town) -> Self {
        let address = |name: &str, picture: &Option<Picture>| {
            Some(format!("/pictures/{name}?version={}", picture.as_ref()?.version()))
        };
        Self {
            title: town.theme.title.as_deref().map(str::to_owned),
            credits: town.theme.credits.iter().map(|it| it.to_string()).collect(),
            style: town.theme.style,
            logo: address("logo", &town.pictures.logo),
            ground: address("ground", &town.pictures.ground),
        }
    }

    /// With the pictures themselves in place of their addresses, for what must stand alone.
    pub fn holding(self, Pictures { logo, ground }: &Pictures) -> Self {
        let [logo, ground] = [logo, ground].map(|it| it.as_ref().map(|it| it.0.to_string()));
        Self { logo, ground, ..self }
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
            theme: ThemeView::of(town),
        }
    }

    pub fn title(&self) -> &str {
        self.theme.title.as_ref().unwrap_or(&self.name)
    }

    pub fn figurine(&self, id: Option<&FigurineId>) -> Option<&Figurine> {
        self.figurines.iter().find(|figurine| Some(&figurine.id) == id)
    }

    pub fn label(&self, destination: &DestinationId) -> &str {
        self.places.iter().find(|place| place.id == *destination).map_or("", |place| &place.label)
    }
}
