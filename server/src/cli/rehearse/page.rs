//! The report as one HTML file that needs nothing else, not even a script.

use base64::prelude::{BASE64_STANDARD, Engine};
use figurines_core::protocol::Direction;
use figurines_core::protocol::charts::Tone;
use figurines_core::protocol::figures::{counted, grouped, percent};
use figurines_core::tools::rehearsal::{HourFigures, Met, Story};
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::report::{Report, thrift_in_words};
use crate::http::markup::bars;

const STYLES: [&str; 4] = [
    include_str!("../../../../style/charts.css"),
    include_str!("../../../../style/tokens.css"),
    include_str!("../../../../style/base.css"),
    include_str!("../../../../style/report.css"),
];
const FONTS: [(&str, u32, &[u8]); 3] = [
    (
        "Young Serif",
        400,
        include_bytes!("../../../../style/fonts/young-serif-latin-400-normal.woff2"),
    ),
    (
        "Atkinson Hyperlegible Next",
        400,
        include_bytes!("../../../../style/fonts/atkinson-hyperlegible-next-latin-400-normal.woff2"),
    ),
    (
        "Atkinson Hyperlegible Next",
        700,
        include_bytes!("../../../../style/fonts/atkinson-hyperlegible-next-latin-700-normal.woff2"),
    ),
];
const KINDS: [(&str, &str); 11] = [
    ("description", "Descriptions"),
    ("event", "Local events"),
    ("dilemma", "Dilemmas"),
    ("response", "Responses"),
    ("mission", "Missions"),
    ("criterion", "Criteria"),
    ("thing", "Things"),
    ("character", "Characters"),
    ("reaction", "Replies, gifts, uses, drops and code words"),
    ("turning_point", "Turning points"),
    ("vote", "Votes"),
];

