//! The privacy notice. Its facts come from the settings, so it stays true when they change, even
//! where an admin has reworded it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use axum::extract::Query;
use axum::response::Html;
use figurines_core::ids::LanguageId;
use figurines_core::protocol::Access;
use figurines_core::protocol::set_up::{
    GetNotice, MAX_PARAGRAPH_LENGTH, Notice, Paragraph, Reword,
};
use figurines_core::time::Span;
use figurines_core::town::{Edition, Phrase, Phrases};
use maud::html;

use crate::db::{Db, Fact, sql};
use crate::engine::EngineHandle;
use crate::http::{Answer, Api, Caller, Failure, Route, markup};
use crate::settings::{GatewayKind, Settings};
use crate::towns;

const REWORDED: Fact<BTreeMap<LanguageId, BTreeMap<Phrase, String>>> = Fact::named("notice");

pub fn routes(api: &mut Api) {
    api.call(notice).call(reword);
    let summary = "The privacy notice. `language` chooses a translation.";
    api.add(Route::get("/privacy", Access::Public, summary), page);
}

fn facts(settings: &Settings, edition: &Edition) -> [(&'static str, String); 7] {
    let phrases = towns::phrases(edition);
    let gateway = match settings.gateway_kind() {
        GatewayKind::Twilio => "Twilio",
        GatewayKind::Kannel => "Kannel",
        GatewayKind::Android => "SMS Gateway for Android",
        GatewayKind::Simulator | GatewayKind::None => "Figurines",
    };
    let organiser = settings.organiser.as_deref().unwrap_or(phrases.get(Phrase::TheOrganisers));
    let backups = settings.backups.every.share(settings.backups.keep, 1).millis().unsigned_abs();
    [
        ("town", edition.town.about.name.to_string()),
        ("organiser", organiser.to_owned()),
        ("contact", settings.contact.clone().unwrap_or_default()),
        ("gateway", gateway.to_owned()),
        ("number_days", settings.play.keep_numbers_days.to_string()),
        ("keepsake_days", settings.play.keep_keepsakes_days.to_string()),
        ("backup_days", backups.div_ceil(Span::DAY.millis().unsigned_abs()).to_string()),
    ]
}

async fn paragraphs(db: &Db, settings: &Settings, edition: &Edition) -> Result<Vec<Paragraph>> {
    // What an earlier setting let in is still kept.
    let has_numbers = db
        .has(sql!("SELECT 1 FROM contacts WHERE medium = 'phone' AND address IS NOT NULL LIMIT 1"));
    let has_groups = db.has(sql!("SELECT 1 FROM parties LIMIT 1"));
    let is_open_to_all = edition.town.joining.is_some();
    let has_desk = db.has(sql!("SELECT 1 FROM sign_ups LIMIT 1"));
    let all = [
        (Phrase::PrivacyWho, true),
        (Phrase::PrivacyContact, settings.contact.is_some()),
        (Phrase::PrivacyWhat, !is_open_to_all || has_desk.await?),
        (Phrase::PrivacyWalkIn, is_open_to_all),
        (Phrase::PrivacyPhone, settings.has_gateway() || has_numbers.await?),
        (Phrase::PrivacyPush, true),
        (Phrase::PrivacyMinors, settings.sign_up.minors || has_groups.await?),
        (Phrase::PrivacyChoices, true),
        (Phrase::PrivacyHowLong, true),
        (Phrase::PrivacyRights, true),
    ];
    let mut reworded = REWORDED.get(db).await?.remove(&edition.language).unwrap_or_default();
    let usual = towns::phrases(edition);
    let facts = facts(settings, edition);
    let facts = facts.each_ref().map(|(name, value)| (*name, value.as_str()));
    let paragraphs = all.into_iter().filter(|&(_, applies)| applies).map(|(id, _)| {
        let own = reworded.remove(&id);
        let is_reworded = own.is_some();
        let template = own.unwrap_or_else(|| usual.get(id).to_owned());
        Paragraph { id, is_reworded, text: Phrases::filled(&template, &facts), template }
    });
    Ok(paragraphs.collect())
}

async fn notice(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    call: GetNotice,
) -> Answer<Notice> {
    let release = engine.release();
    let edition = release.edition(call.language.as_ref().unwrap_or(&release.language));
    let paragraphs = paragraphs(&db, &settings, edition).await?;
    Ok(Notice { language: edition.language.clone(), paragraphs })
}

async fn reword(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    Reword { language, paragraph, from, to }: Reword,
) -> Answer<()> {
    let release = engine.release();
    let edition = release.edition(&language);
    let to = to.trim();
    let facts = facts(&settings, edition);
    let named = to.split('{').skip(1).filter_map(|it| Some(it.split_once('}')?.0));
    if let Some(unknown) = named.into_iter().find(|name| facts.iter().all(|it| it.0 != *name)) {
        let known = Vec::from_iter(facts.iter().map(|it| format!("{{{}}}", it.0))).join(", ");
        return Err(Failure::in_field(
            "to",
            format!("There is no {{{unknown}}}. There are {known}."),
        ));
    } else if to.chars().count() > MAX_PARAGRAPH_LENGTH {
        let words = format!("A paragraph can have up to {MAX_PARAGRAPH_LENGTH} characters.");
        return Err(Failure::in_field("to", words));
    } else if !paragraphs(&db, &settings, edition).await?.iter().any(|it| it.id == paragraph) {
        return Err(Failure::not_found("The notice has no such paragraph."));
    }
    let usual = towns::phrases(edition).get(paragraph).to_owned();
    let change = |all: &mut BTreeMap<_, BTreeMap<_, String>>| {
        let own = all.entry(edition.language.clone()).or_default();
        if ![&*from, to].contains(&own.remove(&paragraph).as_deref().unwrap_or(&usual)) {
            return Err(Failure::conflict("someone else has just reworded this; reload to see it"));
        }
        own.extend((!to.is_empty() && to != usual).then(|| (paragraph, to.to_owned())));
        Ok(())
    };
    REWORDED.amend(&db, Some(&caller.act("reworded the privacy notice")?), change).await?
}

async fn page(
    db: Db,
    engine: EngineHandle,
    settings: Arc<Settings>,
    caller: Caller,
    Query(GetNotice { language }): Query<GetNotice>,
) -> Answer<Html<String>> {
    let release = engine.release();
    let edition = language.map_or_else(|| caller.edition(&release), |it| release.edition(&it));
    let phrases = towns::phrases(edition);
    let body = html! {
        main.prose #text {
            p.town { (&*edition.town.about.name) }
            h1 { (phrases.get(Phrase::Privacy)) }
            @for paragraph in paragraphs(&db, &settings, edition).await? {
                @for line in paragraph.text.lines().filter(|it| !it.trim().is_empty()) {
                    p dir="auto" { (line) }
                }
            }
        }
    };
    let title = phrases.get(Phrase::Privacy);
    Ok(Html(markup::document(edition.language.as_str(), title, &["prose"], html! {}, body)))
}
