use jiff::Timestamp;
use weirline_files::Filter;

/// The part of a ledger that belongs to the present directory and filter.
pub struct Scope {
    /// What the whole path of every file below the root starts with. It is empty or ends in `/`.
    pub prefix: Vec<u8>,
    pub filter: Filter,
}

impl Scope {
    /// `in`, `in/` and `./in` are one directory.
    pub fn new(directory: &[u8], filter: Filter) -> Self {
        let mut prefix = if directory.starts_with(b"/") { vec![b'/'] } else { Vec::new() };
        for name in directory.split(|&byte| byte == b'/').filter(|name| !matches!(*name, b"" | b".")) {
            prefix.extend_from_slice(name);
            prefix.push(b'/');
        }
        Self { prefix, filter }
    }

    pub fn whole(&self, below_root: &[u8]) -> Vec<u8> {
        [&self.prefix, below_root].concat()
    }

    /// The path below the root, if a walk would take this file.
    pub fn covered<'a>(&self, whole: &'a [u8], size: u64, since: Timestamp) -> Option<&'a [u8]> {
        let path = whole.strip_prefix(self.prefix.as_slice()).filter(|path| !leads_outside(path))?;
        let is_reached =
            directories(path).all(|directory| self.filter.enters(&directory[..directory.len() - 1], since));
        (is_reached && self.filter.takes(path, size)).then_some(path)
    }
}

/// Entries from an earlier root may start with a relative root's prefix, and yet not be below it.
pub fn leads_outside(path: &[u8]) -> bool {
    path.starts_with(b"/") || path.starts_with(b"../")
}

/// Every start of the path that ends in `/`, shortest first.
pub fn directories(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    (0..path.len()).filter(|&index| path[index] == b'/').map(|index| &path[..=index])
}
