//! The players' site.

use figurines::features::play::codes;
use figurines::features::privacy;
use serde_json::json;

use crate::database::{Database, strings};
use crate::process::{Server, figurines, token, until};
use crate::venue::{Venue, form};

on_both_databases!(
    a_code_signs_in_once_and_the_form_tells_and_costs_little,
    a_player_reads_only_their_own_story_and_can_erase_it,
    a_cancelled_card_signs_nobody_in
);

async fn a_cancelled_card_signs_nobody_in(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let finder = venue.server.browser();
    let card = venue.operator.page("/cards?player=1").text;
    let link = card[card.find("/play/enter/").unwrap()..].split('"').next().unwrap();
    let status = || finder.page("/api/v1/play/now").status;
    finder.page(link);
    assert_eq!(status(), 200);
    venue.operator.ok("/player/card/cancel", json!({ "player": 1 }));
    assert_eq!(status(), 401);
    assert_eq!(venue.signed_in(&ada).page("/api/v1/play/now").status, 200);
    finder.page(link);
    assert_eq!(status(), 401);
}

#[test]
fn a_players_page_says_when_a_closed_town_opens() {
    let database = Database::sqlite();
    let settings = "region = 'GB'\ngateway.kind = 'simulator'\nschedule = 'evening'\ncalendar.first_day = 2099-03-27";
    let town = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/low-marram");
    let venue = Venue::of(Server::staging(&database, settings, town.as_ref()));
    venue.operator.order(json!({ "open": {} }));
    let browser = venue.signed_in(&venue.join("Ada", "+447400123451"));
    let notice = || browser.get("/play/now")["situation"]["closed_notice"].clone();
    assert!(notice().is_null());
    venue.operator.order(json!("close"));
    let words = notice().to_string();
    assert!(words.contains("It opens on Friday 27 March at 19:00."), "{words}");
}

async fn a_code_signs_in_once_and_the_form_tells_and_costs_little(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let browser = venue.server.browser();
    let db = database.open().await.unwrap();
    let ask = |number| browser.post("/play/code", json!({ "number": number }));
    let enter = |number: &str, code: &str| {
        browser.post("/play/session", json!({ "number": number, "code": code })).refusal()
    };
    let replies = [ask("07400 123459"), ask(ada.number), ask(ada.number), ask(ada.number)]
        .map(|it| (it.status, it.text));
    assert!(replies.iter().all(|it| *it == replies[0]));
    let codes = || Vec::from_iter(venue.notes().into_iter().filter(|it| it.contains("code")));
    let code = until("the code", || codes().pop()).split(' ').next().unwrap().to_owned();
    assert_eq!(enter(ada.number, "000000"), enter("07400 123459", &code));
    assert_eq!(
        [enter(ada.number, &code), enter(ada.number, &code)].map(|it| it[..3].to_owned()),
        ["200", "422"]
    );
    assert_eq!((&browser.get("/play/now")["situation"]["name"], codes().len()), (&json!("Ada"), 1));

    // Over a month, a stranger can have six sent, and has five tries at each within ten minutes.
    let player = figurines_core::ids::PlayerId(1);
    let start = figurines::clock::machine_time();
    let after = |minutes| start + figurines_core::time::Span::minutes(minutes);
    for hour in 1..720 {
        codes::send(&db, player, "123456", "a code", after(60 * hour)).await.unwrap();
    }
    assert_eq!(strings(&db, "SELECT body FROM notes WHERE body LIKE '%a code%'").await.len(), 6);
    codes::forgive(&db, player).await.unwrap();
    codes::send(&db, player, "123456", "", after(90_000)).await.unwrap();
    assert_eq!(codes::try_one(&db, player, "123456", after(90_011)).await.unwrap(), None);
    for code in ["1", "2", "3", "4", "5", "123456"] {
        assert_eq!(codes::try_one(&db, player, code, after(90_001)).await.unwrap(), None);
    }
    privacy::purge_numbers(&db).await.unwrap();
    assert!(
        !strings(&db, "SELECT COALESCE(address, '') FROM contacts").await.concat().contains('+')
    );
}

