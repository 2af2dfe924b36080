//! The product from outside. One program holds all these tests, which saves linking many.

mod classic;
mod cluster;
mod command_line;
mod content_steps;
mod durability;
mod engine;
mod examples;
mod formats;
mod guards;
mod hbase;
mod invoke_http;
mod kafka;
mod listen_http;
mod listen_tcp;
mod listen_udp;
mod memory;
mod merge_content;
mod put_file;
mod reconciliation;
mod record_steps;
mod repository;
mod stdin;
mod syslog;
mod tls;
