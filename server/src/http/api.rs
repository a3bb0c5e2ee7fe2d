//! No route can be added without saying who may use it, and each one is described.

use std::sync::Arc;

use axum::body::{Bytes, HttpBody};
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, FromRequest, Query, Request, State};
use axum::handler::Handler;
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{MethodFilter, on};
use axum::{Json, Router};
use figurines_core::protocol::{Access, Call, Method};
use figurines_core::town::Allowance;
use futures_util::future::BoxFuture;
use tokio::sync::Mutex;

use super::error::MOST_BODY_BYTES;
use super::services::Service;
use super::{Answer, Caller, Failure, Route, Services, sentence};

/// These are taken one at a time, as each may need much memory.
static LARGE_BODIES: Mutex<()> = Mutex::const_new(());

pub struct Api {
    services: Services,
    pub(super) router: Router<Services>,
    pub(super) routes: Vec<Route>,
    /// For the routes that are added next.
    most_bytes: usize,
}

/// A function that takes some [services](Service), and then a call.
pub trait CallHandler<Needs, C: Call>: Send + Sync + 'static {
    fn handle(
        &self,
        services: &Services,
        caller: &Caller,
        call: C,
    ) -> impl Future<Output = Answer<C::Answer>> + Send;
}

macro_rules! call_handlers {
    ($(($($need:ident),*))*) => {$(
        impl<H, F, C: Call, $($need: Service),*> CallHandler<($($need,)*), C> for H
        where
            H: Fn($($need,)* C) -> F + Send + Sync + 'static,
            F: Future<Output = Answer<C::Answer>> + Send,
        {
            fn handle(&self, _services: &Services, _caller: &Caller, call: C)
                -> impl Future<Output = Answer<C::Answer>> + Send {
                self($($need::take(_services, _caller),)* call)
            }
        }
    )*};
}

call_handlers!(()(S)(S, T)(S, T, U)(S, T, U, V)(S, T, U, V, W));

/// With its types gone, so that the code around it is compiled once, and not for each route.
type Erased =
    Arc<dyn Fn(Services, Caller, Request) -> BoxFuture<'static, Answer<Response>> + Send + Sync>;

/// A call, for a handler that must answer with more than its JSON.
pub struct Asked<C>(pub C);

impl<C: Call, S: Sync> FromRequest<S> for Asked<C> {
    type Rejection = Failure;

    async fn from_request(request: Request, _: &S) -> Answer<Self> {
        Ok(Self(match C::METHOD {
            Method::Get => Query::try_from_uri(request.uri())?.0,
            Method::Post => Json::from_request(request, &()).await?.0,
        }))
    }
}

impl Api {
    pub(super) fn new(services: Services) -> Self {
        Self { services, router: Router::new(), routes: Vec::new(), most_bytes: MOST_BODY_BYTES }
    }

    /// Serves the request that `handler` takes, as its type declares it.
    pub fn call<Needs, C: Call>(
        &mut self,
        handler: impl CallHandler<Needs, C> + Copy,
    ) -> &mut Self {
        let handle: Erased = Arc::new(move |services, caller, request| {
            Box::pin(async move {
                let Asked(call) = Asked::from_request(request, &()).await?;
                Ok(Json(handler.handle(&services, &caller, call).await?).into_response())
            })
        });
        self.mount_call(Route::of::<C>(), handle)
    }

    /// Serves anything else.
    pub fn add<H: Handler<T, Services>, T: 'static>(
        &mut self,
        route: Route,
        handler: H,
    ) -> &mut Self {
        let filter =
            if route.method == Method::Get { MethodFilter::GET } else { MethodFilter::POST };
        let gate = from_fn_with_state((self.services.clone(), route.access), admit);
        let limit = DefaultBodyLimit::max(self.most_bytes);
        let handler = on(filter, handler).route_layer(limit).route_layer(gate);
        self.router = std::mem::take(&mut self.router).route(route.path, handler);
        self.routes.push(route);
        self
    }

    /// Adds routes that take larger bodies than the rest.
    pub fn allowing(&mut self, bytes: usize, routes: impl FnOnce(&mut Self) -> &mut Self) {
        let usual = std::mem::replace(&mut self.most_bytes, bytes);
        routes(self);
        self.most_bytes = usual;
    }

    fn mount_call(&mut self, route: Route, handle: Erased) -> &mut Self {
        let takes_uploads = self.most_bytes > MOST_BODY_BYTES;
        let concerns_staff = route.method == Method::Post && route.access.is_for_staff();
        let handler =
            async move |State(services): State<Services>, caller, mut request: Request| {
                let length = request.body().size_hint().upper();
                let _turn;
                if takes_uploads && length.is_none_or(|it| it > MOST_BODY_BYTES as u64) {
                    _turn = LARGE_BODIES.lock().await;
                    request = counted(request).await?;
                }
                let response = handle(services.clone(), caller, request).await?;
                if concerns_staff {
                    services.notifier.announce([]);
                }
                Answer::Ok(response)
            };
        self.add(route, handler)
    }
}

async fn admit(
    State((services, access)): State<(Services, Access)>,
    mut request: Request,
    next: Next,
) -> Answer<Response> {
    let caller = Caller::of(&request, services.settings, services.engine.clock().clone());
    request.extensions_mut().insert(caller.admit(&services.db, access).await?);
    Ok(next.run(request).await)
}

/// A large body's values are counted before they are built.
async fn counted(request: Request) -> Answer<Request> {
    let (head, body) = request.into_parts();
    let bytes = Bytes::from_request(Request::from_parts(head.clone(), body), &()).await;
    let bytes = bytes.map_err(JsonRejection::from)?;
    let spent = Allowance::default().spend_on(&String::from_utf8_lossy(&bytes));
    spent.map_err(|error| Failure::new(StatusCode::PAYLOAD_TOO_LARGE, sentence(error)))?;
    Ok(Request::from_parts(head, bytes.into()))
}
