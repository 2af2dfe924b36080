use futures::FutureExt;
use futures::future::BoxFuture;
use weirline_engine::{Batch, Content, Expansion, Failures, Messages, Progress, Records, Turn, read_records};
use weirline_record::{Arena, Reader, Value, Writer};

pub(crate) struct ConvertRecord {
    pub reader: Reader,
    pub writer: Option<Writer>,
}

impl Expansion for ConvertRecord {
    fn apply<'a>(
        &'a self,
        batch: &'a mut Batch,
        input: &'a mut Messages,
        failures: &'a mut Failures,
        _: &'a Turn,
    ) -> BoxFuture<'a, Progress> {
        async move {
            let records = read_records(&self.reader, batch, input.clone(), failures);
            let taken = records.taken;
            let output = match &self.writer {
                Some(writer) => write(writer, &mut batch.arena, input, records, failures),
                None => records.messages,
            };
            Progress { outputs: vec![output], taken }
        }
        .boxed()
    }
}

/// Makes one message of the records of each input. It is that input with a new content, and fails as that.
fn write(writer: &Writer, arena: &mut Arena, input: &Messages, records: Records, failures: &mut Failures) -> Messages {
    let Records { messages: mut records, parents, .. } = records;
    let parent_of = |index: usize| parents.get(index).copied().unwrap_or(index);
    let keeps_parts = writer.is_bare();
    let is_plain_json = matches!(writer, Writer::Json { is_array: false, is_pretty: false });
    let (mut writing, mut unwritten) = (writer.start(), Failures::default());
    let (mut list, mut counts, mut values, mut text) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    let places: Vec<usize> = (0..records.len()).collect();
    for group in places.chunk_by(|&one, &next| !keeps_parts && parent_of(one) == parent_of(next)) {
        values.clear();
        values.extend(group.iter().filter_map(|&place| records.list[place].content.record()));
        text.clear();
        let left_out = match values[..] {
            [] => Vec::new(),
            [_] if is_plain_json => Vec::new(),
            _ => writing.write_document(arena, &values, &mut text),
        };
        let count = values.len() - left_out.len();
        let first_written = left_out.iter().zip(0..).take_while(|((place, _), first)| place == first).count();
        let part = records.list[group[first_written.min(group.len() - 1)]];
        let whole = if keeps_parts { part } else { input.list[parent_of(group[0])].in_place_of(part) };
        left_out.into_iter().for_each(|(place, error)| unwritten.add(group[place], error));
        list.push(match values[..] {
            [] => whole,
            _ if count == 0 => continue,
            // A record leaves as JSON anyway, and the next step need not parse it again.
            [record] if is_plain_json => whole.with(Content::Record(record)),
            _ => whole.with(Content::Bytes(arena.keep(&text))),
        });
        counts.push((count > 0).then_some(Value::Int(count as i32)));
    }
    let (mut output, media_type) =
        (if keeps_parts { &records } else { input }.derive(list), arena.text(writer.media_type()));
    output
        .attributes
        .set("mime.type", output.column_of(counts.iter().map(|it| it.map_or(Value::Null, |_| media_type))));
    output.attributes.set("record.count", output.column_of(counts.into_iter().map(Option::unwrap_or_default)));
    failures.take_from(arena, &mut records, unwritten);
    output
}
