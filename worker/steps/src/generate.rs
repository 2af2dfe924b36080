use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use jiff::Timestamp;
use tokio::time::{Interval, MissedTickBehavior};
use weirline_engine::{BATCH_BYTES, Column, Intake, Messages, Source, SourceContext, now_millis};
use weirline_plan::Schedule;
use weirline_plan::actions::{self, Timer};
use weirline_record::Value;

pub(crate) struct Generate(pub actions::Generate);

impl Source for Generate {
    fn run(self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let (mut lane, mut clock) = (context.lane("timer"), Clock::new(&self.0.timer));
            // The first batch is one message, whose size then sets that of the others.
            let mut batch_messages = 1;
            while context.is_once() || context.stopping().run_until_cancelled(clock.tick()).await.is_some() {
                let mut left = self.0.count;
                while left > 0 && !context.stopping().is_cancelled() {
                    let intake = self.make(left.min(batch_messages));
                    left -= intake.len();
                    batch_messages = (BATCH_BYTES * intake.len() / intake.arena.footprint().max(1))
                        .clamp(1, context.batch_messages());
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

/// Firings that are missed, while the flow is held back or down, are not made up for.
enum Clock<'a> {
    Interval(Interval),
    /// With its latest firing, so that a clock which is set back repeats none.
    Cron(&'a Schedule, Timestamp),
}

impl Clock<'_> {
    fn new(timer: &Timer) -> Clock<'_> {
        match timer {
            Timer::Cron(schedule) => Clock::Cron(schedule, Timestamp::now()),
            Timer::Interval(period) => {
                let mut interval = tokio::time::interval(*period);
                interval.set_missed_tick_behavior(MissedTickBehavior::Delay);
                Clock::Interval(interval)
            }
        }
    }

    async fn tick(&mut self) {
        match self {
            Clock::Interval(interval) => _ = interval.tick().await,
            Clock::Cron(schedule, latest) => {
                *latest = schedule.after(Timestamp::now().max(*latest)).unwrap_or(Timestamp::MAX);
                // In short sleeps, as the wall clock may jump.
                while let Ok(left) = Duration::try_from(latest.duration_since(Timestamp::now())) {
                    tokio::time::sleep(left.min(Duration::from_mins(1))).await;
                }
            }
        }
    }
}
