//! Metrics and probes are open to all. Whatever shows or changes data answers only programs on this machine.

use std::io;
use std::net::{IpAddr, SocketAddr};

use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::{ConnectInfo, Path, State};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode, header};
use axum::routing::{get, post};
use tokio::net::TcpListener;
use tokio::sync::mpsc;
use weirline_engine::Monitor;
use weirline_repository::Selection;

use crate::dead_letters::{self, Choice};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Audience {
    /// It has no route that holds data, since a proxy beside the worker would seem local too.
    Scrapers,
    Administrators,
}

pub async fn serve(listener: TcpListener, monitor: Monitor, audience: Audience) {
    let metrics = async |State(monitor): State<Monitor>| {
        ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], monitor.metrics().render())
    };
    let ready = async |State(monitor): State<Monitor>| match monitor.is_ready() {
        true => (StatusCode::OK, "ready\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "starting or stopping\n"),
    };
    let mut routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/readyz", get(ready))
        .route("/healthz", get(async || "alive\n"));
    if audience == Audience::Administrators {
        routes = routes.route("/dead-letters/{action}", post(act_on_dead_letters));
    }
    let service = routes.with_state(monitor).into_make_service_with_connect_info::<SocketAddr>();
    if let Err(error) = axum::serve(listener, service).await {
        tracing::error!(%error, "the admin server has stopped");
    }
}

/// A browser sends JSON to another site only after asking it, and keeps its own site's name in `Host`.
fn is_from_a_local_program(peer: SocketAddr, headers: &HeaderMap) -> bool {
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    let is_address = |host: &str| host == "localhost" || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    peer.ip().to_canonical().is_loopback()
        && host.is_some_and(|host| is_address(host.host()))
        && headers.get(header::CONTENT_TYPE).is_some_and(|kind| kind == "application/json")
}

async fn act_on_dead_letters(
    State(monitor): State<Monitor>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    Path(action): Path<String>,
    headers: HeaderMap,
    body: Bytes,
) -> Result<Body, (StatusCode, String)> {
    if !is_from_a_local_program(peer, &headers) {
        return Err((
            StatusCode::FORBIDDEN,
            "dead letters are served only over the loopback, to a request in JSON".into(),
        ));
    }
    let choice: Choice = serde_json::from_slice(&body).map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
    let change = match action.as_str() {
        "list" => return Ok(list(monitor, choice.into())),
        "replay" => Monitor::replay,
        "discard" => Monitor::discard,
        _ => return Err((StatusCode::NOT_FOUND, "use list, replay or discard".into())),
    };
    let changed = tokio::task::spawn_blocking(move || change(&monitor, &choice.into())).await;
    let count = changed.map_err(io::Error::from).flatten();
    count.map(|count| count.to_string().into()).map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
}

fn list(monitor: Monitor, selection: Selection) -> Body {
    let (sender, mut lines) = mpsc::channel(16);
    tokio::task::spawn_blocking(move || {
        dead_letters::lines(monitor.repository(), &selection).try_for_each(|line| sender.blocking_send(line))
    });
    Body::from_stream(futures::stream::poll_fn(move |context| lines.poll_recv(context)))
}
