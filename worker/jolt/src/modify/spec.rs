//! A modify's spec, checked and with its keys in the order in which they apply.

use foldhash::HashSet;

use super::source::Source;
use crate::SpecError;
use crate::notation::{Pattern, parse_pattern};
use crate::scope::{Scope, root_scope};
use crate::stars::Stars;
use crate::trace::MAX_PADDING;
use crate::tree::{Key, Members, Tree, parse_index};

/// Where an operation, or one key of it, writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// `+`: everywhere.
    Overwrite,
    /// `~`: over null, and where there is nothing.
    Default,
    /// `_`: only where there is nothing.
    Define,
}

/// The keys of one object of the spec.
#[derive(Debug, Default)]
pub(crate) struct Modify {
    pub(super) named: Vec<(Key, Rule)>,
    pub(super) indexed: Vec<(usize, Rule)>,
    /// The first that matches applies, after those above.
    pub(super) starred: Vec<(Stars, Rule)>,
}

#[derive(Debug)]
pub(super) struct Rule {
    pub mode: Mode,
    /// The key ends in `?`.
    pub only_if_present: bool,
    pub action: Action,
}

#[derive(Debug)]
pub(super) enum Action {
    /// The first that has a value.
    Write(Vec<Source>),
    Descend(Modify),
}

#[derive(PartialEq, Eq)]
pub(super) enum Subject {
    Object,
    Array,
    /// There is only `*`.
    Either,
}

impl Modify {
    pub fn parse(spec: &Members, mode: Mode) -> Result<Modify, SpecError> {
        Modify::parse_level(spec, mode, &mut root_scope())
    }

    fn parse_level(spec: &Members, mode: Mode, scope: &mut Scope) -> Result<Modify, SpecError> {
        let (mut level, mut seen) = (Modify::default(), HashSet::default());
        for (keys, value) in spec {
            for key in keys.split(|&byte| byte == b'|') {
                let key = level.add(key, value, mode, scope).map_err(|error| error.under(keys))?;
                if !seen.insert(key) {
                    return Err(SpecError::new("the key is given twice").under(keys));
                }
            }
        }
        if !level.indexed.is_empty() && level.subject() == Subject::Object {
            return Err(SpecError::new("indexes such as `[0]` cannot stand beside the keys of an object"));
        }
        level.starred.sort_by_cached_key(|(stars, _)| stars.precedence());
        Ok(level)
    }

    /// Returns the key without its marks.
    fn add<'k>(&mut self, key: &'k [u8], value: &Tree, mode: Mode, scope: &mut Scope) -> Result<&'k [u8], SpecError> {
        let (own_mode, key) = match key {
            [b'+', key @ ..] => (Mode::Overwrite, key),
            [b'~', key @ ..] => (Mode::Default, key),
            [b'_', key @ ..] => (Mode::Define, key),
            key => (mode, key),
        };
        let only_if_present = key.len() > 1 && key.ends_with(b"?") && !key.ends_with(b"\\?");
        let key = &key[..key.len() - usize::from(only_if_present)];
        let mut rule = |group_count| {
            scope.push(Some(group_count));
            let action = match value {
                // A mark holds for its own key, not for those below.
                Tree::Object(spec) if !spec.is_empty() => Action::Descend(Modify::parse_level(spec, mode, scope)?),
                value => Action::Write(Source::parse_all(value, scope)?),
            };
            scope.pop();
            Ok(Rule { mode: own_mode, only_if_present, action })
        };
        if let [b'[', index @ .., b']'] = key {
            let index = parse_index(index).filter(|&index| index < MAX_PADDING);
            let index =
                index.ok_or_else(|| SpecError::new(format!("an index must be a number below {MAX_PADDING}")))?;
            self.indexed.push((index, rule(0)?));
            return Ok(key);
        }
        match parse_pattern(key)? {
            Pattern::Literal(name) => self.named.push((name, rule(0)?)),
            Pattern::Stars(stars) => {
                let rule = rule(stars.group_count())?;
                self.starred.push((stars, rule));
            }
            _ => return Err(SpecError::new("in a modify, a key needs a backslash before `@`, `$`, `&` and `#`")),
        }
        Ok(key)
    }

    pub(super) fn subject(&self) -> Subject {
        if !self.named.is_empty() || self.starred.iter().any(|(stars, _)| !stars.is_lone()) {
            Subject::Object
        } else if self.indexed.is_empty() {
            Subject::Either
        } else {
            Subject::Array
        }
    }
}
