//! The languages and formats against answers from outside the project: public test sets, and what the Java libraries
//! themselves answer to the cases in `tests/reference`.

mod avro;
mod cases;
mod csv;
mod expression_language;
mod jolt;
mod json_path;
mod queries;
mod record_path;
mod syslog;
