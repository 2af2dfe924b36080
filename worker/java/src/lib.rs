//! The two kinds of Java pattern that NiFi's users bring along: [`Regex`] and [`DatePattern`]. Both are parsed once and
//! then used from any thread. Text is bytes, and need not be UTF-8.
//!
//! ```
//! use weirline_java::{DatePattern, Regex, time_zone};
//!
//! let mut out = Vec::new();
//! Regex::parse(r"\d(?=\d{4})")?.replace(b"12345678 ", b"*", usize::MAX, &mut out)?;
//! let noon = DatePattern::parse("dd/MMM/yyyy HH:mm")?.read(b"01/Jul/2024 12:00", &time_zone("Europe/Paris")?)?;
//! DatePattern::parse("h:mm a z")?.write(noon, &time_zone("PST")?, &mut out);
//! assert_eq!(out, b"****5678 3:00 AM PDT");
//! # Ok::<(), weirline_java::Error>(())
//! ```

mod date;
mod regex;

pub use date::{DatePattern, time_zone};
pub use regex::Regex;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// The start of `text`, for a message.
fn excerpt(text: &[u8]) -> String {
    const SHOWN: usize = 80;
    let ellipsis = if text.len() > SHOWN { "..." } else { "" };
    format!("`{}{ellipsis}`", String::from_utf8_lossy(&text[..text.len().min(SHOWN)]))
}
