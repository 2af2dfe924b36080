//! Reads one directory.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::{io, mem};

use twox_hash::XxHash3_128;
use weirline_files::{Entry, Kind, Metadata, join};

use super::connection::{Connection, Stop};
use super::frontier::{Directory, Subdirectories};
use super::{Scan, Walk, note};
use crate::ledger::{Extent, Listing};
use crate::sorter::{Item, Sorter, Version};

/// Ends a tree that has no end, where real paths do not show the loop.
const MOST_PATH_BYTES: usize = 4096;

pub fn read(
    walk: &Walk,
    connection: &mut Connection,
    directory: &Directory,
    scan: &mut Scan,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<Subdirectories, Stop> {
    let path = join(walk.root, &directory.path);
    let below_root = if directory.path.is_empty() { Vec::new() } else { [&directory.path, &b"/"[..]].concat() };
    let listing = walk.ledger.begin_listing(walk.scope.whole(&below_root), walk.since).map_err(Stop::Ledger)?;
    let mut reading = Reading {
        walk,
        is_cancelled,
        path,
        name_start: below_root.len(),
        below_root,
        link_holders: directory.link_holders.clone(),
        is_link_holder: false,
        listing,
        found: Found::new(walk),
        encoded: Vec::new(),
    };
    reading.list(connection)?;
    reading.follow_links(connection)?;
    reading.finish(directory, scan).map_err(Stop::Ledger)
}

/// What one attempt at the directory has shown.
struct Found<'a> {
    /// All that is there, taken or not. The name of a directory ends in `/`, so that they sort as the ledger does.
    items: Sorter<'a>,
    digest: u128,
    links: Sorter<'a>,
    to_enter: Sorter<'a>,
    is_empty: bool,
    is_whole: bool,
    scan: Scan,
}

impl<'a> Found<'a> {
    fn new(walk: &Walk<'a>) -> Self {
        let [items, links, to_enter] = [(); 3].map(|()| Sorter::new(walk.ledger.directory()));
        Self { items, digest: 0, links, to_enter, is_empty: true, is_whole: true, scan: Scan::default() }
    }
}

struct Reading<'a> {
    walk: &'a Walk<'a>,
    is_cancelled: &'a dyn Fn() -> bool,
    /// The directory's, as the service knows it.
    path: Vec<u8>,
    /// The path of the entry at hand.
    below_root: Vec<u8>,
    name_start: usize,
    link_holders: Arc<Vec<Vec<u8>>>,
    is_link_holder: bool,
    listing: Listing<'a>,
    found: Found<'a>,
    encoded: Vec<u8>,
}

