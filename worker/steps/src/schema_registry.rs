//! Asks a registry with Confluent's API for the schemas that a reader or a writer is about to need.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use futures::{FutureExt, StreamExt};
use reqwest::header::{ACCEPT, CONTENT_TYPE, HeaderMap, HeaderValue};
use reqwest::{Method, StatusCode, Url};
use serde::Deserialize;
use weirline_engine::{Content, Messages, Preparation};
use weirline_plan::{RegistryUse, Subject};
use weirline_record::Arena;
use weirline_record::avro::{Catalog, Schema, confluent_id};

use crate::build::Retrying;
use crate::http_client::{HttpClient, Response};

const MEDIA_TYPE: HeaderValue = HeaderValue::from_static("application/vnd.schemaregistry.v1+json");
const MAX_RESPONSE_BYTES: usize = 8 << 20;
const MAX_REFERENCES: usize = 1000;
const CONCURRENT_REQUESTS: usize = 8;
/// How long a subject's latest schema is taken to be the latest.
const LATEST_TIME: Duration = Duration::from_mins(5);
/// What a registry answers for an id that it lacks. Any other 404 comes from a wrong URL.
const SCHEMA_NOT_FOUND: u32 = 40403;

pub(crate) struct SchemaRegistry(Arc<Registry>);

struct Registry {
    url: Url,
    client: HttpClient,
    retrying: Retrying,
    catalog: Arc<Catalog>,
    subject: Option<Subject>,
    /// One batch asks, and the others wait for its answers.
    asking: tokio::sync::Mutex<()>,
    /// When the writer's schema has to be asked for again. `None` is never.
    due: parking_lot::Mutex<Option<Instant>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Answer {
    id: Option<u32>,
    schema: Option<String>,
    schema_type: Option<String>,
    references: Option<Vec<Reference>>,
    #[serde(rename = "error_code")]
    error_code: Option<u32>,
}

#[derive(Clone, Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct Reference {
    subject: String,
    version: i64,
}

impl SchemaRegistry {
    pub fn new(
        RegistryUse { service, catalog, subject }: RegistryUse,
        secrets: &Path,
        retrying: Retrying,
    ) -> anyhow::Result<Self> {
        let client = HttpClient::new(service.client, &Method::POST, secrets, retrying.clone())?;
        let (url, asking, due) = (service.url.parse()?, Default::default(), Some(Instant::now()).into());
        Ok(SchemaRegistry(Arc::new(Registry { url, client, retrying, catalog, subject, asking, due })))
    }
}

impl Preparation for SchemaRegistry {
    fn begin(&self, arena: &Arena, input: &Messages) -> Option<BoxFuture<'static, ()>> {
        let registry = self.0.clone();
        if registry.subject.is_some() {
            return registry.is_due().then(|| async move { registry.choose().await }.boxed());
        }
        let mut ids: Vec<u32> = input
            .list
            .iter()
            .filter_map(|message| match message.content {
                Content::Bytes(bytes) => Some(confluent_id(arena.bytes(bytes))?.0),
                _ => None,
            })
            .collect();
        ids.dedup();
        ids.retain(|&id| !registry.catalog.has_answer(id));
        (!ids.is_empty()).then(|| async move { registry.fetch(ids.into_iter().collect()).await }.boxed())
    }
}

impl Registry {
    fn is_due(&self) -> bool {
        self.due.lock().is_some_and(|due| due <= Instant::now())
    }

    async fn fetch(&self, ids: BTreeSet<u32>) {
        let _asking = self.asking.lock().await;
        let missing = futures::stream::iter(ids.into_iter().filter(|&id| !self.catalog.has_answer(id)));
        missing.for_each_concurrent(CONCURRENT_REQUESTS, async |id| self.catalog.add(id, self.schema(id).await)).await;
    }

    async fn choose(&self) {
        let _asking = self.asking.lock().await;
        let Some(subject) = self.subject.as_ref().filter(|_| self.is_due()) else { return };
        let body = subject.schema.as_ref().map(|schema| serde_json::json!({"schema": schema.text()}).to_string());
        let path: &[&str] = match (&body, subject.registers) {
            (None, _) => &["subjects", &subject.name, "versions", "latest"],
            (Some(_), true) => &["subjects", &subject.name, "versions"],
            (Some(_), false) => &["subjects", &subject.name],
        };
        // A subject that is missing, or that refuses the schema, is no fault of any message.
        let id =
            self.ask(path, body, |_| false).await.and_then(|answer| answer.id.ok_or("the registry gave no id".into()));
        if let Ok(id) = id {
            self.catalog.add(id, self.schema(id).await);
        }
        *self.due.lock() = match id.as_ref().is_ok_and(|id| self.catalog.has_schema(*id)) {
            true => subject.schema.is_none().then(|| Instant::now() + LATEST_TIME),
            false => Some(Instant::now()),
        };
        self.catalog.choose(id);
    }

    async fn schema(&self, id: u32) -> Result<Schema, String> {
        let is_unknown = |answer: &Answer| answer.error_code == Some(SCHEMA_NOT_FOUND);
        let answer = self.ask(&["schemas", "ids", &id.to_string()], None, is_unknown).await?;
        let text = answer.schema.ok_or_else(|| format!("the registry has no schema {id}"))?;
        if let Some(other) = answer.schema_type.filter(|kind| kind != "AVRO") {
            return Err(format!("the registry's schema {id} is {other}, and not Avro"));
        }
        let (mut wanted, mut seen, mut referenced) =
            (answer.references.unwrap_or_default(), BTreeSet::new(), Vec::new());
        while let Some(reference) = wanted.pop().filter(|_| seen.len() < MAX_REFERENCES) {
            if seen.insert(reference.clone()) {
                let path = ["subjects", &reference.subject, "versions", &reference.version.to_string()];
                let answer = self.ask(&path, None, |_| false).await?;
                wanted.extend(answer.references.unwrap_or_default());
                referenced.extend(answer.schema);
            }
        }
        Schema::parse_leniently(&text, &referenced)
            .map_err(|error| format!("the registry's schema {id} is not valid: {error}"))
    }

    /// Asks until the registry agrees, or refuses in a way that `is_final`.
    async fn ask(&self, path: &[&str], body: Option<String>, is_final: fn(&Answer) -> bool) -> Result<Answer, String> {
        let (mut url, method) = (self.url.clone(), if body.is_some() { Method::POST } else { Method::GET });
        url.path_segments_mut().expect("an HTTP URL has a path").pop_if_empty().extend(path);
        let headers = HeaderMap::from_iter([(ACCEPT, MEDIA_TYPE), (CONTENT_TYPE, MEDIA_TYPE)]);
        let (body, mut backoff) = (body.map(bytes::Bytes::from), self.retrying.health.backoff(self.retrying.limit));
        loop {
            let response: Response =
                self.client.send(&method, &url, &headers, body.clone(), MAX_RESPONSE_BYTES).await?;
            match serde_json::from_slice::<Answer>(&response.body) {
                Ok(answer) if response.status == StatusCode::OK || is_final(&answer) => {
                    backoff.succeeded();
                    return Ok(answer);
                }
                _ => {
                    let cause = format!("the schema registry's {}: {}", url.path(), response.refusal());
                    tokio::time::sleep(backoff.failed_within_limit(cause)?).await;
                }
            }
        }
    }
}
