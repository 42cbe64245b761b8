//! Background, enrolment, trial and case lists, keys and score files.

mod cases;
mod columns;
mod infer;
mod join;
mod read;
mod scale;
mod sides;
mod speakers;
mod trials;
mod write;

pub use cases::{CaseFile, ListedCase, read_cases};
pub use read::{read_labelled_scores, read_scores, read_trials};
pub use scale::RatioScale;
pub use sides::{Enrolment, ListedSide, read_enrolments, read_side_list};
pub use speakers::read_speakers;
pub use trials::{LabelledScores, ScoreFile, Trial, TrialList};
pub use write::{IdCell, ScoreWriter, TrialWriter, write_pairs, write_side_list};
