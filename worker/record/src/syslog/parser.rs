//! Turns a line into a record and attributes.

use std::borrow::Cow;
use std::cell::LazyCell;

use foldhash::HashMap;

use super::structured::{self, Part};
use super::{STRUCTURED_DATA, Zone, header};
use crate::{Arena, Object, Receipt, Shape, Span, TimeUnit, Value};

const FIELDS: [&str; 10] = [
    "priority",
    "facility",
    "severity",
    "timestamp",
    "hostname",
    "appName",
    "procId",
    "msgId",
    "structuredData",
    "message",
];

/// NiFi's names.
pub const ATTRIBUTES: [&str; 12] = [
    "syslog.priority",
    "syslog.facility",
    "syslog.severity",
    "syslog.version",
    "syslog.timestamp",
    "syslog.hostname",
    "syslog.body",
    "syslog.appName",
    "syslog.procid",
    "syslog.messageid",
    STRUCTURED_DATA,
    "syslog.valid",
];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("the line is not syslog: it starts with neither a priority nor a timestamp")]
    NotSyslog,
    #[error("the line's priority is not a number from 0 to 191 in angle brackets")]
    BadPriority,
}

pub struct Parser<'a> {
    zone: &'a Zone,
    shape: Shape,
    no_elements: Value,
    /// Those of the last line, in the order of [`ATTRIBUTES`].
    pub(crate) attributes: [Value; ATTRIBUTES.len()],
    elements: Members,
    parameters: Members,
}

/// Where a line's slices lie in the arena.
struct Line<'a> {
    span: Span,
    bytes: &'a [u8],
}

impl Line<'_> {
    #[inline]
    fn span_of(&self, part: &[u8]) -> Span {
        let start = part.as_ptr().addr() - self.bytes.as_ptr().addr();
        self.span.slice(start..start + part.len())
    }

    #[inline]
    fn text(&self, part: Option<&[u8]>) -> Value {
        part.map_or(Value::Null, |part| Value::Text(self.span_of(part)))
    }
}

impl<'a> Parser<'a> {
    /// The parser serves this arena only.
    pub fn new(zone: &'a Zone, arena: &mut Arena) -> Parser<'a> {
        let names = FIELDS.map(|name| arena.store(name.as_bytes()));
        let (shape, no_elements) =
            (arena.shape(&names).expect("they are distinct"), Value::Object(arena.object(&[], &[])));
        let (attributes, elements, parameters) = Default::default();
        Parser { zone, shape, no_elements, attributes, elements, parameters }
    }

    /// `bytes` is the content of `span`.
    pub fn parse(
        &mut self,
        arena: &mut Arena,
        span: Span,
        bytes: &[u8],
        receipt: impl FnOnce() -> Receipt,
    ) -> Result<Value, Error> {
        let (line, receipt) = (Line { span, bytes }, LazyCell::new(receipt));
        let header = header::parse(bytes).inspect_err(|_| {
            self.attributes = Default::default();
            self.attributes[ATTRIBUTES.len() - 1] = Value::Bool(false);
        })?;
        let (mut written_data, mut structured_data, mut message) = (None, self.no_elements, Some(header.rest));
        let (mut timestamp, mut hostname) = (None, line.text(header.hostname));
        if let Some((_, stamp)) = header.timestamp {
            timestamp = stamp.resolve(self.zone, || receipt.millis);
        }
        if header.version.is_some() {
            let after = match header.rest {
                [b'-'] | [b'-', b' ', ..] => &header.rest[1..],
                [b'[', ..] if let Some((elements, after)) = self.structured_data(arena, &line, header.rest) => {
                    (written_data, structured_data) = (Some(&header.rest[..header.rest.len() - after.len()]), elements);
                    after
                }
                // Malformed structured data stays in the message.
                whole => whole,
            };
            let text = after.strip_prefix(b" ").unwrap_or(after);
            message = (!after.is_empty()).then(|| text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text));
        } else {
            timestamp = timestamp.or_else(|| Some(Value::Timestamp(TimeUnit::Millis, receipt.millis)));
            hostname = if hostname.is_null() { receipt.sender } else { hostname };
        }

        let number =
            |part: fn(u8) -> u8| header.priority.map_or(Value::Null, |priority| Value::Int(part(priority).into()));
        let (priority, facility, severity) = (number(|all| all), number(|all| all / 8), number(|all| all % 8));
        let (app_name, proc_id, msg_id) =
            (line.text(header.app_name), line.text(header.proc_id), line.text(header.msg_id));
        self.attributes = [
            priority,
            facility,
            severity,
            line.text(header.version),
            line.text(header.timestamp.map(|(written, _)| written)),
            if hostname.is_null() { receipt.sender } else { hostname },
            line.text(Some(header.body)),
            app_name,
            proc_id,
            msg_id,
            line.text(written_data),
            Value::Bool(true),
        ];
        let (timestamp, message) = (timestamp.unwrap_or_default(), line.text(message));
        let fields =
            [priority, facility, severity, timestamp, hostname, app_name, proc_id, msg_id, structured_data, message];
        Ok(Value::Object(arena.object_from(self.shape, fields)))
    }

    /// The elements as an object, and the text that follows them.
    #[inline]
    fn structured_data<'t>(&mut self, arena: &mut Arena, line: &Line, text: &'t [u8]) -> Option<(Value, &'t [u8])> {
        let Parser { elements, parameters, .. } = self;
        let after = structured::walk(text, |part| match part {
            Part::Element(id) => {
                if !elements.keys.is_empty() {
                    elements.values.push(parameters.finish(arena));
                }
                elements.keys.push(line.span_of(id));
            }
            Part::Parameter(name, value) => {
                parameters.keys.push(line.span_of(name));
                parameters.values.push(match structured::unescape(value) {
                    Cow::Borrowed(value) => line.text(Some(value)),
                    Cow::Owned(value) => arena.text(value),
                });
            }
        });
        if !elements.keys.is_empty() {
            elements.values.push(parameters.finish(arena));
        }
        Some((elements.finish(arena), after?))
    }
}

#[derive(Default)]
struct Members {
    keys: Vec<Span>,
    values: Vec<Value>,
    latest_shape: Option<Shape>,
}

impl Members {
    #[inline]
    fn finish(&mut self, arena: &mut Arena) -> Value {
        let object = match (self.latest_shape.filter(|&shape| arena.has_keys(shape, &self.keys)), &self.values[..]) {
            (Some(shape), &[only]) => arena.object_from(shape, [only]),
            (Some(shape), values) => arena.object_of_shape(shape, values),
            (None, _) => self.of_another_shape(arena),
        };
        self.keys.clear();
        self.values.clear();
        Value::Object(object)
    }

    /// The values of a name that repeats become an array.
    #[cold]
    fn of_another_shape(&mut self, arena: &mut Arena) -> Object {
        self.latest_shape = arena.shape(&self.keys);
        if let Some(shape) = self.latest_shape {
            return arena.object_of_shape(shape, &self.values);
        }
        let mut groups = HashMap::<Vec<u8>, Vec<Value>>::default();
        for (&key, &value) in self.keys.iter().zip(&self.values) {
            groups.entry(arena.bytes(key).to_vec()).or_default().push(value);
        }
        let gathered = groups.into_iter().map(|(key, values)| match values[..] {
            [only] => (key, only),
            _ => (key, Value::Array(arena.array(&values))),
        });
        let gathered: HashMap<Vec<u8>, Value> = gathered.collect();
        let values: Vec<Value> = self.keys.iter().map(|&key| gathered[arena.bytes(key)]).collect();
        arena.object(&self.keys, &values)
    }
}
