//! Expression Language: text with `${subject:function(argument)}` in it.

mod arguments;
mod expression;
mod functions;
mod parse;
mod scope;
#[cfg(test)]
mod tests;
mod time;
mod tree;
mod value;

pub use expression::{Expression, Inserted};
pub use tree::{Attributes, EvaluationError};
pub use value::Value;