impl Reading<'_> {
    fn list(&mut self, connection: &mut Connection) -> Result<(), Stop> {
        let path = self.path.clone();
        let mut added = Ok(());
        let listed = connection.call(|session| {
            self.found = Found::new(self.walk);
            session.list(&path, &mut |entry| {
                if added.is_ok() && !self.is_cut_short() {
                    added = self.add_entry(entry);
                    return ControlFlow::Continue(());
                }
                ControlFlow::Break(())
            })
        });
        added.map_err(Stop::Ledger)?;
        if let Err(error) = listed? {
            self.found.is_whole = false;
            self.problem("list", b"", &error);
        }
        Ok(())
    }

    fn add_entry(&mut self, Entry { name, metadata }: Entry) -> io::Result<()> {
        if matches!(name, b"" | b"." | b"..") || name.contains(&b'/') {
            self.problem("list", b"", &io::Error::other(format!("an entry is named \"{}\"", name.escape_ascii())));
            return Ok(());
        }
        match metadata.kind {
            Kind::Link if self.walk.follows_links => self.found.links.push(Item { name: name.to_vec(), version: None }),
            _ => self.add(name, metadata),
        }
    }

    fn add(&mut self, name: &[u8], Metadata { kind, size, modified_millis }: Metadata) -> io::Result<()> {
        match kind {
            Kind::File => {
                let is_taken = self.walk.scope.filter.takes(self.below_root(name), size);
                self.found.scan.files += u64::from(is_taken);
                self.push(name.to_vec(), is_taken.then_some(Version { size, modified_millis }))
            }
            Kind::Directory => {
                if self.enters(name) {
                    if self.below_root.len() > MOST_PATH_BYTES {
                        self.problem("list", name, &io::Error::other("the path is too long"));
                    } else {
                        self.found.to_enter.push(Item { name: name.to_vec(), version: None })?;
                    }
                }
                self.push([name, b"/"].concat(), None)
            }
            Kind::Link => self.pass_over(name),
            Kind::Other => Ok(()),
        }
    }

    /// Keeps what the ledger has under a link that is not followed, whether as a file or as a directory.
    fn pass_over(&mut self, name: &[u8]) -> io::Result<()> {
        self.push(name.to_vec(), None)?;
        self.push([name, b"/"].concat(), None)
    }

    fn push(&mut self, name: Vec<u8>, version: Option<Version>) -> io::Result<()> {
        let item = Item { name, version };
        self.encoded.clear();
        item.encode(&mut self.encoded);
        self.found.digest = self.found.digest.wrapping_add(XxHash3_128::oneshot(&self.encoded));
        self.found.is_empty = false;
        self.found.items.push(item)?;
        // A huge directory that is known to differ gives the fetchers a start before it has been read to its end.
        if self.listing.digest.is_none()
            && let Some(items) = self.found.items.first_run()
        {
            self.listing.merge(items, Extent::Part, self.is_cancelled)?;
        }
        Ok(())
    }

    /// This has to wait for the end of the listing, which occupies the session.
    fn follow_links(&mut self, connection: &mut Connection) -> Result<(), Stop> {
        let links = mem::replace(&mut self.found.links, Sorter::new(self.walk.ledger.directory()));
        let mut links = links.finish().map_err(Stop::Ledger)?;
        while let Some(Item { name, .. }) = links.pop().map_err(Stop::Ledger)?
            && !self.is_cut_short()
        {
            let added = match self.target(connection, &name)? {
                Ok(Some(metadata)) => self.add(&name, metadata),
                Ok(None) => self.pass_over(&name),
                Err(error) if error.kind() == io::ErrorKind::NotFound => self.pass_over(&name),
                Err(error) => {
                    self.problem("follow", &name, &error);
                    self.pass_over(&name)
                }
            };
            added.map_err(Stop::Ledger)?;
        }
        Ok(())
    }

    /// What a link leads to, unless it is a loop.
    fn target(&mut self, connection: &mut Connection, name: &[u8]) -> Result<io::Result<Option<Metadata>>, Stop> {
        let link = join(&self.path, name);
        connection.call(|session| {
            let metadata = session.metadata(&link)?;
            if metadata.kind != Kind::Directory || !self.enters(name) {
                return Ok(Some(metadata));
            }
            if !self.is_link_holder {
                let holder = session.real_path(&self.path)?;
                Arc::make_mut(&mut self.link_holders).push(holder);
                self.is_link_holder = true;
            }
            let target = session.real_path(&link)?;
            if self.link_holders.iter().any(|holder| is_within(holder, &target)) {
                note(&mut self.found.scan.loops, String::from_utf8_lossy(&link).into_owned());
                return Ok(None);
            }
            Ok(Some(metadata))
        })
    }

    fn finish(mut self, directory: &Directory, total: &mut Scan) -> io::Result<Subdirectories> {
        let Found { items, digest, to_enter, is_empty, is_whole, scan, .. } = self.found;
        let is_news = if is_whole { self.listing.digest != Some(digest) } else { !is_empty };
        if is_news {
            let extent = if is_whole { Extent::Whole { digest } } else { Extent::Part };
            self.listing.merge(items.finish()?, extent, self.is_cancelled)?;
        }
        total.add(Scan { directories: is_whole.into(), new_files: self.listing.new_files, ..scan });
        let parent = Directory { path: directory.path.clone(), link_holders: self.link_holders };
        Ok(Subdirectories { parent, names: to_enter.finish()? })
    }

    fn is_cut_short(&mut self) -> bool {
        let is_cancelled = (self.is_cancelled)();
        self.found.is_whole &= !is_cancelled;
        is_cancelled
    }

    fn enters(&mut self, name: &[u8]) -> bool {
        let Walk { scope, since, .. } = self.walk;
        scope.filter.enters(self.below_root(name), *since)
    }

    fn below_root(&mut self, name: &[u8]) -> &[u8] {
        self.below_root.truncate(self.name_start);
        self.below_root.extend_from_slice(name);
        &self.below_root
    }

    fn problem(&mut self, action: &str, name: &[u8], error: &io::Error) {
        let path = join(&self.path, name);
        note(&mut self.found.scan.problems, format!("cannot {action} {}: {error}", String::from_utf8_lossy(&path)));
    }
}

fn is_within(path: &[u8], directory: &[u8]) -> bool {
    path.strip_prefix(directory).is_some_and(|rest| directory.ends_with(b"/") || matches!(rest, [] | [b'/', ..]))
}
