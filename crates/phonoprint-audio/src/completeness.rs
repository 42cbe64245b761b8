//! Finding the truncation and holes that ffmpeg would play through without a word.

use std::io::{BufReader, Read, Seek, SeekFrom};
use std::collections::HashMap;

use crate::Problem;
use crate::format::Format;

const OGG_HEADER: usize = 27;
/// The flag of the first page of a stream.
const OGG_FIRST_PAGE: u8 = 2;

/// The identifier of the object in which ASF states the file's size, and where in it that is.
const ASF_PROPERTIES: &[u8] = b"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65";
const ASF_SIZE_AT: usize = 40;
const ASF_HEADER_SEARCHED: u64 = 1 << 20;

/// Refuses a file that lacks some of what its container promises.
pub(crate) fn check(mut file: impl Read + Seek, format: Format) -> Result<(), Problem> {
    let size = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    match format {
        Format::Ogg => check_ogg(BufReader::new(file), size),
        Format::Asf => check_asf(file, size),
        _ => Ok(()),
    }
}

/// Pages must be whole and numbered without gaps. Messaging apps often mark none as the last.
fn check_ogg(mut file: BufReader<impl Read + Seek>, size: u64) -> Result<(), Problem> {
    let mut last_pages: HashMap<u32, u32> = HashMap::new();
    let mut at = 0;
    while at < size {
        let mut header = [0; OGG_HEADER];
        file.read_exact(&mut header).map_err(|_| Problem::cut_short())?;
        if !header.starts_with(b"OggS") {
            return Err(Problem::Damaged(format!("no Ogg page starts at byte {at}")));
        }
        let number = |at: usize| u32::from_le_bytes(std::array::from_fn(|index| header[at + index]));
        let (flags, stream, page, segments) = (header[5], number(14), number(18), header[26]);
        let previous = last_pages.insert(stream, page);
        if flags & OGG_FIRST_PAGE == 0 && previous != page.checked_sub(1) {
            return Err(Problem::Damaged(format!("audio is lost before byte {at}")));
        }
        let mut lengths = vec![0; segments.into()];
        file.read_exact(&mut lengths).map_err(|_| Problem::cut_short())?;
        let body: u32 = lengths.iter().map(|&length| u32::from(length)).sum();
        file.seek_relative(body.into())?;
        at += (OGG_HEADER + lengths.len()) as u64 + u64::from(body);
    }
    if at > size {
        return Err(Problem::cut_short());
    }
    Ok(())
}

fn check_asf(file: impl Read, size: u64) -> Result<(), Problem> {
    let mut header = Vec::new();
    file.take(ASF_HEADER_SEARCHED).read_to_end(&mut header)?;
    let mut places = header.windows(ASF_PROPERTIES.len());
    let properties = places.position(|bytes| bytes == ASF_PROPERTIES);
    let stated = properties.and_then(|at| header.get(at + ASF_SIZE_AT..)?.first_chunk());
    if stated.is_some_and(|stated| u64::from_le_bytes(*stated) > size) {
        return Err(Problem::cut_short());
    }
    Ok(())
}
