//! Finding the truncation and holes that a decoder would play through without a word.
//!
//! ffmpeg 5.1 does not report an Ogg page that is cut or missing, and Symphonia steps over one whose
//! checksum is wrong. ffmpeg reports an ASF packet that is cut, but not a file that ends between two packets. Neither
//! `-err_detect` nor its warnings close these gaps.

use std::collections::HashMap;
use std::io::{BufReader, Read, Seek, SeekFrom};

use symphonia::core::checksum::Crc32;
use symphonia::core::io::Monitor;

use crate::Problem;
use crate::format::{Format, TRANSPORT_PACKET, TRANSPORT_SYNC};

const OGG_HEADER: usize = 27;
/// The flag of the first page of a stream.
const OGG_FIRST_PAGE: u8 = 2;
/// Where a page's checksum is. It is taken with zeros in its own place.
const OGG_CHECKSUM_AT: usize = 22;

/// The identifier of the object in which ASF states the file's size, and where in it that is.
const ASF_PROPERTIES: &[u8] = b"\xa1\xdc\xab\x8c\x47\xa9\xcf\x11\x8e\xe4\x00\xc0\x0c\x20\x53\x65";
const ASF_SIZE_AT: usize = 40;
const ASF_HEADER_SEARCHED: u64 = 1 << 20;

/// RF64 states its size later than any other format.
const LONGEST_SIZE_HEADER: u64 = 28;

/// Refuses a file that lacks some of what its container promises.
pub(crate) fn check(mut file: impl Read + Seek, format: Format) -> Result<(), Problem> {
    let size = file.seek(SeekFrom::End(0))?;
    file.rewind()?;
    match format {
        Format::Ogg => check_ogg(BufReader::new(file), size),
        Format::Transport { lead } => check_transport(BufReader::new(file), size, lead),
        Format::Asf => check_asf(file, size),
        _ => check_stated_size(file, size),
    }
}

/// Pages must be whole, sound and numbered without gaps. Messaging apps often mark none as the last.
fn check_ogg(mut file: impl Read, size: u64) -> Result<(), Problem> {
    let mut last_pages: HashMap<u32, u32> = HashMap::new();
    let mut at = 0;
    while at < size {
        let mut header = [0; OGG_HEADER];
        file.read_exact(&mut header)
            .map_err(|_| Problem::cut_short())?;
        if !header.starts_with(b"OggS") {
            return Err(Problem::Damaged(format!("no Ogg page starts at byte {at}")));
        }
        let number =
            |at: usize| u32::from_le_bytes(std::array::from_fn(|index| header[at + index]));
        let (flags, stream, page, segments) = (header[5], number(14), number(18), header[26]);
        let previous = last_pages.insert(stream, page);
        if flags & OGG_FIRST_PAGE == 0 && previous != page.checked_sub(1) {
            return Err(Problem::Damaged(format!("audio is lost before byte {at}")));
        }
        let mut lengths = vec![0; segments.into()];
        file.read_exact(&mut lengths)
            .map_err(|_| Problem::cut_short())?;
        let mut body = vec![0; lengths.iter().map(|&length| usize::from(length)).sum()];
        file.read_exact(&mut body)
            .map_err(|_| Problem::cut_short())?;
        let (stated, mut checksum) = (number(OGG_CHECKSUM_AT), Crc32::new(0));
        header[OGG_CHECKSUM_AT..][..size_of::<u32>()].fill(0);
        for bytes in [&header[..], &lengths, &body] {
            checksum.process_buf_bytes(bytes);
        }
        if checksum.crc() != stated {
            return Err(Problem::Damaged(format!(
                "the page at byte {at} has a wrong checksum"
            )));
        }
        at += (OGG_HEADER + lengths.len() + body.len()) as u64;
    }
    Ok(())
}

/// Judges the formats whose first bytes say how long the file is.
fn check_stated_size(file: impl Read, size: u64) -> Result<(), Problem> {
    let mut head = Vec::new();
    file.take(LONGEST_SIZE_HEADER).read_to_end(&mut head)?;
    // A last chunk may lack its byte of padding.
    if stated_size(&head).is_some_and(|stated| stated > size + 1) {
        return Err(Problem::cut_short());
    }
    Ok(())
}

/// `None` also where the field holds the stand-in of a writer that could not go back.
fn stated_size(head: &[u8]) -> Option<u64> {
    const CHUNK_HEADER: u64 = 8;
    let short = |at: usize, read: fn([u8; 4]) -> u32| {
        let value = read(*head.get(at..)?.first_chunk()?);
        (value != u32::MAX).then_some(u64::from(value))
    };
    let long = |at: usize| {
        let value = u64::from_le_bytes(*head.get(at..)?.first_chunk()?);
        (value < i64::MAX.unsigned_abs()).then_some(value)
    };
    match head.first_chunk()? {
        b"RIFF" => Some(CHUNK_HEADER + short(4, u32::from_le_bytes)?),
        b"RIFX" | b"FORM" => Some(CHUNK_HEADER + short(4, u32::from_be_bytes)?),
        b"RF64" | b"BW64" => Some(CHUNK_HEADER + long(20)?),
        b"riff" => long(16),
        b".snd" => Some(short(4, u32::from_be_bytes)? + short(8, u32::from_be_bytes)?),
        _ => None,
    }
}

/// Every packet must be whole and start with its mark.
fn check_transport(mut file: impl Read, size: u64, lead: usize) -> Result<(), Problem> {
    let mut packet = vec![0; lead + TRANSPORT_PACKET];
    for at in (0..size).step_by(packet.len()) {
        file.read_exact(&mut packet)
            .map_err(|_| Problem::cut_short())?;
        if packet[lead] != TRANSPORT_SYNC {
            return Err(Problem::Damaged(format!("no packet starts at byte {at}")));
        }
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
