//! The phones of a Sphinx model definition, in its text or binary form.

/// The base phones that an `mdef` file lists, silence and noises included.
///
/// `None` if the bytes are not a model definition.
pub fn mdef_phones(bytes: &[u8]) -> Option<Vec<String>> {
    let phones = match bytes.split_first_chunk() {
        Some((b"BMDF", rest)) => binary(rest, u32::from_le_bytes),
        Some((b"FDMB", rest)) => binary(rest, u32::from_be_bytes),
        _ => text(str::from_utf8(bytes).ok()?),
    }?;
    let is_name = |phone: &String| !phone.is_empty() && !phone.contains(char::is_whitespace);
    (!phones.is_empty() && phones.iter().all(is_name)).then_some(phones)
}

/// A version, a description with its length, ten counts of which the first is the number of base
/// phones, and then their names, each ended by a zero byte.
fn binary(bytes: &[u8], integer: fn([u8; 4]) -> u32) -> Option<Vec<String>> {
    let number = |bytes: &[u8]| Some(integer(*bytes.first_chunk()?) as usize);
    let counts = bytes.get(8..)?.get(number(bytes.get(4..)?)?..)?;
    let count = number(counts)?;
    let mut names = counts.get(40..)?.split_inclusive(|&byte| byte == 0);
    let mut phones = Vec::new();
    for _ in 0..count {
        let name = names.next()?.strip_suffix(b"\0")?;
        phones.push(String::from_utf8(name.to_vec()).ok()?);
    }
    Some(phones)
}

/// A count `N n_base`, and a row for each phone. Base phones have `-` for both contexts.
fn text(text: &str) -> Option<Vec<String>> {
    let mut count = None;
    let mut phones = Vec::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let mut fields = line.split_whitespace();
        match [fields.next(), fields.next(), fields.next()] {
            [Some(number), Some("n_base"), None] => count = number.parse().ok(),
            [Some(phone), Some("-"), Some("-")] => phones.push(phone.to_owned()),
            _ => {}
        }
    }
    (count == Some(phones.len())).then_some(phones)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TEXT: &str = "0.3\r\n2 n_base\r\n1 n_tri\r\n#base - - p\r\n SIL - - - filler 0 0 1 2 N\r\n\
                        a: - - - n/a 1 3 4 5 N\r\na: SIL SIL s n/a 1 6 7 8 N\r\n";

    fn binary_mdef(magic: &[u8], integer: fn(u32) -> [u8; 4]) -> Vec<u8> {
        [
            magic,
            &integer(1),
            &integer(4),
            b"doc\0",
            &integer(2),
            &[0; 36],
            b"SIL\0a:\0\0\x07",
        ]
        .concat()
    }

    #[test]
    fn all_forms_give_the_base_phones() {
        let little = binary_mdef(b"BMDF", u32::to_le_bytes);
        let big = binary_mdef(b"FDMB", u32::to_be_bytes);
        for bytes in [TEXT.as_bytes(), &little, &big] {
            assert_eq!(mdef_phones(bytes).unwrap(), ["SIL", "a:"]);
            assert_eq!(mdef_phones(&bytes[..61]), None);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn a_changed_byte_never_gives_an_unusable_name(at in 0..64usize, byte: u8) {
            for mut bytes in [TEXT.into(), binary_mdef(b"BMDF", u32::to_le_bytes)] {
                bytes[at] = byte;
                for phone in mdef_phones(&bytes).unwrap_or_default() {
                    prop_assert_eq!(phone.split_whitespace().count(), 1);
                }
            }
        }
    }
}
