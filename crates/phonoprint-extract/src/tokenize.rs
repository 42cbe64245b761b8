//! A recogniser's output in the forms that other tools read.

use phonoprint_corpus::{Utterance, write_ctm};
use phonoprint_tokenizers::DecodedPiece;

use crate::recognised::one_best;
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
        let lattices: Vec<Vec<u8>> = (pieces.iter())
            .filter_map(|piece| Some(shifted(piece.slf.as_ref()?, piece.offset)))
            .collect();
        let utterance = Utterance {
            speaker: None,
            key: Some(name.replace(char::is_whitespace, "_")),
            channel: input.selection.channel.clone(),
            line: 1,
            tokens: one_best(pieces, input.path())?,
        };
        let mut ctm = Vec::new();
        write_ctm(&mut ctm, &utterance).map_err(|cause| Error::bad_file(input.path(), cause))?;
        let slf = (!lattices.is_empty()).then(|| lattices.join(&b'\n'));
        Ok(Self { slf, ctm })
    }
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
