//! Values as one line of JSON.
//!
//! The text is put together in a small buffer that stays in the processor's cache. Whole blocks are copied into it, and
//! the position then moves on by as much as was wanted.

use crate::scan::{BLOCK_BYTES, Block};
use crate::{Arena, Array, Object, Shape, Span, Value};

const BUFFER_BYTES: usize = 1024;
/// More than any one step adds.
const SLACK_BYTES: usize = 64;
const KEY_BYTES: usize = 32;

pub fn to_string(arena: &Arena, value: Value) -> String {
    let mut out = Vec::new();
    write(arena, value, &mut out);
    String::from_utf8_lossy(&out).into_owned()
}

/// For one value. A [`Printer`] is quicker for many.
pub fn write(arena: &Arena, value: Value, out: &mut Vec<u8>) {
    Printer::default().print(arena, value, out);
}

/// Use one printer with one arena.
pub struct Printer {
    buffer: [u8; BUFFER_BYTES + SLACK_BYTES],
    /// For each shape that has been seen twice, where its keys start in `keys`.
    shapes: Vec<Seen>,
    keys: Vec<Key>,
}

#[derive(Clone, Copy)]
enum Seen {
    Never,
    Once,
    Often(usize),
}

/// `"name":`, or a length of zero if that is too long or needs an escape.
#[derive(Clone, Copy)]
struct Key {
    text: [u8; KEY_BYTES],
    length: u8,
}

impl Default for Printer {
    fn default() -> Printer {
        Printer { buffer: [0; _], shapes: Vec::new(), keys: Vec::new() }
    }
}

impl Printer {
    /// Appends `value`. A container that was parsed from one line is copied as it stood.
    pub fn print(&mut self, arena: &Arena, value: Value, out: &mut Vec<u8>) {
        let mut print = Print { printer: self, arena, out };
        let end = print.value(&value, 0);
        print.flush(end);
    }
}

/// Each method takes the position in the buffer, and returns the new one, so that it stays in a register.
struct Print<'a> {
    printer: &'a mut Printer,
    arena: &'a Arena,
    out: &'a mut Vec<u8>,
}

