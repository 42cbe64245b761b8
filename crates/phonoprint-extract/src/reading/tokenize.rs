//! A recogniser's output in the forms that other tools read.

use std::io::{self, Write};

use phone_loop::Likelihoods;
use phonoprint_corpus::{Utterance, write_ctm};
use phonoprint_tokenizers::DecodedPiece;
use serde_bytes::ByteBuf;

use super::recognised::{Recognised, one_best};
use crate::cache::bulky::Bulky;
use crate::tokens::counting::Fault;
use crate::tokens::loop_counts;
use crate::{Error, Input, Result};

/// What was recognised in one recording. All times are the recording's.
pub struct Tokenized {
    /// The lattices, if the recogniser makes them.
    pub slf: Option<Slf>,
    /// The 1-best as CTM.
    pub ctm: Vec<u8>,
}

/// An SLF lattice for each piece that a recording was cut into.
pub struct Slf(Vec<Bulky<ByteBuf>>);

impl Slf {
    /// Writes them with an empty line between each two.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (number, lattice) in self.0.iter().enumerate() {
            out.write_all(if number > 0 { b"\n" } else { b"" })?;
            out.write_all(&lattice.get().map_err(io::Error::other)?)?;
        }
        Ok(())
    }
}

impl Tokenized {
    /// `name` is the utterance's name in the CTM.
    pub(crate) fn new(name: &str, input: &Input, pieces: Recognised) -> Result<Self> {
        let mut lattices = Vec::new();
        let keep_lattice = |piece: Result<DecodedPiece>| {
            let piece = piece?;
            let made = piece.likelihoods.as_ref().map(written_lattice).transpose();
            let made = made.map_err(|fault| Error::bad_file(input.path(), fault))?;
            if let Some(lattice) = made.as_ref().or(piece.slf.as_ref()) {
                lattices.push(Bulky::new(
                    shifted(lattice, piece.offset).into(),
                    lattice.len(),
                )?);
            }
            Ok::<_, Error>(piece)
        };
        let utterance = Utterance {
            speaker: None,
            key: Some(name.replace(char::is_whitespace, "_")),
            channel: input.selection.channel.clone(),
            line: 1,
            tokens: one_best(pieces.map(keep_lattice), input.path())?,
        };
        let mut ctm = Vec::new();
        write_ctm(&mut ctm, &utterance).map_err(|cause| Error::bad_file(input.path(), cause))?;
        let slf = (!lattices.is_empty()).then_some(Slf(lattices));
        Ok(Self { slf, ctm })
    }
}

fn written_lattice(likelihoods: &Likelihoods) -> Result<Vec<u8>, Fault> {
    let mut slf = Vec::new();
    loop_counts::lattice(likelihoods)?.write_slf(&mut slf)?;
    Ok(slf)
}

/// The lattice as the recogniser wrote it, with `offset` added to its nodes' times.
fn shifted(slf: &[u8], offset: f64) -> Vec<u8> {
    let mut out = Vec::with_capacity(slf.len());
    for field in slf.split_inclusive(u8::is_ascii_whitespace) {
        let (text, separator) = field.split_at(field.trim_ascii_end().len());
        let time = (text.strip_prefix(b"t="))
            .and_then(|time| str::from_utf8(time).ok()?.parse::<f64>().ok());
        match time {
            Some(time) if offset != 0.0 => out.extend(format!("t={:.4}", time + offset).bytes()),
            _ => out.extend(text),
        }
        out.extend(separator);
    }
    out
}
