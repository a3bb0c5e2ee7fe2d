//! The steps that are only a few settings, or a few links.

use figurines_core::protocol::Role;
use figurines_core::protocol::set_up::GetChoices;
use figurines_core::protocol::settings::Key;
use leptos::prelude::*;

use super::Way;
use super::form::{spelt, with_settings};
use crate::client::{country_names, time_zone};
use crate::pages::operate::accounts::staff::accounts;
use crate::pages::operate::venue::console;
use crate::ui::{LinkButton, TownMap, fetch};

pub fn place(way: Way) -> AnyView {
    fetch(|| GetChoices {}).show(move |choices| {
        with_settings(way, move |it| {
            let choices = choices.get();
            if !choices.has_players {
                it.suggest(Key::TimeZone, time_zone());
            }
            let zones = choices.time_zones.into_iter().map(|it| (it.clone(), it.replace('_', " ")));
            let zones = [spelt([("", "The server's own")]), zones.collect()].concat();
            let countries =
                [spelt([("", "Not chosen")]), country_names(choices.countries)].concat();
            it.form([
                it.field(Key::Venue, "Venue", "Where the table stands, for the front page."),
                it.pick(Key::TimeZone, "Time zone", zones),
                it.pick(Key::Region, "Country, whose mobiles may be texted", countries),
            ])
        })
    })
}

pub fn organiser(way: Way) -> AnyView {
    with_settings(way, |it| {
        let domain = "Point a name such as town.example.org at this server, and it gets its own HTTPS certificate \
            from Let's Encrypt. Giving one agrees to their terms.";
        let address = "Only if a proxy stands in front, or you have no domain: the address at \
            which visitors reach this server.";
        it.form([
            it.field(Key::Organiser, "Organiser", "Texts say that they are from you."),
            it.field(
                Key::Contact,
                "How to reach you",
                "An e-mail or postal address, for the privacy notice.",
            ),
            it.field(Key::Domain, "Domain", domain),
            it.field(Key::PublicUrl, "Public address", address),
        ])
    })
}

pub fn players(way: Way) -> AnyView {
    with_settings(way, |it| {
        let channels = spelt([
            ("sms", "By text"),
            ("web_and_daily", "On their page, and one text a day"),
            ("web", "Only on their page"),
        ]);
        it.form(view! {
            <div>
                {it.tick(Key::Minors, "Admit under-18s, with a guardian's or a teacher's consent")}
                {it.tick(Key::KioskOnly, "Take sign-ups only at the desk")}
                {it.tick(Key::FromPage, "Let players play from their own page")}
            </div>
            {it.pick(Key::Channel, "Those who have not chosen get their story", channels)}
            <div class="pair">
                {it
                    .field(
                        Key::KeepNumbersDays,
                        "Days to keep phone numbers",
                        "After the story ends.",
                    )}
                {it
                    .field(
                        Key::KeepKeepsakesDays,
                        "Days to keep keepsakes",
                        "After the story ends. Past runs keep their own.",
                    )} {it.field(Key::BackupEvery, "Back up every", "Such as 6h.")}
                {it
                    .field(
                        Key::BackupsKept,
                        "Backups to keep",
                        "With 0, none is made, and any old ones are yours to delete.",
                    )}
            </div>
        })
    })
}

pub fn table(way: Way) -> AnyView {
    let town = console().town();
    let [width, depth] = town.map.size;
    view! {
        <div class="split">
            <div class="form">
                <p>
                    {format!(
                        "The table is {width} by {depth} mm. Its plan is at true scale, to print or to cut.",
                    )}
                </p>
                <div class="buttons start">
                    <LinkButton label="The table's plan" href="/plan.svg" download="plan.svg" />
                </div>
                <p>
                    "Give each device a name below, and open its link on it. On the projector, \
                        press C and drag the corners on to the table's."
                </p>
            </div>
            <TownMap town label="The town's map" />
        </div>
        {accounts(&[Role::Projector, Role::Kiosk, Role::Spectator])}
        {way.buttons()}
    }.into_any()
}

pub fn staff(way: Way) -> AnyView {
    view! {
        <p>
            "Operators approve sign-ups, answer players and move the figurines. Authors edit \
                the town. Each gets a link of their own."
        </p>
        {accounts(&[Role::Operator, Role::Author, Role::Admin])}
        {way.buttons()}
    }
    .into_any()
}