async fn a_player_reads_only_their_own_story_and_can_erase_it(database: Database) {
    let venue = Venue::open(&database, "");
    let ada = venue.join("Quillon", "+447400123451");
    let bo = venue.join("Bo", "+447400123452");
    let own = venue.signed_in(&ada);
    let other = venue.signed_in(&bo);
    let wish = |browser: &crate::process::Browser, wish| {
        browser.ok("/play/deeds", json!({ "id": token(), "wish": wish }))
    };
    wish(&own, json!({ "text": "say marmalade" }));
    venue.awaits(&bo, "marmalade");
    wish(&own, json!({ "text": "go mill" }));
    venue.awaits(&ada, "You are at the mill");
    wish(&own, json!({ "text": "say gooseberry" }));
    wish(&own, json!({ "channel": "web" }));
    wish(&other, json!({ "text": "xyzzy" }));
    let puzzled = "COMMANDS";
    venue.awaits(&bo, puzzled);
    for (text, reply) in [
        ("report he is rude", "report"),
        ("help I am sad", "Staff will see"),
        ("block Quillon", "Quillon"),
    ] {
        let before = venue.received(&bo, reply).len();
        wish(&other, json!({ "text": text }));
        until(text, || (venue.received(&bo, reply).len() > before).then_some(()));
    }
    wish(&other, json!("leave_town"));
    venue.awaits(&bo, "for good");
    assert_eq!(own.get("/play/story?search=GOOSE")["lines"].as_array().unwrap().len(), 1);
    assert_eq!(
        (&own.get("/play/journey")["stops"][1]["label"], &own.get("/play/now")["channel"]),
        (&json!("the mill"), &json!("web"))
    );
    assert_eq!(
        (own.ok("/play/visit", json!({})).is_null(), own.ok("/play/visit", json!({})).is_null()),
        (true, false)
    );
    assert_eq!(
        (&own.get("/play/data.json")["number_ends"], own.page("/play/keepsake").status),
        (&json!("451"), 404)
    );

    // Every route that Bo can read, asked as nearly as it can be about Quillon.
    for (path, methods) in venue.admin.get("/openapi.json")["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|it| it.1["get"].is_object())
    {
        let read = other
            .page(&format!(
                "{}?player=1&id=1&text=1&since=0&search=e",
                path.replace(['{', '}'], "")
            ))
            .text;
        let is_own = methods["get"]["x-access"] == "player";
        // The map, which anyone may see, names every place, and so may a suggestion.
        let beside_the_map = read.rsplit("</svg>").next().unwrap().replace("text GO the mill", "");
        assert!(
            !(read.contains("gooseberry")
                || read.contains("123451")
                || is_own && beside_the_map.contains("mill")),
            "{path}: {read}"
        );
    }

    let link = other
        .ok("/play/share", json!({ "on": true }))
        .as_str()
        .unwrap()
        .replace(&venue.server.url, "");
    let kept = other.page("/play/keepsake").text;
    let shared = venue.server.browser().page(&link).text;
    assert!(
        kept.contains("marmalade")
            && shared.contains("Welcome")
            && !shared.contains("marmalade")
            && !shared.contains("Quillon"),
        "{shared}"
    );
    for private in ["xyzzy", puzzled, "he is rude", "I am sad", "block Quillon", "Staff will see"] {
        assert!(!kept.contains(private), "{private} in {kept}");
    }
    other.ok("/play/share", json!({ "on": false }));
    assert_eq!(venue.server.browser().page(&link).status, 404);

    let report = &venue.operator.get("/needs?kind=report&player=2")["items"][0]["id"];
    venue.operator.ok(
        "/needs/close",
        json!({ "id": token(), "kind": "report", "player": 2, "up_to": report }),
    );
    wish(&own, json!("erase"));
    assert_eq!(own.page("/api/v1/play/now").status, 401);
    assert!(other.get("/play/story").to_string().contains("[...] says"));
    let files = database.files();
    assert_eq!(
        ["uillon", "7400123451", "marmalade", "gooseberry"].iter().find(|it| files.contains(**it)),
        None
    );
}

#[test]
fn a_run_with_no_gateway_asks_for_no_number() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "gateway.kind = 'none'");
    let form = form(&token(), "Ada", "");
    assert_eq!(venue.server.browser().ok("/sign-ups", form.clone()), "proved");
    venue.operator.ok("/sign-ups/approve", json!({ "id": venue.needs("sign_up")[0]["sign_up"], "registration": form["entry"]["registration"] }));
    let ada = crate::venue::Visitor { key: String::new(), number: "", player: 1 };
    venue
        .signed_in(&ada)
        .ok("/play/deeds", json!({ "id": token(), "wish": { "text": "go mill" } }));
    until("the text to be shown", || {
        Some(venue.awaits(&ada, "You are at the mill")).filter(|it| it["delivery"] == "shown")
    });
}

