//! What anyone may know of a town. None of its story is here.

use std::collections::BTreeMap;

use super::story::Scene;
use crate::ids::{DestinationId, FigurineId};
use crate::town::{
    Destination, Edition, Figurine, Map, MapLayer, Millimetres, Outline, Picture, Pictures,
    Question, Style, Terrain, Town,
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

/// Leaves only the rooms that are lit, each on its floor, and a stub of each corridor into the dark.
fn light(map: &mut Map, lit: &BTreeMap<DestinationId, Vec<DestinationId>>) {
    let (mut corridors, mut floors) = (String::new(), String::new());
    for (room, next) in lit.iter().filter_map(|(room, next)| Some((map.footprint(room)?, next))) {
        let [x, y] = room.at.map(i32::from);
        for other in next.iter().filter_map(|it| map.footprint(it)) {
            let percent = if lit.contains_key(&other.destination) { 100 } else { 68 };
            let [across, down] =
                [0, 1].map(|it| (i32::from(other.at[it]) - i32::from(room.at[it])) * percent / 100);
            corridors += &format!("M{x} {y}l{across} {down}");
        }
        let [side, corner] = [i32::from(room.size) * 3 / 2, i32::from(room.size) / 4];
        let [left, top] = [x - side / 2, y - side / 2 - corner / 3];
        floors += &format!(
            "M{left} {top}h{side}l{corner} {corner}v{0}l-{corner} {corner}h-{side}l-{corner}-{corner}v-{0}Z",
            side - corner
        );
    }
    // Drawn as a street, a floor's outline is its wall.
    for (ground, outline) in [(Terrain::Street, corridors + &floors), (Terrain::Block, floors)]
        .into_iter()
        .filter(|it| !it.1.is_empty())
    {
        let outlines = vec![Outline(outline)];
        map.changing.push(MapLayer {
            id: ground.name().into(),
            condition: None,
            ground,
            outlines,
            on_top: false,
        });
    }
    map.footprints.retain(|it| lit.contains_key(&it.destination));
}

impl TownView {
    /// As the story starts, and with nobody in it: for what is printed or cut.
    pub fn at_first(edition: &Edition) -> Self {
        let layers = edition.town.map.layers_that_hold(edition);
        Self::of(
            edition,
            &Scene {
                layers,
                characters: Vec::new(),
                lit: edition.town.map.dark.then(BTreeMap::new),
            },
        )
    }

    pub fn of(edition: &Edition, scene: &Scene) -> Self {
        let town = &edition.town;
        let mut map = town.laid_out_map().showing(&scene.layers);
        scene.lit.as_ref().inspect(|lit| light(&mut map, lit));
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
