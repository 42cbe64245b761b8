//! The places of a case's evidence, as TextGrids.

use std::collections::BTreeMap;
use std::path::Path;

use phonoprint_corpus::Span;

use super::content::{Case, Role};
use crate::File;
use crate::evidence::Member;
use crate::textgrid::{Tier, textgrid};

impl Case {
    /// A TextGrid for each file, or each utterance of one, in which the strongest features have times.
    /// Each feature is a tier. Names start with the file's role and its number among the inputs.
    pub fn textgrids(&self) -> Vec<File> {
        let Some(evidence) = &self.evidence else {
            return Vec::new();
        };
        let mut grids: BTreeMap<(usize, &str), Vec<Tier>> = BTreeMap::new();
        for Member { feature, group, .. } in evidence.strongest_members() {
            let contribution = evidence.signed(feature.contribution);
            let name = format!("{}, {group} ({contribution})", feature.label());
            for place in &feature.places {
                let occurrence = &place.mention.occurrence;
                let (Some(start), Some(end)) = (occurrence.start, occurrence.end) else {
                    continue;
                };
                let tiers = grids
                    .entry((place.input, &occurrence.utterance))
                    .or_default();
                match tiers.last_mut().filter(|tier| tier.name == name) {
                    Some(tier) => tier.places.push(Span { start, end }),
                    None => tiers.push(Tier {
                        name: name.clone(),
                        label: feature.name.clone(),
                        places: vec![Span { start, end }],
                    }),
                }
            }
        }
        let mut files: Vec<File> = Vec::new();
        for ((input, utterance), tiers) in grids {
            let role = match self.inputs[input].role {
                Role::Known => "known",
                Role::Questioned => "questioned",
            };
            let stem = format!("{role}-{}-{}", input + 1, safe_stem(utterance));
            let mut name = format!("{stem}.TextGrid");
            let is_namesake = |file: &File| file.name.eq_ignore_ascii_case(&name);
            if files.iter().any(is_namesake) {
                name = format!("{stem}.{}.TextGrid", files.len());
            }
            files.push(File {
                name,
                content: textgrid(tiers),
            });
        }
        files
    }
}

/// A name without its ending, in characters that any file system takes.
fn safe_stem(name: &str) -> String {
    const LONGEST: usize = 50;
    let stem = Path::new(name).file_stem().unwrap_or_default();
    let start = String::from_iter(stem.to_string_lossy().chars().take(LONGEST));
    start.replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
}
