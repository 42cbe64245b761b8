//! The interface that all recognisers share.

use std::sync::Arc;

use phone_loop::PhoneLoop;
use phonoprint_audio::{Clip, MIN_PIECE_LIMIT, Piece};

use crate::error::Failure;
use crate::{DecodedPiece, Error};

/// A recogniser, ready to be called from any number of threads.
pub trait Tokenizer: Send + Sync {
    /// A digest of all that decides the output besides the request: settings, the content of model
    /// files and the program. Where those files lie does not matter.
    fn fingerprint(&self) -> &str;

    /// Decodes a batch and returns one result for each request, in order.
    ///
    /// Start-up costs are shared, but a result does not depend on the rest of the batch, and one
    /// bad clip does not fail the others. Audio is held a piece at a time; results are held whole.
    fn decode(&self, batch: &[Request]) -> Vec<Decoded>;

    /// The pieces that [`decode`](Self::decode) gives for one clip. The phone loop makes each only when it
    /// is asked for, so that a long recording is never held whole.
    fn decode_gradually(&self, request: &Request) -> Decoding<'_> {
        one_by_one(self.decode(std::slice::from_ref(request)).remove(0))
    }

    /// The loop that its pieces' likelihoods are of, if it gives those.
    fn phone_loop(&self) -> Option<&Arc<PhoneLoop>> {
        None
    }
}

/// The pieces of one clip in order of time, or an error that names its file.
pub type Decoded = Result<Vec<DecodedPiece>, Error>;

/// The pieces of one clip in order of time. An error ends them.
pub type Decoding<'a> = Box<dyn Iterator<Item = Result<DecodedPiece, Error>> + 'a>;

/// Hands out the pieces of a clip that is decoded already.
pub fn one_by_one(decoded: Decoded) -> Decoding<'static> {
    match decoded {
        Ok(pieces) => Box::new(pieces.into_iter().map(Ok)),
        Err(error) => Box::new(std::iter::once(Err(error))),
    }
}

/// A clip to decode.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// The audio.
    pub clip: Clip,
    /// What is said in it. Only forced alignment reads this, and it recognises the words itself
    /// when there is none.
    pub transcript: Option<String>,
}

impl Request {
    /// A clip without a transcript.
    pub fn new(clip: Clip) -> Self {
        Self {
            clip,
            transcript: None,
        }
    }
}

/// Checks a `max_seconds` setting against the longest piece that a recogniser can take.
pub(crate) fn check_max_seconds(seconds: f64, longest: f64) -> Result<(), Error> {
    if (MIN_PIECE_LIMIT..=longest).contains(&seconds) {
        return Ok(());
    }
    Err(Error::Settings(format!(
        "max_seconds is {seconds}; it must be from {MIN_PIECE_LIMIT} to {longest}"
    )))
}

/// Decodes a clip with a recogniser that takes one piece at a time.
pub(crate) fn decode_each_piece<'a>(
    Request { clip, .. }: &Request,
    rate: u32,
    max_seconds: f64,
    recognise: impl Fn(&Piece) -> Result<DecodedPiece, Failure> + 'a,
) -> Decoding<'a> {
    let path = clip.file.path().to_owned();
    let decode = move |piece: Result<Piece, phonoprint_audio::Error>| {
        recognise(&piece?).map_err(|failure| Error::recogniser(&path, failure))
    };
    match clip.pieces(rate, max_seconds) {
        Ok(pieces) => Box::new(pieces.map(decode)),
        Err(error) => one_by_one(Err(error.into())),
    }
}
