//! NIST SPHERE: a text header, then interleaved samples.

use std::io::{Read, Seek, SeekFrom};
use std::str::FromStr;
use std::sync::{Arc, Mutex};

use symphonia::core::io::MediaSource;

use crate::Problem;
use crate::coding::Coding;
use crate::level::Peaks;
use crate::raw::RawSamples;
use crate::source::Shape;

/// The longest header that is read, in bytes. Nearly all have 1,024.
const LONGEST_HEADER: usize = 64 * 1024;

pub(crate) fn open(mut file: Box<dyn MediaSource>) -> Result<RawSamples, Problem> {
    let mut bytes = Vec::new();
    let mut head = file.by_ref().take(LONGEST_HEADER as u64);
    head.read_to_end(&mut bytes)?;
    let header = header(&bytes)?;
    let text = String::from_utf8_lossy(header);
    let Some((lines, _)) = text.split_once("end_head") else {
        return Err(damaged("has no end_head"));
    };
    let fields = Fields(lines);
    let (coding, shape) = (fields.coding()?, fields.shape()?);
    let stated_frames = fields.number("sample_count")?;
    if matches!(bytes[header.len()..], [b'a', b'j', b'k', b'g', 0..=3, ..]) {
        let coding = "though its header does not say so";
        return Err(Problem::Shorten(coding.to_owned()));
    }
    let start = header.len() as u64;
    let frame_bytes = (shape.channels * coding.width()) as u64;
    let present = file.seek(SeekFrom::End(0))?.saturating_sub(start) / frame_bytes;
    let frames = match stated_frames {
        None | Some(0) => present,
        Some(stated) if stated <= present => stated,
        // Some telephone corpora count the samples of both channels together.
        Some(stated) if stated == present * shape.channels as u64 => present,
        Some(_) => {
            let at = shape.seconds(present);
            return Err(Problem::Truncated { at });
        }
    };
    Ok(RawSamples {
        file: Arc::new(Mutex::new(file)),
        start,
        coding,
        shape,
        frames,
        position: 0,
        peaks: Peaks::default(),
    })
}

/// The part of a file's first bytes that is its header, which starts by stating its own length.
fn header(bytes: &[u8]) -> Result<&[u8], Problem> {
    let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(32)]);
    let mut words = opening.split_ascii_whitespace();
    if words.next() != Some("NIST_1A") {
        return Err(Problem::NotAudio);
    }
    words
        .next()
        .and_then(|length| bytes.get(..length.parse().ok()?))
        .ok_or_else(|| damaged("is cut short, or its length is wrong"))
}

/// Lines of the form `name -type value`.
struct Fields<'a>(&'a str);

impl Fields<'_> {
    fn text(&self, name: &str) -> Option<String> {
        self.0.lines().find_map(|line| {
            let mut words = line.split_ascii_whitespace();
            (words.next()? == name).then(|| words.skip(1).collect::<String>().to_ascii_lowercase())
        })
    }

    fn number<T: FromStr>(&self, name: &str) -> Result<Option<T>, Problem> {
        let parsed = self.text(name).map(|text| text.parse()).transpose();
        parsed.map_err(|_| damaged(&format!("has a bad {name}")))
    }

    fn shape(&self) -> Result<Shape, Problem> {
        let rate: Option<f64> = self.number("sample_rate")?;
        let rate = rate.ok_or_else(|| damaged("has no sample_rate"))?.round() as u32;
        let shape = Shape::checked(rate, self.number("channel_count")?.unwrap_or(1))?;
        if shape.channels > 1 && self.text("channels_interleaved").as_deref() == Some("false") {
            let what = "SPHERE with channels not interleaved";
            return Err(Problem::Unusable(what.to_owned()));
        }
        Ok(shape)
    }

    fn coding(&self) -> Result<Coding, Problem> {
        let coding = self.text("sample_coding").unwrap_or("pcm".to_owned());
        let order = self.text("sample_byte_format").unwrap_or_default();
        if coding.contains("shorten") {
            return Err(Problem::Shorten(coding));
        }
        let width = self.number::<usize>("sample_n_bytes")?;
        let pcm = |width, big_endian| Ok(Coding::Pcm { width, big_endian });
        match (coding.as_str(), width, order.as_str()) {
            ("ulaw" | "mu-law", None | Some(1), _) => Ok(Coding::MuLaw),
            ("pcm", Some(1), "mu-law") => Ok(Coding::MuLaw),
            ("alaw" | "a-law", None | Some(1), _) => Ok(Coding::ALaw),
            ("pcm", None, _) => Err(damaged("has no sample_n_bytes")),
            ("pcm", Some(2..=4), "") => Err(damaged("has no sample_byte_format")),
            ("pcm", Some(1), _) => pcm(1, false),
            ("pcm", Some(bytes @ 2..=4), "01" | "012" | "0123") => pcm(bytes, false),
            ("pcm", Some(bytes @ 2..=4), "10" | "210" | "3210") => pcm(bytes, true),
            _ => Err(Problem::Unusable(format!(
                "SPHERE coded as {coding:?} in {} bytes with byte format {order:?}",
                width.unwrap_or(1)
            ))),
        }
    }
}

fn damaged(fault: &str) -> Problem {
    Problem::Damaged(format!("its SPHERE header {fault}"))
}
