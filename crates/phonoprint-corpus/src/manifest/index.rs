//! Finds the side that a list means by a name.

use rustc_hash::FxHashMap;

use super::records::Manifest;

/// How the names of recordings end, in lower case.
pub const AUDIO_ENDINGS: &[&str] = &[
    "wav", "flac", "ogg", "oga", "mp3", "sph", "m4a", "aac", "opus", "amr", "awb", "3gp", "3ga",
    "aif", "aiff", "aifc", "caf", "au", "w64", "rf64", "wv", "mp2", "ac3", "dss", "wma", "mka",
    "mp4", "m4v", "mov", "mkv", "webm", "avi", "wmv", "asf", "flv", "mpg", "mpeg", "mts", "m2ts",
];

/// Looks up a manifest's sides by the names that enrolment and trial lists use.
#[derive(Debug, Clone)]
pub struct SideIndex<'a>(FxHashMap<&'a str, usize>);

impl<'a> SideIndex<'a> {
    /// Indexes the sides of a manifest.
    pub fn new(manifest: &'a Manifest) -> Self {
        let ids = manifest.sides.iter().map(|side| side.identity.id.as_str());
        Self(ids.zip(0..).collect())
    }

    /// The position in [`Manifest::sides`] of the side called `name`.
    ///
    /// Failing an exact match, an audio extension is dropped and a NIST channel respelt:
    /// `abcd.sph:B` finds `abcd:B`, `abcd-B`, `abcd_B` or `abcdB`, with the letter in either case.
    /// A name without a channel means channel A, and channel A also finds the bare `abcd`.
    pub fn find(&self, name: &str) -> Option<usize> {
        if let Some(&index) = self.0.get(name) {
            return Some(index);
        }
        let (file, stated) = match name.rsplit_once(':') {
            Some((file, "B" | "b")) => (file, Some("B")),
            Some((file, "A" | "a")) => (file, Some("A")),
            _ => (name, None),
        };
        let stem = match file.rsplit_once('.') {
            Some((stem, ending)) if AUDIO_ENDINGS.contains(&&*ending.to_lowercase()) => stem,
            _ => file,
        };
        let bare = self.0.get(stem).copied();
        match stated {
            // Without a stated channel, `sid` must not find `sida`.
            None => bare.or_else(|| self.with_channel(stem, &[":", "-", "_"], "A")),
            Some(channel) => {
                let found = self.with_channel(stem, &[":", "-", "_", ""], channel);
                found.or(bare.filter(|_| channel == "A"))
            }
        }
    }

    fn with_channel(&self, stem: &str, joiners: &[&str], channel: &str) -> Option<usize> {
        let letters = [channel, &channel.to_lowercase()];
        let spell = |joiner| letters.map(|letter| format!("{stem}{joiner}{letter}"));
        let mut spellings = joiners.iter().flat_map(spell);
        spellings.find_map(|id| self.0.get(id.as_str()).copied())
    }
}
