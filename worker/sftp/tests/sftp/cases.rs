//! What every service must do.

use std::ffi::OsStr;
use std::fs::{self, File, Permissions};
use std::io::ErrorKind::{AlreadyExists, NotFound, PermissionDenied};
use std::io::Read;
use std::ops::ControlFlow;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::time::{Duration, UNIX_EPOCH};

use nix::sys::stat::Mode;
use nix::unistd::{Uid, mkfifo, setfsuid};
use weirline_files::{Kind, Local, Metadata, Service, Session};

use crate::{bytes, content, failure, list, read, write};

macro_rules! on_each_service {
    ($($case:ident),* $(,)?) => {$(
        mod $case {
            #[test]
            fn local() {
                super::on_local(super::$case);
            }

            #[test]
            fn sftp() {
                let fixture = crate::fixture!();
                super::$case(&mut *fixture.connect().unwrap(), &fixture.sshd.root);
            }
        }
    )*};
}

on_each_service![
    a_listing_has_raw_names_and_follows_no_link,
    a_long_listing_is_whole_and_can_be_left,
    files_are_read_whole,
    links_are_resolved,
    what_is_no_file_is_not_found,
    what_is_forbidden_is_not_taken_for_empty,
    a_rename_never_replaces,
    directories_are_created_with_their_parents,
];

fn on_local(case: fn(&mut dyn Session, &Path)) {
    // Root may read anything. This changes only the test's thread, and only for root.
    let before = setfsuid(Uid::from_raw(65534));
    let root = tempfile::tempdir().unwrap();
    case(&mut *Local.connect().unwrap(), root.path());
    setfsuid(before);
}

fn a_listing_has_raw_names_and_follows_no_link(session: &mut dyn Session, root: &Path) {
    assert_eq!(list(session, root).unwrap(), []);
    let names: [&[u8]; 4] = [b".a \\\n*", b"caf\xE8", b"caf\xE9", &[b'd'; 255]];
    for name in names {
        let file = File::open(write(root, OsStr::from_bytes(name), name)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(3_000_000_000)).unwrap();
    }
    fs::create_dir(root.join("x")).unwrap();
    symlink("x", root.join("y")).unwrap();
    mkfifo(&root.join("z"), Mode::S_IRWXU).unwrap();

    let entries = list(session, root).unwrap();
    for (entry, name) in entries.iter().zip(names) {
        let metadata = Metadata { kind: Kind::File, size: name.len() as u64, modified_millis: 3_000_000_000_000 };
        assert_eq!(*entry, (name.to_vec(), metadata));
        let path = root.join(OsStr::from_bytes(name));
        assert_eq!(session.open(bytes(&path)).unwrap().1, metadata);
        assert_eq!(read(session, &path).unwrap(), name);
    }
    let kinds: Vec<Kind> = entries[4..].iter().map(|entry| entry.1.kind).collect();
    assert_eq!(kinds, [Kind::Directory, Kind::Link, Kind::Other]);
}

fn a_long_listing_is_whole_and_can_be_left(session: &mut dyn Session, root: &Path) {
    let names: Vec<Vec<u8>> = (0..2500).map(|index| format!("{index:04}").into()).collect();
    names.iter().for_each(|name| _ = write(root, OsStr::from_bytes(name), ""));
    let mut visited = 0;
    let outcome = session.list(bytes(root), &mut |_| {
        visited += 1;
        ControlFlow::Break(())
    });
    assert_eq!((outcome.unwrap(), visited), ((), 1));
    assert!(list(session, root).unwrap().into_iter().map(|entry| entry.0).eq(names));
}

fn files_are_read_whole(session: &mut dyn Session, root: &Path) {
    for size in [0, 1, 8191, 8192, 8193, 30_000, 32_768, 60_000, 60_001, 1 << 20, 9_000_001] {
        let path = write(root, "file", content(size));
        assert!(read(session, &path).unwrap() == content(size), "{size}");
    }
    let path = root.join("file");
    let (mut open, mut whole) = (session.open(bytes(&path)).unwrap().0, vec![0; 3]);
    open.read_exact(&mut whole).unwrap();
    session.open(bytes(&path)).unwrap().0.read_exact(&mut [0]).unwrap();
    assert_eq!(list(session, root).unwrap().len(), 1);
    open.read_to_end(&mut whole).unwrap();
    assert!(whole == content(9_000_001));

    let mut shrinking = session.open(bytes(&path)).unwrap().0;
    write(root, "file", "less");
    assert_eq!(std::io::read_to_string(&mut shrinking).unwrap(), "less");
}

