//! Syllables from a sequence of phones.

use crate::phones::Segment;

/// A gap between phones longer than this, in seconds, is a pause.
const MAX_GAP: f64 = 0.025;

/// Where a syllable's parts lie, in seconds.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Bounds {
    pub start: f64,
    pub vowel_start: f64,
    pub vowel_end: f64,
    pub end: f64,
    /// The pause that follows, if there is one and speech resumes.
    pub pause: Option<f64>,
}

/// One syllable per vowel, never across a pause.
///
/// Consonants between two vowels are shared evenly, an odd one going to the later vowel. That needs no
/// knowledge of the language, and a decoder's phones obey no phonotactics anyway.
pub(crate) fn syllabify(segments: &[Segment]) -> Vec<Bounds> {
    let mut syllables = Vec::new();
    let mut stretches = segments
        .chunk_by(|a, b| b.start - a.end <= MAX_GAP)
        .peekable();
    while let Some(stretch) = stretches.next() {
        let vowels: Vec<usize> = (0..stretch.len())
            .filter(|&i| stretch[i].sound.is_vowel())
            .collect();
        let mut first = 0;
        for (n, &vowel) in vowels.iter().enumerate() {
            let following = vowels.get(n + 1);
            let last = following.map_or(stretch.len() - 1, |next| vowel + (next - vowel - 1) / 2);
            let resumes = stretches.peek().filter(|_| following.is_none());
            syllables.push(Bounds {
                start: stretch[first].start,
                vowel_start: stretch[vowel].start,
                vowel_end: stretch[vowel].end,
                end: stretch[last].end.max(stretch[vowel].end),
                pause: resumes.map(|next| next[0].start - stretch[last].end),
            });
            first = last + 1;
        }
    }
    syllables
}
