//! A disk in memory that keeps only what was synced, and fails when its dice say so.

use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use weirline_repository::{Disk, DiskFile, Open, Space};

/// The unit in which writes are lost or kept.
const SECTOR_BYTES: usize = 16;

/// Which syncs report success and do nothing, to show that the simulation would notice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lie {
    None,
    FileSync,
    DirectorySync,
}

#[derive(Default)]
struct File {
    cached: Vec<u8>,
    durable: Vec<u8>,
    /// A failed sync forgets these, as Linux does, so a later one does not write them.
    dirty: Vec<usize>,
}

#[derive(Clone)]
enum Node {
    Directory,
    File(Arc<Mutex<File>>),
}

pub struct State {
    names: BTreeMap<PathBuf, Node>,
    durable_names: BTreeMap<PathBuf, Node>,
    random: fastrand::Rng,
    lie: Lie,
    pub is_full: bool,
    /// Out of 100 writes and syncs.
    pub failure_rate: u8,
    /// After this many operations the process is dead, and nothing that it does has any effect.
    pub operations_left: u64,
}

#[derive(Clone)]
pub struct SimulatedDisk(pub Arc<Mutex<State>>);

impl State {
    fn operate(&mut self) -> io::Result<()> {
        self.operations_left = self.operations_left.checked_sub(1).ok_or(io::Error::other("the process is dead"))?;
        Ok(())
    }

    fn is_unlucky(&mut self) -> bool {
        self.random.u8(..100) < self.failure_rate
    }

    fn create(&mut self, path: &Path, node: Node) -> io::Result<()> {
        self.operate()?;
        match (self.names.contains_key(path), self.names.contains_key(path.parent().unwrap())) {
            (true, _) => Err(ErrorKind::AlreadyExists.into()),
            (_, false) => Err(ErrorKind::NotFound.into()),
            _ if self.is_full => Err(ErrorKind::StorageFull.into()),
            _ => {
                self.names.insert(path.into(), node);
                Ok(())
            }
        }
    }
}

impl SimulatedDisk {
    pub fn new(seed: u64, lie: Lie) -> SimulatedDisk {
        let (names, random) = (BTreeMap::from([("/".into(), Node::Directory)]), fastrand::Rng::with_seed(seed));
        let state = State {
            durable_names: names.clone(),
            names,
            random,
            lie,
            is_full: false,
            failure_rate: 0,
            operations_left: u64::MAX,
        };
        SimulatedDisk(Arc::new(Mutex::new(state)))
    }

    /// Each unsynced name, sector and size is kept or lost by itself.
    pub fn cut_power(&self) {
        let State { names, durable_names, random, .. } = &mut *self.0.lock();
        durable_names.retain(|path, _| names.contains_key(path) || random.bool());
        durable_names.extend(names.iter().filter(|_| random.bool()).map(|(path, node)| (path.clone(), node.clone())));
        let reachable = |path: &Path| path.ancestors().all(|above| durable_names.contains_key(above));
        *names = durable_names
            .iter()
            .filter(|(path, _)| reachable(path))
            .map(|(path, node)| (path.clone(), node.clone()))
            .collect();
        *durable_names = names.clone();
        for node in names.values() {
            let Node::File(file) = node else { continue };
            let file = &mut *file.lock();
            let size = *random
                .choice(&[file.cached.len(), file.durable.len(), file.cached.len().midpoint(file.durable.len())])
                .unwrap();
            file.dirty.retain(|_| random.bool());
            file.write_back(size);
            file.cached = file.durable.clone();
        }
    }

    /// Flips a bit of the text, wherever a segment holds it. Returns whether one did.
    pub fn damage(&self, text: &[u8]) -> bool {
        let State { names, random, .. } = &mut *self.0.lock();
        let mut was_found = false;
        for node in names.iter().filter(|(path, _)| path.extension().is_some()).map(|(_, node)| node) {
            let Node::File(file) = node else { continue };
            let file = &mut *file.lock();
            let Some(start) = memchr::memmem::find(&file.durable, text) else { continue };
            // The frame's header lies just before it.
            let (at, bit) = (random.usize(start - 32..start + text.len()), 1 << random.u8(..8));
            [&mut file.durable, &mut file.cached]
                .into_iter()
                .filter_map(|bytes| bytes.get_mut(at))
                .for_each(|byte| *byte ^= bit);
            was_found = true;
        }
        was_found
    }
}

