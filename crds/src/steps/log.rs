use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Writes a line to the worker's log for each message, and passes the message on.
#[derive(Clone, Debug, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Log {
    /// The line's text. An expression.
    pub message: Option<String>,
    /// `debug`, `info`, which is the default, `warn` or `error`.
    pub level: Option<LogLevel>,
    /// The attributes to show. Left out, all are.
    pub attributes: Option<Vec<String>>,
    /// Shows the first 1024 bytes of the content too.
    pub content: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum LogLevel {
    Debug,
    Info,
    Warn,
    Error,
}
