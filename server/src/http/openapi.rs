//! Routes are added here with their types, so that the API's description cannot leave one out.

use axum::handler::Handler;
use axum::routing::{MethodFilter, get, on};
use axum::{Json, Router};
use figurines_core::api::ApiError;
use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Value, json};

use crate::host::Host;

type SchemaOf = fn(&mut SchemaGenerator) -> Schema;

pub struct Route {
    method: (MethodFilter, &'static str),
    path: &'static str,
    summary: &'static str,
    takes: Option<SchemaOf>,
    gives: Option<SchemaOf>,
    mentions: Vec<SchemaOf>,
}

impl Route {
    pub fn get(path: &'static str, summary: &'static str) -> Self {
        Self {
            method: (MethodFilter::GET, "get"),
            path,
            summary,
            takes: None,
            gives: None,
            mentions: Vec::new(),
        }
    }

    pub fn post(path: &'static str, summary: &'static str) -> Self {
        Self { method: (MethodFilter::POST, "post"), ..Self::get(path, summary) }
    }

    pub fn takes<T: JsonSchema>(self) -> Self {
        Self { takes: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub fn gives<T: JsonSchema>(self) -> Self {
        Self { gives: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    /// A type that the summary names.
    pub fn mentions<T: JsonSchema>(mut self) -> Self {
        self.mentions.push(SchemaGenerator::subschema_for::<T>);
        self
    }
}

pub struct Api {
    router: Router<Host>,
    paths: Value,
    schemas: SchemaGenerator,
}

impl Default for Api {
    fn default() -> Self {
        let settings = SchemaSettings::draft2020_12()
            .with(|it| it.definitions_path = "/components/schemas".into());
        Self { router: Router::new(), paths: json!({}), schemas: settings.into_generator() }
    }
}

impl Api {
    pub fn add<H: Handler<T, Host>, T: 'static>(mut self, route: Route, handler: H) -> Self {
        let mut content =
            |of: SchemaOf| json!({ "application/json": { "schema": of(&mut self.schemas) } });
        let failure = json!({ "description": "Why not", "content": content(SchemaGenerator::subschema_for::<ApiError>) });
        let mut operation = json!({
            "summary": route.summary,
            "responses": { "200": { "description": "Done" }, "default": failure },
        });
        if let Some(body) = route.takes {
            operation["requestBody"] = json!({ "required": true, "content": content(body) });
        }
        if let Some(body) = route.gives {
            operation["responses"]["200"]["content"] = content(body);
        }
        route.mentions.into_iter().for_each(|schema| drop(content(schema)));
        self.paths[route.path][route.method.1] = operation;
        Self { router: self.router.route(route.path, on(route.method.0, handler)), ..self }
    }

    /// The routes, and their description at `path`.
    pub fn into_router(mut self, path: &str) -> Router<Host> {
        let description = Json(json!({
            "openapi": "3.1.0",
            "info": { "title": "Figurines", "version": env!("CARGO_PKG_VERSION") },
            "paths": self.paths,
            "components": { "schemas": self.schemas.take_definitions(true) },
        }));
        self.router.route(path, get(description))
    }
}
