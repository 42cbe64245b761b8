//! Turns scored trials into tables, plots and pages. It reads and writes no files.
//!
//! A [`Report`] takes [`ScoredTrials`] one result at a time and keeps only what it will show. It
//! gives a terminal table, and [`File`]s for the caller to write. An [`Audit`] does the same for
//! attacks on anonymised speech. An [`Explanation`] shows the evidence behind one score, a [`Case`] is
//! the report on one comparison, and a [`Validation`] says how good a store's ratios are. The same
//! input gives the same bytes at any thread count, and names stay text in every output.
//!
//! ```
//! use eval_metrics::Costs;
//! use phonoprint_report::{Provenance, Report, ScoredTrials};
//!
//! let scores = [2.0, 4.0, 5.0, 1.0, 3.0];
//! let is_target = [true, true, true, false, false];
//! let mut report = Report::new(Costs::default());
//! report.add(&ScoredTrials::new("svm", &scores, &is_target))?;
//!
//! assert!(report.table().contains("33.33"));
//! let files = report.files(&Provenance::default());
//! assert!(files.iter().any(|file| file.name == "report.html"));
//! # Ok::<(), phonoprint_report::Error>(())
//! ```

mod audit;
mod case;
mod curves;
mod description;
mod escaping;
mod evaluation;
mod evidence;
mod explain;
mod files;
mod grid;
mod html;
mod layout;
mod linking;
mod metrics;
mod names;
mod page;
mod paper;
mod picture;
mod plot;
mod provenance;
mod ratio;
mod report;
mod tables;
mod text;
mod textgrid;
mod trials;
mod turns;
mod validation;

pub use audit::{Audit, Exposure, Giveaway};
pub use case::{
    Case, CaseInput, CaseSample, Conclusion, ConditionMeasure, ExaminersText, Propositions,
    ReferenceRatio, ReferenceRatios, Role,
};
pub use description::{DescribedSample, Description, Example, PopulationValues, Recording};
pub use evidence::{EvidenceKind, Feature, FeatureGroup, GroupedEvidence, Place, Spread};
pub use explain::{Evidence, Explanation};
pub use files::File;
pub use linking::{Linking, Pair, Unrated};
pub use metrics::{Comparison, GroupMetrics, ResultMetrics, TopOne, TunedValues};
pub use names::SweptValue;
pub use phonoprint_corpus::{Occurrence, Skipped};
pub use provenance::Provenance;
pub use ratio::{in_numbers, in_words, interval_in_words};
pub use report::Report;
pub use text::printable;
pub use trials::{Error, Groups, ScoredTrials};
pub use turns::{turns_as_rttm, turns_as_textgrid};
pub use validation::{CaseValidation, Performance, RatedTrial, Validation, ValidationRow};
