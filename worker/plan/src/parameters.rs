//! `#{name}` in text settings.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::place::{Place, Problems, hint};

type Parameters = BTreeMap<String, String>;

/// Values go in as text, after the YAML has been parsed, so they cannot change the flow's structure.
pub(crate) fn fill_in(spec: &mut Value, overrides: &Parameters, problems: &mut Problems) {
    let Value::Object(sections) = spec else { return };
    let declared = sections.get("parameters").and_then(Value::as_object).into_iter().flatten();
    let mut parameters: Parameters = declared
        .filter(|(_, value)| !value.is_null())
        .map(|(name, value)| (name.clone(), value.as_str().map_or_else(|| value.to_string(), String::from)))
        .collect();
    let mut filler = Filler { known: parameters.keys().cloned().collect(), parameters: Parameters::new(), problems };
    parameters.extend(overrides.clone());
    filler.parameters = parameters;

    for (name, section) in sections.iter_mut().filter(|(name, _)| *name != "parameters") {
        filler.fill(section, &Place::spec().key(name));
    }
    for name in overrides.keys().filter(|name| !filler.known.contains(name)) {
        let hint = hint(name, filler.known.iter().map(String::as_str));
        filler
            .problems
            .add(&Place::spec().key("parameters"), format!("--param names `{name}`, which the flow lacks{hint}"));
    }
}

struct Filler<'a> {
    parameters: Parameters,
    /// Those that the flow declares or uses.
    known: Vec<String>,
    problems: &'a mut Problems,
}

impl Filler<'_> {
    fn fill(&mut self, value: &mut Value, place: &Place) {
        match value {
            Value::String(text) => *text = self.fill_text(text, place),
            Value::Array(items) => items.iter_mut().enumerate().for_each(|(i, item)| self.fill(item, &place.index(i))),
            Value::Object(members) => members.iter_mut().for_each(|(key, member)| self.fill(member, &place.key(key))),
            _ => {}
        }
    }

    fn fill_text(&mut self, mut text: &str, place: &Place) -> String {
        let mut filled = String::new();
        while let Some((before, after)) = text.split_once("#{")
            && let Some((name, rest)) = after.split_once('}')
        {
            let plain = before.trim_end_matches('#');
            let hashes = before.len() - plain.len() + 1;
            filled += plain;
            filled += &"#".repeat(hashes / 2);
            if hashes.is_multiple_of(2) {
                filled += &format!("{{{name}}}");
            } else {
                filled += &as_text(&filled, rest, self.value(name.trim_matches(['\'', '"']), place));
            }
            text = rest;
        }
        filled + text
    }

    fn value(&mut self, name: &str, place: &Place) -> String {
        let Some(value) = self.parameters.get(name) else {
            let hint = hint(name, self.parameters.keys().map(String::as_str));
            self.problems.add(place, format!("unknown parameter `{name}`{hint}"));
            return String::new();
        };
        if !self.known.iter().any(|known| known == name) {
            self.known.push(name.into());
        }
        value.clone()
    }
}

/// Within `${...}` a value is text, as in NiFi, and never a part of the expression or the name of an attribute.
fn as_text(before: &str, after: &str, value: String) -> String {
    // The braces and quotes that are open, within an expression.
    let (mut open, mut characters) = (Vec::new(), before.chars().peekable());
    while let Some(character) = characters.next() {
        match (character, open.last()) {
            ('$', _) if characters.next_if(|next| "${".contains(*next)) == Some('{') => open.push('}'),
            ('\\', Some('\'' | '"')) => _ = characters.next(),
            (_, Some(&close)) if character == close => _ = open.pop(),
            ('\'' | '"', Some('}')) => open.push(character),
            _ => {}
        }
    }
    let is_whole = after.trim_start().starts_with([':', '}', ',', ')']);
    let escaped = || value.replace('\\', "\\\\").replace('\'', "\\'").replace('"', "\\\"");
    match (open.last(), before.trim_end().chars().next_back()) {
        (Some('}'), Some('{')) if is_whole => format!("literal('{}')", escaped()),
        (Some('}'), Some('(' | ',')) if is_whole => format!("'{}'", escaped()),
        (Some('\'' | '"'), _) => escaped(),
        _ => value,
    }
}
