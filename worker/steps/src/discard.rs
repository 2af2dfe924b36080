use weirline_engine::{Batch, Delivery, Failures, Messages, Sink, Turn};

pub(crate) struct Discard;

impl Sink for Discard {
    fn needs_records(&self) -> bool {
        false
    }

    fn prepare(&self, _: &mut Batch, _: &Messages, _: &mut Failures, _: Turn) -> Delivery {
        Delivery::new(0, async { Ok(Failures::default()) })
    }
}
