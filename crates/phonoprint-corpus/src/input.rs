//! From a file to text: gzip, decoding and lines.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::MultiGzDecoder;

use crate::error::{Place, SPLIT, WRONG_FILE, check_limit};
use crate::limits::{
    GZIP_ALLOWANCE_BYTES, MAX_GZIP_RATIO, MAX_LINE_BYTES, MAX_STREAMED_BYTES, MAX_WHOLE_FILE_BYTES,
};
use crate::{DataFile, Error, Result};

const BUFFER_BYTES: usize = 1 << 16;

/// A whole file, decompressed if it is gzipped.
pub fn read_bytes(file: impl Into<DataFile>) -> Result<Vec<u8>> {
    with_file(file, Input::bytes)
}

/// A whole text file, decoded as by [`decode_text`].
pub fn read_text(file: impl Into<DataFile>) -> Result<String> {
    with_file(file, Input::text)
}

/// Text from UTF-8, or from UTF-16 with a byte-order mark, plain or gzipped.
///
/// The mark is dropped and every line end (CRLF, CR or LF) becomes LF.
pub fn decode_text(bytes: &[u8]) -> Result<String> {
    Input::new(bytes)?.text()
}

/// Runs a parser on a file and puts the file's name in its errors.
pub(crate) fn with_file<T>(
    file: impl Into<DataFile>,
    parse: impl FnOnce(Input<'static>) -> Result<T>,
) -> Result<T> {
    let file = file.into();
    let input = file.open().map_err(Error::reading).and_then(Input::new);
    input.and_then(parse).in_file(file.path())
}

/// A stream of decompressed bytes.
pub(crate) struct Input<'a>(pub Box<dyn Read + 'a>);

impl<'a> Input<'a> {
    pub fn new(source: impl Read + 'a) -> Result<Self> {
        let mut input = Self(Box::new(source));
        if input.starts_with(b"\x1f\x8b")? {
            let compressed = BufReader::with_capacity(BUFFER_BYTES, input.0).take(u64::MAX);
            input.0 = Box::new(Gunzip {
                decoder: MultiGzDecoder::new(compressed),
                produced: 0,
            });
        }
        Ok(input)
    }

    /// Looks at the first bytes without consuming them.
    pub fn starts_with(&mut self, magic: &[u8]) -> Result<bool> {
        Ok(self.head(magic.len())? == magic)
    }

    /// Up to so many of the first bytes, which are not consumed.
    pub fn head(&mut self, most: usize) -> Result<Vec<u8>> {
        let mut head = Vec::new();
        let mut start = self.0.by_ref().take(most as u64);
        start.read_to_end(&mut head).map_err(Error::reading)?;
        let rest = std::mem::replace(&mut self.0, Box::new(io::empty()));
        self.0 = Box::new(io::Cursor::new(head.clone()).chain(rest));
        Ok(head)
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        read_whole(self.0)
    }

    pub fn text(self) -> Result<String> {
        let mut bytes = self.unchecked_text()?;
        unify_line_ends(&mut bytes, &mut false);
        check_text(bytes, 0)
    }

    /// The whole text as UTF-8, but with any bytes of another encoding left as they are.
    pub fn unchecked_text(self) -> Result<Vec<u8>> {
        read_whole(self.decoded())
    }

    pub fn lines(self) -> Lines<'a> {
        Lines {
            reader: BufReader::with_capacity(BUFFER_BYTES, self.decoded()),
            block: String::new(),
            position: 0,
            partial: Vec::new(),
            after_return: false,
            bytes_read: 0,
            number: 0,
        }
    }

    /// The one place where bytes are decoded. Invalid UTF-8 passes through, to be reported by line.
    fn decoded(self) -> Box<dyn Read + 'a> {
        let mut decoder = DecodeReaderBytesBuilder::new();
        Box::new(decoder.utf8_passthru(true).strip_bom(true).build(self.0))
    }
}

