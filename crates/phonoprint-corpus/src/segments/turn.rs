//! The turns of a segment file, and the choice among them.

use crate::Span;

/// Which segments of a file are wanted. A choice is needed only where the file offers several.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SegmentChoice {
    /// The speaker in an RTTM file or in a list's `speaker` column. In a TextGrid it is the
    /// speaker of a tier, or else the text of intervals.
    pub speaker: Option<String>,
    /// The recording in an RTTM file or in a list's `recording` column.
    pub recording: Option<String>,
    /// The tier of a TextGrid, whose labelled intervals are the segments.
    pub tier: Option<String>,
}

/// A stretch of a recording in which one speaker talks.
#[derive(Debug, Clone, PartialEq)]
pub struct Turn {
    /// The recording's name, which is empty if it has none.
    pub recording: String,
    /// The speaker's, likewise.
    pub speaker: String,
    /// Its times, in seconds.
    pub segment: Span,
}
