//! JSONPath in the dialect of Jayway, which NiFi uses: `$.store.book[?(@.price < 10)].title`.

mod compare;
mod evaluate;
mod functions;
mod literal;
mod parse;
mod path;
mod tree;

pub use path::JsonPath;
