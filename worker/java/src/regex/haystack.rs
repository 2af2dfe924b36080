//! The text as the engine sees it: valid UTF-8, and metered.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::time::{Duration, Instant};

const BASE_STEPS: usize = 10_000_000;
const STEPS_PER_BYTE: usize = 200;
/// One step can scan the whole text, so steps alone do not bound the time.
const BASE_TIME: Duration = Duration::from_secs(5);
const TIME_PER_MIB: Duration = Duration::from_secs(1);
const STEPS_PER_CHECK: usize = 256;

pub(super) struct Haystack<'a> {
    /// With U+FFFD for each byte that is not UTF-8.
    pub text: Cow<'a, str>,
    /// Where those stand.
    repairs: Vec<usize>,
    steps: Cell<usize>,
    started: OnceCell<Instant>,
    /// The engine cannot be interrupted, and its own limit is per search and blind to the text's length. But it asks
    /// for the bytes at each step. Once the allowance is spent it gets these instead, which match nothing.
    blank: OnceCell<Vec<u8>>,
}

impl Haystack<'_> {
    pub fn new(bytes: &[u8]) -> Haystack<'_> {
        let mut repairs = Vec::new();
        let text = str::from_utf8(bytes).map(Cow::Borrowed).unwrap_or_else(|_| {
            let mut text = String::new();
            for chunk in bytes.utf8_chunks() {
                text += chunk.valid();
                for _ in chunk.invalid() {
                    repairs.push(text.len());
                    text.push(char::REPLACEMENT_CHARACTER);
                }
            }
            text.into()
        });
        Haystack { text, repairs, steps: Cell::new(0), started: OnceCell::new(), blank: OnceCell::new() }
    }

    /// The place of `range` in the bytes that were given.
    pub fn original(&self, range: Range<usize>) -> Range<usize> {
        let growth = char::REPLACEMENT_CHARACTER.len_utf8() - 1;
        let place = |offset| offset - growth * self.repairs.partition_point(|&repair| repair < offset);
        place(range.start)..place(range.end)
    }

    /// If so, what the engine answered means nothing.
    pub fn is_spent(&self) -> bool {
        self.blank.get().is_some()
    }

    #[cold]
    fn check_allowance(&self) {
        let length = self.text.len();
        let time = BASE_TIME + TIME_PER_MIB * (length >> 20) as u32;
        if self.steps.get() > BASE_STEPS + STEPS_PER_BYTE * length
            || self.started.get_or_init(Instant::now).elapsed() > time
        {
            self.blank.get_or_init(|| vec![0xFF; length]);
        }
    }
}

impl fancy_regex::Input for Haystack<'_> {
    type Match<'t>
        = Range<usize>
    where
        Self: 't;

    fn len(&self) -> usize {
        self.text.len()
    }

    #[inline]
    fn as_bytes(&self) -> &[u8] {
        self.steps.set(self.steps.get() + 1);
        if self.steps.get().is_multiple_of(STEPS_PER_CHECK) {
            self.check_allowance();
        }
        self.blank.get().map_or(self.text.as_bytes(), Vec::as_slice)
    }

    fn is_char_boundary(&self, offset: usize) -> bool {
        self.text.is_char_boundary(offset)
    }

    fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    fn prev_codepoint_ix(&self, offset: usize) -> usize {
        self.text.floor_char_boundary(offset.saturating_sub(1))
    }

    fn make_match(&self, start: usize, end: usize) -> Range<usize> {
        start..end
    }

    fn advance_position(&self, offset: usize) -> usize {
        self.text.ceil_char_boundary(offset + 1).max(offset + 1)
    }
}
