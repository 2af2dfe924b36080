use futures::FutureExt;
use futures::future::BoxFuture;
use tokio::time::MissedTickBehavior;
use weirline_engine::{BATCH_BYTES, BATCH_MESSAGES, Column, Intake, Messages, Source, SourceContext, now_millis};
use weirline_plan::actions;
use weirline_record::Value;

pub(crate) struct Generate(pub actions::Generate);

impl Source for Generate {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let (mut lane, mut timer) = (context.lane("timer"), tokio::time::interval(self.0.interval));
            timer.set_missed_tick_behavior(MissedTickBehavior::Delay);
            // The first batch is one message, whose size then sets that of the others.
            let mut batch_messages = 1;
            while context.stopping().run_until_cancelled(timer.tick()).await.is_some() {
                let mut left = self.0.count;
                while left > 0 && !context.stopping().is_cancelled() {
                    let intake = self.make(left.min(batch_messages));
                    left -= intake.len();
                    batch_messages =
                        (BATCH_BYTES * intake.len() / intake.arena.footprint().max(1)).clamp(1, BATCH_MESSAGES);
                    context.submit(&mut lane, intake).await;
                    tokio::task::yield_now().await;
                }
                if context.is_once() {
                    break;
                }
            }
            lane.drain().await;
            Ok(())
        }
        .boxed()
    }
}

impl Generate {
    fn make(&self, count: usize) -> Intake {
        let (mut intake, mut blank) = (Intake::default(), Messages::blank(count));
        blank.attributes.set("received.time", Column::Constant(Value::Long(now_millis())));
        let attributes = self.0.attributes.iter().map(|(_, value)| blank.texts(&mut intake.arena, value));
        let mut results: Vec<_> = attributes.collect();
        for ((name, _), result) in self.0.attributes.iter().zip(&results) {
            let column = result.map(|value| value.clone().unwrap_or_default());
            blank.attributes.set(&**name, column.clone());
            intake.set(name, column);
        }
        results.insert(0, blank.texts(&mut intake.arena, &self.0.text));

        for row in 0..count as u32 {
            let text = if let Ok(Value::Text(text)) = results[0].get(row) { *text } else { intake.arena.store(b"") };
            match results.iter().find_map(|result| result.get(row).as_ref().err()) {
                Some(error) => intake.push_failure(text, error),
                None => intake.push(Some(text)),
            }
        }
        intake
    }
}
