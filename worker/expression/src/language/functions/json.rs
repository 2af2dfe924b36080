//! JSON in attributes.

use weirline_record::json::{Printer, parse_bytes};
use weirline_record::{Arena, Value as Json};

use super::{Arguments, EvaluationError, Fallible, Function, Outcome, Value, condition, function, selector};
use crate::JsonPath;
use crate::text::check_length;

pub(super) static FUNCTIONS: &[Function] = &[
    condition("isJson", 0..=0, |subject, _| Ok(parse(&subject).is_ok_and(|(_, root)| root.is_container()).into())),
    selector("jsonPath", 1..=1, select).compiling::<JsonPath>(0),
    function("jsonPathDelete", 1..=1, |subject, arguments| edit(subject, arguments, JsonPath::delete))
        .compiling::<JsonPath>(0),
    function("jsonPathAdd", 2..=2, |subject, arguments| edit_with_value(subject, arguments, JsonPath::add))
        .compiling::<JsonPath>(0),
    function("jsonPathSet", 2..=2, |subject, arguments| edit_with_value(subject, arguments, JsonPath::set))
        .compiling::<JsonPath>(0),
    // As in NiFi, this one writes any value as text.
    function("jsonPathPut", 3..=3, |subject, arguments| {
        edit(subject, arguments, |path, arena, root| {
            let value = arguments.get(2)?.into_optional_text().map_or(Json::Null, |text| arena.text(text));
            path.put(arena, root, arguments.text(1)?, value)
        })
    })
    .compiling::<JsonPath>(0),
];

fn parse(subject: &Value) -> Fallible<(Arena, Json)> {
    let mut arena = Arena::default();
    let root = parse_bytes(&mut arena, &subject.text());
    Ok((arena, root.map_err(|error| EvaluationError(format!("the subject is not JSON: {error}")))?))
}

/// An array of one item stands for that item.
fn select<'a>(subject: Value<'a>, arguments: Arguments<'a, '_>) -> Outcome<'a> {
    let (mut arena, root) = parse(&subject)?;
    let mut found = arguments.compiled::<JsonPath>(0)?.select(&mut arena, root)?.unwrap_or_default();
    while let Json::Array(array) = found
        && let [only] = arena.items(array)
    {
        found = *only;
    }
    if found.is_container() { print(&arena, found) } else { Ok(arena.to_text(found).into_owned().into()) }
}

fn edit<'a>(
    subject: Value<'a>,
    arguments: Arguments<'a, '_>,
    change: impl FnOnce(&JsonPath, &mut Arena, Json) -> Fallible<Json>,
) -> Outcome<'a> {
    let (mut arena, root) = parse(&subject)?;
    let root = change(&*arguments.compiled(0)?, &mut arena, root)?;
    print(&arena, root)
}

fn edit_with_value<'a>(
    subject: Value<'a>,
    arguments: Arguments<'a, '_>,
    change: fn(&JsonPath, &mut Arena, Json, Json) -> Fallible<Json>,
) -> Outcome<'a> {
    edit(subject, arguments, |path, arena, root| {
        let value = match arguments.get(1)? {
            Value::Null => Json::Null,
            Value::Bool(flag) => Json::Bool(flag),
            Value::Whole(number) => Json::Long(number),
            Value::Decimal(number) => Json::Double(number),
            other => arena.text(other.text()),
        };
        change(path, arena, root, value)
    })
}

fn print<'a>(arena: &Arena, value: Json) -> Outcome<'a> {
    let mut text = Vec::new();
    write_compactly(arena, value, &mut Printer::default(), &mut text)?;
    Ok(text.into())
}

/// The printer alone would keep the spaces of the input, and has no limit.
fn write_compactly(arena: &Arena, value: Json, printer: &mut Printer, out: &mut Vec<u8>) -> Fallible<()> {
    match value {
        Json::Array(array) => {
            out.push(b'[');
            for (index, &item) in arena.items(array).iter().enumerate() {
                out.extend((index > 0).then_some(b','));
                write_compactly(arena, item, printer, out)?;
            }
            out.push(b']');
        }
        Json::Object(object) => {
            out.push(b'{');
            for (index, (&key, &member)) in arena.keys(object.shape()).iter().zip(arena.values(object)).enumerate() {
                out.extend((index > 0).then_some(b','));
                printer.print(arena, Json::Text(key), out);
                out.push(b':');
                write_compactly(arena, member, printer, out)?;
            }
            out.push(b'}');
        }
        scalar => printer.print(arena, scalar, out),
    }
    check_length(out.len())
}
