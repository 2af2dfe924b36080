//! Walks a shift's spec and the input together.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};

use super::spec::{Action, Level, Shift};
use crate::TransformError;
use crate::budget::check_depth;
use crate::notation::{Lookup, Name, Pattern, Piece, Reference, Segment, cut_fraction};
use crate::trace::Trace;
use crate::tree::{Key, Members, Place, Tree, parse_index};

/// One step of the way from the root to the input at hand.
struct Frame<'a> {
    parent: Option<&'a Frame<'a>>,
    matched: &'a Matched,
    input: &'a Tree,
    opened: OnceCell<Tree>,
}

struct Matched {
    key: Key,
    groups: Vec<Key>,
    /// How many keys have matched below this one.
    count: Cell<usize>,
}

impl Matched {
    fn new(key: &[u8], groups: Vec<Key>) -> Matched {
        Matched { key: key.to_vec(), groups, count: Cell::new(0) }
    }
}

impl<'a> Frame<'a> {
    fn below(&'a self, matched: &'a Matched, input: &'a Tree) -> Frame<'a> {
        Frame { parent: Some(self), matched, input, opened: OnceCell::new() }
    }

    fn up(&self, levels: usize) -> Option<&Frame<'a>> {
        std::iter::successors(Some(self), |frame| frame.parent).nth(levels)
    }

    fn matched_at(&self, levels: usize) -> &Matched {
        self.up(levels).expect("references are checked with the spec").matched
    }

    fn resolve(&self, Reference { level, group }: Reference) -> &[u8] {
        let matched = self.matched_at(level);
        group.checked_sub(1).map_or(&matched.key, |index| &matched.groups[index])
    }

    fn compose(&self, pieces: &[Piece]) -> Key {
        let mut key = Key::new();
        for piece in pieces {
            match piece {
                Piece::Literal(byte) => key.push(*byte),
                Piece::Reference(reference) => key.extend_from_slice(self.resolve(*reference)),
            }
        }
        key
    }

    fn open(&self, trace: &mut Trace) -> &Tree {
        match self.input {
            Tree::Input(_) => self.opened.get_or_init(|| {
                let mut opened = self.input.clone();
                trace.open(&mut opened);
                opened
            }),
            known => known,
        }
    }

    fn count_match(&self) {
        self.matched.count.set(self.matched.count.get() + 1);
    }
}

struct Walk<'a, 'r> {
    trace: &'a mut Trace<'r>,
    output: Tree,
}

impl Shift {
    pub fn apply(&self, trace: &mut Trace, input: Tree) -> Result<Tree, TransformError> {
        // Jolt has two frames for the root, and references may reach both.
        let (outer, inner) = (Matched::new(b"root", Vec::new()), Matched::new(b"root", Vec::new()));
        let root = Frame { parent: None, matched: &outer, input: &input, opened: OnceCell::new() };
        let mut walk = Walk { trace, output: Tree::Null };
        walk.level(&self.0, &root.below(&inner, &input))?;
        walk.trace.budget.check().map(|()| walk.output)
    }
}

impl Walk<'_, '_> {
    fn level(&mut self, level: &Level, frame: &Frame) -> Result<(), TransformError> {
        for (pattern, action) in &level.special {
            self.special(pattern, action, frame)?;
        }
        if level.literal.is_empty() && level.computed.is_empty() {
            return Ok(());
        }
        let entries: Vec<(Cow<[u8]>, &Tree)> = match frame.open(self.trace) {
            Tree::Object(members) => members.iter().map(|(key, member)| (key.into(), member)).collect(),
            Tree::Array(items) => (0usize..).map(|index| index.to_string().into_bytes().into()).zip(items).collect(),
            // A scalar is matched as if it were a key.
            scalar => self.trace.spelling(scalar).map(|(text, _)| (text.into(), &Tree::Null)).into_iter().collect(),
        };
        self.trace.budget.pay(entries.len())?;
        if !level.follows_input_order {
            let mut literals: Vec<_> =
                entries.iter().filter_map(|(key, input)| Some((level.literal.get_full(&**key)?, *input))).collect();
            literals.sort_by_key(|((place, ..), _)| *place);
            for ((_, key, action), input) in literals {
                self.take(action, &Matched::new(key, Vec::new()), input, frame)?;
            }
        }
        for (key, input) in &entries {
            let found = match level.literal.get(&**key) {
                Some(action) => level.follows_input_order.then_some((action, Vec::new())),
                None => level.computed.iter().find_map(|(pattern, action)| match pattern {
                    Pattern::Stars(stars) => Some((action, stars.groups(key)?)),
                    Pattern::Composed(pieces) if frame.compose(pieces) == **key => Some((action, Vec::new())),
                    _ => None,
                }),
            };
            if let Some((action, groups)) = found {
                self.take(action, &Matched::new(key, groups), input, frame)?;
            }
        }
        Ok(())
    }

