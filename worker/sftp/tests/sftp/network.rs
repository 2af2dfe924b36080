use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use crate::{Fixture, bytes, content, failure, fixture, list, read, write};

const SILENT: u64 = u64::MAX;

/// Puts a proxy before the next connection. Returns its pause, in milliseconds, for each 16 KiB from the server.
fn slow_down(fixture: &mut Fixture) -> Arc<AtomicU64> {
    let (listener, pause) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(AtomicU64::new(0)));
    let mut server = TcpStream::connect(&fixture.sshd.address).unwrap();
    fixture.settings.address = listener.local_addr().unwrap().to_string();
    fixture.settings.checks_host_key = false;
    fixture.settings.timeout = Duration::from_secs(3);
    let shared = pause.clone();
    thread::spawn(move || {
        let (mut client, mut buffer) = (listener.accept().unwrap().0, [0; 16 << 10]);
        let (mut from, mut to) = (client.try_clone().unwrap(), server.try_clone().unwrap());
        thread::spawn(move || (std::io::copy(&mut from, &mut to), to.shutdown(Shutdown::Both)));
        while let Ok(count @ 1..) = server.read(&mut buffer) {
            let millis = shared.load(Ordering::Relaxed);
            if millis != SILENT {
                thread::sleep(Duration::from_millis(millis));
                _ = client.write_all(&buffer[..count]);
            }
        }
    });
    pause
}

#[test]
fn a_transfer_that_makes_progress_outlasts_the_timeout() {
    let mut fixture = fixture!();
    let pause = slow_down(&mut fixture);
    let mut session = fixture.connect().unwrap();
    pause.store(125, Ordering::Relaxed);
    let path = write(&fixture.sshd.root, "file", content(512 << 10));
    assert!(read(&mut *session, &path).unwrap() == content(512 << 10));
}

#[test]
fn a_silent_server_times_out_and_ends_the_session() {
    let mut fixture = fixture!();
    let pause = slow_down(&mut fixture);
    let mut session = fixture.connect().unwrap();
    let path = write(&fixture.sshd.root, "file", "text");
    let mut file = session.open(bytes(&path)).unwrap().0;
    pause.store(SILENT, Ordering::Relaxed);
    assert_eq!(failure(file.read(&mut [0])), ErrorKind::TimedOut);
    assert_eq!(failure(session.metadata(bytes(&path))), ErrorKind::NotConnected);
}

#[test]
fn a_server_that_never_greets_times_out() {
    let mut fixture = fixture!();
    slow_down(&mut fixture).store(SILENT, Ordering::Relaxed);
    fixture.settings.timeout = Duration::from_millis(100);
    assert_eq!(failure(fixture.connect()), ErrorKind::TimedOut);
}

#[test]
fn a_lost_connection_is_not_the_end_of_a_directory_or_a_file() {
    let mut fixture = fixture!();
    let root = fixture.sshd.root.clone();
    (0..500).for_each(|index| _ = write(&root, index.to_string(), ""));
    let large = write(&root, "large", content(8 << 20));
    let mut file = fixture.connect().unwrap().open(bytes(&large)).unwrap().0;
    file.read_exact(&mut [0]).unwrap();
    let listed = fixture.connect().unwrap().list(bytes(&root), &mut |_| {
        fixture.sshd.kill();
        ControlFlow::Continue(())
    });
    assert_eq!([failure(listed), failure(file.read_to_end(&mut Vec::new()))], [ErrorKind::ConnectionAborted; 2]);
    assert_eq!(failure(fixture.connect()), ErrorKind::Other);
    fixture.sshd.restart();
    assert_eq!(list(&mut *fixture.connect().unwrap(), &root).unwrap().len(), 501);
}

#[test]
fn many_connections_open_at_once() {
    let fixture = fixture!();
    let path = write(&fixture.sshd.root, "file", "text");
    let fetch = || assert_eq!(read(&mut *fixture.connect().unwrap(), &path).unwrap(), b"text");
    thread::scope(|scope| (0..64).for_each(|_| _ = scope.spawn(fetch)));
}
