//! The words on the stage. They are for everyone, so they read only what is the town's.

use crate::rules::{Caption, Game};
use crate::town::{Edition, Element, Facet, Level, Part, Template, plural_form};

/// That of the ending, or else of whatever last had one.
pub fn current(game: &Game, edition: &Edition) -> Option<String> {
    let town = &edition.town;
    let template = match (game.ending(), &game.world.story.caption) {
        (Some(reached), _) => {
            let ending = town.endings.iter().find(|it| it.id == reached.id)?;
            return Some(
                ending
                    .caption
                    .as_ref()
                    .map_or(ending.name.to_string(), |it| spelt(game, edition, it)),
            );
        }
        (None, Some(Caption::Turn(point, branch))) => {
            &edition.turning_point(point)?.consequence(*branch)?.caption
        }
        (None, Some(Caption::Drain(id))) => &town.drains.iter().find(|it| it.id == *id)?.caption,
        (None, None) => &None,
    };
    Some(spelt(game, edition, template.as_ref()?))
}

pub fn spelt(game: &Game, edition: &Edition, template: &Template) -> String {
    words(game, edition, template.parts())
}

fn words(game: &Game, edition: &Edition, parts: &[Part]) -> String {
    let read = |element: &Element| match &element.facet {
        Facet::Quality(id) => edition.quality(id).zip(game.quality(None, id)),
        _ => None,
    };
    let pieces = parts.iter().filter_map(|part| {
        let option = match part {
            Part::Literal(text) => return Some(text.clone()),
            Part::Element(it) => {
                return Some(
                    read(it)
                        .map_or(edition.town.about.name.to_string(), |(it, level)| it.show(&level)),
                );
            }
            Part::Include(_) => None,
            Part::If(condition, options) => {
                options.get(usize::from(!condition.holds(&game.for_town())))
            }
            Part::Choice(element, options) => {
                let form = match read(element)? {
                    (_, Level::Flag(is_set)) => usize::from(!is_set),
                    (_, Level::Number(it)) => {
                        plural_form(&edition.language, it.unsigned_abs() as u32, options.len())
                    }
                    (quality, word) => quality.position_of(&word)?,
                };
                options.get(form).or(options.last())
            }
        };
        Some(words(game, edition, option?))
    });
    pieces.collect()
}