    fn take(&mut self, action: &Action, matched: &Matched, input: &Tree, parent: &Frame) -> Result<(), TransformError> {
        let frame = parent.below(matched, input);
        match action {
            Action::Write(paths) => self.write(paths, input, &frame)?,
            Action::Descend(level) => self.level(level, &frame)?,
        }
        parent.count_match();
        Ok(())
    }

    fn special(&mut self, pattern: &Pattern, action: &Action, parent: &Frame) -> Result<(), TransformError> {
        let (own_key, value) = match pattern {
            Pattern::Lookup(lookup) => match self.look_up(lookup, parent) {
                Some(value) => (None, value),
                None => return Ok(()),
            },
            Pattern::MatchedKey(reference) => {
                let key = parent.resolve(*reference);
                (Some(Matched::new(key, Vec::new())), Tree::Text(key.to_vec()))
            }
            Pattern::Constant(text) => (Some(Matched::new(text, Vec::new())), Tree::Text(text.clone())),
            _ => return Ok(()),
        };
        let matched = own_key.as_ref().unwrap_or(parent.matched);
        match action {
            Action::Write(paths) => self.write(paths, &value, &parent.below(matched, parent.input)),
            Action::Descend(_) if own_key.is_some() => self.take(action, matched, parent.input, parent),
            Action::Descend(_) => self.take(action, matched, &value, parent),
        }
    }

    fn look_up(&mut self, lookup: &Lookup, frame: &Frame) -> Option<Tree> {
        let start = frame.up(lookup.level)?;
        let mut found = Cow::Borrowed(start.input);
        for place in self.places(&lookup.path, frame)? {
            found = match found {
                Cow::Borrowed(&Tree::Input(slot)) | Cow::Owned(Tree::Input(slot)) => {
                    Cow::Owned(self.trace.member(slot, &place)?)
                }
                Cow::Borrowed(tree) => Cow::Borrowed(place.within(tree)?),
                Cow::Owned(_) => return None,
            };
        }
        self.trace.budget.spend(found.weight())?;
        Some(found.into_owned())
    }

    /// `None` if a look-up finds nothing, or an index is not a number.
    fn places(&mut self, path: &[Segment], frame: &Frame) -> Option<Vec<Place>> {
        let place = |segment: &Segment| match segment {
            Segment::Key(name) => self.name(name, frame).map(Place::Key),
            Segment::Index(name) => parse_index(&self.name(name, frame)?).map(Place::Index),
            Segment::MatchCount(level) => Some(Place::Index(frame.matched_at(*level).count.get())),
            Segment::Append => Some(Place::Append),
        };
        path.iter().map(place).collect()
    }

    fn name(&mut self, name: &Name, frame: &Frame) -> Option<Key> {
        match name {
            Name::Composed(pieces) => Some(frame.compose(pieces)),
            Name::Lookup(lookup) => {
                let mut found = self.look_up(lookup, frame)?;
                self.trace.open(&mut found);
                let (mut text, is_number) = self.trace.spelling(&found)?;
                if is_number {
                    cut_fraction(&mut text);
                }
                Some(text)
            }
        }
    }

    fn write(&mut self, paths: &[Vec<Segment>], value: &Tree, frame: &Frame) -> Result<(), TransformError> {
        for path in paths {
            if let Some(places) = self.places(path, frame) {
                put(self.trace, &mut self.output, places, value)?;
            }
        }
        Ok(())
    }
}

/// Values that go to the same place are gathered in an array. A path through a value of another kind writes nothing.
fn put(trace: &mut Trace, mut target: &mut Tree, places: Vec<Place>, value: &Tree) -> Result<(), TransformError> {
    let depth = places.len();
    trace.budget.pay(value.weight() + places.iter().map(Place::weight).sum::<usize>())?;
    check_depth(depth + value.depth())?;
    let value = value.clone();
    for place in places {
        trace.open(target);
        if let Tree::Null = target {
            *target =
                if let Place::Key(_) = place { Tree::Object(Members::default()) } else { Tree::Array(Vec::new()) };
        }
        target = match (target, place) {
            (Tree::Object(members), Place::Key(key)) => members.entry(key).or_default(),
            (Tree::Array(items), Place::Index(index)) => trace.item(items, index)?,
            (Tree::Array(items), Place::Append) => trace.item(items, items.len())?,
            _ => return Ok(()),
        };
    }
    trace.open(target);
    match target {
        Tree::Null => *target = value,
        Tree::Array(items) => items.push(value),
        _ => {
            *target = Tree::Array(vec![std::mem::take(target), value]);
            check_depth(depth + target.depth())?;
        }
    }
    Ok(())
}
