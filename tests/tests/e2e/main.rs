//! The product from outside. One program holds all these tests, which saves linking many.

mod cluster;
mod command_line;
mod durability;
mod engine;
mod hbase;
mod kafka;
mod listen_http;
mod listen_tcp;
mod listen_udp;
mod memory;
mod put_file;
mod reconciliation;
mod repository;
mod stdin;
mod syslog;
mod tls;
