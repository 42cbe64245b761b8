//! A recogniser's output in the forms that other tools read.

use phone_loop::Likelihoods;
use phonoprint_corpus::{Utterance, write_ctm};
use phonoprint_tokenizers::DecodedPiece;

use super::recognised::one_best;
use crate::tokens::counting::Fault;
use crate::tokens::loop_counts;
use crate::{Error, Input, Result};

/// What was recognised in one recording. All times are the recording's.
pub struct Tokenized {
    /// An SLF lattice for each piece that the recording was cut into, if the recogniser makes them.
    pub slf: Option<Vec<u8>>,
    /// The 1-best as CTM.
    pub ctm: Vec<u8>,
}

impl Tokenized {
    /// `name` is the utterance's name in the CTM.
    pub(crate) fn new(name: &str, input: &Input, pieces: Vec<DecodedPiece>) -> Result<Self> {
        let mut slf = Vec::new();
        for piece in &pieces {
            let made = piece.likelihoods.as_ref().map(written_lattice).transpose();
            let made = made.map_err(|fault| Error::bad_file(input.path(), fault))?;
            if let Some(lattice) = made.as_ref().or(piece.slf.as_ref()) {
                slf.extend((!slf.is_empty()).then_some(b'\n'));
                slf.extend(shifted(lattice, piece.offset));
            }
        }
        let utterance = Utterance {
            speaker: None,
            key: Some(name.replace(char::is_whitespace, "_")),
            channel: input.selection.channel.clone(),
            line: 1,
            tokens: one_best(pieces, input.path())?,
        };
        let mut ctm = Vec::new();
        write_ctm(&mut ctm, &utterance).map_err(|cause| Error::bad_file(input.path(), cause))?;
        let slf = (!slf.is_empty()).then_some(slf);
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
