//! Java's regular expressions, translated for `fancy-regex`.

mod class;
mod cursor;
mod haystack;
mod matching;
mod properties;
mod replacement;
#[cfg(test)]
mod tests;
mod translate;

pub use matching::Regex;
