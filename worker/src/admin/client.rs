use std::io::Write;

use anyhow::{Context, bail};
use http_body_util::BodyExt;
use hyper::{Request, header};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

/// Copies the reply to `out`.
pub fn post(address: &str, path: &str, json: String, out: &mut dyn Write) -> anyhow::Result<()> {
    let exchange = async {
        let stream = TcpStream::connect(address).await.with_context(|| format!("no worker answers at {address}"))?;
        let request = Request::post(path).header(header::HOST, stream.peer_addr()?.to_string());
        let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream)).await?;
        tokio::spawn(connection);
        let (head, mut body) = sender
            .send_request(request.header(header::CONTENT_TYPE, "application/json").body(json)?)
            .await?
            .into_parts();
        if !head.status.is_success() {
            bail!(
                "the worker answered {}: {}",
                head.status,
                String::from_utf8_lossy(&body.collect().await?.to_bytes())
            );
        }
        while let Some(frame) = body.frame().await {
            out.write_all(frame?.data_ref().map_or(&[], |bytes| bytes))?;
        }
        Ok(())
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(exchange)
}
