//! The `key` and `rowKey` settings.

use weirline_engine::{Content, Messages};
use weirline_plan::actions::Key;
use weirline_record::{Arena, Value};

/// Each message's key, which may be null, or the reason why it has none.
pub(crate) fn find_keys(key: Option<&Key>, arena: &mut Arena, input: &Messages) -> Vec<Result<Value, String>> {
    let own_keys = input.attributes.column(b"kafka.key");
    let own_key = |row| Ok(own_keys.map_or(Value::Null, |column| *column.get(row)));
    match key {
        None => input.list.iter().map(|message| own_key(message.row)).collect(),
        Some(Key::Expression(expression)) => {
            let texts = input.texts(arena, expression);
            input
                .list
                .iter()
                .map(|message| texts.get(message.row).clone().map_err(|e| format!("the key: {e}")))
                .collect()
        }
        Some(Key::Path(path)) => {
            let mut selector = path.selector();
            let keys = input.list.iter().map(|message| match message.content {
                Content::Record(record) => {
                    match *selector.select(arena, record).map_err(|e| format!("the key: {e}"))? {
                        [key] if !key.is_null() || !path.is_absent_from(arena, record) => Ok(key),
                        [] | [_] => Err(format!("the record has no {path} for its key")),
                        _ => Err(format!("the record has several {path} for its key")),
                    }
                }
                _ => own_key(message.row),
            });
            keys.collect()
        }
    }
}
