//! The sources, transforms and sinks. Each has the file name of its type in `crds`, except the listeners, which
//! are all one in `weirline_listen`.
//!
//! [`build`] turns a checked plan into the engine's graph. Nothing connects to anything until it has work.

mod attribute_objects;
mod attributes_to_json;
mod build;
mod compress_content;
mod consume_kafka;
mod content;
mod convert_record;
mod discard;
mod evaluate_json_path;
mod extract_text;
mod fetch_file;
mod file_service;
mod fragments;
mod generate;
mod http_client;
mod invoke_http;
mod jolt_transform_record;
mod kafka;
mod keys;
mod list_files;
mod log;
mod log_output;
mod merge_content;
mod partition_record;
mod pieces;
mod publish_kafka;
mod put_file;
mod put_hbase_record;
mod query_record;
mod read_stdin;
mod replace_text;
mod route_on_attribute;
mod schema_registry;
mod scripted_transform_record;
mod split_json;
mod split_text;
mod update_attribute;
mod update_record;
mod validate_record;
mod write_stdout;
mod writing;

pub use build::{Surroundings, build};
pub use list_files::ledger_path;
pub use log_output::LogOutput;
