//! Batches are encoded in parallel, and then queue in order for one thread that feeds the producer.

mod parcel;
mod producer;
mod sender;
mod sink;

pub(crate) use sink::PublishKafka;
