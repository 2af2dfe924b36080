//! Appends to a large file past the page cache, which costs a fraction of the CPU and evicts no queue from it.

use std::fs::File;
use std::io::{self, ErrorKind};
use std::os::unix::fs::{FileExt, OpenOptionsExt};
use std::path::Path;

use nix::fcntl::OFlag;

const ALIGNMENT: usize = 4096;
const BUFFER_BYTES: usize = 2 << 20;

pub(super) struct Direct {
    direct: File,
    cached: File,
    /// Padding up to an aligned address, and then the bytes from `offset` on.
    buffer: Vec<u8>,
    padding: usize,
    offset: u64,
}

impl Direct {
    /// Goes on after the first `size` bytes. It fails on a file system that cannot do this.
    pub fn open(path: &Path, size: u64) -> io::Result<Direct> {
        let direct = File::options().write(true).custom_flags(OFlag::O_DIRECT.bits()).open(path)?;
        let cached = File::options().read(true).write(true).open(path)?;
        let (mut buffer, overhang) = (Vec::<u8>::with_capacity(BUFFER_BYTES + ALIGNMENT), size as usize % ALIGNMENT);
        let (padding, offset) = (buffer.as_ptr().addr().wrapping_neg() % ALIGNMENT, size - overhang as u64);
        buffer.resize(padding + overhang, 0);
        cached.read_exact_at(&mut buffer[padding..], offset)?;
        Ok(Direct { direct, cached, buffer, padding, offset })
    }

    /// Takes from the start of `bytes` until none are left. After an error, call it again with the rest.
    pub fn append(&mut self, bytes: &mut &[u8]) -> io::Result<()> {
        loop {
            let room = self.padding + BUFFER_BYTES - self.buffer.len();
            self.buffer.extend_from_slice(bytes.split_off(..room.min(bytes.len())).unwrap_or_default());
            if bytes.is_empty() {
                return Ok(());
            }
            match self.direct.write_all_at(&self.buffer[self.padding..], self.offset) {
                // The file system wants a larger alignment.
                Err(error) if error.kind() == ErrorKind::InvalidInput => self.flush()?,
                outcome => outcome?,
            }
            self.buffer.truncate(self.padding);
            self.offset += BUFFER_BYTES as u64;
        }
    }

    /// Writes what is in the buffer in the ordinary way.
    pub fn flush(&self) -> io::Result<()> {
        self.cached.write_all_at(&self.buffer[self.padding..], self.offset)
    }
}
