//! Real files have schemas that the specification forbids, and that make no difference to decoding.

use std::sync::Once;

use apache_avro::AvroResult;
use apache_avro::validator::*;
use serde_json::Value;

struct AnyName;

impl SchemaNameValidator for AnyName {
    fn validate(&self, name: &str) -> AvroResult<usize> {
        Ok(name.rfind('.').map_or(0, |dot| dot + 1))
    }
}

impl SchemaNamespaceValidator for AnyName {
    fn validate(&self, _: &str) -> AvroResult<()> {
        Ok(())
    }
}

impl RecordFieldNameValidator for AnyName {
    fn validate(&self, _: &str) -> AvroResult<()> {
        Ok(())
    }
}

/// Such as the namespace `my-server.orders`, or the field `größe`. The library has one rule for the whole process.
pub(super) fn allow_any_name() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        _ = set_schema_name_validator(Box::new(AnyName));
        _ = set_schema_namespace_validator(Box::new(AnyName));
        _ = set_record_field_name_validator(Box::new(AnyName));
    });
}

/// Many a default does not fit its field, as null does not fit a string.
pub(super) fn remove_defaults(schema: &mut Value) {
    match schema {
        Value::Object(members) => {
            members.remove("default");
            members.values_mut().for_each(remove_defaults);
        }
        Value::Array(items) => items.iter_mut().for_each(remove_defaults),
        _ => {}
    }
}
