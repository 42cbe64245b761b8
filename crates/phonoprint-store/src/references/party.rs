//! Whether a reference is a party to the case, that is, the speaker of one of its samples.
//!
//! Some strangers sound as alike as one speaker does on two days, so this cannot always be told. A party who is missed
//! only lowers the ratio. So a clear match is refused, and a doubtful one gets a note.

use phonoprint_error::{Error, ErrorKind};
use phonoprint_extract::ContentHashes;
use score_fusion::PanelCase;

use super::layer::References;

/// A reference gets a note if their ratio against a sample is this many times the number of references. The limit grows
/// with that number because more references give more chances of a lookalike.
const DOUBTFUL: f64 = 12.5;
/// The case is refused if that ratio is this many times the number of references.
const CLEAR: f64 = 100.0;

/// How well one reference matches one sample.
struct Match<'a> {
    reference: &'a str,
    content: &'a ContentHashes,
    /// 0 for the known speech and 1 for the questioned.
    sample: usize,
    /// The ratio over the number of references, against this sample and against the other.
    strength: f64,
    other_strength: f64,
}

impl Match<'_> {
    fn role(&self) -> &'static str {
        ["known", "questioned"][self.sample]
    }
}

fn matches<'a>(references: &'a References, case: &PanelCase) -> Vec<Match<'a>> {
    let mut all = Vec::new();
    for (stored, llrs) in references.each_with_llrs(case) {
        let strengths = llrs.map(|llr| llr.exp() / references.len() as f64);
        all.extend([0, 1].map(|sample| Match {
            reference: &stored.side.name,
            content: &stored.hashes,
            sample,
            strength: strengths[sample],
            other_strength: strengths[1 - sample],
        }));
    }
    all
}

/// Why there is no ratio, if a reference seems to be the speaker of either sample, which have these `hashes`.
pub(crate) fn check_parties(
    references: &References,
    case: &PanelCase,
    hashes: [&ContentHashes; 2],
) -> Option<Error> {
    let is_party = |own: &Match| {
        own.content.is_among(hashes[own.sample])
            || own.strength >= CLEAR
            || own.strength >= DOUBTFUL && own.other_strength >= 1.0
    };
    let party = matches(references, case).into_iter().find(is_party)?;
    let reason = format!(
        "the reference {:?} seems to be the speaker of the {} speech; put someone else in their place",
        party.reference,
        party.role()
    );
    Some(Error::new(ErrorKind::Refused, reason))
}

/// A note on each reference who may be the speaker of a sample.
pub(crate) fn doubts(references: &References, case: &PanelCase) -> Vec<String> {
    let note = |own: Match| {
        format!(
            "The reference {:?} is unusually like the {} speech. Make sure that they are another person, or replace them.",
            own.reference,
            own.role()
        )
    };
    matches(references, case)
        .into_iter()
        .filter(|own| own.strength >= DOUBTFUL)
        .map(note)
        .collect()
}
