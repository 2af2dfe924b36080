//! One thread polls the consumer and fills a batch for each partition. Each partition is a lane.

mod assignment;
mod group;
mod pending;
mod poll;

pub(crate) use poll::ConsumeKafka;
