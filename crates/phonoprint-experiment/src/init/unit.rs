//! Whether the transcripts that `init` has found are of words or of phones.

use std::path::Path;

use itertools::Itertools;
use phonoprint_corpus::{DataFile, Manifest, PathPattern};
use phonoprint_extract::{CountOptions, are_words, count_files};

use super::found::FoundStream;

/// The keys of the formats that may hold either.
const OF_EITHER: [&str; 4] = ["ctm", "textgrid", "labels", "text"];
/// This many files are enough to look at.
const MOST_FILES: usize = 100;

/// There is no answer if the tokens do not show it. A file that cannot be read without more keys shows nothing,
/// and `check` will name it.
pub(super) fn has_words(stream: &FoundStream, manifest: &Manifest, root: &Path) -> Option<bool> {
    if !OF_EITHER.contains(&stream.key) {
        return None;
    }
    let pattern = PathPattern::new(&stream.pattern, manifest).ok()?;
    let paths = manifest.utterances().flat_map(|own| pattern.fill(own));
    let paths = paths.unique().collect_vec();
    let options = CountOptions {
        order: 1,
        ..CountOptions::default()
    };
    let chosen = paths
        .iter()
        .step_by(paths.len().div_ceil(MOST_FILES).max(1));
    let counts = chosen.flat_map(|path| count_files(&[DataFile::at(root.join(path))], &options));
    let counts = counts.collect_vec();
    let unigrams = counts.iter().flat_map(|own| own.of_order(1));
    are_words(unigrams.filter_map(|(ngram, count)| Some((ngram.tokens().next()?, count))))
}
