use std::path::Path;

use bytes::Bytes;
use futures::future::BoxFuture;
use futures::stream::FuturesOrdered;
use futures::{FutureExt, StreamExt};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use reqwest::header::{CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, Url};
use tokio::sync::Semaphore;
use weirline_engine::{Batch, Content, Expansion, Failures, Message, Messages, Progress, Turn};
use weirline_expression::{Attributes, EvaluationError, Inserted};
use weirline_plan::actions;
use weirline_record::{Arena, Value};

use crate::build::Retrying;
use crate::content::{Contents, NewColumn, in_setting};
use crate::http_client::{HttpClient, Response};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

pub(crate) struct InvokeHttp {
    settings: actions::InvokeHttp,
    client: HttpClient,
    /// Shared by all batches.
    slots: Semaphore,
}

struct Request {
    url: Url,
    headers: HeaderMap,
    body: Option<Bytes>,
}

impl InvokeHttp {
    pub fn new(settings: actions::InvokeHttp, secrets: &Path, retrying: Retrying) -> anyhow::Result<InvokeHttp> {
        let client = HttpClient::new(settings.client.clone(), &settings.method, secrets, retrying)?;
        Ok(InvokeHttp { slots: Semaphore::new(settings.concurrency), settings, client })
    }

    fn request(
        &self,
        contents: &mut Contents,
        arena: &mut Arena,
        input: &Messages,
        message: Message,
    ) -> Result<Request, String> {
        let sends = [Method::POST, Method::PUT, Method::PATCH].contains(&self.settings.method);
        let body = sends.then(|| contents.bytes(arena, message.content)).flatten().map(|bytes| arena.share(bytes));
        let (attributes, mut headers) = (input.view(arena, message.row), HeaderMap::new());
        let url =
            self.settings.url.evaluate_quoting(&attributes, quote).map_err(|error| format!("the URL: {error}"))?;
        let url = Url::parse(&String::from_utf8_lossy(&url)).map_err(|error| format!("the URL: {error}"))?;
        let media_type = match message.content {
            Content::Record(_) => Some(b"application/json".into()),
            _ => attributes.get(b"mime.type"),
        };
        let media_type = media_type.filter(|_| body.is_some()).and_then(|text| HeaderValue::from_bytes(&text).ok());
        headers.extend(media_type.map(|value| (CONTENT_TYPE, value)));
        for (name, value) in &self.settings.headers {
            let text = value.evaluate(&attributes).map_err(in_setting("header", name))?.into_text();
            let value = HeaderValue::from_bytes(&text)
                .map_err(|_| format!("the header `{name}` would hold a control character"))?;
            headers.insert(name, value);
        }
        Ok(Request { url, headers, body })
    }

    async fn send(&self, request: Result<Request, String>) -> Result<Response, String> {
        let Request { url, headers, body } = request?;
        let _slot = self.slots.acquire().await;
        self.client.send(&self.settings.method, &url, &headers, body, self.settings.max_response_bytes).await
    }

    async fn invoke(&self, batch: &mut Batch, input: &mut Messages, failures: &mut Failures) -> Progress {
        let to_attribute = self.settings.response_attribute.as_deref();
        let mut codes = NewColumn::new("invokehttp.status.code", input);
        let mut results = NewColumn::new(to_attribute.unwrap_or("mime.type"), input);
        let (mut contents, mut under_way, mut list, mut sent) =
            (Contents::default(), FuturesOrdered::new(), Vec::new(), 0);
        for index in 0.. {
            while under_way.len() < self.settings.concurrency
                && sent < input.len()
                && !batch.is_full_before(&input.list, sent)
            {
                under_way.push_back(self.send(self.request(&mut contents, &mut batch.arena, input, input.list[sent])));
                sent += 1;
            }
            let Some(outcome) = under_way.next().await else { break };
            let message = input.list[index];
            codes.set(
                message,
                outcome.as_ref().map_or(Value::Null, |response| Value::Int(response.status.as_u16().into())),
            );
            match outcome {
                Ok(Response { status, headers, mut body }) if status.is_success() => {
                    body.shrink_to_fit();
                    let body = batch.arena.adopt(body.into());
                    if to_attribute.is_some() {
                        results.set(message, Value::Text(body));
                        list.push(message);
                    } else {
                        results.set(
                            message,
                            headers.get(CONTENT_TYPE).map_or(Value::Null, |value| batch.arena.text(value)),
                        );
                        list.push(batch.set_apart(message.with(Content::Bytes(body))));
                    }
                }
                Ok(response) => failures.add(index, response.refusal()),
                Err(reason) => failures.add(index, reason),
            }
        }
        codes.add_to(input);
        let mut output = input.derive(list);
        results.add_to(&mut output);
        Progress { outputs: vec![output], taken: sent }
    }
}

/// What data puts into a URL stays within its one segment or parameter, and cannot make that another resource's.
fn quote(Inserted { text, function, is_first }: Inserted, url: &mut Vec<u8>) -> Result<(), EvaluationError> {
    match text {
        b"" | b"." | b".." if url.ends_with(b"/") && !url.contains(&b'?') => {
            return Err(EvaluationError::new("a segment of the path would be empty, `.` or `..`"));
        }
        _ if is_first || function == Some("urlEncode") => url.extend_from_slice(text),
        _ => url.extend(percent_encode(text, RESERVED).flat_map(str::bytes)),
    }
    Ok(())
}

impl Expansion for InvokeHttp {
    fn is_slow(&self) -> bool {
        true
    }

    fn apply<'a>(
        &'a self,
        batch: &'a mut Batch,
        input: &'a mut Messages,
        failures: &'a mut Failures,
        turn: &'a Turn,
    ) -> BoxFuture<'a, Progress> {
        async move {
            if self.settings.concurrency == 1 {
                turn.wait().await;
            }
            self.invoke(batch, input, failures).await
        }
        .boxed()
    }
}
