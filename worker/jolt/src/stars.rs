//! Keys with `*` in them.

use std::cmp::Reverse;

use bstr::ByteSlice;

use crate::tree::Key;

/// The literal parts around each `*`, which takes as little as it can, but at least a byte. Alone it matches anything.
#[derive(Debug)]
pub(crate) struct Stars(Vec<Key>);

impl Stars {
    pub fn new(parts: Vec<Key>) -> Stars {
        Stars(parts)
    }

    /// For the operations that know no escapes. `None` if `key` has no `*`.
    pub fn parse(key: &[u8]) -> Option<Stars> {
        key.contains(&b'*').then(|| Stars(key.split_str("*").map(<[u8]>::to_vec).collect()))
    }

    pub fn is_lone(&self) -> bool {
        matches!(&self.0[..], [first, last] if first.is_empty() && last.is_empty())
    }

    pub fn group_count(&self) -> usize {
        if self.is_lone() { 0 } else { self.0.len() - 1 }
    }

    /// Sorts the most specific first: more stars, up to three, then longer keys.
    pub fn precedence(&self) -> impl Ord + use<> {
        let text = self.0.join(&b'*');
        (Reverse(self.0.len().min(4)), Reverse(text.len()), text)
    }

    pub fn matches(&self, key: &[u8]) -> bool {
        self.split(key, |_| ()).is_some()
    }

    /// What each `*` takes of `key`.
    pub fn groups(&self, key: &[u8]) -> Option<Vec<Key>> {
        let mut groups = Vec::new();
        self.split(key, |group| groups.push(group.to_vec())).map(|()| groups)
    }

    fn split(&self, key: &[u8], mut take: impl FnMut(&[u8])) -> Option<()> {
        let [first, middle @ .., last] = &self.0[..] else { return None };
        if self.is_lone() {
            return Some(());
        }
        let mut rest = key.strip_prefix(first.as_slice())?.strip_suffix(last.as_slice())?;
        for part in middle {
            let length = 1 + rest.get(1..)?.find(part)?;
            take(&rest[..length]);
            rest = &rest[length + part.len()..];
        }
        (!rest.is_empty()).then(|| take(rest))
    }
}
