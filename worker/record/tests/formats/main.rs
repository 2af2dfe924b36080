//! The readers and writers. One program holds all these tests, which saves linking many.

mod avro;
mod avro_framing;
mod common;
mod csv;
mod json;
mod round_trip;
mod syslog;