fn links_are_resolved(session: &mut dyn Session, root: &Path) {
    let target = write(root, "t".repeat(250), "text");
    fs::create_dir(root.join("sub")).unwrap();
    let link = root.join("sub/link");
    symlink(Path::new("..").join(target.file_name().unwrap()), &link).unwrap();
    assert_eq!(session.real_path(bytes(&link)).unwrap(), bytes(&target.canonicalize().unwrap()));
    assert_eq!(session.metadata(bytes(&link)).unwrap().size, 4);
    assert_eq!(read(session, &link).unwrap(), b"text");
    session.remove(bytes(&link)).unwrap();
    assert!(target.exists() && !link.exists());
}

fn what_is_no_file_is_not_found(session: &mut dyn Session, root: &Path) {
    let file = write(root, "file", "");
    symlink("loop", root.join("loop")).unwrap();
    symlink("missing", root.join("dangling")).unwrap();
    for path in ["missing", "missing/a", "file/a", "loop", "dangling"].map(|name| root.join(name)) {
        let path = bytes(&path);
        let listed = failure(session.list(path, &mut |_| ControlFlow::Continue(())));
        let kinds = [listed, failure(session.metadata(path)), failure(session.real_path(path))];
        assert_eq!((kinds, failure(session.open(path))), ([NotFound; 3], NotFound), "{}", path.escape_ascii());
    }
    mkfifo(&root.join("fifo"), Mode::all()).unwrap();
    assert_eq!(failure(read(session, &root.join("fifo"))), NotFound);
    assert_eq!(failure(read(session, root)), NotFound);
    assert_eq!(failure(list(session, &file)), NotFound);
    session.remove(bytes(&file)).unwrap();
    assert_eq!(failure(session.remove(bytes(&file))), NotFound);
}

fn what_is_forbidden_is_not_taken_for_empty(session: &mut dyn Session, root: &Path) {
    let set_mode = |path: &Path, mode| fs::set_permissions(path, Permissions::from_mode(mode)).unwrap();
    let directory = root.join("sub");
    fs::create_dir(&directory).unwrap();
    let file = write(&directory, "file", "");
    set_mode(&file, 0);
    for mode in [0, 0o444] {
        set_mode(&directory, mode);
        assert_eq!(failure(list(session, &directory)), PermissionDenied, "{mode:o}");
    }
    set_mode(&directory, 0o555);
    assert_eq!(failure(read(session, &file)), PermissionDenied);
    assert_eq!(failure(session.remove(bytes(&file))), PermissionDenied);
    assert_eq!(failure(session.create_directory(bytes(&directory.join("a/b")))), PermissionDenied);
    set_mode(&directory, 0o777);
    assert_eq!(list(session, &directory).unwrap().len(), 1);
}

fn a_rename_never_replaces(session: &mut dyn Session, root: &Path) {
    let (from, taken, free) = (write(root, "from", "1"), write(root, "taken", "2"), root.join("sub/free"));
    symlink("missing", root.join("dangling")).unwrap();
    assert_eq!(failure(session.rename(bytes(&from), bytes(&taken))), AlreadyExists);
    assert_eq!(failure(session.rename(bytes(&from), bytes(&root.join("dangling")))), AlreadyExists);
    assert_eq!(failure(session.rename(bytes(&from), bytes(&free))), NotFound);
    fs::create_dir(root.join("sub")).unwrap();
    session.rename(bytes(&from), bytes(&free)).unwrap();
    assert_eq!(failure(session.rename(bytes(&from), bytes(&free))), NotFound);
    assert_eq!([from, taken, free].map(|path| fs::read_to_string(path).unwrap_or_default()), ["", "2", "1"]);
}

fn directories_are_created_with_their_parents(session: &mut dyn Session, root: &Path) {
    for path in ["a/b/c", "a/b/c", "a//d/", "a/./e"].map(|name| root.join(name)) {
        session.create_directory(bytes(&path)).unwrap();
        assert!(path.is_dir());
    }
    let file = write(root, "file", "");
    assert_eq!(failure(session.create_directory(bytes(&file))), AlreadyExists);
    assert_eq!(failure(session.create_directory(bytes(&file.join("a")))), NotFound);
}
