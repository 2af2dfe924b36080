use std::fmt::Display;

use bstr::ByteSlice;
use weirline_record::{Arena, Value};

/// Why a query was refused, or why it failed on a record. Trying again gives the same.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(Box<str>);

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    #[cold]
    pub(crate) fn new(message: impl Into<Box<str>>) -> Error {
        Error(message.into())
    }

    pub(crate) fn unsupported(construct: impl Display) -> Error {
        Error::new(format!("{construct} is not supported"))
    }

    #[cold]
    pub(crate) fn unreadable(arena: &Arena, value: Value, wanted: &str) -> Error {
        match value {
            Value::Text(span) => Error::new(format!("cannot read `{}` as {wanted}", excerpt(arena.bytes(span)))),
            _ => Error::new(format!("cannot read {} as {wanted}", value.kind())),
        }
    }
}

pub fn excerpt(text: impl AsRef<[u8]>) -> String {
    let mut characters = text.as_ref().chars();
    let start: String = characters.by_ref().take(40).collect();
    if characters.next().is_some() { start + "..." } else { start }
}

macro_rules! fail {
    ($($message:tt)+) => {
        return Err($crate::Error::new(format!($($message)+)))
    };
}
pub(crate) use fail;
