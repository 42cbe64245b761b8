//! Files that a user hands over as one side, outside any manifest.

use std::collections::BTreeMap;

use crate::{
    Error, Extractor, Identity, Input, Marks, Needs, Occurrence, Result, Side, SideInputs,
    StreamInputs, Streams, View, Workspace, list_some,
};

/// One side's files, by stream.
#[derive(Debug, Clone, Default)]
pub struct Material(pub BTreeMap<String, Vec<Input>>);

impl Material {
    /// The files' names, for showing.
    pub fn name(&self) -> String {
        let mut names: Vec<String> = Vec::new();
        for name in self.0.values().flatten().map(Input::name) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names.join(", ")
    }

    /// Extracts the side. Nothing is skipped: every file must exist and be usable.
    pub fn extract(
        &self,
        streams: &Streams,
        needs: &Needs,
        workspace: &Workspace,
    ) -> Result<(Side, Marks)> {
        let missing: Vec<Error> = self
            .0
            .values()
            .flatten()
            .filter_map(|input| input.files().err())
            .collect();
        if !missing.is_empty() {
            return Err(Error::Missing(format!(
                "check the paths of the files:{}",
                list_some(&missing)
            )));
        }
        let own = |(name, inputs): (&String, &Vec<Input>)| {
            (
                name.clone(),
                StreamInputs {
                    inputs: inputs.clone(),
                    as_test: None,
                },
            )
        };
        let side = SideInputs {
            identity: Identity {
                id: self.name(),
                ..Identity::default()
            },
            streams: self.0.iter().map(own).collect(),
        };
        let mut extracted = Extractor {
            streams,
            needs,
            workspace,
            skips_bad_files: false,
        }
        .extract(&[side])?;
        match (extracted.sides.pop().flatten(), extracted.marks.pop()) {
            (Some(side), Some(marks)) if extracted.skipped.is_empty() => Ok((side, marks)),
            _ => Err(Error::Missing(
                extracted
                    .skipped
                    .iter()
                    .map(|skipped| &*skipped.reason)
                    .collect::<Vec<_>>()
                    .join("\n"),
            )),
        }
    }

    /// Where each of `ngrams` occurs in a view of counts.
    pub fn occurrences(
        &self,
        streams: &Streams,
        view: &View,
        ngrams: &[&[String]],
        workspace: &Workspace,
    ) -> Result<Vec<Vec<Occurrence>>> {
        let stream = &streams[&view.stream];
        let mut segments = Vec::new();
        for (position, input) in self.0[&view.stream].iter().enumerate() {
            segments.extend(stream.segments(input, position, workspace)?);
        }
        stream.tokens.occurrences(&view.form, &segments, ngrams)
    }
}
