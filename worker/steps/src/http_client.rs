//! What the steps that ask an HTTP server share: the login, TLS, and which faults are retried.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use reqwest::header::{HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Certificate, Identity, Method, RequestBuilder, StatusCode, Url, redirect};
use weirline_crds::{self as crds, Secret};

use crate::build::Retrying;

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const MAX_RETRY_AFTER: Duration = Duration::from_mins(5);
const MAX_REDIRECTS: usize = 5;

pub(crate) struct HttpClient {
    client: reqwest::Client,
    settings: crds::HttpClient,
    secrets: PathBuf,
    retrying: Retrying,
}

pub(crate) struct Response {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

enum Fault {
    /// With how long the server asked us to wait.
    Passing(String, Duration),
    Lasting(String),
}

impl HttpClient {
    /// A redirect is followed only for `method`s that send nothing, and only on the same server, which has the login.
    pub fn new(
        settings: crds::HttpClient,
        method: &Method,
        secrets: &Path,
        retrying: Retrying,
    ) -> anyhow::Result<Self> {
        #[expect(deprecated, reason = "its successor only adds post-quantum key exchange, and a large C build")]
        let _ = tokio_rustls::rustls::crypto::ring::default_provider().install_default();
        let follows = method.is_safe();
        let policy = redirect::Policy::custom(move |attempt| match attempt.previous() {
            [first, ..] if !follows || first.origin() != attempt.url().origin() => attempt.stop(),
            previous if previous.len() > MAX_REDIRECTS => attempt.stop(),
            _ => attempt.follow(),
        });
        let read = |secret: &Secret| {
            let path = secret.path(secrets);
            std::fs::read(&path).with_context(|| format!("cannot read the secret {}", path.display()))
        };
        let authorities = match settings.tls.as_ref().and_then(|tls| tls.ca.as_ref()) {
            Some(ca) => Certificate::from_pem_bundle(&read(ca)?).context("`ca` is not valid PEM")?,
            None => {
                rustls_native_certs::load_native_certs().certs.iter().flat_map(|it| Certificate::from_der(it)).collect()
            }
        };
        let mut builder =
            reqwest::Client::builder().user_agent("weirline").redirect(policy).tls_certs_only(authorities);
        if let Some((certificate, key)) =
            settings.tls.as_ref().and_then(|tls| tls.certificate.as_ref().zip(tls.private_key.as_ref()))
        {
            let pem = [read(certificate)?, b"\n".into(), read(key)?].concat();
            builder =
                builder.identity(Identity::from_pem(&pem).context("`certificate` or `privateKey` is not valid PEM")?);
        }
        let client = builder.timeout(settings.timeout.map_or(DEFAULT_TIMEOUT, |timeout| timeout.0)).build()?;
        let client = HttpClient { client, settings, secrets: secrets.into(), retrying };
        // A secret that is missing should show at the start.
        _ = client.log_in(client.client.get("http://localhost")).map_err(anyhow::Error::msg)?;
        Ok(client)
    }

    /// Tries until there is an answer that trying again would not change. The error is why the message fails.
    pub async fn send(
        &self,
        method: &Method,
        url: &Url,
        headers: &HeaderMap,
        body: Option<bytes::Bytes>,
        max_bytes: usize,
    ) -> Result<Response, String> {
        let mut backoff = self.retrying.health.backoff(self.retrying.limit);
        loop {
            let request = self.client.request(method.clone(), url.clone()).headers(headers.clone());
            match self.try_once(body.iter().cloned().fold(request, RequestBuilder::body), max_bytes).await {
                Ok(response) => {
                    backoff.succeeded();
                    return Ok(response);
                }
                Err(Fault::Lasting(reason)) => return Err(reason),
                Err(Fault::Passing(cause, asked)) => {
                    // The rest of the URL may hold data.
                    let delay =
                        backoff.failed_within_limit(format!("{}: {cause}", url.origin().ascii_serialization()))?;
                    tokio::time::sleep(delay.max(asked.min(self.retrying.limit.duration.unwrap_or(Duration::MAX))))
                        .await;
                }
            }
        }
    }

    async fn try_once(&self, request: RequestBuilder, max_bytes: usize) -> Result<Response, Fault> {
        let request = self.log_in(request).map_err(|cause| Fault::Passing(cause, Duration::ZERO))?;
        let mut response = request.send().await.map_err(fault)?;
        let (status, mut body) = (response.status(), Vec::new());
        if status.is_server_error() || matches!(status.as_u16(), 401 | 403 | 408 | 429) {
            let seconds = response.headers().get(RETRY_AFTER).and_then(|value| value.to_str().ok()?.parse().ok());
            let asked = Duration::from_secs(seconds.unwrap_or(0)).min(MAX_RETRY_AFTER);
            return Err(Fault::Passing(format!("the server answered {status}"), asked));
        }
        while let Some(chunk) = response.chunk().await.map_err(fault)? {
            if body.len() + chunk.len() > max_bytes {
                return Err(Fault::Lasting(format!("the response is larger than {max_bytes} bytes")));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Response { status, headers: std::mem::take(response.headers_mut()), body })
    }

    fn log_in(&self, mut request: RequestBuilder) -> Result<RequestBuilder, String> {
        let read = |secret: &Secret| {
            let path = secret.path(&self.secrets);
            let text = std::fs::read_to_string(&path)
                .map_err(|error| format!("cannot read the secret {}: {error}", path.display()))?;
            let line = text.trim_end_matches(['\r', '\n']);
            let is_one_line = !line.contains(char::is_control);
            is_one_line
                .then(|| line.to_string())
                .ok_or_else(|| format!("the secret {} is not one line of text", path.display()))
        };
        if let Some((username, password)) = self.settings.username.as_ref().zip(self.settings.password.as_ref()) {
            request = request.basic_auth(username, Some(read(password)?));
        }
        if let Some(token) = &self.settings.bearer_token {
            request = request.bearer_auth(read(token)?);
        }
        for (name, secret) in &self.settings.secret_headers {
            let mut value = HeaderValue::try_from(read(secret)?).map_err(|error| error.to_string())?;
            value.set_sensitive(true);
            request = request.header(name, value);
        }
        Ok(request)
    }
}

fn fault(error: reqwest::Error) -> Fault {
    let error = error.without_url();
    let causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    let cause = causes.last().map(ToString::to_string).unwrap_or_default();
    if error.is_builder() { Fault::Lasting(cause) } else { Fault::Passing(cause, Duration::ZERO) }
}

impl Response {
    /// For a status that was not wanted.
    pub fn refusal(&self) -> String {
        let start = String::from_utf8_lossy(&self.body[..self.body.len().min(256)]);
        format!("the server answered {}: {}", self.status, start.trim()).trim_end_matches([':', ' ']).into()
    }
}
