//! A sink for the listed files, and a source of their content. Each file is a lane, and is confirmed when that is acked.

mod content;
mod sink;
mod source;

use std::sync::Arc;

use tokio::sync::mpsc;
use weirline_engine::Work;
use weirline_plan::actions::FetchFile;

use crate::build::Retrying;
use crate::list_files::Listing;

/// Files that are read whole may take `buffer_bytes` until they are admitted.
pub(crate) fn fetch_file(
    mut settings: FetchFile,
    listing: Arc<Listing>,
    buffer_bytes: usize,
    retrying: Retrying,
) -> Work {
    let ((requests, queued), reader) = (mpsc::unbounded_channel(), settings.reader.clone());
    let sink = sink::Order { requests, after_delivery: settings.after_delivery.take() };
    let fetcher = source::Fetcher::new(settings, listing, buffer_bytes, retrying);
    Work::Relay(Box::new(sink), Box::new(source::Fetch { fetcher: fetcher.into(), queued }), reader)
}
