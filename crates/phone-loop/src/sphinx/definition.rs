//! The base phones of `mdef`, in its text or binary form.

use super::bytes::{Parsed, Reader, damaged, ensure};

/// In the binary form, the bytes of a node of the tree of contexts, and of a phone.
const NODE_BYTES: usize = 8;
const PHONE_BYTES: usize = 12;

pub(super) struct Definition {
    pub phones: Vec<BasePhone>,
    /// The number of senones, those of phones in context included.
    pub senones: usize,
}

pub(super) struct BasePhone {
    pub label: String,
    pub is_filler: bool,
    /// The number of its transition matrix.
    pub transitions: usize,
    /// The senone of each state.
    pub senones: Vec<usize>,
}

/// The base phones that an `mdef` file lists, silence and noises included.
///
/// `None` if the bytes are not a model definition.
pub fn mdef_phones(bytes: &[u8]) -> Option<Vec<String>> {
    let phones = Definition::parse(bytes).ok()?.phones;
    Some(phones.into_iter().map(|phone| phone.label).collect())
}

impl Definition {
    pub fn parse(bytes: &[u8]) -> Parsed<Self> {
        let definition = match bytes.split_first_chunk() {
            Some((mark @ (b"BMDF" | b"FDMB"), rest)) => binary(Reader {
                rest,
                is_big_endian: mark == b"FDMB",
            }),
            _ => text(str::from_utf8(bytes).map_err(|_| damaged("it is not text"))?),
        }?;
        ensure(!definition.phones.is_empty(), "it lists no phones")?;
        for phone in &definition.phones {
            ensure(
                !phone.label.is_empty() && !phone.label.contains(char::is_whitespace),
                "a phone has no usable name",
            )?;
            ensure(
                phone.senones.iter().all(|&id| id < definition.senones),
                "a phone has a senone that does not exist",
            )?;
        }
        Ok(definition)
    }
}

/// The layout is described at the start of each such file.
fn binary(mut reader: Reader) -> Parsed<Definition> {
    let _version = reader.number()?;
    let description = reader.number()?;
    reader.take(&[description])?;
    let mut counts = [0; 10];
    for count in &mut counts {
        *count = reader.number()?;
    }
    let [bases, all_phones, states, _, senones, _, _, _, nodes, _] = counts;
    if !(1..=crate::limits::MAX_STATES).contains(&states) {
        return Err(damaged("its phones differ in length, or are too long"));
    }
    let names = reader.rest.split_inclusive(|&byte| byte == 0).take(bases);
    let names: Vec<&[u8]> = names.collect();
    reader.take(&[names.concat().len().next_multiple_of(4)])?;
    reader.take(&[nodes, NODE_BYTES])?;
    let sequences = reader.after(&[all_phones, PHONE_BYTES])?.after(&[4])?;
    let mut phones = Vec::new();
    for name in names {
        let mut sequence = sequences.after(&[reader.number()?, states, 2])?;
        let label = str::from_utf8(&name[..name.len() - 1]);
        phones.push(BasePhone {
            label: label.map_err(|_| damaged("a name is not UTF-8"))?.into(),
            transitions: reader.number()?,
            is_filler: reader.take(&[4])?[0] != 0,
            senones: (0..states)
                .map(|_| sequence.integer(2))
                .collect::<Parsed<_>>()?,
        });
    }
    Ok(Definition { phones, senones })
}

/// Counts such as `42 n_base`, and a row for each phone. Base phones have `-` for their contexts.
fn text(text: &str) -> Parsed<Definition> {
    let (mut bases, mut senones) = (None, 0);
    let mut phones = Vec::new();
    for (index, line) in text.lines().enumerate() {
        let number = |field: &&str| {
            let cause = || damaged(&format!("line {} has {field:?} for a number", index + 1));
            field.parse::<usize>().map_err(|_| cause())
        };
        match &Vec::from_iter(line.split_whitespace())[..] {
            _ if line.starts_with('#') => {}
            [count, "n_base"] => bases = Some(number(count)?),
            [count, "n_tied_state"] => senones = number(count)?,
            [label, "-", "-", "-", kind, transitions, states @ .., "N"] => phones.push(BasePhone {
                label: (*label).into(),
                is_filler: *kind == "filler",
                transitions: number(transitions)?,
                senones: states.iter().map(number).collect::<Parsed<_>>()?,
            }),
            _ => {}
        }
    }
    ensure(
        bases == Some(phones.len()),
        "its base phones are not as many as n_base says",
    )?;
    Ok(Definition { phones, senones })
}
