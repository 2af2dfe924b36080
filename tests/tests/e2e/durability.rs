//! What a sender has been told, or can count on, holds over any end of the process.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use weirline_tests::{Flow, files_in, free_ports, http, wait_for};

const ARCHIVE: &str = "putFile: {directory: out, roll: {maxAge: 20ms}}";

fn archived(flow: &Flow) -> Vec<u64> {
    let text: String = files_in(&flow.path("out")).iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    text.lines().map(|line| line.parse().unwrap()).collect()
}

/// Sends windows of numbers until the connection breaks.
fn send_relp(port: u16, next: &AtomicU64, confirmed: &Mutex<Vec<u64>>) -> io::Result<()> {
    let mut stream = BufReader::new(TcpStream::connect(("127.0.0.1", port))?);
    loop {
        let first = next.fetch_add(64, Relaxed);
        let window: String = (first..first + 64)
            .map(|number| format!("{number} syslog {} {number}\n", number.to_string().len()))
            .collect();
        stream.get_mut().write_all(window.as_bytes())?;
        for number in first..first + 64 {
            let mut reply = String::new();
            stream.read_line(&mut reply)?;
            if reply != format!("{number} rsp 6 200 OK\n") {
                return Ok(());
            }
            confirmed.lock().unwrap().push(number);
        }
    }
}

#[test]
fn two_hundred_kills_lose_nothing_that_relp_or_http_confirmed() {
    let http_port = free_ports(1);
    let flow = Flow::of(&[
        "name: relp, listenRelp: {port: 5140}",
        &format!("name: http, listenHttp: {{port: {http_port}}}"),
        &format!("name: keep, from: [relp, http], {ARCHIVE}"),
    ]);
    let (next, by_relp, by_http) = (&AtomicU64::new(1), &Mutex::new(Vec::new()), &Mutex::new(Vec::new()));
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..200 {
        let worker = flow.start();
        let counts = || (by_relp.lock().unwrap().len(), by_http.lock().unwrap().len());
        let wanted = (counts().0 + random.usize(1..3_000), counts().1 + random.usize(1..20));
        std::thread::scope(|scope| {
            for _ in 0..2 {
                scope.spawn(|| send_relp(flow.port, next, by_relp));
                scope.spawn(|| {
                    let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
                    let is_confirmed = |number: &u64| {
                        http(http_port, "POST /", &[], number.to_string().as_bytes())
                            .is_ok_and(|reply| reply.contains(" 200 "))
                    };
                    numbers.take_while(is_confirmed).for_each(|number| by_http.lock().unwrap().push(number));
                });
            }
            wait_for("some replies", || counts().0 >= wanted.0 && counts().1 >= wanted.1);
            drop(worker);
        });
    }
    flow.run_once("").lines(0);

    let found: HashSet<u64> = archived(&flow).into_iter().collect();
    let (by_relp, by_http) = (by_relp.lock().unwrap(), by_http.lock().unwrap());
    println!("confirmed: {} by RELP and {} by HTTP", by_relp.len(), by_http.len());
    assert_eq!(by_relp.iter().chain(&*by_http).filter(|number| !found.contains(number)).count(), 0);
    assert!(flow.dead_letters().is_empty());
}

/// Writes numbers until the listener has closed its half, or until told to end.
fn send_until_half_closed(mut stream: TcpStream, next: &AtomicU64, should_end: &AtomicBool) {
    while !should_end.load(Relaxed) {
        let first = next.fetch_add(100, Relaxed);
        stream
            .write_all((first..first + 100).map(|number| format!("{number}\n")).collect::<String>().as_bytes())
            .unwrap();
        stream.set_nonblocking(true).unwrap();
        match stream.read(&mut [0]) {
            Err(error) if error.kind() == ErrorKind::WouldBlock => stream.set_nonblocking(false).unwrap(),
            half_closed => return assert_eq!(half_closed.unwrap(), 0),
        }
    }
}

#[test]
fn stops_under_load_lose_and_duplicate_nothing() {
    let flow = Flow::of(&["name: listen, listenTcp: {port: 5140}", &format!("name: keep, {ARCHIVE}")]);
    let (next, should_end) = (AtomicU64::new(0), AtomicBool::new(false));
    std::thread::scope(|scope| {
        scope.spawn(|| {
            while !should_end.load(Relaxed) {
                match TcpStream::connect(flow.listener()) {
                    Ok(stream) => send_until_half_closed(stream, &next, &should_end),
                    Err(_) => std::thread::sleep(std::time::Duration::from_millis(1)),
                }
            }
        });
        let rounds = std::panic::catch_unwind(|| {
            for _ in 0..10 {
                let worker = flow.start();
                worker.wait_for("some load", |metrics| metrics.get("queue_synced_messages_total", &[]) > 100_000);
                worker.stop();
            }
        });
        should_end.store(true, Relaxed);
        rounds.unwrap();
    });
    flow.run_once("").lines(0);
    let found = archived(&flow);
    println!("sent: {}", next.load(Relaxed));
    assert_eq!(found.len() as u64, next.load(Relaxed));
    assert!(found.into_iter().eq(0..next.into_inner()));
}
