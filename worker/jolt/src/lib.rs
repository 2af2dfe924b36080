//! Jolt: JSON-to-JSON transformations, described in JSON.
//!
//! A [`Chain`] is parsed once, into stages. A run of `shift` and `default` operations is one stage, and never copies a
//! record: it runs on a tree of references into it, and notes each thing that it looks at, such as an object's shape.
//! The result is a template, valid for every record that looks the same in those places. A [`Transformer`] keeps the
//! templates of one arena, so a run of similar records costs a few comparisons and one copy of each field's node.
//!
//! Every other operation edits a record where it stands, and is a stage of its own. It works on the arena's values,
//! copies only the containers that it changes, and so costs the same however much the records differ.
//!
//! ```
//! use weirline_jolt::Chain;
//! use weirline_record::{Arena, json};
//!
//! let chain = Chain::parse(r#"[{"operation": "shift", "spec": {"payer": {"*": "payer_&"}}}]"#).unwrap();
//! let mut arena = Arena::default();
//! let record = json::parse_text(&mut arena, r#"{"payer": {"id": 7}}"#).unwrap();
//! let flat = chain.transformer().apply(&mut arena, record).unwrap();
//! assert_eq!(json::to_string(&arena, flat), r#"{"payer_id":7}"#);
//! ```

mod budget;
mod cardinality;
mod chain;
mod comments;
mod containers;
mod default;
mod error;
mod modify;
mod notation;
mod remove;
mod scope;
mod shift;
mod sort;
mod stars;
mod template;
mod trace;
mod traced;
mod tree;

pub use chain::{Chain, Transformer};
pub use error::{SpecError, TransformError};
