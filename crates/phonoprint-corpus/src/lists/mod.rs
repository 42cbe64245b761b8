//! Background, enrolment and trial lists, keys and score files.

mod columns;
mod infer;
mod join;
mod scores;
mod sides;
mod trials;
mod write;

pub use scores::{
    LabelledScores, Scores, parse_labelled_scores, parse_scores, read_labelled_scores, read_scores,
};
pub use sides::{
    Enrolment, ListedSide, parse_enrolments, parse_side_list, read_enrolments, read_side_list,
};
pub use trials::{Trial, Trials, parse_trials, read_trials};
pub use write::{ScoreWriter, TrialWriter, write_enrolments, write_side_list};
