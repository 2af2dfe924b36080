//! Values as indented JSON.

use super::Printer;
use crate::{Arena, Value};

pub(crate) fn write_pretty(arena: &Arena, value: Value, out: &mut Vec<u8>) {
    write(&mut Printer::default(), arena, value, 0, out);
}

fn write(printer: &mut Printer, arena: &Arena, value: Value, depth: usize, out: &mut Vec<u8>) {
    let (brackets, keys, members) = match value {
        Value::Object(object) => (b"{}", arena.keys(object.shape()), arena.values(object)),
        Value::Array(array) => (b"[]", &[][..], arena.items(array)),
        scalar => return printer.print(arena, scalar, out),
    };
    let new_line = |depth: usize, out: &mut Vec<u8>| {
        out.push(b'\n');
        out.resize(out.len() + 2 * depth, b' ');
    };
    out.push(brackets[0]);
    for (place, &member) in members.iter().enumerate() {
        out.extend((place > 0).then_some(b','));
        new_line(depth + 1, out);
        if let Some(&key) = keys.get(place) {
            printer.print(arena, Value::Text(key), out);
            out.extend_from_slice(b": ");
        }
        write(printer, arena, member, depth + 1, out);
    }
    if !members.is_empty() {
        new_line(depth, out);
    }
    out.push(brackets[1]);
}
