//! SQL that spans records needs an input that comes in wholes. On a stream, its result would depend on the batches.

use crate::actions::{Action, Listen, Source, Transform, Transport, Wire};
use crate::place::{Place, Problems};
use crate::{Port, Step};

/// The steps must be whole, and form no cycle.
pub(crate) fn check(steps: &[Step], problems: &mut Problems) {
    for (index, step) in steps.iter().enumerate() {
        let Action::Transform(Transform::QueryRecord(queries)) = &step.action else { continue };
        let Some(stream) = find_stream(steps, step.inputs.clone()) else { continue };
        for (name, construct) in queries.iter().filter_map(|(name, query)| Some((name, query.spans_messages()?))) {
            let place = Place::spec().key("steps").index(index).key("queryRecord").key("queries").key(name);
            let advice = "put a `mergeContent` before the query, and it covers each merged message";
            problems.add(&place, format!("{construct} spans records, but `{stream}` is a stream; {advice}"));
        }
    }
}

fn find_stream(steps: &[Step], mut ports: Vec<Port>) -> Option<&str> {
    let mut seen = Vec::new();
    while let Some(port) = ports.pop() {
        let (step, is_failure) = (&steps[port.step], port.output == 0);
        match &step.action {
            _ if seen.contains(&port) => {}
            Action::Source(Source::Generate(_), _) => {}
            Action::Source(Source::Listen(listen), _) if is_http(listen) => {}
            Action::Source(..) => return Some(&step.name),
            Action::Transform(Transform::FetchFile(fetch)) if fetch.reader.is_some() => return Some(&step.name),
            Action::Transform(Transform::FetchFile(_)) if !is_failure => {}
            Action::Transform(Transform::MergeContent(_)) if !is_failure => {}
            Action::Transform(Transform::InvokeHttp(invoke)) if !is_failure && invoke.response_attribute.is_none() => {}
            _ => ports.extend(&step.inputs),
        }
        seen.push(port);
    }
    None
}

fn is_http(listen: &Listen) -> bool {
    matches!(listen.transport, Transport::Tcp(_, Wire::Http { .. }))
}
