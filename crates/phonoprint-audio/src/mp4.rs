//! Which part of an MP4 track is to be played. Symphonia decodes all of it, the encoder's delay too.

use std::io::{Read, Seek, SeekFrom};

use crate::Problem;

/// The index of a day of audio is smaller than this.
const LARGEST_INDEX: u64 = 64 << 20;

/// A box starts with its length and four letters. A length of 1 is followed by a longer one.
const BOX_HEADER: usize = 8;
const LONG_BOX_HEADER: usize = 16;

/// The speed of an edit that is played as recorded, in 65,536ths.
const NORMAL_SPEED: u64 = 0x1_0000;

/// The part of a track to play, in seconds.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Edit {
    pub skip: f64,
    pub length: Option<f64>,
    /// Frames to skip that Apple's encoders state in a tag instead.
    pub priming: u64,
}

/// Reads the edit list of a file with one track, and checks that no box is cut short.
///
/// Symphonia and ffmpeg both take some cuts in a file of fragments for its proper end.
pub(crate) fn read_edit(file: &mut (impl Read + Seek)) -> Result<Edit, Problem> {
    let size = file.seek(SeekFrom::End(0))?;
    let (mut at, mut index) = (0, Vec::new());
    while at < size {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(at))?;
        file.take(LONG_BOX_HEADER as u64).read_to_end(&mut bytes)?;
        // Some phones append bytes of their own, which are no box.
        let Some(header) = Header::parse(&bytes, size - at) else {
            break;
        };
        if header.length > size - at {
            if [b"mdat", b"moov", b"moof"].contains(&&header.name) {
                return Err(Problem::cut_short());
            }
            break;
        }
        if &header.name == b"moov" && index.is_empty() {
            let length = header.length - header.size as u64;
            if length > LARGEST_INDEX {
                return Err(Problem::unsupported("so long an MP4 file"));
            }
            file.seek(SeekFrom::Start(at + header.size as u64))?;
            file.take(length).read_to_end(&mut index)?;
        }
        at += header.length;
    }
    file.rewind()?;
    let Some(list) = find(&index, &[b"trak", b"edts", b"elst"]) else {
        return Ok(Edit {
            priming: apple_priming(&index).unwrap_or(0),
            ..Edit::default()
        });
    };
    single_edit(&index, list).ok_or_else(|| Problem::unsupported("an edited MP4 file"))
}

/// `None` unless the list has one edit, which plays a stretch of the track at normal speed.
fn single_edit(index: &[u8], list: &[u8]) -> Option<Edit> {
    let width = field_width(list)?;
    let count = number(list, 4, 4)?;
    let length = number(list, 8, width)?;
    let start = number(list, 8 + width, width)?;
    let speed = number(list, 8 + 2 * width, 4)?;
    let is_pause = start >> (8 * width - 1) == 1;
    if count != 1 || is_pause || speed != NORMAL_SPEED {
        return None;
    }
    let movie_scale = ticks_a_second(find(index, &[b"mvhd"])?)?;
    let track_scale = ticks_a_second(find(index, &[b"trak", b"mdia", b"mdhd"])?)?;
    Some(Edit {
        skip: start as f64 / track_scale,
        // A file in fragments does not know its length yet.
        length: (length > 0).then_some(length as f64 / movie_scale),
        priming: 0,
    })
}

/// The time scale follows the version, and the times of creation and change.
fn ticks_a_second(header: &[u8]) -> Option<f64> {
    let scale = number(header, 4 + 2 * field_width(header)?, 4)?;
    (scale > 0).then_some(scale as f64)
}

/// Times take eight bytes in version 1 of a box, and four in version 0.
fn field_width(content: &[u8]) -> Option<usize> {
    Some(if *content.first()? == 1 { 8 } else { 4 })
}

/// The second hexadecimal number in the text of the tag `iTunSMPB`.
fn apple_priming(index: &[u8]) -> Option<u64> {
    const NAME: &[u8] = b"iTunSMPB";
    const TYPE_AND_LOCALE: usize = 8;
    let tags = find(index, &[b"udta"])?;
    let at = tags.windows(NAME.len()).position(|bytes| bytes == NAME)?;
    let text = find(&tags[at + NAME.len()..], &[b"data"])?.get(TYPE_AND_LOCALE..)?;
    let field = str::from_utf8(text).ok()?.split_whitespace().nth(1)?;
    u32::from_str_radix(field, 16).ok().map(u64::from)
}

/// The content of the first box at this path of names.
fn find<'a>(mut boxes: &'a [u8], path: &[&[u8; 4]]) -> Option<&'a [u8]> {
    let Some((name, deeper)) = path.split_first() else {
        return Some(boxes);
    };
    loop {
        let header = Header::parse(boxes, boxes.len() as u64)?;
        let (whole, rest) = boxes.split_at_checked(header.length.try_into().ok()?)?;
        if &header.name == *name {
            return find(&whole[header.size..], deeper);
        }
        boxes = rest;
    }
}

struct Header {
    name: [u8; 4],
    /// The bytes of the header itself.
    size: usize,
    /// The bytes of the box, with its header.
    length: u64,
}

impl Header {
    fn parse(bytes: &[u8], remaining: u64) -> Option<Self> {
        let name = *bytes.get(4..)?.first_chunk()?;
        let (size, length) = match number(bytes, 0, 4)? {
            0 => (BOX_HEADER, remaining),
            1 => (LONG_BOX_HEADER, number(bytes, BOX_HEADER, 8)?),
            length => (BOX_HEADER, length),
        };
        (length >= size as u64).then_some(Self { name, size, length })
    }
}

fn number(bytes: &[u8], at: usize, width: usize) -> Option<u64> {
    let append = |value: u64, byte: &u8| (value << 8) | u64::from(*byte);
    Some(bytes.get(at..at + width)?.iter().fold(0, append))
}
