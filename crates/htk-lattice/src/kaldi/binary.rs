//! Binary archives: a key and a space, then an OpenFst vector FST in little-endian order.

use super::{Arcs, Weight};
use crate::ReadOptions;
use crate::draft::Draft;
use crate::error::{Error, Result, check_limit};
use crate::input::Input;
use crate::limits::{MAX_LINKS, MAX_NODES};
use crate::words::to_text;

/// The first four bytes of every OpenFst file.
pub(crate) const FST_MAGIC: [u8; 4] = 2_125_659_606_i32.to_le_bytes();

/// Keys and type names are far shorter than this.
const MAX_NAME_BYTES: usize = 4096;

pub(crate) fn is_binary_archive(bytes: &[u8]) -> bool {
    key(bytes).is_some()
}

/// The key, and the length of everything up to the end of the magic number.
fn key(bytes: &[u8]) -> Option<(&[u8], usize)> {
    let space = memchr::memchr(b' ', &bytes[..bytes.len().min(MAX_NAME_BYTES)])?;
    let rest = &bytes[space + 1..];
    let rest = rest
        .strip_prefix(b"\0B")
        .unwrap_or(rest)
        .strip_prefix(&FST_MAGIC)?;
    Some((bytes[..space].trim_ascii(), bytes.len() - rest.len()))
}

pub(crate) fn read_binary(input: &mut Input, options: &ReadOptions) -> Result<Option<Draft>> {
    let head = input.peek(MAX_NAME_BYTES + 8)?;
    if head.len() < MAX_NAME_BYTES && head.trim_ascii().is_empty() {
        return Ok(None);
    }
    let (name, length) =
        key(head).ok_or_else(|| damaged("no key and lattice where the next should begin"))?;
    let name = to_text(name);
    input.consume(length);
    let mut arcs = Arcs::new(options);
    let start = read_fst(input, &mut arcs).map_err(|error| error.in_lattice(Some(&name)))?;
    Ok(Some(arcs.finish(name, start)))
}

/// Returns the start state, if there is one.
fn read_fst(input: &mut Input, arcs: &mut Arcs) -> Result<Option<usize>> {
    let (container, arc_type) = (string(input)?, string(input)?);
    let (compact, double) = match (container.as_str(), arc_type.as_str()) {
        ("vector", "compactlattice44") => (true, false),
        ("vector", "compactlattice84") => (true, true),
        ("vector", "lattice4") => (false, false),
        ("vector", "lattice8") => (false, true),
        _ => {
            return Err(Error::malformed(format!(
                "this archive holds {container:?} FSTs with {arc_type:?} arcs, not lattices; give the decoder's lat.*.gz"
            )));
        }
    };
    let (_version, flags) = (input.array::<4>()?, i32::from_le_bytes(input.array()?));
    if flags & 3 != 0 {
        return Err(Error::malformed(
            "the lattice has symbol tables inside it; copy it with lattice-copy to drop them",
        ));
    }
    let _properties = input.array::<8>()?;
    let start = usize::try_from(i64::from_le_bytes(input.array()?)).ok();
    let states = long(input)?;
    check_limit(states, MAX_NODES, "nodes")?;
    let _arc_count = input.array::<8>()?;

    for state in 0..states {
        let last = weight(input, compact, double)?;
        if last.graph != f64::INFINITY {
            arcs.add(state, None, 0, last)?;
        }
        let leaving = long(input)?;
        check_limit(leaving, MAX_LINKS, "links")?;
        for _ in 0..leaving {
            let (input_label, output_label) = (int(input)?, int(input)?);
            let (weight, target) = (weight(input, compact, double)?, int(input)?);
            if target >= states {
                return Err(damaged("an arc to a state that does not exist"));
            }
            let word = arcs.word(output_label)?;
            if compact {
                arcs.add(state, Some(target), word, weight)?;
            } else {
                arcs.add_plain(state, target, input_label != 0, word, weight)?;
            }
        }
    }
    Ok(start)
}

fn weight(input: &mut Input, compact: bool, double: bool) -> Result<Weight> {
    let mut cost = || {
        if double {
            input.array().map(f64::from_le_bytes)
        } else {
            input.array().map(f32::from_le_bytes).map(f64::from)
        }
    };
    let (graph, acoustic) = (cost()?, cost()?);
    let frames = if compact { int(input)? } else { 0 };
    input.skip(frames.saturating_mul(4))?;
    Ok(Weight {
        graph,
        acoustic,
        frames,
    })
}

fn string(input: &mut Input) -> Result<String> {
    let length = Some(int(input)?)
        .filter(|&length| length < 64)
        .ok_or_else(|| damaged("an overlong type name"))?;
    let text = to_text(input.peek(length)?.get(..length).unwrap_or_default());
    input.skip(length)?;
    Ok(text)
}

fn int(input: &mut Input) -> Result<usize> {
    usize::try_from(i32::from_le_bytes(input.array()?))
        .map_err(|_| damaged("a negative label or size"))
}

fn long(input: &mut Input) -> Result<usize> {
    usize::try_from(i64::from_le_bytes(input.array()?)).map_err(|_| damaged("a negative size"))
}

fn damaged(what: &str) -> Error {
    Error::malformed(format!(
        "the Kaldi archive is truncated or damaged: it has {what}; copy or write it again"
    ))
}
