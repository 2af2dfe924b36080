//! Bytes that are equal where values fall into one group.

use weirline_record::{Arena, Value};

use super::{Moment, MomentKind, Number};
use crate::error::Result;

/// Numbers count by value. In an object the order of keys does not count, and a null is the same as no field.
pub fn write_key(arena: &Arena, value: Value, key: &mut Vec<u8>) -> Result<()> {
    match value {
        Value::Null => key.push(b'0'),
        Value::Bool(flag) => key.push(if flag { b't' } else { b'f' }),
        Value::Text(span) => write_part(b's', arena.bytes(span), key),
        Value::Bytes(span) => write_part(b'b', arena.bytes(span), key),
        Value::Array(array) => {
            key.push(b'[');
            arena.items(array).iter().try_for_each(|&item| write_key(arena, item, key))?;
            key.push(b']');
        }
        Value::Object(object) => {
            let mut fields: Vec<_> = arena.fields(object).filter(|(_, value)| !value.is_null()).collect();
            fields.sort_unstable_by_key(|&(name, _)| name);
            key.push(b'{');
            for (name, value) in fields {
                write_part(b':', name, key);
                write_key(arena, value, key)?;
            }
            key.push(b'}');
        }
        _ if value.is_number() => Number::read(arena, value)?.into_iter().for_each(|number| write_number(&number, key)),
        _ => {
            if let Some(moment) = Moment::read(arena, value)? {
                key.push(if moment.kind == MomentKind::Time { b'h' } else { b'm' });
                key.extend(moment.nanos.to_le_bytes());
            }
        }
    }
    Ok(())
}

fn write_part(tag: u8, bytes: &[u8], key: &mut Vec<u8>) {
    key.push(tag);
    key.extend((bytes.len() as u32).to_le_bytes());
    key.extend_from_slice(bytes);
}

/// Its digits without trailing zeros, and its scale.
fn write_number(number: &Number, key: &mut Vec<u8>) {
    let scale = if let Some((mut unscaled, scale)) = number.small() {
        let mut scale = if unscaled == 0 { 0 } else { i64::from(scale) };
        while unscaled != 0 && unscaled % 10 == 0 {
            (unscaled, scale) = (unscaled / 10, scale - 1);
        }
        write_part(b'n', itoa::Buffer::new().format(unscaled).as_bytes(), key);
        scale
    } else if let Ok(decimal) = number.to_decimal() {
        let (unscaled, scale) = decimal.normalized().into_bigint_and_scale();
        write_part(b'n', unscaled.to_string().as_bytes(), key);
        scale
    } else {
        write_part(b'n', number.to_double().to_string().as_bytes(), key);
        0
    };
    key.extend((scale as i16).to_le_bytes());
}