impl Report<'_> {
    pub fn page(&self) -> String {
        let found = &self.found;
        let town = &*self.release.town.about.name;
        let fonts = FONTS.map(|(family, weight, bytes)| {
            let data = BASE64_STANDARD.encode(bytes);
            format!(
                "@font-face{{font-family:\"{family}\";font-weight:{weight};\
                src:url(data:font/woff2;base64,{data})}}"
            )
        });
        let segments = found.segments_out;
        let headlines = [
            (self.money(segments), format!("for {}", counted(segments, "segment"))),
            (found.median_texts_a_day.to_string(), "texts a day for the median player".into()),
            (self.content_met(), "of the content was met".into()),
            (percent(found.deaths.into(), found.players.into()), "of the players died".into()),
        ];
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "A rehearsal of " (town) }
                    style { (PreEscaped(fonts.concat())) (PreEscaped(STYLES.concat())) }
                }
                body {
                    main.report {
                        header {
                            h1 { "A rehearsal of " (town) }
                            p {
                                (self.title()) ". Seed " (found.seed) ", digest " (found.digest)
                                ". Every player is a bot, so these are forecasts."
                            }
                            ul.headlines { @for (figure, meaning) in headlines { li { b { (figure) } (meaning) } } }
                        }
                        (self.texts()) (self.story()) (self.health()) (self.content()) (self.missions())
                        (self.places()) (self.stories())
                    }
                }
            }
        };
        page.into_string()
    }

    fn by_hour(&self, title: &str, tone: Tone, figure: fn(&HourFigures) -> u64) -> Markup {
        let hours = &self.found.hours;

        bars(title, tone, &hours.iter().map(figure).collect::<Vec<_>>(), |nth| self.hour(nth))
    }

    fn texts(&self) -> Markup {
        let found = &self.found;
        html! {
            section {
                h2 { "Texts and the bill" }
                p { (self.texts_sentence()) }
                p { (self.bill_sentence()) }
                @if let (Some(budget), Some(sentence)) = (&self.budget, self.budget_sentence()) {
                    p { (sentence) }
                    table {
                        thead {
                            tr {
                                th { "Thrift, each step on top of the last" }
                                th { "Segments" }
                                th { "Cost" }
                                th { "Players carried" }
                            }
                        }
                        @for step in &budget.steps {
                            tr.chosen[Some(step.thrift) == budget.thrift_needed] {
                                th { (thrift_in_words(step.thrift)) }
                                td { (grouped(step.segments_out)) }
                                td { (self.money(step.segments_out)) }
                                td { (step.players_carried.map_or("any number".into(), grouped)) }
                            }
                        }
                    }
                }
                .charts {
                    (self.by_hour("Texts to players, by town hour", Tone::Sea, |hour| hour.texts_out))
                    (self.by_hour("Texts from players, by town hour", Tone::Sea, |hour| hour.texts_in))
                    (bars("Player-days, by the texts that they brought", Tone::Sea, &found.player_days_by_texts,
                        |texts| texts.to_string()))
                    (bars("Texts, by how full they are", Tone::Sea, &found.texts_by_fullness,
                        |tenth| format!("{}-{}%", 10 * tenth, 10 * tenth + 10)))
                }
            }
        }
    }

    fn health(&self) -> Markup {
        html! {
            section {
                h2 { "Health" }
                p { (self.health_sentence()) }
                .charts {
                    (self.by_hour("Players in town", Tone::Sea, |hour| hour.playing.into()))
                    (self.by_hour("Their mean health", Tone::Sea, |hour| hour.mean_health.into()))
                    (self.by_hour("Incapacitated at the end of the hour", Tone::Signal,
                        |hour| hour.incapacitated.into()))
                    (self.by_hour("Deaths", Tone::Signal, |hour| hour.deaths.into()))
                }
            }
        }
    }

    fn content(&self) -> Markup {
        let found = &self.found;
        let kinds = KINDS.map(|(kind, title)| {
            let mut items: Vec<&Met> = found.content.iter().filter(|it| it.kind == kind).collect();
            items.sort_by_key(|it| it.players);
            (title, items)
        });
        html! {
            section {
                h2 { "What was met" }
                @if found.unmet().next().is_none() { p { "Every piece of content was met by someone." } } @else {
                    p { "Nobody met these:" }
                    ul.unmet { @for it in found.unmet() { li { (it.path) } } }
                }
                @for (title, items) in kinds.iter().filter(|(_, items)| !items.is_empty()) {
                    details {
                        summary {
                            b { (title) }
                            span {
                                (items.iter().filter(|it| it.players > 0).count()) " of "
                                (items.len()) " met, by "
                                (counted(items[items.len() / 2].players, "player")) " at the median"
                            }
                        }
                        table.ranking {
                            @for it in items {
                                (ranked(&it.path, it.players, found.players, &grouped(it.players)))
                            }
                        }
                    }
                }
            }
        }
    }

    fn missions(&self) -> Markup {
        html! {
            section {
                h2 { "Missions" }
                p {
                    "Open one to read how it was first won. "
                    "Those that were neither won nor failed ended when their player died or left."
                }
                @for it in &self.found.missions {
                    details {
                        summary {
                            b.unmet[it.won == 0] { (it.id) }
                            span {
                                (grouped(it.given)) " given, " (grouped(it.won)) " won, "
                                (grouped(it.failed)) " failed"
                            }
                            meter value=(it.won) max=(it.given.max(1)) aria-hidden="true" {}
                        }
                        @if let Some(story) = &it.win { (thread(story)) } @else { p { "Nobody won it." } }
                    }
                }
            }
        }
    }

    fn places(&self) -> Markup {
        let found = &self.found;
        let mut crowding: Vec<_> = found.crowding.iter().collect();
        crowding.sort_by_key(|it| std::cmp::Reverse(it.most));
        let most = crowding.first().map_or(1, |it| it.most);
        let moves = found.moves_by_open_hour.iter().map(|&it| it.into());
        html! {
            section {
                h2 { "Places and the table" }
                p { (self.company_sentence()) " " (self.table_sentence()) }
                .charts {
                    (bars("Figurines to move, by the venue's open hour", Tone::Sea,
                        &moves.collect::<Vec<_>>(), |hour| (hour + 1).to_string()))
                }
                h3 { "Players at each destination: the most, and the mean" }
                .columns {
                    @for column in crowding.chunks(crowding.len().div_ceil(2).max(1)) {
                        table.ranking { @for it in column {
                            @let label = self.release.destination(&it.destination).map_or("", |it| it.label());
                            (ranked(label, it.most, most, &format!("{} · {}", it.most, it.mean)))
                        } }
                    }
                }
            }
        }
    }

    fn stories(&self) -> Markup {
        html! {
            section {
                h2 { "Stories" }
                p {
                    "One bot of each temperament, text by text. For any other, rehearse again with "
                    code { "--story" }
                    " and its number."
                }
                @for story in &self.found.stories {
                    details {
                        summary {
                            b { (story.name) ", " (story.temperament.name()) }
                            span {
                                "player " (story.player) ", "
                                (counted(story.lines.len() as u64, "text"))
                            }
                        }
                        (thread(story))
                    }
                }
            }
        }
    }
}

fn ranked(name: &str, value: u32, most: u32, figures: &str) -> Markup {
    html! { tr { th { (name) } td { meter value=(value) max=(most.max(1)) aria-hidden="true" {} } td { (figures) } } }
}

fn thread(story: &Story) -> Markup {
    html! {
        ol.story {
            @for line in &story.lines {
                li.sent[line.direction == Direction::In] { time { (line.time) } p dir="auto" { (line.text) } }
            }
        }
    }
}
