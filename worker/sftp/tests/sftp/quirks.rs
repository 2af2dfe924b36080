//! What other servers do and OpenSSH does not, played by a script behind its SSH.

use std::fs::Permissions;
use std::io::ErrorKind;
use std::ops::ControlFlow;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use weirline_files::{Kind, Metadata};
use weirline_tests::require;

use crate::{content, failure, fixture, list, read, write};

#[test]
fn an_odd_server_hides_no_file_and_cuts_none_short() {
    require!(Path::new("/usr/bin/perl").exists(), "it needs Perl");
    let scripts = tempfile::Builder::new().permissions(Permissions::from_mode(0o755)).tempdir().unwrap();
    let script = write(scripts.path(), "server.pl", include_str!("quirks.pl"));
    let fixture = fixture!(&format!("ForceCommand=/usr/bin/perl {}", script.display()));
    require!(fixture.sshd.runs_commands(), "it needs a user with a shell");
    let session = &mut *fixture.connect().unwrap();

    let file = Metadata { kind: Kind::File, size: 5000, modified_millis: 7000 };
    assert_eq!(list(session, Path::new("a,,gone,b")).unwrap(), [(b"a".into(), file), (b"b".into(), file)]);
    assert_eq!(failure(list(session, Path::new("a,fail,b"))), ErrorKind::Other);

    let mut names = Vec::new();
    let listed = session.list(b"a,../x,b", &mut |entry| {
        names.push(entry.name.to_vec());
        ControlFlow::Continue(())
    });
    assert_eq!((failure(listed), names), (ErrorKind::InvalidData, vec![b"a".into(), b"b".into()]));

    assert!(read(session, Path::new("a")).unwrap() == content(5000));
}