impl File {
    fn write_back(&mut self, size: usize) {
        self.durable.resize(size, 0);
        for sector in self.dirty.drain(..) {
            let range = sector * SECTOR_BYTES..((sector + 1) * SECTOR_BYTES).min(size).min(self.cached.len());
            if range.start < range.end {
                self.durable[range.clone()].copy_from_slice(&self.cached[range]);
            }
        }
    }
}

impl Disk for SimulatedDisk {
    fn open(&self, path: &Path, mode: Open) -> io::Result<Box<dyn DiskFile>> {
        let mut state = self.0.lock();
        if mode == Open::Write && !state.names.contains_key(path) {
            state.create(path, Node::File(Arc::default()))?;
        }
        let Some(Node::File(file)) = state.names.get(path) else { return Err(ErrorKind::NotFound.into()) };
        Ok(Box::new(Handle { disk: self.clone(), file: file.clone() }))
    }

    fn list(&self, directory: &Path) -> io::Result<Vec<String>> {
        let state = self.0.lock();
        let children = state.names.keys().filter(|path| path.parent() == Some(directory));
        Ok(children.map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect())
    }

    fn create_directory(&self, path: &Path) -> io::Result<()> {
        self.0.lock().create(path, Node::Directory)
    }

    fn remove_file(&self, path: &Path) -> io::Result<()> {
        let mut state = self.0.lock();
        state.operate()?;
        state.names.remove(path).map(drop).ok_or(ErrorKind::NotFound.into())
    }

    fn rename_directory(&self, _: &Path, _: &Path) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn sync_directory(&self, directory: &Path) -> io::Result<()> {
        let state = &mut *self.0.lock();
        state.operate()?;
        if state.is_unlucky() {
            return Err(io::Error::other("the sync failed"));
        }
        if state.lie != Lie::DirectorySync {
            let is_child = |path: &Path| path.parent() == Some(directory);
            state.durable_names.retain(|path, _| !is_child(path));
            state.durable_names.extend(
                state.names.iter().filter(|(path, _)| is_child(path)).map(|(p, node)| (p.clone(), node.clone())),
            );
        }
        Ok(())
    }

    fn space(&self, _: &Path) -> io::Result<Space> {
        Ok(Space { available_bytes: if self.0.lock().is_full { 0 } else { 1 << 40 }, total_bytes: 1 << 40 })
    }
}

struct Handle {
    disk: SimulatedDisk,
    file: Arc<Mutex<File>>,
}

impl DiskFile for Handle {
    fn size(&self) -> io::Result<u64> {
        Ok(self.file.lock().cached.len() as u64)
    }

    fn read_at(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        Ok(self
            .file
            .lock()
            .cached
            .get(offset as usize..offset as usize + length)
            .ok_or(ErrorKind::UnexpectedEof)?
            .to_vec())
    }

    /// A write that fails may have done a part of its work.
    fn write_at(&self, bytes: &[u8], offset: u64) -> io::Result<()> {
        let (mut state, mut file, start) = (self.disk.0.lock(), self.file.lock(), offset as usize);
        state.operate()?;
        let fails = state.is_unlucky() || (state.is_full && start + bytes.len() > file.cached.len());
        let end = start + if fails { state.random.usize(..=bytes.len()) } else { bytes.len() };
        let size = file.cached.len().max(end);
        file.cached.resize(size, 0);
        file.cached[start..end].copy_from_slice(&bytes[..end - start]);
        file.dirty.extend(start / SECTOR_BYTES..end.div_ceil(SECTOR_BYTES));
        if fails { Err(ErrorKind::StorageFull.into()) } else { Ok(()) }
    }

    fn truncate(&self, size: u64) -> io::Result<()> {
        self.disk.0.lock().operate()?;
        self.file.lock().cached.resize(size as usize, 0);
        Ok(())
    }

    fn sync(&self) -> io::Result<()> {
        let (mut state, mut file) = (self.disk.0.lock(), self.file.lock());
        state.operate()?;
        if state.is_unlucky() {
            file.dirty.retain(|_| state.random.bool());
            let size = file.durable.len().max(file.cached.len());
            file.write_back(size);
            return Err(io::Error::other("the sync failed"));
        }
        if state.lie != Lie::FileSync {
            let size = file.cached.len();
            file.write_back(size);
        }
        Ok(())
    }

    fn try_lock(&self) -> io::Result<bool> {
        Ok(true)
    }
}
