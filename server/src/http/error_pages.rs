//! A person who follows a link gets a page for a failure, where a script gets JSON.

use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::{Html, IntoResponse, Response};
use figurines_core::protocol::ApiError;
use figurines_core::town::Phrase;
use maud::html;

use super::{Caller, Services, markup};
use crate::towns;

pub async fn for_people(
    State(services): State<Services>,
    request: Request,
    next: Next,
) -> Response {
    let accepted = request.headers().get("accept").and_then(|it| it.to_str().ok());
    if !accepted.is_some_and(|it| it.contains("text/html")) {
        return next.run(request).await;
    }
    let is_for_players = request.uri().path().starts_with("/play");
    let caller = Caller::of(&request, services.settings, services.engine.clock().clone());
    let response = next.run(request).await;
    let status = response.status();
    if !status.is_client_error() && !status.is_server_error() {
        return response;
    }
    let release = services.engine.release();
    let edition = caller.edition(&release);
    let phrases = towns::phrases(edition);
    let (title, hint) = match status {
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => {
            (Phrase::NotAllowed, Phrase::NotAllowedHint)
        }
        StatusCode::TOO_MANY_REQUESTS => (Phrase::OutOfOrder, Phrase::OutOfOrderHint),
        _ if status.is_server_error() => (Phrase::OutOfOrder, Phrase::OutOfOrderHint),
        _ => (Phrase::NoSuchPage, Phrase::NoSuchPageHint),
    };
    // The server's own words name the cause, but are only in English.
    let error = response.extensions().get::<ApiError>();
    let cause = error.filter(|_| edition.language.as_str().starts_with("en"));
    let body = html! {
        main.prose {
            p.town { (&*edition.town.about.name) }
            h1 { (phrases.get(title)) }
            p { (cause.map_or(phrases.get(hint), |it| &it.message)) }
            p.ways-in {
                @if status == StatusCode::UNAUTHORIZED {
                    a.button.primary href=(if is_for_players { "/play" } else { "/sign-in" }) {
                        (phrases.get(Phrase::SignIn))
                    }
                }
                a.button href="/" { (phrases.get(Phrase::FrontPage)) }
            }
        }
    };
    let page =
        markup::document(edition.language.as_str(), phrases.get(title), &["prose"], html! {}, body);
    (status, Html(page)).into_response()
}
