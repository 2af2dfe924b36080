use std::collections::BTreeMap;
use std::sync::Arc;

use futures::FutureExt;
use futures::future::{BoxFuture, OptionFuture};
use tokio::sync::mpsc;
use weirline_engine::{BATCH_BYTES, Column, Intake, Lane, Source, SourceContext};
use weirline_record::Value;

use super::bins::{Bin, Bins};
use super::sink::Request;

pub(super) struct Emit {
    pub bins: Bins,
    pub queued: mpsc::UnboundedReceiver<Request>,
}

impl Source for Emit {
    fn run(mut self: Box<Self>, context: SourceContext) -> BoxFuture<'static, anyhow::Result<()>> {
        async move {
            context.report_started();
            let mut lane = context.lane("merged");
            loop {
                let deadline = OptionFuture::from(self.bins.next_deadline().map(tokio::time::sleep_until));
                let request = tokio::select! {
                    biased;
                    Some(()) = deadline => None,
                    request = self.queued.recv() => request,
                    () = context.feeders_ended() => break,
                };
                match request {
                    Some(Request::Add(parcel, reply)) => {
                        self.bins.add(*parcel);
                        self.submit(&context, &mut lane).await;
                        _ = reply.send(());
                    }
                    Some(Request::Flush) => {
                        self.bins.close_all();
                        self.submit(&context, &mut lane).await;
                        lane.flush();
                    }
                    None => {
                        self.bins.close_due();
                        self.submit(&context, &mut lane).await;
                    }
                }
            }
            lane.drain().await;
            Ok(())
        }
        .boxed()
    }
}

impl Emit {
    async fn submit(&mut self, context: &SourceContext, lane: &mut Lane<()>) {
        let mut closed = std::mem::take(&mut self.bins.closed).into_iter();
        while closed.len() > 0 {
            let sizes = closed.as_slice().iter().scan(0, |sum, bin| Some(std::mem::replace(sum, *sum + bin.length())));
            let count = sizes.take(context.batch_messages()).take_while(|before| *before < BATCH_BYTES).count();
            context.submit(lane, to_intake(closed.by_ref().take(count).collect())).await;
        }
    }
}

fn to_intake(bins: Vec<Bin>) -> Intake {
    let (mut intake, mut columns, count) = (Intake::default(), BTreeMap::<Arc<str>, Vec<Value>>::new(), bins.len());
    for (row, bin) in bins.into_iter().enumerate() {
        let content = bin.content.map(|mut content| {
            content.shrink_to_fit();
            intake.arena.adopt(content.into())
        });
        intake.push(content);
        intake.held.extend(bin.acks);
        let own = [("merge.count".into(), bin.count.to_string().into()), ("merge.reason".into(), bin.reason.into())];
        for (name, value) in bin.attributes.into_iter().chain(own.into_iter().filter(|_| content.is_some())) {
            columns.entry(name).or_insert_with(|| vec![Value::Null; count])[row] = intake.arena.text(value);
        }
    }
    // A new message has a time of its own, so that this does not depend on whether its parts came together.
    columns.remove("received.time");
    columns.into_iter().for_each(|(name, values)| intake.set(&name, Column::PerRow(values.into())));
    intake
}
