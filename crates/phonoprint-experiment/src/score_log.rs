//! A run's scores in the order that they came, in a file that has no name.

use std::io;
use std::ops::Range;

use phonoprint_extract::{Error, Result};
use positioned_io::{RandomAccessFile, ReadAt, WriteAt};

const SCORE_BYTES: usize = size_of::<f64>();

pub(crate) struct ScoreLog {
    file: RandomAccessFile,
    bytes: u64,
}

/// Where one model's scores are in the log.
pub(crate) type Place = Range<u64>;

impl ScoreLog {
    pub fn new() -> Result<Self> {
        let file = tempfile::tempfile().and_then(RandomAccessFile::try_new);
        Ok(Self {
            file: file.map_err(no_room)?,
            bytes: 0,
        })
    }

    pub fn append(&mut self, scores: &[f64]) -> Result<Place> {
        let bytes = Vec::from_iter(scores.iter().flat_map(|score| score.to_ne_bytes()));
        let start = self.bytes;
        self.file.write_all_at(start, &bytes).map_err(no_room)?;
        self.bytes += bytes.len() as u64;
        Ok(start..self.bytes)
    }

    pub fn read(&self, place: &Place) -> Result<Vec<f64>> {
        let mut bytes = vec![0; (place.end - place.start) as usize];
        self.file
            .read_exact_at(place.start, &mut bytes)
            .map_err(no_room)?;
        let scores = bytes.as_chunks::<SCORE_BYTES>().0.iter();
        Ok(scores.map(|&score| f64::from_ne_bytes(score)).collect())
    }
}

fn no_room(cause: io::Error) -> Error {
    let folder = std::env::temp_dir();
    Error::setup(format!(
        "cannot keep scores in {}: {cause}; set TMPDIR to a folder with room",
        folder.display()
    ))
}
