//! The places of a case's evidence, as TextGrids.

use std::collections::BTreeMap;

use phonoprint_corpus::Span;

use super::content::{Case, Role};
use crate::evidence::Member;
use crate::textgrid::{Tier, safe_stem, textgrid};
use crate::{Description, File};

impl Case {
    /// A TextGrid for each file, or each utterance of one, in which the strongest features have times.
    /// Each feature is a tier. Names start with the file's role and its number among the inputs. Each
    /// recording also has [one of its phones and measures](Description::textgrids).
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
                let new = Tier::of_places(&name, &feature.name, [Span { start, end }]);
                match tiers.last_mut().filter(|tier| tier.name == name) {
                    Some(tier) => tier.marks.extend(new.marks),
                    None => tiers.push(new),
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
        files.extend(self.described.iter().flat_map(Description::textgrids));
        files
    }
}
