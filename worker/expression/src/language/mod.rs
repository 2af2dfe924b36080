//! Expression Language: text with `${subject:function(argument)}` in it.

mod expression;
mod functions;
mod parse;
mod tree;
mod value;

pub use expression::Expression;
pub use tree::{Attributes, EvaluationError};
pub use value::Value;