/// Decompression that stops once the output is out of all proportion to the input.
struct Gunzip<R> {
    decoder: MultiGzDecoder<io::Take<R>>,
    produced: u64,
}

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.decoder.read(buffer)?;
        self.produced += count as u64;
        let consumed = u64::MAX - self.decoder.get_ref().limit();
        if self.produced > GZIP_ALLOWANCE_BYTES + consumed * MAX_GZIP_RATIO {
            return Err(io::Error::other(Error::new(
                format!("the gzip data expands over the limit of {MAX_GZIP_RATIO} times its size"),
                "if the file is sound, decompress it first",
            )));
        }
        Ok(count)
    }
}

/// Lines of text, read a block at a time.
pub(crate) struct Lines<'a> {
    reader: BufReader<Box<dyn Read + 'a>>,
    /// Whole lines, of which those from `position` on are still to come.
    block: String,
    position: usize,
    /// The start of the line that follows the block.
    partial: Vec<u8>,
    after_return: bool,
    bytes_read: u64,
    number: usize,
}

impl Lines<'_> {
    /// The next line's number and its text without the line end.
    pub fn next_line(&mut self) -> Result<Option<(usize, &str)>> {
        if self.position >= self.block.len() {
            self.read_block()?;
            if self.block.is_empty() {
                return Ok(None);
            }
        }
        let rest = &self.block[self.position..];
        let length = memchr::memchr(b'\n', rest.as_bytes()).unwrap_or(rest.len());
        self.position += length + 1;
        self.number += 1;
        Ok(Some((self.number, &rest[..length])))
    }

    fn read_block(&mut self) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.partial);
        loop {
            let mut chunk = self.reader.fill_buf().map_err(Error::reading)?.to_vec();
            if chunk.is_empty() {
                break;
            }
            self.reader.consume(chunk.len());
            self.bytes_read += chunk.len() as u64;
            check_limit(self.bytes_read, MAX_STREAMED_BYTES, "bytes", SPLIT)?;
            unify_line_ends(&mut chunk, &mut self.after_return);
            if let Some(last) = memchr::memrchr(b'\n', &chunk) {
                self.partial = chunk.split_off(last + 1);
                bytes.append(&mut chunk);
                break;
            }
            bytes.append(&mut chunk);
            check_limit(bytes.len(), MAX_LINE_BYTES, "bytes in a line", WRONG_FILE)
                .at_line(self.number + 1)?;
        }
        self.block = check_text(bytes, self.number)?;
        self.position = 0;
        Ok(())
    }
}

/// The lines of a text that are not blank, trimmed, with their numbers.
pub(crate) fn filled_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = (1..).zip(text.lines().map(str::trim));
    lines.filter(|(_, line)| !line.is_empty())
}

fn read_whole(reader: impl Read) -> Result<Vec<u8>> {
    let mut reader = reader.take(MAX_WHOLE_FILE_BYTES);
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).map_err(Error::reading)?;
    let beyond = reader.into_inner().read(&mut [0]).map_err(Error::reading)?;
    let length = (bytes.len() + beyond) as u64;
    check_limit(length, MAX_WHOLE_FILE_BYTES, "bytes", SPLIT)?;
    Ok(bytes)
}

/// Turns CRLF and CR into LF. `after_return` carries a CR at the end of one chunk to the next.
fn unify_line_ends(bytes: &mut Vec<u8>, after_return: &mut bool) {
    if *after_return || memchr::memchr(b'\r', bytes).is_some() {
        bytes.retain_mut(|byte| {
            let keep = !(*after_return && *byte == b'\n');
            *after_return = *byte == b'\r';
            if *after_return {
                *byte = b'\n';
            }
            keep
        });
    }
}

fn check_text(bytes: Vec<u8>, lines_before: usize) -> Result<String> {
    let line_after = |bytes: &[u8]| lines_before + 1 + memchr::memchr_iter(b'\n', bytes).count();
    if let Some(offset) = memchr::memchr(0, &bytes) {
        let cause = "the file holds binary data, not text";
        let error = Error::new(cause, "save or export it as UTF-8 text");
        return Err(error.at_line(line_after(&bytes[..offset])));
    }
    String::from_utf8(bytes).map_err(|error| {
        let line = line_after(&error.as_bytes()[..error.utf8_error().valid_up_to()]);
        let remedy = "save the file with the encoding UTF-8";
        Error::new("the text is not UTF-8", remedy).at_line(line)
    })
}
