//! Finds the side that a list means by a name.

use rustc_hash::FxHashMap;

use super::Manifest;

const AUDIO_EXTENSIONS: [&str; 6] = [".sph", ".wav", ".flac", ".ogg", ".mp3", ".m4a"];

/// Looks up a manifest's sides by the names that enrolment and trial lists use.
#[derive(Debug, Clone)]
pub struct SideIndex<'a>(FxHashMap<&'a str, usize>);

impl<'a> SideIndex<'a> {
    /// Indexes the sides of a manifest.
    pub fn new(manifest: &'a Manifest) -> Self {
        Self(
            manifest
                .sides
                .iter()
                .map(|side| side.identity.id.as_str())
                .zip(0..)
                .collect(),
        )
    }

    /// The position in [`Manifest::sides`] of the side called `name`.
    ///
    /// Failing an exact match, an audio extension is dropped and a NIST channel respelt:
    /// `abcd.sph:B` finds `abcd:B`, `abcd-B`, `abcd_B` or `abcdB`, with the letter in either case.
    /// A name without a channel means channel A, and channel A also finds the bare `abcd`.
    pub fn find(&self, name: &str) -> Option<usize> {
        let exact = |id: &str| self.0.get(id).copied();
        exact(name).or_else(|| {
            let (file, channels) = match name.rsplit_once(':') {
                Some((file, "B" | "b")) => (file, ["B", "b"]),
                Some((file, "A" | "a")) => (file, ["A", "a"]),
                _ => (name, ["A", "a"]),
            };
            let stem = AUDIO_EXTENSIONS
                .iter()
                .find_map(|extension| file.strip_suffix(extension))
                .unwrap_or(file);
            // Without a stated channel, `sid` must not find `sida`.
            let joiners = if file == name {
                &[":", "-", "_"][..]
            } else {
                &[":", "-", "_", ""]
            };
            let spellings = joiners
                .iter()
                .flat_map(|joiner| channels.map(|channel| format!("{stem}{joiner}{channel}")));
            let bare = || exact(stem).filter(|_| channels[0] == "A");
            let with_channel = || spellings.clone().find_map(|id| exact(&id));
            if file == name {
                bare().or_else(with_channel)
            } else {
                with_channel().or_else(bare)
            }
        })
    }
}
