//! A record is valid if it can be written with the schema.

use std::sync::Arc;

use weirline_engine::{Batch, Failures, Messages, Transform};
use weirline_record::UnknownFields;
use weirline_record::avro::{Conversion, Encoder, Schema};

pub(crate) struct ValidateRecord {
    pub schema: Arc<Schema>,
    pub allows_extra_fields: bool,
    pub has_strict_types: bool,
}

impl Transform for ValidateRecord {
    fn needs_records(&self) -> bool {
        true
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, _: &mut Failures) -> Vec<Messages> {
        let unknown_fields = if self.allows_extra_fields { UnknownFields::Drop } else { UnknownFields::Fail };
        let conversion = if self.has_strict_types { Conversion::Strict } else { Conversion::Lenient };
        let (mut encoder, mut datum) = (Encoder::new(&self.schema, unknown_fields, conversion), Vec::new());
        let (mut valid, mut invalid, mut details) = (Vec::with_capacity(input.len()), Vec::new(), Vec::new());
        for &message in &input.list {
            datum.clear();
            match message.content.record().map(|record| encoder.encode(&batch.arena, record, &mut datum)) {
                Some(Err(error)) => {
                    invalid.push(message);
                    details.push(batch.arena.text(error.to_string()));
                }
                _ => valid.push(message),
            }
        }
        let mut invalid = input.derive(invalid);
        if !invalid.is_empty() {
            invalid.attributes.set("validation.details", invalid.column_of(details));
        }
        vec![input.derive(valid), invalid]
    }
}
