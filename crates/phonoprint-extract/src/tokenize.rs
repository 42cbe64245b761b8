//! A recogniser's output in the forms that other tools read.

use phonoprint_corpus::{Utterance, write_ctm};
use phonoprint_tokenizers::DecodedPiece;

use crate::sources::recognised::one_best;
use crate::sources::recogniser::Recogniser;
use crate::{Error, Input, Result, Stream, Workspace};

/// What was recognised in one recording. All times are the recording's.
pub struct Tokenized {
    /// One SLF lattice for each piece that the recording was cut into, if the recogniser makes lattices.
    pub slf: Option<Vec<u8>>,
    /// The 1-best as CTM.
    pub ctm: Vec<u8>,
}

impl Stream {
    /// Decodes the named inputs in parallel, ready for [`tokenized`](Self::tokenized).
    pub fn decode(&self, inputs: &[(String, Input)], workspace: &Workspace) -> Result<()> {
        let inputs: Vec<&Input> = inputs.iter().map(|(_, input)| input).collect();
        inputs
            .iter()
            .try_for_each(|input| input.files().map(drop))?;
        self.own_recogniser()?
            .decode_all(&self.name, &inputs, workspace, false)
    }

    /// What this stream's recogniser makes of one recording, under the utterance name `name`.
    pub fn tokenized(&self, name: &str, input: &Input, workspace: &Workspace) -> Result<Tokenized> {
        tokenized(
            name,
            input,
            self.own_recogniser()?.pieces(input, workspace)?,
        )
    }

    fn own_recogniser(&self) -> Result<&Recogniser> {
        let lacking = || {
            Error::setup(format!(
                "stream {:?} has no recogniser; choose one that makes tokens from `audio`",
                self.name
            ))
        };
        self.source.recogniser().ok_or_else(lacking)
    }
}

fn tokenized(name: &str, input: &Input, pieces: Vec<DecodedPiece>) -> Result<Tokenized> {
    let lattices: Vec<Vec<u8>> = pieces
        .iter()
        .filter_map(|piece| Some(shifted(piece.slf.as_ref()?, piece.offset)))
        .collect();
    let key = Some(name.replace(char::is_whitespace, "_"));
    let utterance = Utterance {
        key,
        channel: input.channel.clone(),
        line: 1,
        tokens: one_best(pieces, &input.path)?,
    };
    let mut ctm = Vec::new();
    write_ctm(&mut ctm, &utterance).map_err(|cause| Error::in_file(&input.path, cause))?;
    Ok(Tokenized {
        slf: (!lattices.is_empty()).then(|| lattices.join(&b'\n')),
        ctm,
    })
}

/// The lattice as the recogniser wrote it, with `offset` added to its nodes' times.
fn shifted(slf: &[u8], offset: f64) -> Vec<u8> {
    if offset == 0.0 {
        return slf.to_vec();
    }
    let field = |field: &[u8]| {
        let time = str::from_utf8(field)
            .ok()
            .and_then(|field| field.strip_prefix("t=")?.trim_end().parse::<f64>().ok());
        time.map_or(field.to_vec(), |time| {
            [
                format!("t={:.4}", time + offset).as_bytes(),
                &field[field.trim_ascii_end().len()..],
            ]
            .concat()
        })
    };
    slf.split_inclusive(u8::is_ascii_whitespace)
        .flat_map(field)
        .collect()
}
