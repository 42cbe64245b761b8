//! Trial lists and vectors for other tools.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::path::Path;

use phonoprint_corpus::{
    NpyWriter, TrialWriter, escape_cell, write_enrolments, write_side_list, write_svmlight_row,
};
use phonoprint_extract::{OutsideScores, Side, Workspace};
use phonoprint_systems::{ExportedVectors, Plan};

use crate::{Error, Experiment, Output, Result};

/// How vectors are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VectorFormat {
    /// Sparse text, labelled with the speaker's number and commented with the side.
    Svmlight,
    /// A dense single-precision matrix.
    Npy,
}

impl Experiment {
    /// Writes `enrolment.tsv` and `trials.tsv`: every trial that `plans` will ask another system for.
    /// Returns the number of trials.
    pub fn export_trials(&self, plans: &[&Plan], folder: &Path) -> Result<usize> {
        let batches = self.batches(&self.bare_sides())?;
        let mut models: BTreeMap<String, (Vec<String>, BTreeSet<String>)> = BTreeMap::new();
        for plan in plans {
            for trials in self.needed_trials(plan, &batches)? {
                for model in &trials.models {
                    let enrolment: Vec<String> = trials
                        .enrolment(model)
                        .map(|side| side.id.clone())
                        .collect();
                    let name =
                        OutsideScores::model_name(&model.name, &enrolment[0], enrolment.len());
                    let (known, tests) = models
                        .entry(name)
                        .or_insert_with(|| (enrolment.clone(), BTreeSet::new()));
                    if *known != enrolment {
                        return Err(Error::Invalid(format!(
                            "model {:?} has the name of a background side; rename it",
                            model.name
                        )));
                    }
                    tests.extend(
                        model
                            .tests
                            .iter()
                            .map(|&test| trials.sides[test].id.clone()),
                    );
                }
            }
        }
        let mut output = Output::new(folder);
        output.add("enrolment.tsv", |out| {
            write_enrolments(
                out,
                models
                    .iter()
                    .flat_map(|(name, model)| model.0.iter().map(move |side| (&**name, &**side))),
            )
        });
        output.add("trials.tsv", |out| {
            let mut writer = TrialWriter::new(out, false)?;
            models.iter().try_for_each(|(name, model)| {
                model
                    .1
                    .iter()
                    .try_for_each(|side| writer.write(name, side, None))
            })
        });
        output.add_to_folder()?;
        Ok(models.values().map(|model| model.1.len()).sum())
    }

    /// Writes every side's vector under `plan`, fitted without `excluded_fold`, with the lists
    /// `sides.tsv` and `columns.tsv`. Returns the numbers of rows and columns.
    pub fn export_vectors(
        &self,
        plan: &Plan,
        excluded_fold: Option<&str>,
        format: VectorFormat,
        folder: &Path,
        workspace: &Workspace,
    ) -> Result<(usize, usize)> {
        let no_vectors = || {
            Error::in_system(&plan.name)("it has no vectors; choose an SVM, cosine or PLDA system")
        };
        let recipe = plan.uncalibrated.vectors().ok_or_else(no_vectors)?;
        let background = self.background(excluded_fold)?;
        let extracted = self.extract(&self.design.used(), &plan.needs(), workspace)?;
        let background: Vec<Side> = background
            .iter()
            .filter_map(|&side| extracted.sides[side].clone())
            .collect();
        let sides: Vec<Side> = extracted.sides.into_iter().flatten().collect();
        let vectors = recipe
            .export(&background, &sides)
            .map_err(Error::in_system(&plan.name))?;

        let mut output = Output::new(folder);
        let name = if format == VectorFormat::Npy {
            "vectors.npy"
        } else {
            "vectors.svmlight"
        };
        output.add(name, |out| write_vectors(out, format, &vectors, &sides));
        output.add("sides.tsv", |out| {
            write_side_list(out, sides.iter().map(|side| &*side.id))
        });
        output.add("columns.tsv", |out| {
            writeln!(out, "stream\tngram")?;
            let names = vectors.names().unwrap_or_default();
            names.iter().try_for_each(|(stream, ngram)| {
                writeln!(out, "{}\t{}", escape_cell(stream), escape_cell(ngram))
            })
        });
        output.add_to_folder()?;
        Ok((sides.len(), vectors.dimensions()))
    }
}

fn write_vectors(
    out: &mut dyn Write,
    format: VectorFormat,
    vectors: &ExportedVectors,
    sides: &[Side],
) -> io::Result<()> {
    let row = |index| vectors.row(index).map_err(io::Error::other);
    if format == VectorFormat::Npy {
        let mut writer = NpyWriter::new(out, sides.len(), vectors.dimensions())?;
        (0..sides.len()).try_for_each(|index| writer.write_row(&row(index)?))?;
        return writer.finish();
    }
    let labels: BTreeMap<&str, i64> = sides
        .iter()
        .map(|side| &*side.speaker)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .zip(1..)
        .collect();
    sides.iter().enumerate().try_for_each(|(index, side)| {
        write_svmlight_row(
            &mut *out,
            labels[&*side.speaker],
            row(index)?.into_iter().enumerate(),
            Some(&side.id),
        )
    })
}
