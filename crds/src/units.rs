//! Sizes and durations, spelt as in Kubernetes.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

const BINARY_UNITS: [(&str, u64); 5] =
    [("Pi", 1 << 50), ("Ti", 1 << 40), ("Gi", 1 << 30), ("Mi", 1 << 20), ("Ki", 1 << 10)];
const DECIMAL_UNITS: [(&str, u64); 6] =
    [("P", 10u64.pow(15)), ("T", 10u64.pow(12)), ("G", 10u64.pow(9)), ("M", 10u64.pow(6)), ("k", 1000), ("", 1)];

/// A count of bytes, above zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(try_from = "serde_json::Value", into = "String")]
pub struct Size(pub u64);

impl Size {
    /// Marks sizes in the schema.
    pub const FORMAT: &str = "quantity";
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Size, String> {
        let scaled = BINARY_UNITS.iter().chain(&DECIMAL_UNITS).find_map(|(unit, factor)| {
            let count: f64 = text.strip_suffix(unit)?.parse().ok()?;
            Some(count * *factor as f64)
        });
        match scaled {
            Some(bytes) if (1.0..=i64::MAX as f64).contains(&bytes) => Ok(Size(bytes.ceil() as u64)),
            _ => Err(format!("`{text}` is not a size such as `512Ki`, `4Mi` or `10Gi`")),
        }
    }
}

impl TryFrom<serde_json::Value> for Size {
    type Error = String;

    fn try_from(value: serde_json::Value) -> Result<Size, String> {
        value.as_str().map_or_else(|| value.to_string().parse(), str::parse)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (unit, factor) =
            BINARY_UNITS.into_iter().find(|(_, factor)| self.0.is_multiple_of(*factor)).unwrap_or(("", 1));
        write!(out, "{}{unit}", self.0 / factor)
    }
}

impl From<Size> for String {
    fn from(size: Size) -> String {
        size.to_string()
    }
}

impl JsonSchema for Size {
    fn schema_name() -> Cow<'static, str> {
        "Size".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"x-kubernetes-int-or-string": true, "format": Size::FORMAT})
    }
}

/// A length of time, above zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(try_from = "String", into = "String")]
pub struct Duration(pub std::time::Duration);

impl Duration {
    /// Marks durations in the schema.
    pub const FORMAT: &str = "time-span";
}

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Duration, String> {
        const CENTURY: std::time::Duration = std::time::Duration::from_hours(100 * 365 * 24);
        match humantime::parse_duration(text) {
            // To humantime, `5M` is five months.
            Ok(length) if !length.is_zero() && length <= CENTURY && !text.contains('M') => Ok(Duration(length)),
            _ => Err(format!("`{text}` is not a duration such as `20ms`, `5s` or `3d`")),
        }
    }
}

impl TryFrom<String> for Duration {
    type Error = String;

    fn try_from(text: String) -> Result<Duration, String> {
        text.parse()
    }
}

impl From<Duration> for String {
    fn from(duration: Duration) -> String {
        humantime::format_duration(duration.0).to_string()
    }
}

impl JsonSchema for Duration {
    fn schema_name() -> Cow<'static, str> {
        "Duration".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": Duration::FORMAT})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_kubernetes_quantities() {
        for (text, bytes) in [("4Mi", 4 << 20), ("1.5Gi", 3 << 29), ("2k", 2000), ("100", 100), ("1e3", 1000)] {
            assert_eq!(text.parse(), Ok(Size(bytes)));
            assert_eq!(Size(bytes).to_string().parse(), Ok(Size(bytes)));
        }
        for text in ["4MB", "4mi", "-1", "0", "inf", ""] {
            assert!(text.parse::<Size>().is_err(), "{text}");
        }
    }
}
