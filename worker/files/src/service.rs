use std::ffi::OsStr;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

pub trait Service: Send + Sync {
    fn connect(&self) -> io::Result<Box<dyn Session>>;
}

/// One connection. `NotFound` and `PermissionDenied` are about the path. After any other error, connect again.
pub trait Session: Send {
    /// Streams the directory's entries in any order, without `.` and `..`. It does not follow the links among them.
    fn list(&mut self, directory: &[u8], visit: &mut dyn FnMut(Entry) -> ControlFlow<()>) -> io::Result<()>;

    /// Follows links.
    fn metadata(&mut self, path: &[u8]) -> io::Result<Metadata>;

    /// The path with every link resolved.
    fn real_path(&mut self, path: &[u8]) -> io::Result<Vec<u8>>;

    /// Also returns what the file was like when it was opened. All but a regular file is `NotFound`.
    fn open(&mut self, path: &[u8]) -> io::Result<(Box<dyn Read + Send>, Metadata)>;

    /// Fails with `AlreadyExists`, and changes nothing, if `to` exists.
    fn rename(&mut self, from: &[u8], to: &[u8]) -> io::Result<()>;

    fn remove(&mut self, path: &[u8]) -> io::Result<()>;

    /// With its parents. It may exist already.
    fn create_directory(&mut self, path: &[u8]) -> io::Result<()>;
}

pub struct Entry<'a> {
    pub name: &'a [u8],
    pub metadata: Metadata,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Metadata {
    pub kind: Kind,
    pub size: u64,
    /// Since 1970, by the service's clock and with its precision.
    pub modified_millis: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    File,
    Directory,
    Link,
    /// Such as a socket or a device.
    Other,
}

/// Either part may be empty.
pub fn join(directory: &[u8], name: &[u8]) -> Vec<u8> {
    let has_gap = !directory.is_empty() && !name.is_empty() && !directory.ends_with(b"/");
    [directory, if has_gap { b"/" } else { b"" }, name].concat()
}

/// The empty path is the working directory.
pub fn as_path(path: &[u8]) -> &Path {
    Path::new(OsStr::from_bytes(if path.is_empty() { b"." } else { path }))
}

/// What [`Session::open`] says of a directory, a FIFO and the like.
pub fn not_a_file() -> io::Error {
    io::Error::new(io::ErrorKind::NotFound, "it is not a regular file")
}
