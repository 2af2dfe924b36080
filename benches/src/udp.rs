//! The highest rate of syslog datagrams that loses nothing, and what it costs.

use std::net::UdpSocket;
use std::time::{Duration, Instant};

use crate::lines::{LINE_BYTES, Protocol, Receiver, line};

const SECONDS: u64 = 10;
const RATE_STEP: u64 = 25_000;
const MAX_RATE: u64 = 15 * RATE_STEP;

type Start = fn(Protocol) -> Receiver;

/// The receiver's CPU seconds, or `None` if it lost a line or the sender could not keep the rate.
fn trial(start: Start, rate: u64, lines: &str) -> Option<f64> {
    let (receiver, socket) = (start(Protocol::Udp), UdpSocket::bind("127.0.0.1:0").unwrap());
    socket.connect(receiver.flow.listener()).unwrap();
    let started = Instant::now();
    for (millisecond, burst) in (0..SECONDS * 1000).zip(lines.as_bytes().chunks(rate as usize / 1000 * LINE_BYTES)) {
        std::thread::sleep(Duration::from_millis(millisecond).saturating_sub(started.elapsed()));
        burst.chunks(LINE_BYTES).for_each(|line| _ = socket.send(line));
        if started.elapsed() > Duration::from_millis(millisecond + 300) {
            eprintln!("{rate} a second: the sender falls behind");
            return None;
        }
    }
    let received = receiver.finish(rate * SECONDS);
    eprintln!("{rate} a second: {} lost, {:.2} CPU seconds", rate * SECONDS - received.count, received.cpu_seconds);
    (received.count == rate * SECONDS).then_some(received.cpu_seconds)
}

/// The rate, found by bisection, and the CPU seconds at it.
fn highest_rate(start: Start, lines: &str) -> (u64, f64) {
    let (mut best, mut failing) = ((0, f64::NAN), MAX_RATE + RATE_STEP);
    while failing - best.0 > RATE_STEP {
        let rate = best.0.midpoint(failing) / RATE_STEP * RATE_STEP;
        match trial(start, rate, lines) {
            Some(cpu_seconds) => best = (rate, cpu_seconds),
            None => failing = rate,
        }
    }
    best
}

pub fn run() {
    let lines: String = (0..MAX_RATE * SECONDS).map(line).collect();
    let ((their_rate, their_cpu), (our_rate, _)) =
        (highest_rate(Receiver::rsyslog, &lines), highest_rate(Receiver::weirline, &lines));
    let our_cpu = trial(Receiver::weirline, their_rate.max(RATE_STEP), &lines).unwrap_or(f64::NAN);
    println!("\nSyslog over UDP, for {SECONDS} s\n");
    println!("| Engine | Highest rate with no loss | CPU seconds at {their_rate} a second |\n|---|--:|--:|");
    println!("| Weirline | {our_rate} | {our_cpu:.2} |\n| rsyslog | {their_rate} | {their_cpu:.2} |");
}
