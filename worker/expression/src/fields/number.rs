//! Orders numbers by their digits, so that none is rounded, however long it is.

use std::cmp::Ordering;

use bstr::ByteSlice;

/// `None` unless both texts spell a number.
pub(crate) fn compare_numbers(left: &[u8], right: &[u8]) -> Option<Ordering> {
    let (left, right) = (Digits::read(left)?, Digits::read(right)?);
    let by_size = left.magnitude.cmp(&right.magnitude).then_with(|| left.significant().cmp(right.significant()));
    Some(match left.sign.cmp(&right.sign) {
        Ordering::Equal if left.sign > 0 => by_size,
        Ordering::Equal if left.sign < 0 => by_size.reverse(),
        by_sign => by_sign,
    })
}

struct Digits<'a> {
    sign: i8,
    /// How many places the first significant digit stands before the point.
    magnitude: i128,
    /// From the first digit other than zero to the last, perhaps with the point among them.
    text: &'a [u8],
}

impl Digits<'_> {
    fn read(text: &[u8]) -> Option<Digits<'_>> {
        let (sign, unsigned) = match text {
            [b'-', rest @ ..] => (-1, rest),
            [b'+', rest @ ..] | rest => (1, rest),
        };
        if unsigned == b"Infinity" {
            return Some(Digits { sign, magnitude: i128::MAX, text: b"" });
        }
        let (mantissa, exponent) = match unsigned.iter().position(|byte| matches!(byte, b'e' | b'E')) {
            Some(at) => (&unsigned[..at], unsigned[at + 1..].to_str().ok()?.parse::<i64>().ok()?),
            None => (unsigned, 0),
        };
        let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
        let digit_count = mantissa.iter().filter(|byte| byte.is_ascii_digit()).count();
        if digit_count == 0 || digit_count + usize::from(point < mantissa.len()) != mantissa.len() {
            return None;
        }
        let is_significant = |byte: &u8| *byte > b'0';
        let Some((first, last)) =
            mantissa.iter().position(is_significant).zip(mantissa.iter().rposition(is_significant))
        else {
            return Some(Digits { sign: 0, magnitude: 0, text: b"" });
        };
        let magnitude = point as i128 - first as i128 + i128::from(first > point) + i128::from(exponent);
        Some(Digits { sign, magnitude, text: &mantissa[first..=last] })
    }

    fn significant(&self) -> impl Iterator<Item = &u8> {
        self.text.iter().filter(|&&byte| byte != b'.')
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_ordered_exactly() {
        let ascending: &[&[&str]] = &[
            &["-Infinity"],
            &["-1e400"],
            &["-1.10", "-11e-1"],
            &["0", "-0.0", "0e9", ".0"],
            &["0.05", "5E-2"],
            &["0.1"],
            &["0.10000000000000000001"],
            &["7", "007", "+7.", "0.7e1"],
            &["9007199254740992.5"],
            &["9007199254740993", "9007199254740993.0"],
            &["Infinity"],
        ];
        let ranked = || ascending.iter().enumerate().flat_map(|(rank, same)| same.iter().map(move |text| (rank, text)));
        for (left_rank, left) in ranked() {
            for (right_rank, right) in ranked() {
                let order = compare_numbers(left.as_bytes(), right.as_bytes());
                assert_eq!(order, Some(left_rank.cmp(&right_rank)), "{left} {right}");
            }
        }
        for text in ["", "-", ".", "1.2.3", "1e", "NaN", "0x1", " 1"] {
            assert_eq!(compare_numbers(text.as_bytes(), b"1"), None, "{text}");
        }
    }
}
