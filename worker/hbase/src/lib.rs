//! A client for HBase 2 that speaks its native RPC, as the Java client does.
//!
//! A [`Client`] finds `hbase:meta` through ZooKeeper and keeps connections to the region servers. A [`Table`] caches
//! where its regions are. [`Updates`] holds changes to rows, already encoded as cells, which [`Table::write`] sends as
//! one `Multi` call per server.
//!
//! ```no_run
//! # async fn example() -> Result<(), weirline_hbase::Error> {
//! use weirline_hbase::{Client, UpdatesBuilder};
//!
//! let table = Client::new(&["localhost:2181".into()], "/hbase").table("payments");
//! let mut builder = UpdatesBuilder::new(1_800_000_000_000, 0);
//! let status = builder.column(b"d", b"status");
//! let mut row = builder.row(b"P1");
//! row.put(&status, |value| value.extend_from_slice(b"SETTLED"));
//! row.finish().unwrap();
//! table.write(&mut builder.build()).await
//! # }
//! ```

mod cells;
mod client;
mod connection;
mod error;
mod messages;
mod meta;
mod multi;
mod table;
mod updates;
mod zookeeper;

pub use client::Client;
pub use error::{Error, Exception};
pub use table::Table;
pub use updates::{Column, InvalidRow, Row, Updates, UpdatesBuilder};
