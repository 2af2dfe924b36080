//! The product from outside. One program holds all these tests, which saves linking many.

mod cluster;
mod command_line;
mod engine;
mod hbase;
mod kafka;
mod listen_tcp;
mod reconciliation;
mod stdin;
