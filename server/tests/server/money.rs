//! What a run may spend, and on whom.

use serde_json::json;

use crate::database::Database;
use crate::process::{Server, token, until};
use crate::venue::{Venue, form};

const ADA: &str = "+447400123451";

#[test]
fn at_the_limit_of_the_budget_only_help_and_staff_get_through() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "bill = { price = 1, budget = 5 }");
    let ada = venue.join("Ada", ADA);
    until("the limit", || {
        venue.text(ADA, "update");
        venue.troubles().contains("The budget is spent").then_some(())
    });
    venue.text(ADA, "go mill");
    assert_eq!(venue.awaits_as(&ada, "the mill", "expired")["reason"], "the budget is spent");
    let bill = &venue.admin.get("/traffic")["bill"];
    assert_eq!((&bill["spent"], &bill["budget"]), (&json!(3), &json!(5)));
    venue.text(ADA, "commands");
    venue.awaits_as(&ada, "Text GO place", "delivered");
    venue.operator.order(json!("end"));
    let last = || {
        venue
            .received(&ada, "")
            .pop()
            .filter(|it| !it["text"].as_str().unwrap().contains("Text GO"))
    };
    until("the ending", || last().filter(|it| it["delivery"] == "delivered"));
}

#[test]
fn the_story_on_the_web_and_texts_for_another_country_cost_nothing() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "play.channel = 'web'");
    venue.awaits_as(&venue.join("Ada", ADA), "Welcome", "shown");
    // Only the text that says who has their number.
    assert_eq!((venue.notes().len(), venue.server.metric("segments_spent")), (1, Some(1)));

    let database = Database::sqlite();
    let venue = Venue::open(&database, "gateway.countries = ['ie', 'UK']");
    let form = form(&token(), "Bo", "+33612345678");
    assert!(venue.operator.post("/sign-ups", form).refusal().starts_with("422 number"));
    venue.text("+33612345678", "hello");
    venue.awaits_as(&venue.join("Ada", ADA), "Welcome", "delivered");
    assert!(venue.notes().iter().all(|it| !it.contains("desk")));
}

#[test]
fn by_default_only_the_regions_mobiles_are_taken_or_answered() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    for (number, why) in [
        ("+33612345678", "country"),
        ("+442079460123", "landline"),
        ("+449098790123", "premium-rate"),
    ] {
        let refusal = venue.operator.post("/sign-ups", form(&token(), "Bo", number)).refusal();
        assert!(refusal.starts_with("422 number") && refusal.contains(why), "{refusal}");
        venue.text(number, "hello");
    }
    venue.text(ADA, "hello");
    until("a reply", || venue.notes().pop());
    assert_eq!(venue.notes().len(), 1);
}

#[test]
fn a_phone_that_asks_for_help_in_a_loop_costs_little() {
    let database = Database::sqlite();
    let venue = Venue::open(&database, "");
    let ada = venue.join("Ada", ADA);
    (0..40).for_each(|_| venue.text(ADA, "help"));
    venue.text(ADA, "go mill");
    venue.awaits_as(&ada, "You are at the mill", "delivered");
    assert!(venue.server.metric("segments_spent").unwrap() <= 10);
}

#[test]
fn the_days_share_outlasts_a_restart() {
    let database = Database::sqlite();
    let town = tempfile::tempdir().unwrap();
    let month =
        std::fs::read_to_string(crate::database::TOWN).unwrap().replace("lasts = \"24h\"", "");
    std::fs::write(town.path().join("town.toml"), month).unwrap();
    let settings = format!(
        "gateway.kind = 'simulator'\n{}\nbill = {{ price = 1, budget = 200 }}",
        crate::venue::in_the_afternoon()
    );
    let venue =
        Venue::of(Server::staging(&database, &format!("region = 'GB'\n{settings}"), town.path()));
    let ada = venue.join("Ada", ADA);
    let is_rationed = |venue: &Venue| {
        let before = venue.received(&ada, "").len();
        venue.text(ADA, "update");
        let reply = until("a reply", || {
            venue.received(&ada, "").into_iter().nth(before).filter(|it| it["delivery"] != "queued")
        });
        reply["reason"] == "today's share of the budget is spent"
    };
    assert!((0..20).any(|_| is_rationed(&venue)));
    drop(venue);
    assert!(is_rationed(&Venue::reopen(&database, &settings)));
}

#[test]
fn a_run_with_no_settings_says_that_it_texts_nobody_and_quotes_no_cost() {
    let database = Database::sqlite();
    let venue = Venue::of(Server::with(&database, "bill.price = 0.05"));
    assert_eq!(venue.admin.get("/venue")["sending"], "off");
    assert_eq!(venue.server.browser().ok("/sign-ups", form(&token(), "Ada", "")), "proved");
    let report = venue.operator.page("/report").text;
    assert!(!report.contains("0.00"), "{report}");
}
