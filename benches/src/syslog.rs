//! Syslog lines over four TCP connections: parsed and written as JSON, or only split.

use std::time::Instant;

use weirline_tests::{Flow, free_ports, send};

use crate::Options;
use crate::lines::{Protocol, Receiver, line};
use crate::measure::Sample;
use crate::nifi::NiFi;
use crate::report::{Engine, compare};

const CONNECTIONS: u64 = 4;

struct Input {
    count: u64,
    streams: Vec<String>,
}

impl Input {
    fn new(options: &Options) -> Input {
        let count = options.records.unwrap_or(5_000_000);
        Input {
            count,
            streams: (0..CONNECTIONS)
                .map(|first| (first..count).step_by(CONNECTIONS as usize).map(line).collect())
                .collect(),
        }
    }

    fn send(&self, flow: &Flow) {
        std::thread::scope(|scope| {
            self.streams.iter().for_each(|stream| _ = scope.spawn(move || send(flow.listener(), stream)))
        });
    }

    fn sample(&self, cpu_seconds: f64, wall: std::time::Duration, memory_mib: f64) -> Sample {
        Sample {
            records_per_cpu_second: self.count as f64 / cpu_seconds,
            wall_seconds: Some(wall.as_secs_f64()),
            memory_mib,
        }
    }

    fn through(&self, receiver: Receiver) -> Sample {
        let started = Instant::now();
        self.send(&receiver.flow);
        let received = receiver.finish(self.count);
        assert_eq!(received.count, self.count);
        self.sample(received.cpu_seconds, received.ended - started, received.memory_mib)
    }

    fn split_only(&self) -> Sample {
        let flow = Flow::of(&["name: listen, listenTcp: {port: 5140}", "name: end, discard: {}"]);
        let (worker, started) = (flow.start(), Instant::now());
        self.send(&flow);
        worker.wait_for("every line", |metrics| {
            metrics.succeeded("end") == self.count && metrics.get("queue_messages", &[]) == 0
        });
        self.sample(
            worker.process().cpu_seconds(),
            started.elapsed(),
            worker.peak_memory_bytes() as f64 / f64::from(1 << 20),
        )
    }
}

fn nifi<'a>(options: &Options, flow: &'a str, note: &str, target: f64) -> Engine<'a> {
    let nifi = NiFi::find(&options.cache);
    Engine::new(nifi.name(flow, false) + note, Some(target), move || {
        nifi.run(flow, false, &free_ports(1).to_string(), "-", 500_000)
    })
}

pub fn run(options: &Options) {
    let input = Input::new(options);
    let engines = vec![
        Engine::new("Weirline, syncing its queue and its files", None, || {
            input.through(Receiver::weirline(Protocol::Tcp))
        }),
        Engine::new("rsyslog, queue in memory", Some(3.0), || input.through(Receiver::rsyslog(Protocol::Tcp))),
        nifi(options, "syslog", ", writes nothing", 20.0),
    ];
    compare(&format!("Syslog to JSON files, {} lines", input.count), engines, options);
}

pub fn run_unparsed(options: &Options) {
    let input = Input::new(options);
    let engines =
        vec![Engine::new("Weirline, syncing its queue", None, || input.split_only()), nifi(options, "tcp", "", 4.0)];
    compare(&format!("TCP lines, split and discarded, {} lines", input.count), engines, options);
}
