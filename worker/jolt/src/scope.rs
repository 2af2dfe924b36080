//! Checks that each `&` of a spec refers to something.

use crate::SpecError;
use crate::notation::{Lookup, Name, Piece, Reference, Segment};

/// For each key above, outermost first: how many `*` it has, or `None` if it repeats the key above it.
pub(crate) type Scope = Vec<Option<usize>>;

/// Jolt has two levels for the root, and references may reach both.
pub(crate) fn root_scope() -> Scope {
    vec![Some(0), Some(0)]
}

pub(crate) fn check_path(path: &[Segment], scope: &Scope) -> Result<(), SpecError> {
    path.iter().try_for_each(|segment| match segment {
        Segment::Key(name) | Segment::Index(name) => match name {
            Name::Composed(pieces) => check_pieces(pieces, scope),
            Name::Lookup(Lookup { path, .. }) => check_path(path, scope),
        },
        Segment::MatchCount(level) => check_reference(Reference { level: *level, group: 0 }, scope),
        Segment::Append => Ok(()),
    })
}

pub(crate) fn check_pieces(pieces: &[Piece], scope: &Scope) -> Result<(), SpecError> {
    pieces.iter().try_for_each(|piece| match piece {
        Piece::Reference(reference) => check_reference(*reference, scope),
        Piece::Literal(_) => Ok(()),
    })
}

pub(crate) fn check_reference(Reference { level, group }: Reference, scope: &Scope) -> Result<(), SpecError> {
    match scope.iter().rev().skip(level).flatten().next() {
        None => Err(SpecError::new(format!("a reference goes {level} levels up, which is above the root"))),
        Some(&stars) if group > stars => {
            Err(SpecError::new(format!("a reference asks for `*` number {group} of a key that has {stars}")))
        }
        Some(_) => Ok(()),
    }
}
