//! What SQL makes of the arena's values. Each is read as the type that its use calls for.

mod arithmetic;
mod cast;
mod compare;
mod key;
mod moment;
mod number;
mod pattern;
mod unit;
mod workspace;

pub use arithmetic::Arithmetic;
pub use cast::{Type, cast, read_flag, read_integer, read_text};
pub use compare::{Class, Comparable, Comparison, compare};
pub use key::write_key;
pub use moment::{Moment, MomentKind};
pub use number::Number;
pub use pattern::{Pattern, PatternSyntax};
pub use unit::Unit;
pub use workspace::Workspace;
