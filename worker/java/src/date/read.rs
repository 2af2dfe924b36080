//! From text to fields.

use jiff::Timestamp;
use jiff::tz::{Offset, TimeZone};

use super::calendar::{DAY_PERIODS, ERAS, HALF_DAYS, MONTHS, QUARTERS, SHORT_QUARTERS, WEEKDAYS};
use super::pattern::{Field, Item};
use super::resolve::Fields;
use super::zone;

/// More would overflow.
const MAX_DIGITS: usize = 18;

#[derive(Clone)]
pub(super) struct Reader<'t, 'z> {
    pub rest: &'t [u8],
    pub zone: &'z TimeZone,
    pub fields: Fields,
}

impl Reader<'_, '_> {
    pub fn read(&mut self, items: &[Item]) -> Option<()> {
        for (index, item) in items.iter().enumerate() {
            match item {
                Item::Literal(literal) => {
                    self.rest = self.rest.strip_prefix(literal.encode_utf8(&mut [0; 4]).as_bytes())?
                }
                Item::Field(field) => self.field(*field, digits_needed(&items[index + 1..]))?,
                Item::Section { items, .. } => self.section(items),
            }
        }
        Some(())
    }

    fn section(&mut self, items: &[Item]) {
        let mut attempt = self.clone();
        let is_bracketed = !matches!(items.first(), Some(Item::Literal('['))) && attempt.eat("[");
        if attempt.read(items).is_some() && (!is_bracketed || attempt.eat("]")) {
            *self = attempt;
        }
    }

    fn eat(&mut self, word: &str) -> bool {
        let split = self.rest.split_at_checked(word.len());
        split
            .filter(|(start, _)| start.eq_ignore_ascii_case(word.as_bytes()))
            .map(|(_, rest)| self.rest = rest)
            .is_some()
    }

    /// Which of `names` comes next, in full or cut to `short` letters.
    fn name(&mut self, names: &[&str], short: usize) -> Option<i64> {
        let full = names.iter().position(|name| self.eat(name));
        full.or_else(|| names.iter().position(|name| name.get(..short).is_some_and(|name| self.eat(name))))
            .map(|index| index as i64)
    }

    /// `reserved` is how many digits the fields that follow at once will need.
    fn field(&mut self, field: Field, reserved: usize) -> Option<()> {
        while self.eat(" ") || self.eat("\t") {}
        let (letter, value) = match field.letter {
            letter if field.is_numeric() => (letter, self.number(field, reserved)?),
            b'M' => (b'M', self.name(&MONTHS, 3)? + 1),
            b'E' | b'e' => (b'u', self.name(&WEEKDAYS, 3)? + 1),
            b'Q' => (b'Q', self.name(&QUARTERS, usize::MAX).or_else(|| self.name(&SHORT_QUARTERS, 2))? + 1),
            b'G' => (b'G', self.name(&["Before Christ", "Anno Domini"], usize::MAX).or_else(|| self.name(&ERAS, 2))?),
            b'a' => (b'a', self.name(&HALF_DAYS, 2)?),
            b'B' => (b'a', (self.name(&DAY_PERIODS, usize::MAX)? >= 2).into()),
            _ => {
                let (zone, length) = zone::read(self.rest, self.zone)?;
                self.rest = &self.rest[length..];
                // An offset says more than the region beside it.
                self.fields.zone =
                    self.fields.zone.take().filter(|known| known.to_fixed_offset().is_ok()).or(Some(zone));
                return Some(());
            }
        };
        self.fields.set(letter, value);
        Some(())
    }

    fn number(&mut self, field: Field, reserved: usize) -> Option<i64> {
        let available = self.rest.iter().take(64).take_while(|byte| byte.is_ascii_digit()).count();
        let length = match field.count {
            _ if reserved == 0 => available,
            // As in `Hmm`.
            1 => available.saturating_sub(reserved).max(1).min(available),
            count => count.min(available),
        };
        if !(1..=MAX_DIGITS).contains(&length) {
            return None;
        }
        let digits;
        (digits, self.rest) = self.rest.split_at(length);
        let value = |digits: &[u8]| digits.iter().fold(0, |value, digit| value * 10 + i64::from(digit - b'0'));
        Some(match field.letter {
            b'S' => value(&digits[..length.min(9)]) * 10_i64.pow(9 - length.min(9) as u32),
            b'y' | b'Y' if field.count <= 2 && length == 2 => {
                let earliest = i64::from(Offset::UTC.to_datetime(Timestamp::now()).year()) - 80;
                earliest + (value(digits) - earliest).rem_euclid(100)
            }
            _ => value(digits),
        })
    }
}

fn digits_needed(items: &[Item]) -> usize {
    let widths = items.iter().map_while(|item| match item {
        Item::Field(field) => field.is_numeric().then_some(field.count),
        Item::Section { items, .. } => Some(digits_needed(items)).filter(|&digits| digits > 0),
        Item::Literal(_) => None,
    });
    widths.sum()
}
