//! The `[protocol]` table: which trials are run, and how they are judged.

use std::path::{Path, PathBuf};

use eval_metrics::Costs;
use phonoprint_settings::{Key, Kind, Result, Section};

const ENROL_SIDES: Key = Key::new(
    "enrol_sides",
    Kind::List(&Kind::Integer(1, 4096)),
    "The jackknife's numbers of enrolment sides, each giving one result. Default `[1]`.",
);
const FOLDS: Key = Key::new(
    "folds",
    Kind::Integer(2, 100_000),
    "How many folds the speakers are dealt into if the manifest has no `fold` column. Default 2.",
);
const BACKGROUND: Key = Key::new(
    "background",
    Kind::Text,
    "With `trials`: a list of the background's sides. Default: every side of every speaker who is in no trial.",
);
const ENROLMENT: Key = Key::new(
    "enrolment",
    Kind::Text,
    "With `trials`: a list of each model's sides. Without it, a model is the side that it is named after.",
);
const TRIALS: Key = Key::new(
    "trials",
    Kind::Text,
    "A trial list or key, which replaces the jackknife.",
);
const KEY: Key = Key::new(
    "key",
    Kind::Text,
    "With `trials`: the labels, if the trial list has none. Without labels there are scores but no metrics.",
);
const P_TARGET: Key = Key::new(
    "p_target",
    Kind::Positive(0.999_999),
    "The target prior of the detection cost. Default 0.01.",
);
const C_MISS: Key = Key::new("c_miss", Kind::POSITIVE, "The cost of a miss. Default 10.");
const C_FA: Key = Key::new(
    "c_fa",
    Kind::POSITIVE,
    "The cost of a false alarm. Default 1.",
);

pub(crate) const KEYS: &[Key] = &[
    ENROL_SIDES,
    FOLDS,
    TRIALS,
    KEY,
    ENROLMENT,
    BACKGROUND,
    P_TARGET,
    C_MISS,
    C_FA,
];

/// Which trials are run, and how they are judged.
#[derive(Debug, Clone)]
pub struct Protocol {
    /// Where the trials come from.
    pub design: Design,
    /// The prior and costs of the detection cost.
    pub costs: Costs,
}

/// Where the trials come from.
#[derive(Debug, Clone)]
pub enum Design {
    /// Each fold in turn against the others.
    Jackknife {
        /// The enrolment sizes, ascending.
        enrol_sides: Vec<usize>,
        /// How many folds to make if the manifest has none.
        folds: usize,
    },
    /// Lists, as NIST and Kaldi give them.
    Lists {
        /// The trials, with or without labels.
        trials: PathBuf,
        /// Their labels.
        key: Option<PathBuf>,
        /// Each model's sides.
        enrolment: Option<PathBuf>,
        /// The background's sides.
        background: Option<PathBuf>,
    },
}

impl Protocol {
    pub(crate) fn read(section: &mut Section, root: &Path) -> Result<Self> {
        let has_trials = section.has(&TRIALS) || section.has(&KEY);
        let mut path = |key: &Key| Ok(section.optional::<String>(key)?.map(|path| root.join(path)));
        let design = if has_trials {
            let key = path(&KEY)?;
            let trials = path(&TRIALS)?.or(key.clone()).unwrap_or_default();
            Design::Lists {
                trials,
                key,
                enrolment: path(&ENROLMENT)?,
                background: path(&BACKGROUND)?,
            }
        } else {
            let mut enrol_sides: Vec<usize> = section.or(&ENROL_SIDES, vec![1])?;
            enrol_sides.sort_unstable();
            enrol_sides.dedup();
            if enrol_sides.is_empty() {
                return Err(section.error(ENROL_SIDES.name, "is empty; list one size or more"));
            }
            Design::Jackknife {
                enrol_sides,
                folds: section.or(&FOLDS, 2)?,
            }
        };
        let usual = Costs::default();
        let costs = Costs::new(
            section.or(&P_TARGET, usual.p_target())?,
            section.or(&C_MISS, usual.c_miss())?,
            section.or(&C_FA, usual.c_fa())?,
        );
        Ok(Self {
            design,
            costs: costs.map_err(|error| {
                section.error(P_TARGET.name, format!("cannot be used: {error}"))
            })?,
        })
    }
}
