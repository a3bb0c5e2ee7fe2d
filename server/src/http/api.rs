//! No route can be added without saying who may use it, and each one is described.

use axum::body::{Bytes, HttpBody};
use axum::extract::rejection::JsonRejection;
use axum::extract::{DefaultBodyLimit, FromRequest, Query, Request, State};
use axum::handler::Handler;
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use axum::routing::{MethodFilter, on};
use axum::{Extension, Json, Router};
use figurines_core::api::{Access, ApiError, Call, Method};
use figurines_core::town::Allowance;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::error::sentence;
use super::{Answer, Caller, Failure, MOST_BODY_BYTES, gate};
use crate::host::Host;

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    method: Method,
    path: &'static str,
    access: Access,
    summary: &'static str,
    takes: Option<SchemaOf>,
    gives: Option<SchemaOf>,
}

impl Route {
    pub fn get(path: &'static str, access: Access, summary: &'static str) -> Self {
        Self { method: Method::Get, path, access, summary, takes: None, gives: None }
    }

    pub fn post(path: &'static str, access: Access, summary: &'static str) -> Self {
        Self { method: Method::Post, ..Self::get(path, access, summary) }
    }

    pub fn of<C: Call>() -> Self {
        Self { method: C::METHOD, ..Self::get(C::PATH, C::ACCESS, C::SUMMARY.trim()) }
            .takes::<C>()
            .gives::<C::Answer>()
    }

    /// In its body, or for a GET in its query.
    pub fn takes<T: JsonSchema>(self) -> Self {
        let schema = if self.method == Method::Get {
            T::json_schema
        } else {
            SchemaGenerator::subschema_for::<T>
        };
        Self { takes: Some(schema), ..self }
    }

    pub fn gives<T: JsonSchema>(self) -> Self {
        Self { gives: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }
}

pub struct Api {
    host: Host,
    router: Router<Host>,
    paths: Value,
    /// For the routes that are added next.
    most_bytes: usize,
    schemas: SchemaGenerator,
}

impl Api {
    pub fn new(host: Host) -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|it| it.definitions_path = "/components/schemas".into());
        Self {
            host,
            router: Router::new(),
            paths: json!({}),
            most_bytes: MOST_BODY_BYTES,
            schemas: settings.into_generator(),
        }
    }

    /// Serves the request that `handler` takes, as its type declares it.
    pub fn call<C: Call, F>(
        &mut self,
        handler: impl Fn(Host, Caller, C) -> F + Clone + Send + Sync + 'static,
    ) -> &mut Self
    where
        F: Future<Output = Answer<C::Answer>> + Send + 'static,
    {
        let takes_uploads = self.most_bytes > MOST_BODY_BYTES;
        self.add(
            Route::of::<C>(),
            move |State(host): State<Host>, Extension(caller), request: Request| async move {
                let size = request.body().size_hint().upper();
                let is_large = takes_uploads && size.is_none_or(|it| it > MOST_BODY_BYTES as u64);
                let _turn =
                    if is_large { Some(host.limits().large_bodies.lock().await) } else { None };
                let call = match C::METHOD {
                    Method::Get => Query::try_from_uri(request.uri())?.0,
                    Method::Post if is_large => large_json(request).await?,
                    Method::Post => Json::from_request(request, &()).await?.0,
                };
                let answer = handler(host.clone(), caller, call).await?;
                if C::METHOD == Method::Post && C::ACCESS.is_for_staff() {
                    host.announce([].into());
                }
                Answer::Ok(Json(answer))
            },
        )
    }

    pub fn add<H: Handler<T, Host>, T: 'static>(&mut self, route: Route, handler: H) -> &mut Self {
        let filter =
            if route.method == Method::Get { MethodFilter::GET } else { MethodFilter::POST };
        self.mount(&route, on(filter, handler))
    }

    /// Adds routes that take larger bodies than the rest.
    pub fn allowing(&mut self, bytes: usize, routes: impl FnOnce(&mut Self)) {
        let usual = std::mem::replace(&mut self.most_bytes, bytes);
        routes(self);
        self.most_bytes = usual;
    }

    /// A type that a summary names.
    pub fn mention<T: JsonSchema>(&mut self) -> &mut Self {
        self.schemas.subschema_for::<T>();
        self
    }

    /// The routes, and their description at `path`.
    pub fn into_router(mut self, path: &'static str) -> Router<Host> {
        let route = Route::get(path, Access::Anyone, "This description.");
        self.describe(&route);
        let description = Json(json!({
            "openapi": "3.1.0",
            "info": { "title": "Figurines", "version": env!("CARGO_PKG_VERSION") },
            "paths": self.paths,
            "components": { "schemas": self.schemas.take_definitions(true) },
        }));
        self.add(route, description);
        self.router
    }

    fn mount(&mut self, route: &Route, handler: axum::routing::MethodRouter<Host>) -> &mut Self {
        self.describe(route);
        let (host, access) = (self.host.clone(), route.access);
        let gate = from_fn(move |mut request: Request, next: Next| {
            let (host, knock) = (host.clone(), gate::Knock::of(&request));
            async move {
                match knock.admit(&host, access).await {
                    Ok(caller) => drop(request.extensions_mut().insert(caller)),
                    Err(failure) => return failure.into_response(),
                }
                next.run(request).await
            }
        });
        self.router = std::mem::take(&mut self.router).route(
            route.path,
            handler.route_layer(DefaultBodyLimit::max(self.most_bytes)).route_layer(gate),
        );
        self
    }

    fn describe(&mut self, route: &Route) {
        let content = |schema: Schema| json!({ "application/json": { "schema": schema } });
        let failure = json!({ "description": "Why not", "content": content(self.schemas.subschema_for::<ApiError>()) });
        let mut operation = json!({
            "summary": route.summary,
            "x-access": route.access,
            "responses": { "200": { "description": "Done" }, "default": failure },
        });
        let places =
            route.path.split('/').filter_map(|part| part.strip_prefix('{')?.strip_suffix('}'));
        let mut parameters =
            Vec::from_iter(places.map(|name| json!({ "name": name, "in": "path", "required": true, "schema": { "type": "string" } })));
        match (route.takes.map(|takes| takes(&mut self.schemas)), route.method) {
            (Some(body), Method::Post) => {
                operation["requestBody"] = json!({ "required": true, "content": content(body) });
            }
            (Some(query), Method::Get) => {
                let query = query.to_value();
                for (name, schema) in query["properties"].as_object().into_iter().flatten() {
                    let required =
                        query["required"].as_array().is_some_and(|it| it.contains(&json!(name)));
                    parameters.push(json!({ "name": name, "in": "query", "required": required, "schema": schema }));
                }
            }
            (None, _) => {}
        }
        operation["parameters"] = parameters.into();
        if let Some(body) = route.gives {
            operation["responses"]["200"]["content"] = content(body(&mut self.schemas));
        }
        self.paths[route.path][if route.method == Method::Get { "get" } else { "post" }] =
            operation;
    }
}

/// Its values are counted before they are built.
async fn large_json<T: DeserializeOwned>(request: Request) -> Answer<T> {
    let (head, body) = request.into_parts();
    let bytes = Bytes::from_request(Request::from_parts(head.clone(), body), &()).await;
    let bytes = bytes.map_err(JsonRejection::from)?;
    Allowance::default()
        .spend_on(&String::from_utf8_lossy(&bytes))
        .map_err(|error| Failure::new(StatusCode::PAYLOAD_TOO_LARGE, sentence(error)))?;
    Ok(Json::from_request(Request::from_parts(head, bytes.into()), &()).await?.0)
}
