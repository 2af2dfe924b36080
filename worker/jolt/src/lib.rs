//! Jolt: JSON-to-JSON transformations, described in JSON.
//!
//! A [`Chain`] is parsed once. Its operations never copy a record: they run on a tree of references into it, and note
//! each thing that they look at, such as an object's shape. The result is a template, valid for every record that
//! looks the same in those places. A [`Transformer`] keeps the templates of one arena, so a run of similar records
//! costs a few comparisons and one copy of each field's node.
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

mod chain;
mod default;
mod error;
mod shift;
mod template;
mod trace;
mod tree;

pub use chain::{Chain, Transformer};
pub use error::{SpecError, TransformError};
