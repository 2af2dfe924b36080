use std::io;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use weirline_files::join;

use crate::sorter::Sorted;

#[derive(Default)]
pub struct Directory {
    /// Below the root.
    pub path: Vec<u8>,
    /// The real paths of the directories on the way here that hold links. A link to one, or above one, is a loop.
    pub link_holders: Arc<Vec<Vec<u8>>>,
}

pub struct Subdirectories {
    pub parent: Directory,
    pub names: Sorted,
}

/// The directories that are yet to be read. Going deep first keeps them few, however wide the tree.
pub struct Frontier {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    ready: Vec<Directory>,
    /// None of them is empty.
    stack: Vec<Subdirectories>,
    being_read: usize,
    is_closed: bool,
}

impl Frontier {
    pub fn at_root() -> Self {
        Self {
            state: Mutex::new(State { ready: vec![Directory::default()], ..State::default() }),
            changed: Condvar::new(),
        }
    }

    /// Waits while others may still find more. Answer each directory with `finish` or `give_back`, or else `close`.
    pub fn take(&self) -> io::Result<Option<Directory>> {
        let mut state = self.state.lock();
        while !state.is_closed {
            if let Some(directory) = state.pop()? {
                state.being_read += 1;
                return Ok(Some(directory));
            }
            if state.being_read == 0 {
                break;
            }
            self.changed.wait(&mut state);
        }
        Ok(None)
    }

    pub fn finish(&self, found: Subdirectories) {
        let mut state = self.state.lock();
        state.being_read -= 1;
        state.stack.extend(found.names.peek().is_some().then_some(found));
        self.changed.notify_all();
    }

    pub fn give_back(&self, directory: Directory) {
        let mut state = self.state.lock();
        state.being_read -= 1;
        state.ready.push(directory);
        self.changed.notify_all();
    }

    pub fn close(&self) {
        self.state.lock().is_closed = true;
        self.changed.notify_all();
    }

    pub fn is_exhausted(&self) -> bool {
        let state = self.state.lock();
        !state.is_closed && state.ready.is_empty() && state.stack.is_empty()
    }
}

impl State {
    fn pop(&mut self) -> io::Result<Option<Directory>> {
        if let Some(directory) = self.ready.pop() {
            return Ok(Some(directory));
        }
        let Some(Subdirectories { parent, names }) = self.stack.last_mut() else { return Ok(None) };
        let link_holders = parent.link_holders.clone();
        let directory = names.pop()?.map(|item| Directory { path: join(&parent.path, &item.name), link_holders });
        self.stack.pop_if(|top| top.names.peek().is_none());
        Ok(directory)
    }
}
