use std::fmt;

const TRUNCATION: &str = "the data ends too early; is it whole, and is this the writer's schema?";

/// Why a datum could not be read or written, and at which field.
#[derive(Debug)]
pub struct DatumError(Box<Details>);

#[derive(Debug)]
struct Details {
    cause: String,
    /// Innermost first.
    path: Vec<String>,
}

impl DatumError {
    #[cold]
    pub(super) fn new(cause: impl Into<String>) -> DatumError {
        DatumError(Box::new(Details { cause: cause.into(), path: Vec::new() }))
    }

    #[cold]
    pub(super) fn truncation() -> DatumError {
        DatumError::new(TRUNCATION)
    }

    pub(super) fn is_truncation(&self) -> bool {
        self.0.cause == TRUNCATION
    }

    pub(super) fn bytes_follow(count: usize) -> DatumError {
        DatumError::new(format!("{count} bytes follow the datum; is this the writer's schema?"))
    }

    pub(super) fn too_large() -> DatumError {
        DatumError::new("the data takes too much memory when it is decoded")
    }

    /// Without the field.
    pub(crate) fn cause(&self) -> &str {
        &self.0.cause
    }

    #[cold]
    pub(super) fn within(mut self, field: impl fmt::Display) -> DatumError {
        self.0.path.push(field.to_string());
        self
    }
}

impl fmt::Display for DatumError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0.path.is_empty() {
            return write!(out, "Avro: {}", self.0.cause);
        }
        write!(out, "Avro field ")?;
        for field in self.0.path.iter().rev() {
            write!(out, "/{field}")?;
        }
        write!(out, ": {}", self.0.cause)
    }
}

impl std::error::Error for DatumError {}
