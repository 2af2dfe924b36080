use bstr::BStr;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SpecError(String);

impl SpecError {
    pub(crate) fn new(cause: impl Into<String>) -> SpecError {
        SpecError(cause.into())
    }

    /// Adds the key of the spec under which the error lies.
    pub(crate) fn under(self, key: &[u8]) -> SpecError {
        SpecError(format!("\"{}\": {}", BStr::new(key), self.0))
    }
}

#[derive(Debug, thiserror::Error)]
pub enum TransformError {
    #[error("the Jolt spec would pad arrays with more than {0} nulls")]
    TooSparse(usize),
    #[error("the Jolt spec's defaults are for an object, but the input is an array")]
    DefaultsOnArray,
    #[error("the Jolt spec would read or make more than {0} MiB for this record")]
    TooLarge(usize),
    #[error("the Jolt spec would nest this record deeper than {0} levels")]
    TooDeep(usize),
    #[error("the Jolt function `split` failed: {0}")]
    Split(weirline_java::Error),
}
