//! The storage behind a batch's values.

use std::hash::{BuildHasher, Hash, Hasher};
use std::ops::Range;

use bytes::Bytes;
use foldhash::HashMap;

use crate::value::{Array, Object, Shape, Source, Span, Value};

/// The buffer number of bytes that were made rather than received.
const SCRATCH: u32 = u32::MAX;

/// Append-only, so a [`Value`] stays valid for as long as its arena lives.
///
/// Positions are 32 bits wide. Callers bound the size of a batch far below that, and the arena panics beyond it.
#[derive(Clone, Debug, Default)]
pub struct Arena {
    buffers: Vec<Bytes>,
    buffer_bytes: usize,
    scratch: Vec<u8>,
    values: Vec<Value>,
    sources: Vec<Span>,
    keys: Vec<Span>,
    shapes: Vec<Range<u32>>,
    shapes_by_hash: HashMap<u64, Shape>,
    named_shapes: HashMap<(Shape, String), Shape>,
    shape_names: HashMap<Shape, String>,
}

/// How much an arena held at one time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mark {
    buffers: usize,
    buffer_bytes: usize,
    scratch: usize,
    values: usize,
    sources: usize,
    keys: usize,
    shapes: usize,
}

#[inline]
fn position(index: usize) -> u32 {
    u32::try_from(index).expect("a batch is smaller than 4 GiB")
}

impl Arena {
    /// Takes in a buffer without copying it.
    pub fn adopt(&mut self, buffer: Bytes) -> Span {
        let span = Span { buffer: position(self.buffers.len()), start: 0, len: position(buffer.len()) };
        self.buffer_bytes += buffer.len();
        self.buffers.push(buffer);
        span
    }

    /// Copies `bytes` into the arena.
    pub fn store(&mut self, bytes: &[u8]) -> Span {
        let start = position(self.scratch.len());
        self.scratch.extend_from_slice(bytes);
        Span { buffer: SCRATCH, start, len: position(self.scratch.len()) - start }
    }

    /// [`Arena::store`], for content of any size. What is large gets a buffer of its own, which no growth copies.
    pub fn keep(&mut self, bytes: &[u8]) -> Span {
        let is_small = self.scratch.len() + bytes.len() <= 1 << 20;
        if is_small { self.store(bytes) } else { self.adopt(Bytes::copy_from_slice(bytes)) }
    }

    pub fn text(&mut self, text: impl AsRef<[u8]>) -> Value {
        Value::Text(self.store(text.as_ref()))
    }

