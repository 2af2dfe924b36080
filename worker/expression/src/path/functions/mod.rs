//! The functions of RecordPath. The first argument is the subject, and most give one result for each of its fields.

mod call;
mod charset;
mod date;
mod encoding;
mod filter;
mod function;
mod number;
mod structure;
mod text;

pub(super) use call::Call;
pub(super) use function::{Compiled, Function};

pub(super) fn all() -> impl Iterator<Item = &'static Function> {
    [filter::FUNCTIONS, text::FUNCTIONS, date::FUNCTIONS, encoding::FUNCTIONS, structure::FUNCTIONS, number::FUNCTIONS]
        .into_iter()
        .flatten()
}
