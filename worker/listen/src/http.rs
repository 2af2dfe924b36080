//! A message per POST. Status 200 means that it is synced.

use std::convert::Infallible;
use std::io::{self, Read};
use std::time::Duration;

use bytes::Bytes;
use flate2::read::MultiGzDecoder;
use http_body_util::{BodyExt, Full};
use hyper::body::{Body, Incoming};
use hyper::header::{ALLOW, CONTENT_ENCODING, CONTENT_TYPE, EXPECT, RETRY_AFTER};
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::time::timeout;
use weirline_repository::Chunk;

use crate::connection::{Connection, Stream};
use crate::listener::attribute;
use crate::pool::Share;

/// Longer than load balancers keep a connection, so that they are the ones to close it.
const IDLE_TIME: Duration = Duration::from_mins(2);
const BODY_TIME: Duration = Duration::from_mins(1);
/// How long a request waits for memory, or for the disk.
const WAIT_TIME: Duration = Duration::from_secs(10);
const MAX_HEAD_BYTES: usize = 32 << 10;
/// Each may keep a buffer as large as a head, which the pool does not see.
pub(crate) const MAX_CONNECTIONS: u32 = 2048;

type Refusal = (StatusCode, &'static str);

const BUSY: Refusal = (StatusCode::SERVICE_UNAVAILABLE, "the queue is full; try again\n");
const TOO_LARGE: Refusal = (StatusCode::PAYLOAD_TOO_LARGE, "the body is larger than maxMessageBytes\n");

struct Endpoint<'a> {
    connection: Connection<'a>,
    path: Option<&'a str>,
    headers: &'a [String],
}

pub(crate) async fn serve(
    connection: Connection<'_>,
    stream: Box<dyn Stream>,
    path: Option<&str>,
    headers: &[String],
) -> io::Result<()> {
    let endpoint = &Endpoint { connection, path, headers };
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).half_close(true).max_buf_size(MAX_HEAD_BYTES);
    builder.header_read_timeout(endpoint.connection.idle_timeout.unwrap_or(IDLE_TIME));
    let mut served = std::pin::pin!(
        builder.serve_connection(TokioIo::new(stream), service_fn(move |request| endpoint.answer(request)))
    );
    let ending = match endpoint.connection.closing.run_until_cancelled(&mut served).await {
        Some(ending) => ending,
        None => {
            served.as_mut().graceful_shutdown();
            timeout(WAIT_TIME, served).await?
        }
    };
    ending.or_else(|error| if error.is_timeout() { Ok(()) } else { Err(io::Error::other(error)) })
}

impl Endpoint<'_> {
    async fn answer(&self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Infallible> {
        let (head, mut body) = request.into_parts();
        let Err((status, reason)) = self.take(&head, &mut body).await else { return Ok(Response::default()) };
        // Most clients read the answer only after they have sent all, and a close before that would be a reset.
        if !head.headers.contains_key(EXPECT) {
            _ = timeout(WAIT_TIME, async { while let Some(Ok(_)) = body.frame().await {} }).await;
        }
        let response = Response::builder().status(status).header(CONTENT_TYPE, "text/plain");
        let response = match status {
            StatusCode::SERVICE_UNAVAILABLE => response.header(RETRY_AFTER, 1),
            StatusCode::METHOD_NOT_ALLOWED => response.header(ALLOW, "POST"),
            _ => response,
        };
        Ok(response.body(reason.into()).expect("the headers are valid"))
    }

    async fn take(&self, head: &Parts, body: &mut Incoming) -> Result<(), Refusal> {
        let shared = self.connection.shared;
        if self.path.is_some_and(|path| path.trim_end_matches('/') != head.uri.path().trim_end_matches('/')) {
            return Err((StatusCode::NOT_FOUND, "nothing listens at this path\n"));
        }
        if head.method != Method::POST {
            return Err((StatusCode::METHOD_NOT_ALLOWED, "send a POST\n"));
        }
        let is_gzip =
            match head.headers.get(CONTENT_ENCODING).map(|value| value.as_bytes().to_ascii_lowercase()).as_deref() {
                None | Some(b"identity") => false,
                Some(b"gzip" | b"x-gzip") => true,
                Some(_) => return Err((StatusCode::UNSUPPORTED_MEDIA_TYPE, "the only Content-Encoding is gzip\n")),
            };
        if !shared.queue.has_room() {
            return Err(BUSY);
        }
        let mut share = shared.pool.share();
        let data = timeout(BODY_TIME, self.read(body, &mut share)).await;
        let mut data = data.unwrap_or(Err((StatusCode::REQUEST_TIMEOUT, "the body took too long\n")))?;
        if is_gzip {
            data = self.decompress(&data, &mut share).await?;
        }

        let mut attributes = self.connection.attributes.clone();
        attributes.push(attribute("restlistener.request.uri", head.uri.path().to_string()));
        let wanted =
            self.headers.iter().map(|name| (name.as_str(), name.as_str())).chain([("mime.type", "content-type")]);
        attributes.extend(
            wanted.filter_map(|(name, header)| Some(attribute(name, head.headers.get(header)?.as_bytes().to_vec()))),
        );
        let chunk = shared.stamp(Chunk::of_one(data.into()), &attributes);
        timeout(WAIT_TIME, shared.queue.push_and_sync(chunk)).await.map_err(|_| BUSY)
    }

    async fn read(&self, body: &mut Incoming, share: &mut Share<'_>) -> Result<Vec<u8>, Refusal> {
        let mut data = Vec::new();
        self.make_room(body.size_hint().lower() as usize, share).await?;
        while let Some(frame) = body.frame().await {
            let frame = frame.map_err(|_| (StatusCode::BAD_REQUEST, "the body is incomplete\n"))?;
            data.extend_from_slice(frame.data_ref().map_or(&[], |bytes| bytes));
            share.set(data.len());
            // Only a body of a stated length is known to have ended, and that length has been checked.
            if !body.is_end_stream() {
                self.make_room(data.len(), share).await?;
            }
        }
        Ok(data)
    }

    async fn decompress(&self, compressed: &[u8], share: &mut Share<'_>) -> Result<Vec<u8>, Refusal> {
        let (mut decoder, mut data) = (MultiGzDecoder::new(compressed), Vec::new());
        let invalid = |_| (StatusCode::BAD_REQUEST, "the body is not valid gzip\n");
        while decoder.by_ref().take(MAX_HEAD_BYTES as u64).read_to_end(&mut data).map_err(invalid)? > 0 {
            share.set(compressed.len() + data.len());
            self.make_room(data.len(), share).await?;
        }
        Ok(data)
    }

    /// Waits until a body of this size may grow.
    async fn make_room(&self, bytes: usize, share: &mut Share<'_>) -> Result<(), Refusal> {
        if bytes > self.connection.shared.settings.max_message_bytes {
            return Err(TOO_LARGE);
        }
        timeout(WAIT_TIME, share.wait()).await.map_err(|_| BUSY)
    }
}
