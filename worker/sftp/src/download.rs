use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::sync::Arc;

use crate::link::Link;

/// libssh2 keeps four times the buffer's size requested, and returns as soon as one piece is there. So half of a file's
/// size gets it and its end in one round trip, and the timeout is for a piece of 30 kB.
const MIN_BUFFER_BYTES: u64 = 8 << 10;
const MAX_BUFFER_BYTES: u64 = 512 << 10;

pub struct Download {
    file: BufReader<ssh2::File>,
    position: u64,
    size: u64,
    link: Arc<Link>,
}

impl Download {
    pub fn new(file: ssh2::File, size: u64, link: Arc<Link>) -> Download {
        let capacity = (size / 2).clamp(MIN_BUFFER_BYTES, MAX_BUFFER_BYTES);
        Download { file: BufReader::with_capacity(capacity as usize, file), position: 0, size, link }
    }

    /// Always through the buffer, so that the caller's does not set the read-ahead.
    fn read_buffered(&mut self, out: &mut [u8]) -> io::Result<usize> {
        // After an answer that is short, libssh2 takes the end that a later request met for that of the data.
        if self.file.fill_buf()?.is_empty() && self.position < self.size {
            self.file.seek(SeekFrom::Start(self.position))?;
        }
        let count = self.file.fill_buf()?.read(out)?;
        self.file.consume(count);
        self.position += count as u64;
        Ok(count)
    }
}

impl Read for Download {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        self.link.check()?;
        self.read_buffered(out).map_err(|error| self.link.fail(error))
    }
}

impl Drop for Download {
    fn drop(&mut self) {
        _ = self.link.call(|_| self.file.get_mut().close());
    }
}
