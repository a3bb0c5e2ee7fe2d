//! What is said of each route, and the OpenAPI document that is made of that.

use std::collections::BTreeMap;

use aide::axum::ApiRouter;
use aide::openapi::{OpenApi, Operation, PathItem, ReferenceOr};
use aide::transform::{TransformOpenApi, TransformOperation};
use axum::Json;
use axum::extract::{Path, Query};
use figurines_core::protocol::{Access, ApiError, Call, Method, word_for};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;

type Detail = for<'a> fn(TransformOperation<'a>) -> TransformOperation<'a>;

pub struct Route {
    pub(super) method: Method,
    pub(super) path: &'static str,
    pub(super) access: Access,
    summary: &'static str,
    details: Vec<Detail>,
}

impl Route {
    pub fn get(path: &'static str, access: Access, summary: &'static str) -> Self {
        Self { method: Method::Get, path, access, summary, details: Vec::new() }
    }

    pub fn post(path: &'static str, access: Access, summary: &'static str) -> Self {
        Self { method: Method::Post, ..Self::get(path, access, summary) }
    }

    pub fn of<C: Call>() -> Self {
        let route = Self { method: C::METHOD, ..Self::get(C::PATH, C::ACCESS, C::SUMMARY.trim()) };
        let route = match C::METHOD {
            Method::Get => route.query::<C>(),
            Method::Post => route.body::<C>(),
        };
        route.with(|it| it.response::<200, Json<C::Answer>>())
    }

    /// The fields of `T` are the places in its path.
    pub fn path<T: JsonSchema>(self) -> Self {
        self.with(|it| it.input::<Path<T>>())
    }

    pub fn query<T: JsonSchema>(self) -> Self {
        self.with(|it| it.input::<Query<T>>())
    }

    pub fn body<T: JsonSchema>(self) -> Self {
        self.with(|it| it.input::<Json<T>>())
    }

    /// A type that its summary names.
    pub fn mentions<T: JsonSchema>(self) -> Self {
        self.with(|it| {
            aide::generate::in_context(|context| context.schema.subschema_for::<T>());
            it
        })
    }

    fn with(mut self, detail: Detail) -> Self {
        self.details.push(detail);
        self
    }

    fn operation(&self) -> Operation {
        let mut operation = Operation::default();
        operation.extensions.insert("x-access".into(), word_for(self.access).into());
        let described = TransformOperation::new(&mut operation)
            .summary(self.summary)
            .default_response_with::<Json<ApiError>, _>(|it| it.description("Why not"));
        let mut described = self.details.iter().fold(described, |it, detail| detail(it));
        if described.inner_mut().responses.as_ref().is_none_or(|it| it.responses.is_empty()) {
            _ = described.response::<200, ()>();
        }
        operation
    }
}

pub fn document(routes: &[Route]) -> OpenApi {
    // OpenAPI 3.1 has this draft of JSON Schema, where aide's default is an older one.
    let settings = SchemaSettings::draft2020_12()
        .with(|it| it.definitions_path = "/components/schemas".into());
    aide::generate::in_context(|context| context.schema = settings.into_generator());
    let mut paths = BTreeMap::<_, PathItem>::new();
    for route in routes {
        let path = paths.entry(route.path.to_owned()).or_default();
        *if route.method == Method::Get { &mut path.get } else { &mut path.post } =
            Some(route.operation());
    }
    let mut document = OpenApi::default();
    let paths = paths.into_iter().map(|(path, it)| (path, ReferenceOr::Item(it)));
    document.paths.get_or_insert_default().paths.extend(paths);
    _ = TransformOpenApi::new(&mut document).title("Figurines").version(env!("CARGO_PKG_VERSION"));
    // This gathers the schemas that the operations refer to.
    _ = ApiRouter::<()>::new().finish_api(&mut document);
    document
}
