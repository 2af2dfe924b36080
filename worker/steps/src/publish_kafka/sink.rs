use std::sync::{Arc, mpsc};

use anyhow::Context;
use parking_lot::Mutex;
use tokio::sync::oneshot;
use weirline_engine::{Batch, Content, Delivery, Failures, Messages, Sink, Turn};
use weirline_plan::actions::{self, Key};
use weirline_record::Writer;

use super::parcel::{Encoded, Parcel, Queued};
use super::sender::Sender;
use crate::build::Retrying;
use crate::keys::find_keys;
use crate::writing;

pub(crate) struct PublishKafka {
    settings: actions::PublishKafka,
    parcels: mpsc::Sender<Queued>,
}

impl PublishKafka {
    pub fn start(settings: actions::PublishKafka, buffer_bytes: usize, retrying: Retrying) -> anyhow::Result<Self> {
        let sender = Sender::new(&settings, buffer_bytes, retrying)?;
        let (parcels, queued) = mpsc::channel();
        std::thread::Builder::new().name("publish".into()).spawn(move || sender.run(&queued))?;
        Ok(PublishKafka { settings, parcels })
    }
}

impl Sink for PublishKafka {
    fn needs_records(&self) -> bool {
        self.settings.writer.as_ref().is_some_and(Writer::needs_records)
            || matches!(self.settings.key, Some(Key::Path(_)))
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, failures: &mut Failures, turn: Turn) -> Delivery {
        let keys = find_keys(self.settings.key.as_ref(), &mut batch.arena, input);
        let mut writing = writing::or_json(self.settings.writer.as_ref()).start();
        let (mut bytes, mut records) = (Vec::new(), Vec::with_capacity(input.len()));
        for (index, (message, key)) in input.list.iter().zip(keys).enumerate() {
            writing::reserve(&mut bytes, index, input.len());
            let start = bytes.len();
            let written = writing::message(&mut writing, &batch.arena, message.content, &mut bytes);
            match written.map_err(|error| error.to_string()).and(key) {
                Ok(key) => {
                    let middle = bytes.len();
                    bytes.extend_from_slice(&batch.arena.to_key(key));
                    let value = (!matches!(message.content, Content::Tombstone)).then_some(start..middle);
                    records.push(Encoded { index, key: (!key.is_null()).then_some(middle..bytes.len()), value });
                }
                Err(reason) => failures.add(index, reason),
            }
        }
        let held = bytes.capacity() + records.capacity() * size_of::<Encoded>();
        let (parcels, (reply, replied)) = (self.parcels.clone(), oneshot::channel());
        let confirmed = async move {
            turn.wait().await;
            let parcel = Arc::new(Mutex::new(Some(Parcel { bytes, records, reply })));
            parcels.send(Arc::downgrade(&parcel)).ok().context("the Kafka producer has stopped")?;
            drop(turn);
            replied.await.context("the Kafka producer has stopped")
        };
        Delivery::new(held, confirmed)
    }
}
