//! SQL over records, in the dialect of NiFi's QueryRecord: Calcite's, on the table `FLOWFILE`.
//!
//! A [`Query`] is parsed once, into a tree that any thread can use. A [`Runner`] evaluates that tree directly over the
//! values of one arena. Records have no declared schema, so types are settled value by value.
//!
//! ```
//! use weirline_record::{Arena, json};
//! use weirline_sql::Query;
//!
//! let query = Query::parse("SELECT id, amount + fee AS total FROM FLOWFILE WHERE amount > 1").unwrap();
//! let mut arena = Arena::default();
//! let record = json::parse_text(&mut arena, r#"{"id": 7, "amount": 1.10, "fee": "2.20"}"#).unwrap();
//! let row = query.runner().row(&mut arena, record).unwrap().unwrap();
//! assert_eq!(json::to_string(&arena, row), r#"{"id":7,"total":3.30}"#);
//! ```

mod compile;
mod error;
mod functions;
mod query;
mod run;
mod syntax;
mod tree;
mod values;

pub use error::Error;
pub use query::{Query, Runner, Selection};
