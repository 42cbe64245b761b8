//! Trial lists and vectors for other tools.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use phonoprint_config::ModelSpec;
use phonoprint_corpus::{NpyWriter, escape_cell, write_pairs, write_side_list, write_svmlight_row};
use phonoprint_extract::{Cancellation, Error, Result, Side, Workspace};
use phonoprint_systems::{Context, ExportedVectors, Plan, exported_name};

use crate::batch::{Batch, present};
use crate::fitting::inner_trials;
use crate::{Experiment, Output};

/// A file's size is estimated from this many rows, and announced from this many megabytes.
const SIZED_FROM: usize = 8;
const LARGE_MEGABYTES: usize = 100;

/// How vectors are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VectorFormat {
    /// Sparse text, labelled with the speaker's number and commented with the side.
    Svmlight,
    /// A dense single-precision matrix.
    Npy,
}

/// The shape of the vectors that were written.
pub struct ExportSize {
    /// Their number.
    pub rows: usize,
    /// Their length.
    pub dimensions: usize,
}

/// A model as another system is asked for it. Sides go by their names.
struct ExportedModel {
    enrolment: Vec<String>,
    tests: BTreeSet<String>,
}

impl Experiment<'_> {
    /// Writes `enrolment.tsv` and `trials.tsv`: every trial that the named system, or any system,
    /// will ask another for. Returns the number of trials.
    pub fn export_trials(&self, system: Option<&str>, folder: &Path) -> Result<usize> {
        let plans = match system {
            Some(_) => &[Plan::new(self.config, self.config.system(system)?)][..],
            None => &self.plans,
        };
        let models = self.models_to_export(plans)?;
        let mut output = Output::new(folder);
        output.add("enrolment.tsv", |out| {
            write_pairs(out, models.iter().map(|(name, own)| (name, &own.enrolment)))
        });
        output.add("trials.tsv", |out| {
            write_pairs(out, models.iter().map(|(name, own)| (name, &own.tests)))
        });
        output.add_to_folder()?;
        Ok(models.values().map(|model| model.tests.len()).sum())
    }

    /// Writes every side's vector under the named system, or the only one, with the lists
    /// `sides.tsv` and `columns.tsv`. The system is fitted on all sides but those of `excluded_fold`.
    pub fn export_vectors(
        &self,
        system: Option<&str>,
        excluded_fold: Option<&str>,
        format: VectorFormat,
        folder: &Path,
        workspace: &Workspace,
    ) -> Result<ExportSize> {
        let mut chosen = self.config.system(system)?;
        // A fusion has no vectors of its own, so one that is only preferred stands for its first part.
        if let (None, ModelSpec::Fusion(fusion)) = (system, &chosen.model) {
            chosen = self
                .config
                .system(fusion.parts.first().map(String::as_str))?;
        }
        let plan = Plan::new(self.config, chosen);
        let Some(spec) = plan.spec.model.vectors() else {
            let problem = "it has no vectors; choose an SVM, cosine or PLDA system";
            return Err(Error::request(problem).within("system", &plan.spec.name));
        };
        let background = self.background_positions(excluded_fold)?;
        let extracted = self.extract(&plan.uncalibrated.needs(), workspace)?;
        let background = present(&extracted.sides, &background);
        let sides: Vec<Side> = extracted.sides.into_iter().flatten().collect();
        let context = Context::new(&[], workspace.cancellation());
        let vectors = ExportedVectors::new(spec, &background, &sides, &context)
            .map_err(|error| error.within("system", &plan.spec.name))?;

        warn_of_size(format, &vectors, &sides);

        let mut output = Output::new(folder);
        match format {
            VectorFormat::Npy => output.add("vectors.npy", |out| write_npy(out, &vectors, &sides)),
            VectorFormat::Svmlight => output.add("vectors.svmlight", |out| {
                write_svmlight(out, &vectors, &sides)
            }),
        }
        output.add("sides.tsv", |out| {
            write_side_list(out, sides.iter().map(|side| &*side.id))
        });
        output.add("columns.tsv", |out| {
            writeln!(out, "stream\tngram")?;
            for [stream, ngram] in vectors.names() {
                writeln!(out, "{}\t{}", escape_cell(&stream), escape_cell(&ngram))?;
            }
            Ok(())
        });
        output.add_to_folder()?;
        Ok(ExportSize {
            rows: sides.len(),
            dimensions: vectors.dimensions(),
        })
    }

    /// The models of the protocol's trials, and of those that a system makes inside each background.
    fn models_to_export(&self, plans: &[Plan]) -> Result<BTreeMap<String, ExportedModel>> {
        let batches = self.bare_batches()?;
        let context = Context::new(self.enrol_sides(), &Cancellation::default());
        let id = |side: &Side| side.id.clone();
        let mut models = BTreeMap::new();
        for plan in plans {
            let mut inner = Vec::new();
            for batch in &batches.rounds {
                inner.extend(inner_trials(plan, &batch.background, &context)?);
            }
            let blocks = batches.rounds.iter().flat_map(Batch::blocks);
            for trials in blocks.map(|block| block.trials).chain(inner) {
                for model in &trials.models {
                    let enrolment: Vec<String> = trials.enrolment(model).map(id).collect();
                    let exported = models.entry(exported_name(&trials, model));
                    let exported = exported.or_insert_with(|| ExportedModel {
                        enrolment: enrolment.clone(),
                        tests: BTreeSet::new(),
                    });
                    if exported.enrolment != enrolment {
                        let name = &model.name;
                        let message =
                            format!("model {name:?} has the name of a background side; rename it");
                        return Err(Error::config(message));
                    }
                    exported.tests.extend(trials.tests(model).map(id));
                }
            }
        }
        Ok(models)
    }
}

/// Says how large the vectors' file will be before it is written, if it is large. Some rows stand for all.
fn warn_of_size(format: VectorFormat, vectors: &ExportedVectors, sides: &[Side]) {
    let (some, mut text) = (&sides[..sides.len().min(SIZED_FROM)], Vec::new());
    let of_row = match format {
        VectorFormat::Npy => size_of::<f32>() * vectors.dimensions(),
        // A fault is reported when the file itself is written.
        VectorFormat::Svmlight => {
            write_svmlight(&mut text, vectors, some).map_or(0, |()| text.len() / some.len().max(1))
        }
    };
    let megabytes = of_row * sides.len() / 1_000_000;
    if megabytes >= LARGE_MEGABYTES {
        tracing::warn!(
            "the vectors will take about {megabytes} MB. Centring, NAP and WCCN fill in every zero, and the default \
             recipes use them; a system without them gives sparse rows, which the svmlight format keeps small"
        );
    }
}

fn write_npy(out: &mut dyn Write, vectors: &ExportedVectors, sides: &[Side]) -> io::Result<()> {
    let mut writer = NpyWriter::new(out, sides.len(), vectors.dimensions())?;
    for index in 0..sides.len() {
        writer.write_row(&vectors.row(index).map_err(io::Error::other)?)?;
    }
    writer.finish()
}

fn write_svmlight(
    out: &mut dyn Write,
    vectors: &ExportedVectors,
    sides: &[Side],
) -> io::Result<()> {
    let speakers: BTreeSet<&String> = sides.iter().map(|side| &side.speaker).collect();
    let labels: BTreeMap<&String, i64> = speakers.into_iter().zip(1..).collect();
    for (index, side) in sides.iter().enumerate() {
        let row = vectors.row(index).map_err(io::Error::other)?;
        let entries = row.into_iter().enumerate();
        write_svmlight_row(&mut *out, labels[&side.speaker], entries, Some(&side.id))?;
    }
    Ok(())
}
