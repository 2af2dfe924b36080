//! Every listener is one [`Listener`]. It cuts what arrives into messages, and syncs them unparsed to its queue, from
//! which the engine reads them.
//!
//! A connection passes through the PROXY header and TLS, if those are on, and then carries frames, RELP or HTTP. It
//! holds no buffer while it is idle, and what it holds of unfinished messages comes from a pool that all connections
//! share.

mod accept;
mod connection;
mod datagrams;
mod framer;
mod frames;
mod http;
mod listener;
mod pool;
mod proxy;
mod relp;
mod socket;
mod stream;
mod tls;

pub use listener::Listener;