impl Print<'_> {
    #[inline(always)]
    fn make_room(&mut self, at: usize) -> usize {
        if at > BUFFER_BYTES { self.flush(at) } else { at }
    }

    #[inline(never)]
    fn flush(&mut self, at: usize) -> usize {
        self.out.extend_from_slice(&self.printer.buffer[..at]);
        0
    }

    /// Copies all of `bytes`, and keeps `length` of them.
    #[inline(always)]
    fn put_part<const N: usize>(&mut self, bytes: &[u8; N], length: usize, at: usize) -> usize {
        let at = self.make_room(at);
        self.printer.buffer[at..at + N].copy_from_slice(bytes);
        at + length
    }

    #[inline(always)]
    fn put<const N: usize>(&mut self, bytes: &[u8; N], at: usize) -> usize {
        self.put_part(bytes, N, at)
    }

    /// Inlined into the loops over a container, so that the usual scalars cost no call.
    #[inline(always)]
    fn value(&mut self, value: &Value, at: usize) -> usize {
        match *value {
            Value::Text(span) => self.string(span, at),
            Value::Null => self.put(b"null", at),
            Value::Number(span)
                if let Some(block) = self.arena.onward(span).first_chunk::<BLOCK_BYTES>()
                    && span.len() <= BLOCK_BYTES =>
            {
                self.put_part(block, span.len(), at)
            }
            Value::Int(number @ 0..1000) => {
                let (number, length) = (number as u32, 1 + usize::from(number > 9) + usize::from(number > 99));
                let digits =
                    u32::from_le_bytes(*b"000\0") + (number / 100) + ((number / 10 % 10) << 8) + ((number % 10) << 16);
                self.put_part(&(digits >> (8 * (3 - length))).to_le_bytes(), length, at)
            }
            Value::Object(object) => self.object(object, at),
            Value::Array(array) => self.array(array, at),
            _ => self.other(value, at),
        }
    }

    fn copy(&mut self, text: &[u8], at: usize) -> usize {
        self.flush(at);
        self.out.extend_from_slice(text);
        0
    }

    fn object(&mut self, object: Object, mut at: usize) -> usize {
        let arena = self.arena;
        if let Some(text) = arena.source(object.source) {
            return self.copy(text, at);
        }
        let (names, first_key) = (arena.keys(object.shape), self.prepared_keys(object.shape));
        at = self.put(b"{", at);
        for (place, value) in arena.values(object).iter().enumerate() {
            at = self.put_part(b",", place.min(1), at);
            at = self.make_room(at);
            let Printer { buffer, keys, .. } = self.printer;
            at = match first_key.map(|first| &keys[first + place]) {
                Some(Key { text, length: length @ 1.. }) => {
                    buffer[at..at + KEY_BYTES].copy_from_slice(text);
                    at + usize::from(*length)
                }
                _ => self.key(names[place], at),
            };
            at = self.value(value, at);
        }
        self.put(b"}", at)
    }

    #[inline(never)]
    fn key(&mut self, name: Span, at: usize) -> usize {
        let at = self.string(name, at);
        self.put(b":", at)
    }

    #[inline(always)]
    fn prepared_keys(&mut self, shape: Shape) -> Option<usize> {
        match self.printer.shapes.get(shape.0 as usize) {
            Some(Seen::Often(first)) => Some(*first),
            _ => self.note_shape(shape),
        }
    }

    #[cold]
    fn note_shape(&mut self, shape: Shape) -> Option<usize> {
        let Printer { shapes, keys, .. } = self.printer;
        shapes.resize(shapes.len().max(shape.0 as usize + 1), Seen::Never);
        let (seen, first) = (&mut shapes[shape.0 as usize], keys.len());
        if let Seen::Never = std::mem::replace(seen, Seen::Once) {
            return None;
        }
        *seen = Seen::Often(first);
        keys.extend(self.arena.keys(shape).iter().map(|&name| {
            let (name, mut key) = (self.arena.bytes(name), Key { text: [0; _], length: 0 });
            if name.len() + 3 <= KEY_BYTES && !name.iter().copied().any(needs_escape) {
                key.length = name.len() as u8 + 3;
                key.text[..name.len() + 3].copy_from_slice(&[b"\"", name, b"\":"].concat());
            }
            key
        }));
        Some(first)
    }

    fn array(&mut self, array: Array, mut at: usize) -> usize {
        let arena = self.arena;
        if let Some(text) = arena.source(array.source) {
            return self.copy(text, at);
        }
        at = self.put(b"[", at);
        for (place, item) in arena.items(array).iter().enumerate() {
            at = self.put_part(b",", place.min(1), at);
            at = self.value(item, at);
        }
        self.put(b"]", at)
    }

    /// None of these ever needs an escape.
    fn other(&mut self, value: &Value, at: usize) -> usize {
        let quotes = usize::from(match *value {
            Value::Float(number) => !number.is_finite(),
            Value::Double(number) => !number.is_finite(),
            Value::Bytes(_) | Value::Date(_) | Value::Time(..) | Value::Timestamp(..) | Value::LocalTimestamp(..) => {
                true
            }
            _ => false,
        });
        let at = self.put_part(b"\"", quotes, at);
        self.flush(at);
        self.arena.write_text(*value, self.out);
        self.put_part(b"\"", quotes, 0)
    }

    #[inline(always)]
    fn string(&mut self, span: Span, mut at: usize) -> usize {
        let (mut text, mut left) = (self.arena.onward(span), span.len());
        at = self.put(b"\"", at);
        loop {
            let Some(bytes) = text.first_chunk() else { return self.end_of_string(&text[..left], at) };
            at = self.make_room(at);
            let block = Block::from_array(*bytes);
            let is_control = block.min(Block::splat(0x1f)).simd_eq(block);
            let special = is_control | block.simd_eq(Block::splat(b'"')) | block.simd_eq(Block::splat(b'\\'));
            let taken = match special.to_bitmask() {
                0 if left > BLOCK_BYTES => {
                    at = self.put(bytes, at);
                    BLOCK_BYTES
                }
                places if places.trailing_zeros() as usize >= left => {
                    at = self.put_part(bytes, left, at);
                    return self.put(b"\"", at);
                }
                places => {
                    let plain = places.trailing_zeros() as usize;
                    at = self.put_part(bytes, plain, at);
                    at = self.escape(text[plain], at);
                    plain + 1
                }
            };
            (text, left) = (&text[taken..], left - taken);
        }
    }

    /// For a string at the very end of its buffer.
    #[inline(never)]
    fn end_of_string(&mut self, text: &[u8], mut at: usize) -> usize {
        for &byte in text {
            at = if needs_escape(byte) { self.escape(byte, at) } else { self.put(&[byte], at) };
        }
        self.put(b"\"", at)
    }

    #[inline(never)]
    fn escape(&mut self, byte: u8, at: usize) -> usize {
        let hex = |digit: u8| b"0123456789abcdef"[usize::from(digit)];
        match byte {
            b'\n' => self.put(b"\\n", at),
            b'\r' => self.put(b"\\r", at),
            b'\t' => self.put(b"\\t", at),
            b'"' | b'\\' => self.put(&[b'\\', byte], at),
            control => self.put(&[b'\\', b'u', b'0', b'0', hex(control >> 4), hex(control & 15)], at),
        }
    }
}

fn needs_escape(byte: u8) -> bool {
    byte < b' ' || byte == b'"' || byte == b'\\'
}
