//! Metrics and probes. Nothing here shows or changes data.

use axum::Router;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::routing::get;
use tokio::net::TcpListener;
use weirline_engine::Monitor;

pub async fn serve(listener: TcpListener, monitor: Monitor) {
    let metrics = async |State(monitor): State<Monitor>| {
        ([(header::CONTENT_TYPE, "text/plain; version=0.0.4")], monitor.metrics().render())
    };
    let ready = async |State(monitor): State<Monitor>| match monitor.is_ready() {
        true => (StatusCode::OK, "ready\n"),
        false => (StatusCode::SERVICE_UNAVAILABLE, "starting or stopping\n"),
    };
    let routes = Router::new()
        .route("/metrics", get(metrics))
        .route("/readyz", get(ready))
        .route("/healthz", get(async || "alive\n"))
        .with_state(monitor);
    if let Err(error) = axum::serve(listener, routes).await {
        tracing::error!(%error, "the admin server has stopped");
    }
}
