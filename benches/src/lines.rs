//! The syslog workloads' input, their two receivers, and the check of what those write.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::net::TcpStream;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use weirline_tests::{Flow, Process, Rsyslog, Worker, files_in, wait_for};

pub const LINE_BYTES: usize = 188;
const WORDS: &str = "payment accepted for merchant north-market through terminal 12 after one attempt, and booked to the ledger of the day";

/// RFC 5424, with its newline.
pub fn line(number: u64) -> String {
    let (priority, second, micros, host) = (128 + number % 8, number / 1_000_000 % 60, number % 1_000_000, number % 16);
    let head =
        format!("<{priority}>1 2026-01-01T00:00:{second:02}.{micros:06}Z web-{host:02}.example payments 4242 ID47");
    format!("{:.*}\n", LINE_BYTES - 1, format!("{head} [meta seq=\"{number}\"] #{number:09} {WORDS}"))
}

pub fn number_in(text: &str) -> u64 {
    text[memchr::memchr(b'#', text.as_bytes()).unwrap() + 1..][..9].parse().unwrap()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Protocol {
    Tcp,
    Udp,
}

/// Parses syslog, and writes it as JSON below `out`.
pub struct Receiver {
    pub flow: Flow,
    engine: Engine,
}

enum Engine {
    Weirline(Worker),
    Rsyslog(Rsyslog),
}

impl Receiver {
    pub fn weirline(protocol: Protocol) -> Receiver {
        let protocol = if protocol == Protocol::Tcp { "tcp" } else { "udp" };
        let listen = format!("name: listen, listenSyslog: {{protocol: {protocol}, port: 5514}}");
        let flow = Flow::of(&[&listen, "name: keep, putFile: {directory: out, roll: {}}"]);
        Receiver { engine: Engine::Weirline(flow.start()), flow }
    }

    /// With its queue in memory, and with large batches and buffers.
    pub fn rsyslog(protocol: Protocol) -> Receiver {
        let flow = Flow::of(&[]);
        let (port, file) = (flow.port, flow.path("out/lines.jsonl"));
        let udp = format!(r#"module(load="imudp" batchSize="128") input(type="imudp" port="{port}" rcvbufSize="8m")"#);
        let rsyslog = Rsyslog::start(&format!(
            r#"{}
            module(load="imptcp" threads="1") input(type="imptcp" port="{port}")
            main_queue(queue.size="200000" queue.dequeueBatchSize="4096" queue.workerThreads="1")
            {}
            if $inputname != "rsyslogd" then action(type="omfile" file={file:?} template="json" ioBufferSize="1m")"#,
            if protocol == Protocol::Udp { &udp } else { "" },
            include_str!("../peers/rsyslog-template.conf"),
        ));
        wait_for("rsyslog to listen", || TcpStream::connect(flow.listener()).is_ok());
        Receiver { engine: Engine::Rsyslog(rsyslog), flow }
    }

    fn process(&self) -> Process {
        match &self.engine {
            Engine::Weirline(worker) => worker.process(),
            Engine::Rsyslog(rsyslog) => rsyslog.process(),
        }
    }

    /// Waits for `count` lines, or until no more come. Weirline is then stopped, which syncs its last file.
    pub fn finish(self, count: u64) -> Received {
        let (mut seen, mut last_progress, mut tail) = (0, Instant::now(), None);
        while seen < count && last_progress.elapsed() < Duration::from_secs(3) {
            std::thread::sleep(Duration::from_millis(100));
            let now = match &self.engine {
                Engine::Weirline(worker) => worker.metrics().get("messages_in_total", &["keep"]),
                Engine::Rsyslog(_) => {
                    tail = tail.or_else(|| File::open(self.flow.path("out/lines.jsonl")).ok());
                    seen + tail.as_mut().map_or(0, count_lines)
                }
            };
            if std::mem::replace(&mut seen, now) < now {
                last_progress = Instant::now();
            }
        }
        let memory_mib = self.process().memory_bytes("VmHWM") as f64 / f64::from(1 << 20);
        if let Engine::Weirline(worker) = &self.engine {
            worker.terminate();
            wait_for("the worker to end", || worker.process().is_zombie());
        }
        let (cpu_seconds, ended) = (self.process().cpu_seconds(), Instant::now());
        Received { cpu_seconds, ended, memory_mib, count: check(&files_in(&self.flow.path("out")), count) }
    }
}

pub struct Received {
    pub cpu_seconds: f64,
    pub ended: Instant,
    pub memory_mib: f64,
    pub count: u64,
}

fn count_lines(file: &mut File) -> u64 {
    let (mut buffer, mut count) = (vec![0; 1 << 20], 0);
    while let Ok(length @ 1..) = file.read(&mut buffer) {
        count += memchr::memchr_iter(b'\n', &buffer[..length]).count() as u64;
    }
    count
}

/// No line may come twice, and one in a thousand is compared field by field. Returns how many there are.
fn check(files: &[PathBuf], sent: u64) -> u64 {
    let mut is_seen = vec![false; sent as usize];
    for text in files.iter().flat_map(|file| BufReader::new(File::open(file).unwrap()).lines()).map(Result::unwrap) {
        let number = number_in(&text);
        assert!(!std::mem::replace(&mut is_seen[number as usize], true), "{text}");
        if number % 1000 == 1 {
            let (record, sent): (Value, _) = (serde_json::from_str(&text).unwrap(), line(number));
            let words: Vec<&str> = sent.trim_end_matches('\n').splitn(9, ' ').collect();
            let found = ["severity", "timestamp", "hostname", "appName", "procId", "msgId", "message"]
                .map(|field| &record[field]);
            assert_eq!(json!(found), json!([number % 8, words[1], words[2], words[3], words[4], words[5], words[8]]));
        }
    }
    is_seen.into_iter().filter(|&is_seen| is_seen).count() as u64
}
