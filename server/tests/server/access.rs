//! Every route, with every role and with none.

use std::collections::BTreeMap;

use serde_json::json;

use crate::database::Database;
use crate::process::{Server, token};

const EVERYONE: &str = "nobody admin operator author projector spectator kiosk player";
const ROUTES: &[(&str, &str)] = &[
    (
        EVERYONE,
        "GET /healthz, GET /readyz, POST /sms/twilio, GET /sms/kannel, POST /sms/android, \
         GET openapi.json, GET town, GET live, GET session, POST session, POST session/end, \
         POST invitation, POST invitation/accept, GET /enter/{token}, GET /card/{key}/play, POST sign-ups/progress, \
         GET /assets/theme.css, GET /pictures/{name}, \
         GET /in, GET /, GET /map.svg, GET phrases, POST play/code, POST play/session, GET /play/enter/{token}, GET /keepsake/{token}, \
         POST /play/keepsake, GET /play/keepsake/earlier, POST /play/keepsake/earlier, GET /privacy, \
         GET /play, GET /play/journey, GET /play/settings, GET /play/shell, GET /play/manifest.json, \
         POST play/handover/session",
    ),
    ("nobody admin operator author projector spectator player", "GET /card/{key}, POST /in"),
    ("admin operator kiosk", "GET desk, POST desk/preview, POST sign-ups"),
    ("admin operator projector", "GET board, POST board/calibration, POST board/commands"),
    ("admin operator spectator", "GET screen"),
    ("admin operator author", "GET venue, GET /plan.svg, POST session/password, GET unanswered"),
    (
        "admin operator",
        "GET today, GET story, POST orders, POST estimate, GET tuning, POST duty, GET needs, POST needs/claim, POST needs/close, \
         GET sign-ups, POST sign-ups/approve, POST sign-ups/decline, POST characters, GET players, GET player, \
         GET player/texts, POST player/number, POST player/card/cancel, GET why, GET statistics, GET words, POST proposals, GET /cards, GET /report, \
         GET board/control, POST board/look, POST board/spotlight, GET screen/lines, POST screen/lines, POST screen/approval, \
         POST orders/try, GET needs/all, GET calendar, POST calendar, POST calendar/preview, GET groups, POST groups, POST groups/list, \
         POST groups/keep, POST groups/erase",
    ),
    (
        "admin author",
        "GET proposals, POST proposals/dismiss, GET draft, POST draft, GET bases, GET draft/impact, GET releases, POST releases, \
         GET release, POST draft/import, GET draft/export/{file}, GET underlay, POST underlay, \
         GET draft/history, GET draft/replaced, POST draft/picture",
    ),
    (
        "admin",
        "GET /metrics, POST clock, POST sending/resume, GET accounts, POST accounts, POST accounts/reset, POST accounts/disable, GET audit, GET export/{file}, \
         POST player/number/reveal, POST simulator, GET traffic, POST traffic/script, GET settings, POST settings, \
         GET set-up, POST set-up/town, GET set-up/costing, GET set-up/test-text, POST set-up/test-text, GET set-up/checklist, \
         POST set-up/finish, GET notice, POST notice, GET runs, POST runs, POST runs/erase, GET /report/past",
    ),
    (
        "player",
        "GET play/now, POST play/visit, GET play/story, GET play/journey, POST play/deeds, POST play/share, \
         GET play/data.json, GET /play/keepsake, POST play/handover, POST play/subscription, POST play/session/end",
    ),
    // Only a demo has these.
    ("", "POST phone, POST phone/texts, POST /sms/simulator, POST sign-ups/pretend"),
];

#[test]
fn every_route_admits_the_roles_that_are_listed_here_and_no_others() {
    let database = Database::sqlite();
    let venue = crate::venue::Venue::open(&database, "sign_up.kiosk_only = true");
    let server = &venue.server;
    let admin = &venue.admin;
    let ada = venue.join("Ada", "+447400123451");
    let browsers = Vec::from_iter(EVERYONE.split(' ').map(|role| match role {
        "nobody" => (role, server.browser()),
        "player" => (role, venue.signed_in(&ada)),
        _ => (role, server.invite(admin, role, role)),
    }));
    let mut routes = Vec::new();
    for (path, methods) in admin.get("/openapi.json")["paths"].as_object().unwrap() {
        routes.extend(
            methods.as_object().unwrap().keys().map(|method| (method.to_uppercase(), path.clone())),
        );
    }
    routes.sort_by_key(|(_, path)| path.ends_with("/session/end"));
    let found = BTreeMap::from_iter(routes.into_iter().map(|(method, path)| {
        let body = (method == "POST").then_some(&b"{}"[..]);
        let admitted = browsers.iter().filter(|(_, browser)| {
            let reply = browser.request(
                &method,
                &path.replace(['{', '}'], ""),
                &[("content-type", "application/json")],
                body,
            );
            assert!(reply.status < 500, "{method} {path}: {}", reply.text);
            ![401, 403].contains(&reply.status)
        });
        (
            format!("{method} {}", path.trim_start_matches("/api/v1/")),
            Vec::from_iter(admitted.map(|(role, _)| *role)).join(" "),
        )
    }));
    let listed = ROUTES.iter().flat_map(|(roles, routes)| {
        routes.split(", ").map(|route| (route.to_owned(), (*roles).to_owned()))
    });
    let listed = BTreeMap::from_iter(listed);
    let differing =
        Vec::from_iter(found.iter().filter(|(route, roles)| listed.get(*route) != Some(roles)));
    assert_eq!((differing, found.len()), (vec![], listed.len()));
}

#[test]
fn another_site_can_neither_act_nor_open_a_socket() {
    let database = Database::sqlite();
    let mut server = Server::with(&database, "");
    let admin = server.first_admin();
    let pause = json!({ "id": token(), "deed": "pause" }).to_string();
    let post = |headers: &[_]| {
        admin.request("POST", "/api/v1/orders", headers, Some(pause.as_bytes())).status
    };
    let json = ("content-type", "application/json");
    assert_eq!(post(&[json, ("origin", "https://elsewhere.example")]), 403);
    assert_eq!(post(&[json, ("origin", "null")]), 403);
    assert_eq!(post(&[json, ("sec-fetch-site", "same-site")]), 403);
    assert_eq!(post(&[("content-type", "text/plain")]), 415);
    let upgrade = [("upgrade", "websocket"), ("origin", "https://elsewhere.example")];
    assert_eq!(admin.request("GET", "/api/v1/live", &upgrade, None).status, 403);
    assert_eq!(post(&[json, ("origin", &server.url)]), 200);
    assert!(
        admin.page("/operate").headers["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'self'")
    );
}
