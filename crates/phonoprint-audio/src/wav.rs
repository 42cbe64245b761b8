//! Mending the lengths in a WAV header, which writers that cannot go back leave unset.

use std::io::{self, Read, Seek, SeekFrom};

use symphonia::core::io::MediaSource;

use crate::Problem;

/// A chunk starts with four letters and its length.
const CHUNK_HEADER: u64 = 8;
const RIFF_LENGTH_AT: u64 = 4;
const FIRST_CHUNK_AT: u64 = 12;

/// The file with true lengths in place of unset ones. A stated length of the samples stands, so
/// that truncation still shows.
pub(crate) fn mend(mut file: Box<dyn MediaSource>) -> Result<Box<dyn MediaSource>, Problem> {
    let size = file.seek(SeekFrom::End(0))?;
    let mut fields = Vec::new();
    if let Some(data) = find_data(&mut file, size)? {
        let start = data.at + CHUNK_HEADER;
        // The usual stand-ins are nothing, a length near 2 GiB, and the greatest.
        let is_stand_in = matches!(data.length, 0 | 0x7fff_0000..=0x8000_1000 | 0xffff_ff00..);
        let following = Chunk::read(&mut file, data.end(), size)?;
        let is_followed = following.is_some_and(|next| next.is_plausible(size));
        let length = match is_stand_in && !is_followed {
            true => size - start,
            false => data.length.into(),
        };
        // Without a length that fits, Symphonia refuses the file and ffmpeg reads it to its end.
        let fitted = |length: u64| u32::try_from(length).ok();
        let whole = fitted(data.at + length.next_multiple_of(2));
        fields.push(Field {
            at: RIFF_LENGTH_AT,
            value: whole.unwrap_or(0),
        });
        fields.push(Field {
            at: data.at + RIFF_LENGTH_AT,
            value: fitted(length).unwrap_or(data.length),
        });
    }
    file.rewind()?;
    Ok(Box::new(Mended {
        file,
        fields,
        position: 0,
    }))
}

fn find_data(file: &mut Box<dyn MediaSource>, size: u64) -> io::Result<Option<Chunk>> {
    let mut at = FIRST_CHUNK_AT;
    while let Some(chunk) = Chunk::read(file, at, size)? {
        if &chunk.name == b"data" {
            return Ok(Some(chunk));
        }
        at = chunk.end();
    }
    Ok(None)
}

struct Chunk {
    at: u64,
    name: [u8; 4],
    length: u32,
}

impl Chunk {
    fn read(file: &mut Box<dyn MediaSource>, at: u64, size: u64) -> io::Result<Option<Self>> {
        if at + CHUNK_HEADER > size {
            return Ok(None);
        }
        let (mut name, mut length) = ([0; 4], [0; 4]);
        file.seek(SeekFrom::Start(at))?;
        file.read_exact(&mut name)?;
        file.read_exact(&mut length)?;
        let length = u32::from_le_bytes(length);
        Ok(Some(Self { at, name, length }))
    }

    fn end(&self) -> u64 {
        self.at + CHUNK_HEADER + u64::from(self.length).next_multiple_of(2)
    }

    /// Whether these bytes are a chunk rather than samples. A last chunk may lack its padding.
    fn is_plausible(&self, size: u64) -> bool {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || b" _".contains(byte);
        self.name.iter().all(is_letter) && self.end() <= size + 1
    }
}

/// A number that is read in place of the file's own.
struct Field {
    at: u64,
    value: u32,
}

struct Mended {
    file: Box<dyn MediaSource>,
    fields: Vec<Field>,
    position: u64,
}

impl Read for Mended {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        let covered = self.position..self.position + count as u64;
        for field in &self.fields {
            for (at, byte) in (field.at..).zip(field.value.to_le_bytes()) {
                if covered.contains(&at) {
                    buffer[(at - covered.start) as usize] = byte;
                }
            }
        }
        self.position = covered.end;
        Ok(count)
    }
}

impl Seek for Mended {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}

impl MediaSource for Mended {
    fn is_seekable(&self) -> bool {
        self.file.is_seekable()
    }

    fn byte_len(&self) -> Option<u64> {
        self.file.byte_len()
    }
}
