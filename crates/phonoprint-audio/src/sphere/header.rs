//! The text header of a NIST SPHERE file.

use std::str::FromStr;

use crate::Problem;
use crate::source::check_shape;

/// The longest SPHERE header that is read, in bytes. Nearly all have 1,024.
pub const MAX_SPHERE_HEADER: usize = 64 * 1024;

/// What a SPHERE header says about the samples that follow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SphereHeader {
    /// Where the samples start, in bytes.
    pub length: usize,
    /// Samples a second.
    pub rate: u32,
    /// The number of interleaved channels.
    pub channels: usize,
    /// Samples in each channel, if stated.
    pub frames: Option<u64>,
    /// How a sample is stored.
    pub coding: SphereCoding,
}

/// How a SPHERE file stores a sample.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SphereCoding {
    /// A signed integer.
    Pcm {
        /// Its width, from 1 to 4.
        bytes: usize,
        /// Whether the most significant byte comes first.
        big_endian: bool,
    },
    /// G.711 μ-law.
    MuLaw,
    /// G.711 A-law.
    ALaw,
}

impl SphereHeader {
    /// Parses the start of a file. Bytes past the header are ignored.
    pub fn parse(bytes: &[u8]) -> Result<Self, Problem> {
        let opening = String::from_utf8_lossy(&bytes[..bytes.len().min(32)]);
        let mut words = opening.split_ascii_whitespace();
        if words.next() != Some("NIST_1A") {
            return Err(Problem::NotAudio);
        }
        let header = words
            .next()
            .and_then(|length| length.parse().ok())
            .filter(|length| *length <= MAX_SPHERE_HEADER)
            .and_then(|length| bytes.get(..length))
            .ok_or_else(|| damaged("is cut short, or its length is wrong"))?;
        let text = String::from_utf8_lossy(header);
        let Some((lines, _)) = text.split_once("end_head") else {
            return Err(damaged("has no end_head"));
        };
        let fields = Fields(lines);

        let coding = fields.coding()?;
        let rate: Option<f64> = fields.number("sample_rate")?;
        let rate = rate.ok_or_else(|| damaged("has no sample_rate"))?.round() as u32;
        let channels = fields.number("channel_count")?.unwrap_or(1);
        check_shape(rate, channels)?;
        if channels > 1 && fields.text("channels_interleaved").as_deref() == Some("false") {
            let what = "SPHERE with channels not interleaved";
            return Err(Problem::Unusable(what.to_owned()));
        }
        let frames = fields.number("sample_count")?.filter(|&frames| frames > 0);
        Ok(Self {
            length: header.len(),
            rate,
            channels,
            frames,
            coding,
        })
    }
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

    fn coding(&self) -> Result<SphereCoding, Problem> {
        let coding = self.text("sample_coding").unwrap_or("pcm".to_owned());
        let order = self.text("sample_byte_format").unwrap_or_default();
        if coding.contains("shorten") {
            return Err(Problem::Shorten(coding));
        }
        let width = self.number::<usize>("sample_n_bytes")?;
        let pcm = |bytes, big_endian| Ok(SphereCoding::Pcm { bytes, big_endian });
        match (coding.as_str(), width, order.as_str()) {
            ("ulaw" | "mu-law", None | Some(1), _) => Ok(SphereCoding::MuLaw),
            ("pcm", Some(1), "mu-law") => Ok(SphereCoding::MuLaw),
            ("alaw" | "a-law", None | Some(1), _) => Ok(SphereCoding::ALaw),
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
