use std::io::Write;
use std::net::{TcpListener, TcpStream, ToSocketAddrs, UdpSocket};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

/// Generous, as it only bounds how long a failure takes to show.
const PATIENCE: Duration = Duration::from_secs(240);

/// The root of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// Where Cargo has put the programs, in the profile of the one that is running.
pub(crate) fn binaries() -> PathBuf {
    let running = std::env::current_exe().unwrap();
    let found = running.ancestors().skip(1).take(2).find(|directory| directory.join("weirline").is_file());
    found.expect("weirline is not built; run the tests with tests/run").into()
}

pub fn has_tool(name: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|directory| directory.join(name).is_file())
}

/// Writes past the test runner, which would hide it.
pub fn skip(reason: &str) {
    let line = format!("skipped {}: {reason}\n", std::thread::current().name().unwrap_or("a test"));
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}

#[track_caller]
pub fn wait_for(what: &str, mut condition: impl FnMut() -> bool) {
    let (started, mut pause) = (Instant::now(), Duration::from_millis(2));
    while !condition() {
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(pause);
        pause = (pause * 2).min(Duration::from_millis(50));
    }
}

/// The first of `count` free ports in a row. They lie below the ephemeral ones, so they stay free over a restart.
pub fn free_ports(count: u16) -> u16 {
    static HANDED_OUT: AtomicU32 = AtomicU32::new(0);
    loop {
        let offset = std::process::id() % 100 * 200 + HANDED_OUT.fetch_add(count.into(), Ordering::Relaxed);
        let first = 10_000 + (offset % 20_000) as u16;
        let is_free = |port| TcpListener::bind(("0.0.0.0", port)).is_ok() && UdpSocket::bind(("0.0.0.0", port)).is_ok();
        if (first..first + count).all(is_free) {
            return first;
        }
    }
}

/// Every file below a directory, in order. One that does not exist has none.
pub fn files_in(directory: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(directory).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<PathBuf> =
        paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.sort();
    files
}

/// Sends the bytes on a connection of their own.
pub fn send(address: impl ToSocketAddrs, bytes: impl AsRef<[u8]>) {
    TcpStream::connect(address).unwrap().write_all(bytes.as_ref()).unwrap();
}

pub(crate) fn run_with_input(command: &mut Command, input: &[u8]) -> Output {
    let child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn();
    let mut child = child.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        scope.spawn(move || stdin.write_all(input));
        child.wait_with_output().unwrap()
    })
}

/// What a command prints, which must succeed.
#[track_caller]
pub fn output_of(command: &mut Command, input: &str) -> String {
    let output = run_with_input(command, input.as_bytes());
    assert!(output.status.success(), "{command:?} failed:\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// One of the Java programs in `benches/peers`, with its arguments.
pub fn peer(arguments: &[&str]) -> Command {
    let mut command = Command::new(root().join("benches/peers/run.sh"));
    command.args(arguments);
    command
}
