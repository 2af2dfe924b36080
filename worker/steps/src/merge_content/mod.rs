//! A sink for the batches that come in, and a source of new ones. The acks of the former wait for the latter.

mod bins;
mod sink;
mod source;

use tokio::sync::mpsc;
use weirline_engine::Work;
use weirline_plan::actions::Merge;

/// The messages that wait to be merged may take `buffer_bytes`.
pub(crate) fn merge_content(settings: Merge, buffer_bytes: usize) -> Work {
    let (requests, queued) = mpsc::unbounded_channel();
    let sink = sink::Gather { requests, demarcator: settings.demarcator.clone() };
    Work::Relay(Box::new(sink), Box::new(source::Emit { bins: bins::Bins::new(settings, buffer_bytes), queued }), None)
}