#[test]
fn nothing_that_a_player_can_fetch_holds_story_that_is_yet_to_come() {
    let database = Database::sqlite();
    let town = database.folder.path().join("town.json");
    assert!(figurines().arg("export").arg(&town).status().unwrap().success());
    let server = Server::staging(
        &database,
        "region = 'GB'\ngateway.kind = 'simulator'\nschedule = 'demo'",
        &town,
    );
    let venue = Venue::of(server);
    let player = venue.signed_in(&venue.join("Ada", "+447400123451"));
    let mut paths = Vec::from_iter(
        venue.admin.get("/openapi.json")["paths"]
            .as_object()
            .unwrap()
            .keys()
            .map(|it| it.replace(['{', '}'], "")),
    );
    for bundle in ["app", "play", "join", "staff", "studio", "spectate", "board", "jobs"] {
        paths.extend([format!("/assets/{bundle}.js"), format!("/assets/{bundle}_bg.wasm")]);
    }
    let fetched: String = paths.iter().map(|path| player.page(path).text).collect();
    let release = figurines::towns::release(None).unwrap();
    let town = &release.town;
    let is_later = |from: Option<_>| from.is_some_and(|it| release.day().time(it).0 > 3_600_000);
    let events = town
        .events
        .iter()
        .filter(|it| it.scopes.iter().all(|it| is_later(it.from)))
        .filter_map(|it| it.effect.text.as_ref());
    let descriptions = town
        .destinations
        .iter()
        .flat_map(|it| &it.descriptions)
        .filter(|it| is_later(it.from))
        .map(|it| &it.outside);
    let to_come = events
        .chain(descriptions)
        .chain(town.hours[1..].iter().map(|it| &it.opening))
        .chain(town.missions.iter().map(|it| &it.reminder));
    let openings = std::collections::HashSet::<&[u8]>::from_iter(
        to_come.filter_map(|it| it[0].source().as_bytes().get(..32)),
    );
    let prose = fetched.split(|it: char| it.is_control()).filter(|run| run.len() >= 32);
    assert!(openings.len() > 400 && fetched.contains("Welcome to Low Marram"));
    assert_eq!(
        prose
            .flat_map(|run| run.as_bytes().windows(32))
            .find(|it| openings.contains(it))
            .map(String::from_utf8_lossy),
        None
    );
}

#[test]
fn a_handover_code_signs_in_once_and_only_the_latest_does() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let browser = venue.signed_in(&venue.join("Ada", "+447400123451"));
    let [first, second] =
        [(); 2].map(|()| browser.ok("/play/handover", json!({})).as_str().unwrap().to_owned());
    let manifest = venue.server.browser().page(&format!("/play/manifest.json?app={second}")).json();
    assert_eq!(
        [&manifest["start_url"], &manifest["name"]],
        [&format!("/play?app={second}"), "Quickstep"]
    );
    let signs_in = |code: &str| {
        let app = venue.server.browser();
        app.post("/play/handover/session", json!({ "code": code }));
        app.page("/api/v1/play/now").status == 200
    };
    let spaced = format!("{} {}", &second[..4], &second[4..]);
    assert_eq!([&first, &spaced, &second].map(|it| signs_in(it)), [false, true, false]);
    // It may be in the history of the browser that is being left.
    let last = browser.ok("/play/handover", json!({}));
    browser.ok("/play/session/end", json!({}));
    assert!(!signs_in(last.as_str().unwrap()));
}

#[test]
fn the_story_is_in_the_markup_for_its_own_player_alone() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    venue.write(&ada, "<b>Mind</b> the tide.");
    venue.awaits(&ada, "the tide");
    let browser = venue.signed_in(&ada);
    let page = browser.page("/play");
    assert!(
        page.text.contains("&lt;b&gt;Mind&lt;/b&gt; the tide.")
            && page.headers["cache-control"] == "no-store"
    );
    assert!(
        !browser.page("/play/shell").text.contains("Ada")
            && !venue.server.browser().page("/play").text.contains("Ada")
    );
}

