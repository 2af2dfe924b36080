//! What the consumer and the producer share.

use rdkafka::ClientConfig;
use rdkafka::config::RDKafkaLogLevel;
use weirline_crds::Kafka;

/// What librdkafka keeps for each message beside its bytes, roughly.
pub(crate) const MESSAGE_OVERHEAD_BYTES: usize = 320;

pub(crate) fn client_config(service: &Kafka) -> ClientConfig {
    let mut config = ClientConfig::new();
    config
        .set("bootstrap.servers", service.brokers.join(","))
        .set("client.id", "weirline")
        .set("socket.keepalive.enable", "true")
        .set("socket.nagle.disable", "true")
        .set("reconnect.backoff.max.ms", "3000")
        .set("enable.metrics.push", "false")
        .set_log_level(RDKafkaLogLevel::Warning);
    config
}

/// librdkafka logs each failed try. What matters of that is reported as an outage.
pub(crate) fn log(level: RDKafkaLogLevel, facility: &str, message: &str) {
    tracing::debug!(target: "librdkafka", ?level, facility, message);
}
