//! Luau scripts that change, drop or multiply records, in a sandbox with limits on time and memory.
//!
//! A [`Script`] is compiled once, and lends a virtual machine to each [`Runner`]. The script sees an object as a proxy
//! over the arena, which keeps its writes aside. What it returns is checked and drafted first, and only then added to
//! the arena, so a message that fails leaves nothing behind, and whatever was not changed is shared with the input.
//!
//! ```
//! use std::time::Duration;
//! use weirline_record::{Arena, json};
//! use weirline_script::{Limits, Script};
//!
//! let limits = Limits { time: Duration::from_secs(1), memory_bytes: 16 << 20 };
//! let script = Script::compile("record.large = record.amount > 1; return record", limits).unwrap();
//! let (mut arena, mut out) = (Arena::default(), Vec::new());
//! let record = json::parse_text(&mut arena, r#"{"amount": 1.10}"#).unwrap();
//! script.runner().run(&mut arena, record, &|_, _| None, &mut out).unwrap();
//! assert_eq!(json::to_string(&arena, out[0]), r#"{"amount":1.10,"large":true}"#);
//! ```

mod clock;
mod draft;
mod error;
mod exact;
mod export;
mod host;
mod machine;
mod overlay;
mod proxy;
mod scalar;
mod script;
mod source;

pub use error::Error;
pub use script::{Attributes, Limits, Runner, Script};
