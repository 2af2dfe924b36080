use http::{HeaderName, Method, Uri};
use weirline_crds::HttpClient;
use weirline_crds::steps::{self, HttpMethod};
use weirline_expression::Expression;

use super::Transform;
use crate::scope::Scope;

#[derive(Debug)]
pub struct InvokeHttp {
    pub url: Expression,
    pub method: Method,
    pub headers: Vec<(HeaderName, Expression)>,
    pub response_attribute: Option<String>,
    pub concurrency: usize,
    pub max_response_bytes: usize,
    pub client: HttpClient,
}

pub(super) fn compile(step: &steps::InvokeHttp, scope: &mut Scope) -> Option<Transform> {
    let url = scope.accept(&["url"], Expression::parse(&step.url));
    match step.url.split_once("${") {
        Some(("", _)) => {}
        Some((fixed, _)) => {
            let ends_in_host = fixed.split_once("://").is_some_and(|(_, rest)| !rest.contains(['/', '?']));
            let rule = "data would become a part of the host's name; put a `/` before the `${`";
            scope.require(&["url"], !ends_in_host || fixed.ends_with(['/', ':', '.', '-']), rule);
            scope.url(&format!("{fixed}0"));
        }
        None => scope.url(&step.url),
    }
    scope.http_client(&step.client);
    let names: Vec<_> =
        step.headers.keys().map(|name| scope.accept(&["headers", name], name.parse::<HeaderName>())).collect();
    let values = scope.each("headers", &step.headers, Expression::parse)?;
    let headers =
        names.into_iter().zip(values).map(|(name, (_, value))| Some((name?, value))).collect::<Option<_>>()?;
    let method = match step.method.unwrap_or(HttpMethod::Get) {
        HttpMethod::Get => Method::GET,
        HttpMethod::Head => Method::HEAD,
        HttpMethod::Post => Method::POST,
        HttpMethod::Put => Method::PUT,
        HttpMethod::Patch => Method::PATCH,
        HttpMethod::Delete => Method::DELETE,
    };
    Some(Transform::InvokeHttp(Box::new(InvokeHttp {
        max_response_bytes: scope.bytes("maxResponseBytes", step.max_response_bytes, 16 << 20),
        url: url?,
        method,
        headers,
        response_attribute: step.response_attribute.clone(),
        concurrency: step.concurrency.map_or(16, |count| count.get() as usize),
        client: step.client.clone(),
    })))
}

impl Scope<'_> {
    /// The message leaves the text out, as it may hold a password.
    pub fn url(&mut self, text: &str) {
        let origin: Vec<&str> = text.splitn(4, ['/', '?']).take(3).collect();
        let uri = origin.join("/").parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
        match uri.as_ref().and_then(Uri::authority) {
            Some(host) => {
                self.require(&["url"], !host.as_str().contains('@'), "a login goes in `username` and `password`")
            }
            None => self.require(&["url"], false, "must start with `http://` or `https://`, and a host"),
        };
    }

    pub fn http_client(&mut self, client: &HttpClient) {
        let is_paired = client.username.is_some() == client.password.is_some();
        self.require(&[], is_paired, "`username` and `password` go together");
        self.require(
            &["bearerToken"],
            client.bearer_token.is_none() || client.password.is_none(),
            "does not go with `password`",
        );
        for (setting, secret) in [("password", &client.password), ("bearerToken", &client.bearer_token)] {
            secret.iter().for_each(|secret| self.secret(&[setting], secret));
        }
        for (name, secret) in &client.secret_headers {
            self.accept(&["secretHeaders", name], name.parse::<HeaderName>());
            self.secret(&["secretHeaders", name], secret);
        }
        if let Some(tls) = &client.tls {
            let is_paired = tls.certificate.is_some() == tls.private_key.is_some();
            self.require(&["tls"], is_paired, "`certificate` and `privateKey` go together");
            for (setting, secret) in
                [("ca", &tls.ca), ("certificate", &tls.certificate), ("privateKey", &tls.private_key)]
            {
                secret.iter().for_each(|secret| self.secret(&["tls", setting], secret));
            }
        }
    }
}
