//! Counts as text.

use std::io::{self, Write};
use std::sync::LazyLock;

use super::{Counts, ids};

impl Counts {
    /// Writes a line for each n-gram, sorted by order and then by tokens: the tokens with spaces
    /// between them, a tab, and the count to 9 significant digits. White space inside a token is
    /// written as HTK does, `\040` for a space. The output is buffered here.
    pub fn write_text(&self, mut out: impl Write) -> io::Result<()> {
        const FLUSH_AT: usize = 1 << 16;
        let tokens: Vec<Vec<u8>> = self.tokens.iter().map(|token| escape(token)).collect();
        let (width, powers) = (self.width(), &*POWERS);
        let (mut text, mut prefix) = (Vec::with_capacity(2 * FLUSH_AT), Vec::new());
        for order in 1..=self.order() {
            for (key, row) in self.grams(order).rows(order, width) {
                prefix.clear();
                for id in ids(key, width) {
                    prefix.extend(tokens[id as usize].iter().chain(b" "));
                }
                for (id, count) in row {
                    text.extend_from_slice(&prefix);
                    text.extend_from_slice(&tokens[id as usize]);
                    text.push(b'\t');
                    push_count(&mut text, count, powers);
                    text.push(b'\n');
                }
                if text.len() >= FLUSH_AT {
                    out.write_all(&text)?;
                    text.clear();
                }
            }
        }
        out.write_all(&text)?;
        out.flush()
    }
}

fn escape(token: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(token.len());
    for byte in token.bytes() {
        match byte {
            ..=b' ' => bytes.extend([b'\\', b'0', b'0' + (byte >> 3), b'0' + (byte & 7)]),
            _ => bytes.push(byte),
        }
    }
    bytes
}

/// 10⁰ to 10⁹⁹.
static POWERS: LazyLock<[f64; 100]> = LazyLock::new(|| {
    std::array::from_fn(|power| (0..power).fold(1.0, |product, _| product * 10.0))
});

/// As C's `%.9g`, without the cost of `write!`.
#[inline]
fn push_count(text: &mut Vec<u8>, count: f64, powers: &[f64; 100]) {
    if !(1e-90..1e8).contains(&count) {
        let formatted = if count < 1.0 {
            format!("{count:.8e}")
        } else {
            count.to_string()
        };
        return text.extend_from_slice(formatted.as_bytes());
    }
    // 78913 / 2¹⁸ is log₁₀ 2, so this is the decimal exponent or one less.
    let mut exponent = (((count.to_bits() >> 52) as i32 - 1023) * 78913) >> 18;
    exponent += i32::from(count * powers[(8 - exponent) as usize] >= 999_999_999.5);
    let mantissa = (count * powers[(8 - exponent) as usize] + 0.5) as u32;

    let tail = eight_digits(mantissa % 100_000_000);
    let significant = 9 - tail.leading_zeros() as usize / 8;
    let (first, tail) = (
        b'0' + (mantissa / 100_000_000) as u8,
        (tail + 0x3030_3030_3030_3030).to_le_bytes(),
    );
    let start = text.len();
    text.extend_from_slice(b"0.00000000000000");
    let number = &mut text[start..];
    let length = match exponent {
        -4..0 => {
            let at = (1 - exponent) as usize;
            number[at] = first;
            number[at + 1..at + 9].copy_from_slice(&tail);
            at + significant
        }
        ..=0 => {
            number[0] = first;
            number[2..10].copy_from_slice(&tail);
            let end = significant + usize::from(significant > 1);
            let power = exponent.unsigned_abs() as u8;
            number[end..end + 4].copy_from_slice(&[
                b'e',
                b'-',
                b'0' + power / 10,
                b'0' + power % 10,
            ]);
            if exponent == 0 { end } else { end + 4 }
        }
        _ => {
            let whole = exponent as usize + 1;
            number[0] = first;
            number[1..9].copy_from_slice(&tail);
            number.copy_within(whole..9, whole + 1);
            number[whole] = b'.';
            if significant > whole {
                significant + 1
            } else {
                whole
            }
        }
    };
    text.truncate(start + length);
}

/// The decimal digits of a number below 10⁸, one to a byte, the first in the lowest. Each line
/// halves every group of digits at once, dividing by multiplication.
#[inline]
fn eight_digits(number: u32) -> u64 {
    let fours = u64::from(number / 10_000) | u64::from(number % 10_000) << 32;
    let hundreds = ((fours * 10_486) >> 20) & 0x0000_007f_0000_007f;
    let twos = hundreds | (fours - 100 * hundreds) << 16;
    let tens = ((twos * 103) >> 10) & 0x000f_000f_000f_000f;
    tens | (twos - 10 * tens) << 8
}

#[cfg(test)]
mod tests {
    use super::*;

    fn written(count: f64) -> String {
        let mut text = Vec::new();
        push_count(&mut text, count, &POWERS);
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn counts_are_written_as_printf_would() {
        let cases = [
            (1.0, "1"),
            (0.999_999_999_9, "1"),
            (100.0, "100"),
            (1.5, "1.5"),
            (1234.5, "1234.5"),
            (2.0 / 3.0, "0.666666667"),
            (0.000_123_4, "0.0001234"),
            (1e-5, "1e-05"),
            (1.25e-17, "1.25e-17"),
            (99_999_999.99, "100000000"),
            (3e9, "3000000000"),
        ];
        for (count, text) in cases {
            assert_eq!(written(count), text);
        }
    }

    #[test]
    fn every_magnitude_keeps_nine_digits() {
        let mut count = 1e-310;
        while count < 1e12 {
            let read: f64 = written(count).parse().unwrap();
            assert!(
                (read / count - 1.0).abs() < 5.1e-9,
                "{count:e} became {read:e}"
            );
            count *= 1.013;
        }
    }
}
