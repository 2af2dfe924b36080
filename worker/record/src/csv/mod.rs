//! CSV, and its relatives with other separators.

mod header;
mod read;
mod row;
mod typed;
mod write;

use std::sync::Arc;

pub use encoding_rs::Encoding as Charset;
pub(crate) use read::Stream;
use weirline_java::DatePattern;
pub(crate) use write::Printer;
pub use write::{Output, Style};

use crate::avro;

/// How a reader takes its input.
#[derive(Debug)]
pub struct Dialect {
    pub has_header: bool,
    /// Without one, the header shows it.
    pub separator: Option<u8>,
    pub quote: u8,
    pub escape: Option<u8>,
    /// Whether spaces around a field are dropped. Without it, they are if the header has one after each separator.
    pub trims: Option<bool>,
    /// Without it, titles are recognised.
    pub skipped_lines: Option<usize>,
    /// The names, where there is no header.
    pub columns: Vec<String>,
    /// What stands for null when it has no quotes.
    pub null: Option<String>,
    pub charset: Option<&'static Charset>,
    /// Its root is a record.
    pub schema: Option<Arc<avro::Schema>>,
    pub date_pattern: Option<DatePattern>,
    pub timestamp_pattern: Option<DatePattern>,
    pub zone: jiff::tz::TimeZone,
}

impl Default for Dialect {
    fn default() -> Dialect {
        Dialect {
            has_header: true,
            separator: None,
            quote: b'"',
            escape: None,
            trims: None,
            skipped_lines: None,
            columns: Vec::new(),
            null: None,
            charset: None,
            schema: None,
            date_pattern: None,
            timestamp_pattern: None,
            zone: jiff::tz::TimeZone::UTC,
        }
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error("a quote in the CSV row is never closed")]
    OpenQuote,
    #[error("text follows a closing quote in the CSV row; a quote within a field must be doubled, or `escape` be set")]
    TextAfterQuote,
    #[error(
        "the CSV row has {found} fields, not the {expected} of `{names:.200}`; `separator` or `skipLines` may help"
    )]
    FieldCount { found: usize, expected: usize, names: String },
    #[error("the CSV row has more than {0} fields")]
    TooManyFields(usize),
    #[error("the CSV header could be separated by `{0}` or by `{1}`; set `separator`")]
    AmbiguousSeparator(char, char),
    #[error("the CSV header names the column `{0}` twice")]
    RepeatedColumn(String),
    #[error("the CSV has no column `{0}`, which its schema needs")]
    MissingColumn(String),
    #[error("the CSV header names no field of the schema; if that line is a row, set `header: false`")]
    ForeignHeader,
    #[error("the CSV is not text in its `charset`; it may be compressed, or UTF-16 without a byte order mark")]
    NotText,
    #[error("the CSV has a header and no rows; if that line is a row, set `header: false`")]
    OnlyHeader,
    #[error("the CSV column `{column}` holds `{text:.100}`: {cause}")]
    Value { column: String, text: String, cause: String },
    #[error("the CSV has no column for the field `{0}`; list it in `columns`, or set `unknownFields: drop`")]
    UnknownField(String),
    #[error("the record has text that {0} cannot spell")]
    Unspellable(&'static str),
    #[error("a CSV row is made from an object with fields, not from {0}")]
    NotARecord(&'static str),
}