    #[inline]
    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.onward(span)[..span.len()]
    }

    /// From the start of `span` to the end of its buffer, for code that reads whole blocks.
    #[inline]
    pub(crate) fn onward(&self, span: Span) -> &[u8] {
        let buffer: &[u8] = self.buffers.get(span.buffer as usize).map_or(&self.scratch, |buffer| buffer);
        &buffer[span.start as usize..]
    }

    /// The bytes of `span`, in a form that can be read while the arena grows.
    pub fn share(&self, span: Span) -> Bytes {
        match self.buffers.get(span.buffer as usize) {
            Some(buffer) => buffer.slice(span.start as usize..span.start as usize + span.len()),
            None => Bytes::copy_from_slice(self.bytes(span)),
        }
    }

    #[inline]
    pub fn keys(&self, shape: Shape) -> &[Span] {
        let range = &self.shapes[shape.0 as usize];
        &self.keys[range.start as usize..range.end as usize]
    }

    #[inline]
    pub fn values(&self, object: Object) -> &[Value] {
        &self.values[object.first as usize..][..self.keys(object.shape).len()]
    }

    #[inline]
    pub fn items(&self, array: Array) -> &[Value] {
        &self.values[array.first as usize..][..array.len as usize]
    }

    pub fn fields(&self, object: Object) -> impl Iterator<Item = (&[u8], Value)> {
        self.keys(object.shape).iter().zip(self.values(object)).map(|(&key, &value)| (self.bytes(key), value))
    }

    /// Searches the keys one by one. For many records, keep the answer in a [`ShapeMap`].
    pub fn key_index(&self, shape: Shape, name: &[u8]) -> Option<usize> {
        self.keys(shape).iter().position(|&key| key.len() == name.len() && self.bytes(key) == name)
    }

    pub fn field(&self, object: Object, name: &[u8]) -> Option<Value> {
        self.key_index(object.shape, name).map(|index| self.values(object)[index])
    }

    pub fn array(&mut self, items: &[Value]) -> Array {
        Array { first: self.append(items), len: position(items.len()), source: Source::NONE }
    }

    /// Of a key that repeats, the first place and the last value are kept.
    pub fn object(&mut self, keys: &[Span], values: &[Value]) -> Object {
        if let Some(shape) = self.shape(keys) {
            return self.object_of_shape(shape, values);
        }
        let mut places = HashMap::<&[u8], usize>::default();
        let (mut distinct_keys, mut last_values) = (Vec::new(), Vec::new());
        for (&key, &value) in keys.iter().zip(values) {
            let place = *places.entry(self.bytes(key)).or_insert_with(|| {
                distinct_keys.push(key);
                last_values.push(value);
                last_values.len() - 1
            });
            last_values[place] = value;
        }
        self.object(&distinct_keys, &last_values)
    }

    #[inline]
    pub fn object_of_shape(&mut self, shape: Shape, values: &[Value]) -> Object {
        assert_eq!(self.keys(shape).len(), values.len());
        Object { shape, first: self.append(values), source: Source::NONE }
    }

    /// [`Arena::object_of_shape`], for values that are built where they will lie.
    #[inline(always)]
    pub(crate) fn object_from<const N: usize>(&mut self, shape: Shape, values: [Value; N]) -> Object {
        let first = position(self.values.len());
        self.values.extend(values);
        Object { shape, first, source: Source::NONE }
    }

    /// The shape with these keys, or `None` if a key repeats.
    pub fn shape(&mut self, keys: &[Span]) -> Option<Shape> {
        let mut hasher = self.shapes_by_hash.hasher().build_hasher();
        for &key in keys {
            self.bytes(key).hash(&mut hasher);
        }
        let mut hash = hasher.finish();
        while let Some(&known) = self.shapes_by_hash.get(&hash) {
            if self.has_keys(known, keys) {
                return Some(known);
            }
            hash = hash.wrapping_add(1);
        }
        if keys.iter().map(|&key| self.bytes(key)).collect::<foldhash::HashSet<_>>().len() < keys.len() {
            return None;
        }
        let shape = Shape(position(self.shapes.len()));
        let first = position(self.keys.len());
        self.keys.extend_from_slice(keys);
        self.shapes.push(first..position(self.keys.len()));
        self.shapes_by_hash.insert(hash, shape);
        Some(shape)
    }

    /// The same keys, for records of a type that others with those keys must be told from.
    pub(crate) fn named_shape(&mut self, shape: Shape, name: &str) -> Shape {
        *self.named_shapes.entry((shape, name.into())).or_insert_with(|| {
            let named = Shape(position(self.shapes.len()));
            self.shapes.push(self.shapes[shape.0 as usize].clone());
            self.shape_names.insert(named, name.into());
            named
        })
    }

    pub(crate) fn shape_name(&self, shape: Shape) -> Option<&str> {
        self.shape_names.get(&shape).map(String::as_str)
    }

    #[inline]
    pub(crate) fn has_keys(&self, shape: Shape, keys: &[Span]) -> bool {
        let known = self.keys(shape);
        known.len() == keys.len() && known.iter().zip(keys).all(|(&a, &b)| a.len == b.len && self.have_same_bytes(a, b))
    }

    /// For spans of equal length. Most keys are shorter than a block.
    #[inline(always)]
    fn have_same_bytes(&self, a: Span, b: Span) -> bool {
        match (self.onward(a).first_chunk::<16>(), self.onward(b).first_chunk::<16>()) {
            (Some(a_block), Some(b_block)) if a.len <= 16 => {
                (u128::from_le_bytes(*a_block) ^ u128::from_le_bytes(*b_block)).trailing_zeros() >= 8 * a.len
            }
            _ => self.bytes(a) == self.bytes(b),
        }
    }

    /// Nanoseconds since 1970, from ISO 8601 text. Without an offset it is in UTC, and a date alone is its midnight.
    pub fn parse_timestamp(&self, text: Span) -> Option<i128> {
        crate::time::parse_timestamp(self.bytes(text).trim_ascii())
    }

    /// Nanoseconds since midnight, from ISO 8601 text.
    pub fn parse_time(&self, text: Span) -> Option<i128> {
        crate::time::parse_time(self.bytes(text).trim_ascii())
    }

    /// The bytes of memory that the arena holds.
    pub fn footprint(&self) -> usize {
        self.buffer_bytes
            + self.scratch.capacity()
            + self.values.capacity() * size_of::<Value>()
            + (self.sources.capacity() + self.keys.capacity()) * size_of::<Span>()
    }

    /// Whether what was made in the arena takes half of what it can address. Code that amplifies its input stops then.
    pub fn is_half_full(&self) -> bool {
        self.made_bytes() + self.keys.len() * size_of::<Span>() > 1 << 31
    }

    /// The bytes of the text and the values that have been made, as opposed to adopted.
    #[inline]
    pub fn made_bytes(&self) -> usize {
        self.scratch.len() + self.values.len() * size_of::<Value>()
    }

    pub fn mark(&self) -> Mark {
        Mark {
            buffers: self.buffers.len(),
            buffer_bytes: self.buffer_bytes,
            scratch: self.scratch.len(),
            values: self.values.len(),
            sources: self.sources.len(),
            keys: self.keys.len(),
            shapes: self.shapes.len(),
        }
    }

    /// The bytes that have been made or adopted since `mark`.
    pub fn growth(&self, mark: Mark) -> usize {
        self.buffer_bytes + self.made_bytes() - mark.buffer_bytes - mark.scratch - mark.values * size_of::<Value>()
    }

    /// Forgets all that has been added since `mark`, which must not be used again.
    pub fn rewind(&mut self, mark: Mark) {
        self.buffers.truncate(mark.buffers);
        self.buffer_bytes = mark.buffer_bytes;
        self.scratch.truncate(mark.scratch);
        self.values.truncate(mark.values);
        self.sources.truncate(mark.sources);
        self.keys.truncate(mark.keys);
        self.shapes.truncate(mark.shapes);
        let stays = |shape: &Shape| (shape.0 as usize) < mark.shapes;
        self.shapes_by_hash.retain(|_, shape| stays(shape));
        self.named_shapes.retain(|_, shape| stays(shape));
        self.shape_names.retain(|shape, _| stays(shape));
    }

    /// An arena in which this one's scalars and spans are valid too.
    pub fn share_scalars(&self) -> Arena {
        let (buffers, scratch) = (self.buffers.clone(), self.scratch.clone());
        Arena { buffers, buffer_bytes: self.buffer_bytes, scratch, ..Arena::default() }
    }

    /// Frees the members of every array and object, which must not be used again. Scalars and spans stay valid.
    pub fn discard_containers(&mut self) {
        (self.values, self.sources) = Default::default();
    }

    /// How many values the containers hold in all.
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    /// Makes room for `count` more values at once, which saves growing in steps.
    pub fn reserve_values(&mut self, count: usize) {
        self.values.reserve_exact(count);
    }

    #[inline]
    fn append(&mut self, values: &[Value]) -> u32 {
        let first = position(self.values.len());
        self.values.extend_from_slice(values);
        first
    }

    /// The one line of JSON that a container was parsed from, which is also how it is written.
    pub fn json_source(&self, value: Value) -> Option<Span> {
        let (Value::Object(Object { source, .. }) | Value::Array(Array { source, .. })) = value else { return None };
        self.sources.get(source.0 as usize).copied()
    }

    pub(crate) fn remember_source(&mut self, text: Span) -> Source {
        self.sources.push(text);
        Source(position(self.sources.len() - 1))
    }

    #[inline]
    pub(crate) fn source(&self, source: Source) -> Option<&[u8]> {
        self.sources.get(source.0 as usize).map(|&span| self.bytes(span))
    }
}

