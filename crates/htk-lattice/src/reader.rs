//! From bytes or a path to lattices.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use crate::detect::content_lines;
use crate::draft::Draft;
use crate::error::{Error, ErrorKind, check_limit, excerpt};
use crate::input::{CHUNK, Input};
use crate::limits::MAX_COLLECTED_BYTES;
use crate::{Format, Lattice, ReadOptions, kaldi, slf};

/// Every lattice in `bytes`, which may be gzipped. There is at least one.
pub fn parse(bytes: &[u8], options: &ReadOptions) -> Result<Vec<Lattice>, Error> {
    Reader::from_bytes(bytes, options)?.collect_bounded()
}

/// Every lattice in the file at `path`, which may be gzipped. There is at least one.
pub fn read(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Vec<Lattice>, Error> {
    Reader::open(path, options)?.collect_bounded()
}

/// Walks a file of any size one lattice at a time.
///
/// It goes on after a lattice that is well formed but unusable (cyclic, or with no path), and
/// stops after any other error.
pub struct Reader<'a> {
    input: Input<'a>,
    format: Format,
    options: ReadOptions,
    path: Option<PathBuf>,
    slf: slf::Parser,
    finished: bool,
}

impl Reader<'static> {
    /// Opens a file; errors will name it.
    pub fn open(path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| Error::from(ErrorKind::Io(error)));
        let reader =
            file.and_then(|file| Self::new(BufReader::with_capacity(CHUNK, file), options));
        Ok(Self {
            path: Some(path.to_owned()),
            ..reader.map_err(|error| error.in_file(path))?
        })
    }
}

impl<'a> Reader<'a> {
    /// Reads from a stream, such as standard input.
    pub fn new(source: impl BufRead + Send + 'a, options: &ReadOptions) -> Result<Self, Error> {
        let mut input = Input::new(source)?;
        if !(options.frame_shift > 0.0 && options.frame_shift < 1e6) {
            return Err(Error::malformed(
                "the frame shift must be a positive number of seconds, such as 0.01",
            ));
        }
        let whole_file = input.peek(CHUNK)?.len() < CHUNK;
        let format = match (
            Format::of_plain(input.buffered()),
            content_lines(input.buffered()).next(),
        ) {
            (Some(format @ (Format::Slf | Format::KaldiText | Format::KaldiBinary)), _) => format,
            (Some(format), _) => return Err(ErrorKind::Unsupported(format).into()),
            (None, Some(line)) => return Err(ErrorKind::UnknownFormat(excerpt(line)).into()),
            (None, None) if whole_file => return Err(ErrorKind::Empty.into()),
            (None, None) => {
                return Err(Error::malformed(
                    "the first 64 KiB hold only blanks and comments; remove them or check the path",
                ));
            }
        };
        Ok(Self {
            input,
            format,
            options: options.clone(),
            path: None,
            slf: slf::Parser::default(),
            finished: false,
        })
    }

    /// Reads from memory.
    pub fn from_bytes(bytes: &'a [u8], options: &ReadOptions) -> Result<Self, Error> {
        Self::new(bytes, options)
    }

    /// The format being read.
    pub fn format(&self) -> Format {
        self.format
    }

    fn next_draft(&mut self) -> Result<Option<Draft>, Error> {
        self.input.renew_allowance();
        match self.format {
            Format::KaldiText => kaldi::read_text(&mut self.input, &self.options),
            Format::KaldiBinary => kaldi::read_binary(&mut self.input, &self.options),
            _ => self.slf.read(&mut self.input, self.options.node_time),
        }
    }

    fn locate(&self, error: Error) -> Error {
        match &self.path {
            Some(path) => error.in_file(path),
            None => error,
        }
    }

    fn collect_bounded(mut self) -> Result<Vec<Lattice>, Error> {
        let (mut lattices, mut bytes) = (Vec::new(), 0);
        while let Some(lattice) = self.next().transpose()? {
            bytes += lattice.bytes();
            check_limit(bytes, MAX_COLLECTED_BYTES, "bytes of lattices in memory")
                .map_err(|error| self.locate(error))?;
            lattices.push(lattice);
        }
        Ok(lattices)
    }
}

impl Iterator for Reader<'_> {
    type Item = Result<Lattice, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.finished {
            return None;
        }
        let draft = self.next_draft();
        self.finished = !matches!(draft, Ok(Some(_)));
        let lattice = draft.transpose()?.and_then(|draft| {
            let name = draft.name.clone();
            draft
                .build()
                .map_err(|error| error.in_lattice(name.as_deref()))
        });
        Some(lattice.map_err(|error| self.locate(error)))
    }
}
