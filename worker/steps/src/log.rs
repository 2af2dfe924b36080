use std::collections::BTreeMap;

use weirline_crds::steps::LogLevel;
use weirline_engine::{Batch, Failures, Messages, Transform};
use weirline_expression::EvaluationError;
use weirline_plan::actions;

use crate::content::{Contents, map_messages};

const CONTENT_BYTES: usize = 1024;

pub(crate) struct Log {
    pub step: String,
    pub settings: actions::Log,
}

impl Transform for Log {
    fn needs_records(&self) -> bool {
        false
    }

    fn apply(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures) -> Vec<Messages> {
        let (Log { step, settings }, arena, mut contents) = (self, &mut batch.arena, Contents::default());
        let (texts, lossy) =
            (input.texts(arena, &settings.message), |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned());
        let is_shown = |name: &str| settings.attributes.as_ref().is_none_or(|names| names.iter().any(|it| it == name));
        vec![map_messages(input, failures, |message| {
            let content = settings.shows_content.then(|| contents.bytes(arena, message.content)).flatten();
            let content = content.map(|bytes| lossy(&arena.bytes(bytes)[..bytes.len().min(CONTENT_BYTES)]));
            let shown = input.attributes.of_row(message.row).filter(|(name, _)| is_shown(name));
            let attributes: BTreeMap<_, _> = shown.map(|(name, value)| (name, lossy(&arena.to_text(value)))).collect();
            let attributes = serde_json::to_string(&attributes).expect("text is plain data");
            // As fields, all of these are escaped, so that data cannot forge a line.
            let text = lossy(&arena.to_text(texts.get(message.row).clone()?));
            match settings.level {
                LogLevel::Debug => tracing::debug!(step, text, %attributes, content, "log"),
                LogLevel::Info => tracing::info!(step, text, %attributes, content, "log"),
                LogLevel::Warn => tracing::warn!(step, text, %attributes, content, "log"),
                LogLevel::Error => tracing::error!(step, text, %attributes, content, "log"),
            }
            Ok::<_, EvaluationError>(message)
        })]
    }
}
