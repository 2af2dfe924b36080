//! NiFi's two small languages: [`Expression`] computes from a message's attributes, and [`RecordPath`] selects from
//! its record. Both are parsed once and then evaluated any number of times, from any thread.
//!
//! ```
//! use std::collections::BTreeMap;
//! use weirline_expression::Expression;
//!
//! let route = Expression::parse("${status:toUpper():in('SETTLED', 'REVERSED')}").unwrap();
//! let attributes = BTreeMap::from([("status".to_string(), "settled".to_string())]);
//! assert!(route.evaluate(&attributes).unwrap().is_true());
//! ```

mod fields;
mod json_path;
mod language;
mod path;
mod syntax;
mod text;

pub use json_path::JsonPath;
pub use language::{Attributes, EvaluationError, Expression, Inserted, Value};
pub use path::{RecordPath, Selector, Target, Updater};
pub use syntax::{SyntaxError, did_you_mean};
