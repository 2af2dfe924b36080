//! The nodes of a record. Each is 16 bytes, and means something only together with its [`Arena`](crate::Arena).

/// A range of bytes in one of an arena's buffers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub(crate) buffer: u32,
    pub(crate) start: u32,
    pub(crate) len: u32,
}

impl Span {
    #[inline]
    pub fn len(self) -> usize {
        self.len as usize
    }

    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// A part of this span, with `range` counted from its start.
    #[inline]
    pub fn slice(self, range: std::ops::Range<usize>) -> Span {
        assert!(range.start <= range.end && range.end <= self.len());
        Span { buffer: self.buffer, start: self.start + range.start as u32, len: range.len() as u32 }
    }
}

/// An ordered list of distinct keys. Within one arena, equal lists have equal shapes, except for the records of an
/// Avro union.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Shape(pub(crate) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Object {
    pub(crate) shape: Shape,
    pub(crate) first: u32,
    pub(crate) source: Source,
}

impl Object {
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Array {
    pub(crate) first: u32,
    pub(crate) len: u32,
    pub(crate) source: Source,
}

/// Refers to the JSON text that a container was parsed from, which a writer can copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Source(pub u32);

impl Source {
    pub const NONE: Source = Source(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    Millis,
    Micros,
    Nanos,
}

impl TimeUnit {
    pub fn nanos(self) -> i64 {
        match self {
            TimeUnit::Millis => 1_000_000,
            TimeUnit::Micros => 1_000,
            TimeUnit::Nanos => 1,
        }
    }
}

/// The tag is a word, and small fields come first, so that a value is always copied in aligned pieces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(u32)]
pub enum Value {
    #[default]
    Null,
    Bool(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// `unscaled` divided by ten to the power of `scale`.
    Decimal {
        scale: u8,
        unscaled: i64,
    },
    /// A number of any size, kept in its JSON spelling.
    Number(Span),
    /// Usually UTF-8. Other bytes pass through unchanged.
    Text(Span),
    Bytes(Span),
    /// Days since 1970.
    Date(i32),
    /// Since midnight.
    Time(TimeUnit, i64),
    /// Since 1970, in UTC.
    Timestamp(TimeUnit, i64),
    /// Since 1970, in no particular zone.
    LocalTimestamp(TimeUnit, i64),
    Array(Array),
    Object(Object),
}

const _: () = assert!(size_of::<Value>() == 16);

impl Value {
    #[inline]
    pub fn is_null(self) -> bool {
        matches!(self, Value::Null)
    }

    pub fn is_container(self) -> bool {
        matches!(self, Value::Array(_) | Value::Object(_))
    }

    pub fn is_number(self) -> bool {
        use Value::*;
        matches!(self, Int(_) | Long(_) | Float(_) | Double(_) | Decimal { .. } | Number(_))
    }

    #[inline]
    pub fn as_object(self) -> Option<Object> {
        match self {
            Value::Object(object) => Some(object),
            _ => None,
        }
    }

    /// What to call this value in an error message.
    pub fn kind(self) -> &'static str {
        match self {
            Value::Null => "null",
            Value::Bool(_) => "a boolean",
            Value::Text(_) => "text",
            Value::Bytes(_) => "bytes",
            Value::Date(_) => "a date",
            Value::Time(..) => "a time",
            Value::Timestamp(..) | Value::LocalTimestamp(..) => "a timestamp",
            Value::Array(_) => "an array",
            Value::Object(_) => "an object",
            _ => "a number",
        }
    }
}
