//! A web server that stands in for a gateway.

use std::collections::BTreeMap;
use std::sync::Arc;

use axum::http::{HeaderMap, Method, StatusCode, Uri};

pub struct Request {
    pub method: Method,
    pub path: String,
    pub query: BTreeMap<String, String>,
    pub authorization: String,
    pub body: String,
}

pub struct Mock {
    pub url: String,
    runtime: Option<tokio::runtime::Runtime>,
}

impl Mock {
    /// `answer` may take its time.
    pub fn start(answer: impl Fn(Request) -> (u16, String) + Send + Sync + 'static) -> Self {
        let answer = Arc::new(answer);
        let router = axum::Router::new().fallback(
            async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
                let authorization =
                    headers.get("authorization").map_or("", |it| it.to_str().unwrap()).into();
                let query = url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes())
                    .into_owned()
                    .collect();
                let request =
                    Request { method, path: uri.path().into(), query, authorization, body };
                let (status, body) =
                    tokio::task::spawn_blocking(move || answer(request)).await.unwrap();
                (StatusCode::from_u16(status).unwrap(), body)
            },
        );
        Self::serving(router)
    }

    pub fn serving(router: axum::Router) -> Self {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let runtime = tokio::runtime::Runtime::new().unwrap();
        listener.set_nonblocking(true).unwrap();
        runtime.spawn(async {
            axum::serve(tokio::net::TcpListener::from_std(listener).unwrap(), router).await
        });
        Self { url, runtime: Some(runtime) }
    }
}

impl Drop for Mock {
    fn drop(&mut self) {
        self.runtime.take().unwrap().shutdown_background();
    }
}
