use std::collections::HashMap;
use std::io::{self, ErrorKind, Read};
use std::ops::ControlFlow;
use std::sync::Arc;

use parking_lot::{Mutex, MutexGuard};
use weirline_files::{Entry, Local, Metadata, Service, Session};

/// The local disk, with faults and counts.
#[derive(Clone, Default)]
pub struct Faulty(Arc<Mutex<Script>>);

#[derive(Default)]
pub struct Script {
    pub faults: HashMap<Vec<u8>, Fault>,
    pub connects: usize,
    pub most_connects: Option<usize>,
    /// So many of the first sessions are broken.
    pub stale_sessions: usize,
    pub listed: Vec<Vec<u8>>,
    /// Each runs once, when all of a directory has been seen and before the listing returns.
    pub at_end_of: HashMap<Vec<u8>, Box<dyn FnOnce() + Send>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fault {
    Denied,
    BreaksAfter(usize),
    RepeatsEntries,
}

impl Faulty {
    pub fn script(&self) -> MutexGuard<'_, Script> {
        self.0.lock()
    }
}

impl Service for Faulty {
    fn connect(&self) -> io::Result<Box<dyn Session>> {
        let mut script = self.script();
        if script.most_connects.is_some_and(|most| script.connects >= most) {
            return Err(ErrorKind::ConnectionRefused.into());
        }
        script.connects += 1;
        Ok(Box::new(FaultySession { service: self.clone(), number: script.connects, is_broken: false }))
    }
}

struct FaultySession {
    service: Faulty,
    number: usize,
    is_broken: bool,
}

impl FaultySession {
    fn fault(&self, path: &[u8]) -> io::Result<Option<Fault>> {
        let script = self.service.script();
        match script.faults.get(path) {
            _ if self.is_broken || self.number <= script.stale_sessions => Err(ErrorKind::BrokenPipe.into()),
            Some(Fault::Denied) => Err(ErrorKind::PermissionDenied.into()),
            fault => Ok(fault.copied()),
        }
    }
}

impl Session for FaultySession {
    fn list(&mut self, directory: &[u8], visit: &mut dyn FnMut(Entry) -> ControlFlow<()>) -> io::Result<()> {
        let fault = self.fault(directory)?;
        self.service.script().listed.push(directory.to_vec());
        if let Some(Fault::BreaksAfter(count)) = fault {
            let mut left = 0..count;
            Local.list(directory, &mut |entry| left.next().map_or(ControlFlow::Break(()), |_| visit(entry)))?;
            self.is_broken = true;
            return Err(ErrorKind::ConnectionReset.into());
        }
        Local.list(directory, visit)?;
        if fault == Some(Fault::RepeatsEntries) {
            Local.list(directory, visit)?;
        }
        let action = self.service.script().at_end_of.remove(directory);
        action.into_iter().for_each(|action| action());
        Ok(())
    }

    fn metadata(&mut self, path: &[u8]) -> io::Result<Metadata> {
        self.fault(path).and_then(|_| Local.metadata(path))
    }

    fn real_path(&mut self, path: &[u8]) -> io::Result<Vec<u8>> {
        self.fault(path).and_then(|_| Local.real_path(path))
    }

    fn open(&mut self, _: &[u8]) -> io::Result<(Box<dyn Read + Send>, Metadata)> {
        unreachable!("a walk only looks")
    }

    fn rename(&mut self, _: &[u8], _: &[u8]) -> io::Result<()> {
        unreachable!("a walk only looks")
    }

    fn remove(&mut self, _: &[u8]) -> io::Result<()> {
        unreachable!("a walk only looks")
    }

    fn create_directory(&mut self, _: &[u8]) -> io::Result<()> {
        unreachable!("a walk only looks")
    }
}
