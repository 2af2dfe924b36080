//! The settings of each type of step.

mod consume_kafka;
mod discard;
mod generate;
mod jolt_transform_record;
mod listen_http;
mod listen_relp;
mod listen_syslog;
mod listen_tcp;
mod listen_udp;
mod partition_record;
mod publish_kafka;
mod put_file;
mod put_hbase_record;
mod read_stdin;
mod route_on_attribute;
mod write_stdout;

pub use consume_kafka::ConsumeKafka;
pub use discard::Discard;
pub use generate::Generate;
pub use jolt_transform_record::JoltTransformRecord;
pub use listen_http::ListenHttp;
pub use listen_relp::ListenRelp;
pub use listen_syslog::{ListenSyslog, Protocol};
pub use listen_tcp::ListenTcp;
pub use listen_udp::ListenUdp;
pub use partition_record::PartitionRecord;
pub use publish_kafka::PublishKafka;
pub use put_file::{Compression, OnConflict, PutFile, Roll};
pub use put_hbase_record::PutHBaseRecord;
pub use read_stdin::ReadStdin;
pub use route_on_attribute::RouteOnAttribute;
pub use write_stdout::WriteStdout;
