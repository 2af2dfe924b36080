//! Exact conversions between decimal text and a scaled integer.

/// Appends `unscaled`, an integer's text, with a point before its last `scale` digits.
pub(crate) fn write(unscaled: &str, scale: usize, out: &mut Vec<u8>) {
    let digits = match unscaled.strip_prefix('-') {
        Some(digits) => {
            out.push(b'-');
            digits.as_bytes()
        }
        None => unscaled.as_bytes(),
    };
    let (whole, fraction) = digits.split_at(digits.len().saturating_sub(scale));
    out.extend_from_slice(if whole.is_empty() { b"0" } else { whole });
    if scale > 0 {
        out.push(b'.');
        out.resize(out.len() + scale - fraction.len(), b'0');
        out.extend_from_slice(fraction);
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    NotANumber,
    /// Digits other than zero lie beyond the scale.
    TooFine,
    TooLarge,
}

/// Replaces `unscaled` with the text of the integer that `number` is when multiplied by ten to the power of `scale`.
/// Nothing is rounded.
pub(crate) fn rescale(number: &[u8], scale: usize, precision: usize, unscaled: &mut String) -> Result<(), Misfit> {
    let number = str::from_utf8(number).map_err(|_| Misfit::NotANumber)?;
    let (mantissa, exponent) = match number.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, exponent.parse::<i32>().map_err(|_| Misfit::NotANumber)?),
        None => (number, 0),
    };
    let magnitude = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
    let (whole, fraction) = magnitude.split_once('.').unwrap_or((magnitude, ""));
    let digits = || whole.bytes().chain(fraction.bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return Err(Misfit::NotANumber);
    }

    unscaled.clear();
    unscaled.extend(digits().skip_while(|&digit| digit == b'0').map(char::from));
    let significant = unscaled.trim_end_matches('0').len();
    if significant == 0 {
        unscaled.push('0');
        return Ok(());
    }
    let length = unscaled.len() as i64 + scale as i64 + i64::from(exponent) - fraction.len() as i64;
    if length < significant as i64 {
        return Err(Misfit::TooFine);
    }
    if length > precision as i64 {
        return Err(Misfit::TooLarge);
    }
    unscaled.truncate(significant);
    unscaled.extend(std::iter::repeat_n('0', length as usize - significant));
    if mantissa.starts_with('-') {
        unscaled.insert(0, '-');
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rescaling_is_exact_or_refused() {
        let cases = [
            ("1.10", Ok("110")),
            ("-0.5", Ok("-50")),
            ("007", Ok("700")),
            ("1.2300", Ok("123")),
            ("15e-1", Ok("150")),
            ("-0e999999", Ok("0")),
            ("999.99", Ok("99999")),
            ("1000", Err(Misfit::TooLarge)),
            ("1e2000000000", Err(Misfit::TooLarge)),
            ("1.239", Err(Misfit::TooFine)),
            ("1,5", Err(Misfit::NotANumber)),
            ("-", Err(Misfit::NotANumber)),
        ];
        for (number, expected) in cases {
            let mut unscaled = String::new();
            let result = rescale(number.as_bytes(), 2, 5, &mut unscaled).map(|()| unscaled.as_str());
            assert_eq!(result, expected, "{number}");
        }
    }
}
