use anyhow::Context;
use tokio::sync::{mpsc, oneshot};
use weirline_engine::{Ack, Batch, Delivery, Failures, Messages, Sink, Turn};
use weirline_record::{Arena, Writer};

use crate::writing;

pub(super) enum Request {
    /// The reply says that the parcel's memory is free.
    Add(Box<Parcel>, oneshot::Sender<()>),
    Flush,
}

/// One batch.
pub(super) struct Parcel {
    /// Each message after a demarcator.
    pub bytes: Vec<u8>,
    pub ends: Vec<usize>,
    pub messages: Messages,
    /// Serves the attributes only.
    pub arena: Arena,
    pub ack: Ack,
}

pub(super) struct Gather {
    pub requests: mpsc::UnboundedSender<Request>,
    pub demarcator: String,
}

impl Sink for Gather {
    fn needs_records(&self) -> bool {
        false
    }

    fn prepare(&self, batch: &mut Batch, input: &Messages, _: &mut Failures, turn: Turn) -> Delivery {
        let (mut writing, mut bytes, mut ends) = (Writer::JSON.start(), Vec::new(), Vec::with_capacity(input.len()));
        for (index, message) in input.list.iter().enumerate() {
            writing::reserve(&mut bytes, index, input.len());
            bytes.extend_from_slice(self.demarcator.as_bytes());
            writing::message(&mut writing, &batch.arena, message.content, &mut bytes).expect("any record is JSON");
            ends.push(bytes.len());
        }
        let (held, ack, arena) = (bytes.capacity(), Ack::default(), batch.arena.share_scalars());
        let parcel = Box::new(Parcel { bytes, ends, messages: input.clone(), arena, ack: ack.share() });
        let (requests, (reply, replied)) = (self.requests.clone(), oneshot::channel());
        let added = async move {
            turn.wait().await;
            _ = requests.send(Request::Add(parcel, reply));
            drop(turn);
            replied.await.context("the merging has stopped").map(|()| Failures::default())
        };
        Delivery::new(held, added).held_by(ack)
    }

    fn flush(&self) {
        _ = self.requests.send(Request::Flush);
    }
}
