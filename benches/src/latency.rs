//! The syslog example at rest, and at 1,000 lines a second from a TCP sender to a Kafka consumer.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpStream;
use std::process::Stdio;
use std::time::{Duration, Instant};

use weirline_tests::{Flow, Kafka};

use crate::lines::{line, number_in};

/// For the broker's and the consumer's JVMs.
const WARM_UP: usize = 10_000;
const MEASURED: usize = 20_000;
const REST: Duration = Duration::from_secs(20);

pub fn run() {
    let kafka = Kafka::start(&[]);
    kafka.create_topic("errors", "");
    let flow = Flow::example("syslog").with_kafka(&kafka).with("--param=archive=archive");
    let worker = flow.start();
    let cpu_before = worker.process().cpu_seconds();
    std::thread::sleep(REST);
    let idle_share = (worker.process().cpu_seconds() - cpu_before) / REST.as_secs_f64();
    let idle_mib = worker.process().memory_bytes("VmRSS") >> 20;

    let arguments = format!("--topic errors --from-beginning --max-messages {}", WARM_UP + MEASURED);
    let mut consumer =
        kafka.tool_command("consumer.ConsoleConsumer", &arguments).stdout(Stdio::piped()).spawn().unwrap();
    let printed = BufReader::new(consumer.stdout.take().unwrap()).lines().map(Result::unwrap);
    let arrivals = std::thread::spawn(|| {
        printed.filter(|text| text.starts_with('{')).map(|text| (number_in(&text), Instant::now())).collect::<Vec<_>>()
    });
    let (mut sender, started) = (TcpStream::connect(flow.listener()).unwrap(), Instant::now());
    sender.set_nodelay(true).unwrap();
    let send = |number: u64| {
        std::thread::sleep(Duration::from_millis(number).saturating_sub(started.elapsed()));
        let sent = Instant::now();
        // Every eighth line is an emergency, which the flow sends to Kafka.
        sender.write_all(line(number * 8).as_bytes()).map(|()| sent).unwrap()
    };
    let sent: Vec<Instant> = (0..(WARM_UP + MEASURED) as u64).map(send).collect();
    let arrivals = arrivals.join().unwrap();
    assert!(
        consumer.wait().unwrap().success() && arrivals.iter().map(|(number, _)| number / 8).eq(0..sent.len() as u64)
    );

    let mut delays: Vec<Duration> =
        arrivals.iter().zip(&sent).skip(WARM_UP).map(|((_, arrived), sent)| *arrived - *sent).collect();
    delays.sort();
    println!("\nThe syslog example\n\n| Figure | Measured | Target |\n|---|--:|--:|");
    println!(
        "| Median latency | {:.1?} | |\n| 99th percentile | {:.1?} | 50ms |",
        delays[MEASURED / 2],
        delays[MEASURED / 100 * 99]
    );
    println!("| CPU at rest | {:.2}% | 0.5% |\n| Memory at rest | {idle_mib} MiB | 30 MiB |", idle_share * 100.0);
}