#[test]
fn only_safari_15_is_given_the_looser_policy_that_it_needs() {
    let database = Database::sqlite();
    let server = Server::start(&database);
    let policy = |version: &str| {
        let agent = format!(
            "Mozilla/5.0 (iPhone; CPU iPhone OS {version}_2 like Mac OS X) Version/{version}.2 Safari/604.1"
        );
        let page = server.browser().request("GET", "/play", &[("user-agent", &agent)], None);
        page.headers["content-security-policy"].to_str().unwrap().to_owned()
    };
    let socket = server.url.replace("http", "ws");
    assert!(policy("15").contains(" 'unsafe-eval'") && policy("15").contains(&socket));
    assert!(!policy("16").contains(" 'unsafe-eval'"));
}

#[test]
fn a_search_says_when_there_is_more_and_a_share_link_can_be_had_again() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", "+447400123451");
    let browser = venue.signed_in(&ada);
    (1..=3).for_each(|nth| venue.write(&ada, &format!("Gull {nth}.")));
    let found = browser.get("/play/story?search=gull&lines=2");
    let before = &found["lines"][0][1];
    assert_eq!((&before["text"], &found["has_earlier"]), (&json!("Gull 2."), &json!(true)));
    let rest = browser.get(&format!("/play/story?search=gull&lines=2&before={}", before["at"]));
    assert_eq!(
        (&rest["lines"][0][1]["text"], &rest["has_earlier"]),
        (&json!("Gull 1."), &json!(false))
    );
    assert_eq!(
        browser.page("/api/v1/play/story?lines=501").refusal(),
        "422 lines Ask for 1 to 500 lines."
    );

    let share = |on| browser.ok("/play/share", json!({ "on": on }));
    let link = share(true);
    assert_eq!(browser.get("/play/now")["share_link"], link);
    assert!(share(false).is_null() && browser.get("/play/now")["share_link"].is_null());
    assert_ne!(share(true), link);
}

#[test]
fn play_times_must_meet_the_opening_hours_and_are_in_the_download() {
    let database = Database::sqlite();
    let settings =
        format!("region = 'GB'\ngateway.kind = 'simulator'\n{}", crate::venue::in_the_afternoon());
    let town = concat!(env!("CARGO_MANIFEST_DIR"), "/../content/low-marram");
    let venue = Venue::of(Server::staging(&database, &settings, town.as_ref()));
    let mut entry = form(&token(), "Ada", "+447400123451");
    entry["entry"]["registration"]["play_times"] = json!({ "from": "20:00", "to": "10:00" });
    let refusal = "422 play_times The town is closed then. It is open from 10:00 to 20:00.";
    assert_eq!(venue.operator.post("/sign-ups", entry).refusal(), refusal);

    let browser = venue.signed_in(&venue.join("Ada", "+447400123451"));
    let hours = browser.get("/play/now")["open_hours"].as_array().unwrap().clone();
    assert_eq!((&hours[0], &hours[20], hours.len()), (&json!("10:00"), &json!("20:00"), 21));
    let set = |times| {
        browser
            .post("/play/deeds", json!({ "id": token(), "wish": { "play_times": times } }))
            .status
    };
    let times = json!({ "from": "08:00", "to": "12:00" });
    assert_eq!(
        set(
            json!({ "from": "12:00", "to": "14:00", "also": [{ "from": "21:00", "to": "23:00" }] })
        ),
        422
    );
    assert_eq!(set(times.clone()), 200);
    assert_eq!(browser.get("/play/data.json")["play_times_tomorrow"], times);
}

#[test]
fn a_declined_sign_up_is_told_from_one_that_has_lapsed() {
    let database = Database::sqlite();
    let venue = Venue::of(Server::with(&database, ""));
    let key = token();
    let progress = |key: &str| venue.operator.ok("/sign-ups/progress", json!({ "key": key }));
    venue.operator.ok("/sign-ups", form(&key, "Ada", ""));
    venue.operator.ok("/sign-ups/decline", json!({ "id": venue.needs("sign_up")[0]["sign_up"] }));
    assert_eq!([progress(&key), progress(&token())], ["declined", "gone"]);
    assert_eq!(venue.operator.ok("/sign-ups", form(&key, "Bo", "")), "proved");
}

#[test]
fn the_game_learns_where_everyone_reads_when_the_settings_change() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    venue.join("Ada", "+447400123451");
    let readers = |venue: &Venue| venue.admin.get("/traffic")["bill"]["readers"].clone();
    assert_eq!(readers(&venue), json!([1, 0, 0]));
    drop(venue);
    let venue = Venue::reopen(&database, "play.channel = 'web_and_daily'");
    until("the game to know", || (readers(&venue) == json!([0, 1, 0])).then_some(()));
}
