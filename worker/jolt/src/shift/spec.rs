//! A shift's spec, checked and with its keys in the order in which they are tried.

use std::cmp::Reverse;

use indexmap::IndexMap;

use crate::SpecError;
use crate::notation::{Pattern, Segment, parse_output_path, parse_pattern};
use crate::scope::{Scope, check_path, check_pieces, check_reference, root_scope};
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

impl Shift {
    pub fn parse(spec: &Members) -> Result<Shift, SpecError> {
        Level::parse(spec, &mut root_scope()).map(Shift)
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
        // Keys with `&` go first.
        computed.sort_by_cached_key(|(key, (pattern, _))| match pattern {
            Pattern::Stars(stars) => (Some(stars.precedence()), Reverse(0), *key),
            _ => (None, Reverse(key.len()), *key),
        });
        level.computed = computed.into_iter().map(|(_, entry)| entry).collect();
        level.follows_input_order = level.computed.iter().any(|(pattern, _)| match pattern {
            Pattern::Stars(stars) => level.literal.keys().any(|key| stars.matches(key)),
            _ => true,
        });
        Ok(level)
    }
}

fn parse_entry(key: &[u8], value: &Tree, scope: &mut Scope) -> Result<(Pattern, Action), SpecError> {
    let pattern = parse_pattern(key)?;
    let stars = match &pattern {
        Pattern::Literal(_) | Pattern::Constant(_) => Some(0),
        Pattern::Stars(stars) => Some(stars.group_count()),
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
