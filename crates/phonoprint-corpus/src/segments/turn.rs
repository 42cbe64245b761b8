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

pub(super) struct Turn {
    pub recording: String,
    pub speaker: String,
    pub segment: Span,
}
