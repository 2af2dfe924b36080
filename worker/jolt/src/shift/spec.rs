//! A shift's spec, checked and with its keys in the order in which they are tried.

use std::cmp::Reverse;

use indexmap::IndexMap;

use super::notation::{Lookup, Name, Pattern, Piece, Reference, Segment, parse_output_path, parse_pattern};
use crate::SpecError;
use crate::tree::{Key, Members, Tree};

#[derive(Debug)]
pub(crate) struct Shift(pub(super) Level);

/// The keys of one object of the spec.
#[derive(Debug, Default)]
pub(super) struct Level {
    /// `@`, `$` and `#`, which apply once whatever the input's keys are.
    pub special: Vec<(Pattern, Action)>,
    pub literal: IndexMap<Key, Action, foldhash::fast::RandomState>,
    /// Tried in turn on each key that no literal takes.
    pub computed: Vec<(Pattern, Action)>,
    /// Jolt follows the input's order where a key could match both ways. Otherwise the literals go first.
    pub follows_input_order: bool,
}

#[derive(Debug)]
pub(super) enum Action {
    Write(Vec<Vec<Segment>>),
    Descend(Level),
}

/// For each key above, outermost first: how many `*` it has, or `None` if it repeats the key above it.
type Scope = Vec<Option<usize>>;

impl Shift {
    pub fn parse(spec: &Members) -> Result<Shift, SpecError> {
        Level::parse(spec, &mut vec![Some(0), Some(0)]).map(Shift)
    }
}

impl Level {
    fn parse(spec: &Members, scope: &mut Scope) -> Result<Level, SpecError> {
        if spec.is_empty() {
            return Err(SpecError::new("an object of a shift spec cannot be empty"));
        }
        let mut level = Level::default();
        let mut computed = Vec::new();
        for (keys, value) in spec {
            for key in keys.split(|&byte| byte == b'|') {
                match parse_entry(key, value, scope).map_err(|error| error.under(keys))? {
                    (Pattern::Literal(name), action) => {
                        if level.literal.insert(name, action).is_some() {
                            return Err(SpecError::new("the key is given twice").under(key));
                        }
                    }
                    entry @ (Pattern::Composed(_) | Pattern::Stars(_), _) => computed.push((key, entry)),
                    entry => level.special.push(entry),
                }
            }
        }
        // The most specific first: `&`, then more stars, then longer keys.
        computed.sort_by_key(|(key, (pattern, _))| {
            let rank = if let Pattern::Stars(parts) = pattern { parts.len().min(4) } else { usize::MAX };
            (Reverse(rank), Reverse(key.len()), *key)
        });
        level.computed = computed.into_iter().map(|(_, entry)| entry).collect();
        level.follows_input_order = level.computed.iter().any(|(pattern, _)| match pattern {
            Pattern::Stars(parts) => level.literal.keys().any(|key| match_stars(parts, key).is_some()),
            _ => true,
        });
        Ok(level)
    }
}

fn parse_entry(key: &[u8], value: &Tree, scope: &mut Scope) -> Result<(Pattern, Action), SpecError> {
    let pattern = parse_pattern(key)?;
    let stars = match &pattern {
        Pattern::Literal(_) | Pattern::Constant(_) => Some(0),
        Pattern::Stars(parts) => Some(if key == b"*" { 0 } else { parts.len() - 1 }),
        Pattern::Composed(pieces) => check_pieces(pieces, scope).map(|()| Some(0))?,
        Pattern::MatchedKey(reference) => check_reference(*reference, scope).map(|()| Some(0))?,
        Pattern::Lookup(lookup) => check_path(&lookup.path, scope).map(|()| None)?,
    };
    scope.push(stars);
    let action = match value {
        Tree::Object(_) if key == b"@" || matches!(pattern, Pattern::MatchedKey(_)) => {
            return Err(SpecError::new("`@` and `$` take an output path, not an object"));
        }
        Tree::Object(spec) => Action::Descend(Level::parse(spec, scope)?),
        Tree::Null => Action::Write(Vec::new()),
        Tree::Array(paths) => {
            Action::Write(paths.iter().map(|path| parse_path(path, scope)).collect::<Result<_, _>>()?)
        }
        path => Action::Write(vec![parse_path(path, scope)?]),
    };
    scope.pop();
    Ok((pattern, action))
}

fn parse_path(text: &Tree, scope: &Scope) -> Result<Vec<Segment>, SpecError> {
    let Tree::Text(text) = text else { return Err(SpecError::new("an output path must be text")) };
    let path = parse_output_path(text)?;
    check_path(&path, scope).map(|()| path)
}

fn check_path(path: &[Segment], scope: &Scope) -> Result<(), SpecError> {
    path.iter().try_for_each(|segment| match segment {
        Segment::Key(name) | Segment::Index(name) => match name {
            Name::Composed(pieces) => check_pieces(pieces, scope),
            Name::Lookup(Lookup { path, .. }) => check_path(path, scope),
        },
        Segment::MatchCount(level) => check_reference(Reference { level: *level, group: 0 }, scope),
        Segment::Append => Ok(()),
    })
}

fn check_pieces(pieces: &[Piece], scope: &Scope) -> Result<(), SpecError> {
    pieces.iter().try_for_each(|piece| match piece {
        Piece::Reference(reference) => check_reference(*reference, scope),
        Piece::Literal(_) => Ok(()),
    })
}

fn check_reference(Reference { level, group }: Reference, scope: &Scope) -> Result<(), SpecError> {
    match scope.iter().rev().skip(level).flatten().next() {
        None => Err(SpecError::new(format!("a reference goes {level} levels up, which is above the root"))),
        Some(&stars) if group > stars => {
            Err(SpecError::new(format!("a reference asks for `*` number {group} of a key that has {stars}")))
        }
        Some(_) => Ok(()),
    }
}

/// What each `*` takes of `key`: as little as it can, but at least one byte. A lone `*` matches anything.
pub(super) fn match_stars(parts: &[Key], key: &[u8]) -> Option<Vec<Key>> {
    let [first, middle @ .., last] = parts else { return None };
    if first.is_empty() && middle.is_empty() && last.is_empty() {
        return Some(Vec::new());
    }
    let mut rest = key.strip_prefix(first.as_slice())?.strip_suffix(last.as_slice())?;
    let mut groups = Vec::new();
    for part in middle {
        let length = 1 + bstr::ByteSlice::find(rest.get(1..)?, part)?;
        groups.push(rest[..length].to_vec());
        rest = &rest[length + part.len()..];
    }
    groups.push(rest.to_vec());
    (!rest.is_empty()).then_some(groups)
}
