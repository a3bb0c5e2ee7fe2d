//! A player's day, typeset.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use figurines_core::api::{Direction, TownView};
use figurines_core::ids::PlayerId;
use figurines_core::narrator::{OutgoingText, TextKind};
use figurines_core::town::Phrase;
use maud::{PreEscaped, html};

use crate::host::Host;
use crate::{markup, stories, towns};

#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Owner,
    /// They are shown nothing that another player wrote, not even a name.
    Anyone,
}

/// None until the player's game is over.
pub async fn page(host: &Host, player: PlayerId, reader: Reader) -> Result<Option<String>> {
    let found = host.ask(move |game| {
        let profile = game.player(player).filter(|_| game.is_over_for(player))?.profile.clone();
        let others = (reader == Reader::Anyone).then(|| game.players()).into_iter().flatten();
        let descriptions: HashSet<_> =
            others.map(|(_, it)| it.profile.description.clone()).collect();
        Some((game.release().clone(), profile, descriptions))
    });
    let Some((release, profile, descriptions)) = found.await? else { return Ok(None) };
    let edition = release.edition(&profile.language);
    let (town, phrases, written) =
        (TownView::of(edition), towns::phrases(edition), stories::all_written(host, player).await?);
    let (journey, story) = (
        stories::journey(host, player, &written).await?,
        stories::lines(host, player, None, stories::MOST_LINES).await?,
    );
    let replies = written.iter().filter(|it| it.tells_of_slip);
    let slips =
        host.store().slips(Vec::from_iter(replies.flat_map(|it| it.events.clone()))).await?;
    let is_all_slips = |text: &OutgoingText| {
        text.tells_of_slip && text.events.iter().all(|it| slips.contains_key(it))
    };
    let slipped = written.iter().filter(|it| is_all_slips(it)).flat_map(|it| &it.events);
    let mut left_out = host.store().private_lines(player).await?;
    left_out.extend(slipped.filter_map(|it| slips.get(it)).cloned());
    // Slips of the thumb, and what passed between the player and staff, are no part of the story.
    let is_of_story = |text: &OutgoingText| {
        !matches!(text.kind, TextKind::Safety | TextKind::Staff | TextKind::Broadcast)
            && !is_all_slips(text)
    };
    let fit = written.iter().filter(|text| is_of_story(text)).filter_map(|text| {
        let has_speech =
            text.prose.quotes().iter().any(|it| {
                it.author != player && text.prose.as_str()[..it.bytes.start].ends_with('"')
            });
        let prose = match reader {
            Reader::Owner => text.prose.clone(),
            Reader::Anyone if has_speech || text.kind == TextKind::Speech => return None,
            Reader::Anyone => text.prose.requoted(|author, words| {
                let stand_in =
                    if descriptions.contains(words) { Phrase::Stranger } else { Phrase::Someone };
                (author != player).then(|| phrases.get(stand_in).to_owned())
            }),
        };
        Some((text.id.to_string(), prose.as_str().to_owned()))
    });
    let fit: HashMap<_, _> = fit.collect();
    let lines =
        Vec::from_iter(story.lines.iter().filter_map(|(time, line)| match line.direction {
            Direction::In => (reader == Reader::Owner && !left_out.contains(&line.id)).then_some((
                time.to_string(),
                line,
                &line.text,
            )),
            Direction::Out => Some((time.to_string(), line, fit.get(&line.id)?)),
        }));
    let title =
        phrases.fill(Phrase::KeepsakeTitle, &[("name", &profile.nickname), ("town", &town.name)]);
    let path = Vec::from_iter(journey.stops.iter().map(|it| format!("{},{}", it.at[0], it.at[1])))
        .join(" ");
    let body = html! {
        article.keepsake {
            header {
                (markup::silhouette(town.figurine(profile.figurine.as_ref())))
                h1 dir="auto" { (title) }
                p dir="auto" { (profile.description) }
            }
            (markup::map(&town, phrases.get(Phrase::Map), html! { polyline.way points=(path) {} }))
            figure.chart { figcaption { (phrases.get(Phrase::Health)) } div role="img" aria-label=(journey.health.1) { (PreEscaped(&journey.health.0)) } }
            div.hours {
                @for hour in lines.chunk_by(|a, b| a.0[..2] == b.0[..2]) {
                    h2 { (hour[0].0[..2]) ":00" }
                    @for (_, line, text) in hour {
                        p.own[line.direction == Direction::In] dir="auto" { (text) @if let Some(more) = &line.more { " " i { (more) } } }
                    }
                }
            }
        }
    };
    Ok(Some(markup::printable(Some(edition), &title, &["map", "charts", "keepsake"], body)))
}
