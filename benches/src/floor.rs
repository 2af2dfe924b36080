//! A library or some system calls with nothing around them. Each reads lines from standard input, unless it is a source.

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::time::Duration;

use futures::StreamExt;
use rdkafka::consumer::{BaseConsumer, Consumer};
use rdkafka::producer::{BaseProducer, BaseRecord, Producer};
use rdkafka::{ClientConfig, Message};
use weirline_record::{Codec, Compressor, Decompressor};

#[derive(Clone, clap::Subcommand)]
pub enum Floor {
    Gzip,
    Zstd,
    /// Compresses, and decompresses again.
    ZstdAndBack,
    File {
        path: String,
    },
    Log,
    Http {
        url: String,
    },
    Produce {
        brokers: String,
        topic: String,
    },
    Consume {
        brokers: String,
        topic: String,
        count: usize,
    },
}

fn each_line(mut work: impl FnMut(&[u8])) {
    let (mut input, mut line) = (BufReader::with_capacity(256 << 10, io::stdin()), Vec::new());
    while input.read_until(b'\n', &mut line).unwrap() > 0 {
        work(&line[..line.len() - 1]);
        line.clear();
    }
}

fn compress(codec: Codec, mut then: impl FnMut(&[u8])) {
    let (mut compressor, mut packed) = (Compressor::new(codec, None), Vec::new());
    each_line(|line| {
        packed.clear();
        compressor.compress(line, &mut packed);
        then(&packed);
    });
}

impl Floor {
    pub fn run(self) {
        let kafka = |brokers: &str| ClientConfig::new().set("bootstrap.servers", brokers).clone();
        match self {
            Floor::Gzip => compress(Codec::Gzip, |_| {}),
            Floor::Zstd => compress(Codec::Zstd, |_| {}),
            Floor::ZstdAndBack => {
                let mut decompressor = Decompressor::default();
                compress(Codec::Zstd, |packed| _ = decompressor.decompress(Codec::Zstd, packed, 1 << 20).unwrap());
            }
            Floor::File { path } => {
                let mut file = BufWriter::with_capacity(256 << 10, std::fs::File::create(path).unwrap());
                each_line(|line| file.write_all(line).and_then(|()| file.write_all(b"\n")).unwrap());
                file.into_inner().unwrap().sync_data().unwrap();
            }
            Floor::Log => {
                tracing_subscriber::fmt().with_writer(io::stderr).with_ansi(false).with_target(false).init();
                let attributes = r#"{"line.number":"1","received.time":"1798882200000"}"#;
                each_line(|_| tracing::info!(step = "step", text = "a message passed", %attributes, "log"));
            }
            Floor::Http { url } => tokio::runtime::Runtime::new().unwrap().block_on(async {
                #[expect(deprecated, reason = "it is what the worker uses")]
                let _ = tokio_rustls::rustls::crypto::ring::default_provider().install_default();
                let client = reqwest::Client::builder().tls_certs_only([]).build().unwrap();
                let requests = io::stdin().lines().map(|line| client.post(&url).body(line.unwrap()).send());
                let responses = futures::stream::iter(requests).buffered(16);
                responses.for_each(async |response| _ = response.unwrap().bytes().await.unwrap()).await;
            }),
            Floor::Produce { brokers, topic } => {
                let producer: BaseProducer = kafka(&brokers).set("enable.idempotence", "true").create().unwrap();
                each_line(|line| {
                    while producer.send(BaseRecord::<(), _>::to(&topic).payload(line)).is_err() {
                        producer.poll(Duration::from_millis(5));
                    }
                });
                producer.flush(Duration::from_mins(5)).unwrap();
            }
            Floor::Consume { brokers, topic, count } => {
                let group = std::process::id().to_string();
                let consumer: BaseConsumer =
                    kafka(&brokers).set("group.id", group).set("auto.offset.reset", "earliest").create().unwrap();
                consumer.subscribe(&[&topic]).unwrap();
                assert!(consumer.iter().take(count).all(|message| message.unwrap().payload().is_some()));
            }
        }
    }
}
