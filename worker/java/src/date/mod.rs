//! Date patterns: one dialect that takes those of both `SimpleDateFormat` and `DateTimeFormatter`, in US English.

mod calendar;
mod pattern;
mod read;
mod resolve;
#[cfg(test)]
mod tests;
mod write;
mod zone;

pub use pattern::DatePattern;
pub use zone::time_zone;