/// [`Arena::share`] for many spans in turn, without counting a reference for each.
#[derive(Default)]
pub(crate) struct Shared {
    buffer: Option<u32>,
    bytes: Bytes,
}

impl Shared {
    #[inline]
    pub fn bytes(&mut self, arena: &Arena, span: Span) -> &[u8] {
        if self.buffer != Some(span.buffer) {
            let Some(buffer) = arena.buffers.get(span.buffer as usize) else {
                *self = Shared { buffer: None, bytes: arena.share(span) };
                return &self.bytes;
            };
            *self = Shared { buffer: Some(span.buffer), bytes: buffer.clone() };
        }
        &self.bytes[span.start as usize..][..span.len()]
    }
}

/// What has been worked out for each shape of one arena.
#[derive(Debug)]
pub struct ShapeMap<T>(Vec<Option<T>>);

impl<T> Default for ShapeMap<T> {
    fn default() -> Self {
        ShapeMap(Vec::new())
    }
}

impl<T> ShapeMap<T> {
    #[inline]
    pub fn get_or_insert_with(&mut self, shape: Shape, make: impl FnOnce() -> T) -> &mut T {
        let place = shape.0 as usize;
        if self.0.len() <= place {
            self.0.resize_with(place + 1, || None);
        }
        self.0[place].get_or_insert_with(make)
    }
}
