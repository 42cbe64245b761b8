//! A buffered, bounded view of plain or gzipped bytes.

use std::io::{self, BufRead, Read};

use flate2::bufread::MultiGzDecoder;

use crate::error::{Error, ErrorKind, Result, check_limit};
use crate::limits::{MAX_LATTICE_BYTES, MAX_LINE_BYTES, MAX_LINES};

/// How much is read at a time, and how far format detection looks.
pub(crate) const CHUNK: usize = 1 << 16;
/// The first two bytes of gzip data.
pub(crate) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

pub(crate) struct Input<'a> {
    /// `None` once everything is in the buffer.
    source: Option<Box<dyn Read + Send + 'a>>,
    gzip: bool,
    buffer: Vec<u8>,
    position: usize,
    /// Bytes read since [`Input::renew_allowance`].
    spent: usize,
    /// The line at which the allowance was renewed.
    first_line: usize,
    /// Lines consumed so far.
    pub line: usize,
}

impl<'a> Input<'a> {
    pub fn new(mut source: impl BufRead + Send + 'a) -> Result<Self> {
        let mut magic = Vec::new();
        source
            .by_ref()
            .take(2)
            .read_to_end(&mut magic)
            .map_err(ErrorKind::Io)?;
        let gzip = magic == GZIP_MAGIC;
        let source = io::Cursor::new(magic).chain(source);
        let source: Box<dyn Read + Send> = if gzip {
            Box::new(MultiGzDecoder::new(source))
        } else {
            Box::new(source)
        };
        let mut input = Self {
            source: Some(source),
            gzip,
            buffer: Vec::new(),
            position: 0,
            spent: 0,
            first_line: 0,
            line: 0,
        };
        input.refill()?;
        if input.buffered().starts_with("\u{feff}".as_bytes()) {
            input.consume(3);
        }
        Ok(input)
    }

    /// Starts the counts towards [`MAX_LATTICE_BYTES`] and [`MAX_LINES`] again.
    pub fn renew_allowance(&mut self) {
        (self.spent, self.first_line) = (0, self.line);
    }

    /// The bytes at hand, which may stop in the middle of a line.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.position..]
    }

    #[inline]
    pub fn consume(&mut self, bytes: usize) {
        self.position += bytes;
    }

    /// The next line without its LF, CRLF or CR, left in place; and its length with them.
    pub fn peek_line(&mut self) -> Result<Option<(&[u8], usize)>> {
        loop {
            let bytes = self.buffered();
            let end = memchr::memchr2(b'\n', b'\r', bytes).unwrap_or(bytes.len());
            check_limit(end, MAX_LINE_BYTES, "bytes in a line")
                .map_err(|error| error.at_line(self.line + 1))?;
            if end + 1 < bytes.len() || self.source.is_none() {
                let length = bytes
                    .len()
                    .min(end + 1 + usize::from(bytes[end..].starts_with(b"\r\n")));
                return Ok((length > 0).then(|| (&self.buffered()[..end], length)));
            }
            self.refill()?;
        }
    }

    /// Moves past the line that [`Input::peek_line`] gave this length for.
    pub fn consume_line(&mut self, length: usize) {
        self.position += length;
        self.line += 1;
    }

    /// The next line, without white space at either end.
    pub fn next_line(&mut self) -> Result<Option<&[u8]>> {
        let Some((_, length)) = self.peek_line()? else {
            return Ok(None);
        };
        self.consume_line(length);
        Ok(Some(
            self.buffer[self.position - length..self.position].trim_ascii(),
        ))
    }

    /// At least `count` bytes, left in place, or all that remain.
    pub fn peek(&mut self, count: usize) -> Result<&[u8]> {
        while self.buffered().len() < count && self.source.is_some() {
            self.refill()?;
        }
        Ok(self.buffered())
    }

    /// Exactly `N` bytes.
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let bytes = *self.peek(N)?.first_chunk().ok_or_else(truncated)?;
        self.consume(N);
        Ok(bytes)
    }

    pub fn skip(&mut self, mut count: usize) -> Result<()> {
        while count > 0 {
            let step = self.peek(1)?.len().min(count);
            if step == 0 {
                return Err(truncated());
            }
            self.consume(step);
            count -= step;
        }
        Ok(())
    }

    fn refill(&mut self) -> Result<()> {
        let Some(source) = &mut self.source else {
            return Ok(());
        };
        self.buffer.drain(..self.position);
        self.position = 0;
        let kept = self.buffer.len();
        self.buffer.resize(kept + CHUNK, 0);
        let mut read = 0;
        while read < CHUNK {
            match source.read(&mut self.buffer[kept + read..]) {
                Ok(0) => {
                    self.source = None;
                    break;
                }
                Ok(bytes) => read += bytes,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if self.gzip && error.raw_os_error().is_none() => {
                    return Err(ErrorKind::Gzip(error).into());
                }
                Err(error) => return Err(ErrorKind::Io(error).into()),
            }
        }
        self.buffer.truncate(kept + read);
        self.spent += read;
        check_limit(self.line - self.first_line, MAX_LINES, "lines in a lattice")?;
        check_limit(
            self.spent,
            MAX_LATTICE_BYTES,
            "decompressed bytes in a lattice",
        )
    }
}

fn truncated() -> Error {
    Error::malformed("the file is truncated in the middle of a lattice; copy or write it again")
}
