//! Standard error, for logs. The `log` step has its lines gathered, as a system call for each would be half its cost.

use std::cell::RefCell;
use std::io::{self, Write};

const GATHERED_BYTES: usize = 32 << 10;

thread_local! {
    static GATHERED: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
}

/// Each write must be whole lines.
pub struct LogOutput;

impl Write for LogOutput {
    fn write(&mut self, lines: &[u8]) -> io::Result<usize> {
        GATHERED.with_borrow_mut(|gathered| match gathered {
            None => io::stderr().write_all(lines),
            Some(gathered) if gathered.len() + lines.len() > GATHERED_BYTES => {
                io::stderr().write_all(&std::mem::replace(gathered, lines.into()))
            }
            Some(gathered) => gathered.write_all(lines),
        })?;
        Ok(lines.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// What `work` logs is written by the time it returns.
pub(crate) fn gathering<T>(work: impl FnOnce() -> T) -> T {
    GATHERED.set(Some(Vec::new()));
    let result = work();
    _ = io::stderr().write_all(&GATHERED.take().unwrap_or_default());
    result
}
