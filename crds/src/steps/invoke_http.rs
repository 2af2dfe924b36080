use std::collections::BTreeMap;
use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{HttpClient, Size};

/// Makes an HTTP request for each message, and gives the responses in the order of the messages. Faults of the
/// network, 401, 403, 408, 429 and 5xx are retried. Any other status but 2xx fails the message. Sets
/// `invokehttp.status.code`, and with the content `mime.type`.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InvokeHttp {
    /// An expression. What `${...}` inserts is percent-encoded, unless it starts the URL or ends in `urlEncode()`.
    pub url: String,
    /// The default is `GET`. `POST`, `PUT` and `PATCH` send the content.
    pub method: Option<HttpMethod>,
    /// An expression for each header. `Content-Type` follows the content unless it is given here.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub headers: BTreeMap<String, String>,
    /// The attribute that gets the response's body. Left out, the body replaces the content.
    pub response_attribute: Option<String>,
    /// How many requests may be under way. With 1, the server gets them in order too. The default is 16.
    #[schemars(range(max = 1024))]
    pub concurrency: Option<NonZeroU32>,
    /// A larger response fails its message. The default is `16Mi`.
    pub max_response_bytes: Option<Size>,
    #[serde(flatten)]
    pub client: HttpClient,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum HttpMethod {
    Get,
    Head,
    Post,
    Put,
    Patch,
    Delete,
}
