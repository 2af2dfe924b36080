//! The HTTP interface of a running worker, and its client.

mod client;
mod server;

pub use client::post;
pub use server::{Audience, serve};
