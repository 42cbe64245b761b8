//! Background, enrolment and trial lists, keys and score files.

mod columns;
mod infer;
mod join;
mod read;
mod sides;
mod trials;
mod write;

pub use read::{LabelledScores, ScoreFile, read_labelled_scores, read_scores, read_trials};
pub use sides::{Enrolment, ListedSide, read_enrolments, read_side_list};
pub use trials::{Trial, TrialList};
pub use write::{ScoreWriter, TrialWriter, write_enrolments, write_side_list};
