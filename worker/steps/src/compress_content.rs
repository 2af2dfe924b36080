use futures::FutureExt;
use futures::future::BoxFuture;
use weirline_engine::{Batch, Content, Expansion, Failures, Messages, Progress, Transform, Turn};
use weirline_record::{Codec, Compressor, Decompressor, Value};

use crate::content::{Contents, NewColumn};

pub(crate) struct Compress {
    pub codec: Codec,
    pub level: Option<u32>,
}

impl Transform for Compress {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, _: &mut Failures) -> Vec<Messages> {
        let (arena, mut output, mut types) = (&mut batch.arena, input.clone(), NewColumn::new("mime.type", input));
        let (mut compressor, mut contents) = (Compressor::new(self.codec, self.level), Contents::default());
        let (media_type, mut packed) = (arena.text(media_type(self.codec)), Vec::new());
        for message in &mut output.list {
            let Some(bytes) = contents.bytes(arena, message.content) else { continue };
            packed.clear();
            compressor.compress(arena.bytes(bytes), &mut packed);
            message.content = Content::Bytes(arena.keep(&packed));
            types.set(*message, media_type);
        }
        types.add_to(&mut output);
        vec![output]
    }
}

fn media_type(codec: Codec) -> &'static str {
    match codec {
        Codec::Gzip => "application/gzip",
        Codec::Deflate | Codec::RawDeflate => "application/deflate",
        Codec::Zstd => "application/zstd",
        Codec::Bzip2 => "application/x-bzip2",
        Codec::Xz => "application/x-xz",
        Codec::Lz4 => "application/x-lz4-framed",
        Codec::Snappy | Codec::RawSnappy => "application/x-snappy-framed",
    }
}

pub(crate) struct Decompress {
    pub codec: Option<Codec>,
    pub max_bytes: usize,
}

impl Expansion for Decompress {
    fn apply<'a>(
        &'a self,
        batch: &'a mut Batch,
        input: &'a mut Messages,
        failures: &'a mut Failures,
        _: &'a Turn,
    ) -> BoxFuture<'a, Progress> {
        async move { self.decompress(batch, input, failures) }.boxed()
    }
}

impl Decompress {
    fn decompress(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Progress {
        let (mut decompressor, mut contents) = (Decompressor::default(), Contents::default());
        let (mut list, mut types, mut taken) = (Vec::new(), NewColumn::new("mime.type", input), 0);
        while taken < input.len() && !batch.is_full_before(&input.list, taken) {
            let message = input.list[taken];
            let bytes = contents.bytes(&mut batch.arena, message.content).map(|bytes| batch.arena.bytes(bytes));
            let codec = bytes.and_then(|bytes| self.codec.or_else(|| Codec::of(bytes)));
            match codec.zip(bytes).map(|(codec, bytes)| decompressor.decompress(codec, bytes, self.max_bytes)) {
                None => list.push(message),
                Some(Ok(mut plain)) => {
                    plain.shrink_to(plain.len() + plain.len() / 2);
                    list.push(message.with(Content::Bytes(batch.arena.adopt(plain.into()))));
                    types.set(message, Value::Null);
                }
                Some(Err(error)) => failures.add(taken, error),
            }
            taken += 1;
        }
        let mut output = input.derive(list);
        types.add_to(&mut output);
        Progress { outputs: vec![output], taken }
    }
}
