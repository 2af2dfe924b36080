use futures::FutureExt;
use futures::future::BoxFuture;
use weirline_crds::steps::LogLevel;
use weirline_engine::{Batch, Expansion, Failures, Messages, Progress, Turn};
use weirline_expression::EvaluationError;
use weirline_plan::actions;
use weirline_record::Arena;

use crate::attribute_objects::AttributeObjects;
use crate::content::{Contents, map_messages};
use crate::log_output::gathering;

const CONTENT_BYTES: usize = 1024;

pub(crate) struct Log {
    pub step: String,
    pub settings: actions::Log,
}

impl Expansion for Log {
    fn apply<'a>(
        &'a self,
        batch: &'a mut Batch,
        input: &'a mut Messages,
        failures: &'a mut Failures,
        turn: &'a Turn,
    ) -> BoxFuture<'a, Progress> {
        async move {
            // The lines are then in the order of their lane.
            turn.wait().await;
            Progress { outputs: vec![gathering(|| self.log(&mut batch.arena, input, failures))], taken: input.len() }
        }
        .boxed()
    }
}

impl Log {
    fn log(&self, arena: &mut Arena, input: &Messages, failures: &mut Failures) -> Messages {
        let (Log { step, settings }, mut contents) = (self, Contents::default());
        let is_shown = |name: &str| settings.attributes.as_ref().is_none_or(|names| names.iter().any(|it| it == name));
        let (texts, mut objects) =
            (input.texts(arena, &settings.message), AttributeObjects::new(arena, input, &[], is_shown));
        map_messages(input, failures, |message| {
            let content = settings.shows_content.then(|| contents.bytes(arena, message.content)).flatten();
            let attributes = objects.of_row(&mut contents, arena, message.row);
            let [attributes, text] =
                [attributes, texts.get(message.row).clone()?].map(|it| contents.text_of(arena, it));
            let lossy = |bytes| String::from_utf8_lossy(arena.bytes(bytes));
            let (attributes, text) = (lossy(attributes), lossy(text));
            let content = content.map(|bytes| lossy(bytes.slice(0..bytes.len().min(CONTENT_BYTES))));
            // As fields, all of these are escaped, so that data cannot forge a line.
            let (text, content) = (&*text, content.as_deref());
            match settings.level {
                LogLevel::Debug => tracing::debug!(step, text, %attributes, content, "log"),
                LogLevel::Info => tracing::info!(step, text, %attributes, content, "log"),
                LogLevel::Warn => tracing::warn!(step, text, %attributes, content, "log"),
                LogLevel::Error => tracing::error!(step, text, %attributes, content, "log"),
            }
            Ok::<_, EvaluationError>(message)
        })
    }
}
