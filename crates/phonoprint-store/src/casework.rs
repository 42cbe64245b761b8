//! Verifying claims, and comparing two sets of material.

use std::collections::BTreeMap;

use eval_metrics::Costs;
use phonoprint_config::{SourceSpec, StreamSpec};
use phonoprint_extract::{Error, ErrorKind, Extractor, Result, SideInputs, Workspace};
use phonoprint_report::in_words;
use score_fusion::Reading;

use crate::finding::Finding;
use crate::format::SpeakerSummary;
use crate::rating::Rating;
use crate::sample::Sample;
use crate::speaker::{Claimant, Speaker};
use crate::verdict::Verdict;
use crate::{Material, Store};

/// A verdict says so if doubt about the conditions has changed its ratio by this factor.
const NOTABLE_DOUBT: f64 = 2.0;

/// That some speech is by an enrolled speaker.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The claimed speaker.
    pub speaker: String,
    /// The questioned speech.
    pub material: Material,
}

/// Material that has passed the store's checks.
pub(crate) struct Examined {
    pub inputs: SideInputs,
    pub sample: Sample,
    pub reading: Option<Reading>,
    pub finding: Finding,
}

impl Examined {
    /// The condition that it is nearest to, or the background's own if none is measured.
    pub fn condition(&self) -> usize {
        self.reading.as_ref().map_or(0, |reading| reading.condition)
    }
}

/// The sides of a comparison, with its rating.
pub(crate) struct Compared {
    pub speaker: SpeakerSummary,
    pub known: Vec<Examined>,
    pub questioned: Examined,
    pub rating: Rating,
}

impl Store {
    /// Judges the claim that `material` is by the enrolled speaker `name`, and decides at `costs`.
    pub fn verify(
        &self,
        name: &str,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Verdict> {
        let speaker = self.speakers.claimant(name)?;
        let workspace = workspace.for_speaker(Some(name));
        let extractor = Extractor::new(&self.streams, &workspace);
        let test = self.questioned(material, &extractor)?;
        self.judge(&speaker, &test, costs)
    }

    /// Judges each claim, and returns what became of each. One that is refused stops no other. Speech
    /// that several claims share is extracted once, and nothing is cached.
    pub fn verify_all(
        &self,
        claims: &[Claim],
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Vec<Result<Verdict>>> {
        let mut verdicts = Vec::new();
        self.verify_each(claims, costs, workspace, |verdict| verdicts.push(verdict))?;
        Ok(verdicts)
    }

    /// As [`verify_all`](Self::verify_all), but hands each answer to `take` as soon as it is known.
    pub fn verify_each(
        &self,
        claims: &[Claim],
        costs: Costs,
        workspace: &Workspace,
        mut take: impl FnMut(Result<Verdict>),
    ) -> Result<()> {
        let task = workspace.start("verifying", claims.len())?;
        let within = workspace.for_one_of_many();
        let extractor = Extractor::new(&self.streams, &within);
        // Speech is kept, under the place of its last claim, until that claim is judged.
        let last_places = Material::last_places(claims.iter().map(|claim| &claim.material));
        let mut tests = BTreeMap::new();
        for (place, (claim, last)) in claims.iter().zip(last_places).enumerate() {
            let examine = || self.questioned(&claim.material, &extractor);
            let test = tests.entry(last).or_insert_with(examine).as_ref();
            let judge = |speaker| self.judge(&speaker, test.map_err(Error::clone)?, costs);
            take(self.speakers.claimant(&claim.speaker).and_then(judge));
            tests.remove(&place);
            task.advance(1)?;
        }
        Ok(())
    }

    /// Judges the claim that `questioned` is by the speaker of the `known` sides, who is compared
    /// with the background's `group`. Nothing is stored or cached.
    pub fn compare(
        &self,
        known: &[Material],
        group: Option<&str>,
        questioned: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Verdict> {
        let workspace = workspace.for_speaker(None);
        let extractor = Extractor::new(&self.streams, &workspace);
        let compared = self.compared(known, group, questioned, &extractor)?;
        self.verdict(
            &compared.speaker,
            &compared.questioned,
            &compared.rating,
            costs,
        )
    }

    pub(crate) fn compared(
        &self,
        known: &[Material],
        group: Option<&str>,
        questioned: &Material,
        extractor: &Extractor,
    ) -> Result<Compared> {
        if known.is_empty() {
            return Err(Error::new(
                ErrorKind::Request,
                "there is no known side; give one or more",
            ));
        }
        let mut speaker = Speaker::new("the known speaker", self.group(group)?);
        let mut examined = Vec::new();
        for material in known {
            let summary = &speaker.summary;
            let inputs = material.inputs(&self.streams, &summary.name, summary.group.as_deref())?;
            let side = self.examine(inputs, extractor)?;
            speaker.add(&side.sample)?;
            examined.push(side);
        }
        let questioned = self.questioned(questioned, extractor)?;
        Ok(Compared {
            speaker: speaker.summary.clone(),
            rating: self.rating(&Claimant::Whole(speaker), &questioned)?,
            known: examined,
            questioned,
        })
    }

    pub(crate) fn questioned(
        &self,
        material: &Material,
        extractor: &Extractor,
    ) -> Result<Examined> {
        self.examine(
            material.inputs(&self.streams, "the questioned speaker", None)?,
            extractor,
        )
    }

    fn examine(&self, inputs: SideInputs, extractor: &Extractor) -> Result<Examined> {
        let (sample, reading) = self.accept(&inputs, extractor)?;
        let finding = Finding {
            conditions: self.condition_names(&Vec::from_iter(&reading)),
            length: self.length(std::slice::from_ref(&sample))?,
            pieces: sample.rated().len(),
        };
        Ok(Examined {
            inputs,
            sample,
            reading,
            finding,
        })
    }

    pub(crate) fn judge(
        &self,
        claimant: &Claimant,
        test: &Examined,
        costs: Costs,
    ) -> Result<Verdict> {
        let rating = self.rating(claimant, test)?;
        self.verdict(claimant.summary(), test, &rating, costs)
    }

    fn rating(&self, claimant: &Claimant, test: &Examined) -> Result<Rating> {
        self.rater(&test.sample, test.reading.as_ref())?
            .rate(claimant)?
    }

    pub(crate) fn verdict(
        &self,
        speaker: &SpeakerSummary,
        test: &Examined,
        rating: &Rating,
        costs: Costs,
    ) -> Result<Verdict> {
        let (ratio, threshold) = (rating.ratio, costs.bayes_threshold());
        let mut notes = self.notes_on_ratio(rating);
        if threshold > ratio.bounds.upper {
            let size =
                self.background
                    .size_for(threshold, ratio.bounds.upper, speaker.group.as_deref());
            notes.push(format!(
                "No claim can be accepted at this prior and these costs. {size}"
            ));
        }
        Ok(Verdict {
            speaker: speaker.name.clone(),
            score: self.shown_score(rating),
            llr: ratio.llr,
            llr_interval: self.conditions.interval(&ratio, &rating.comparison)?,
            likelihood_ratio: ratio.llr.exp(),
            verbal: self.background.has_sessions.then(|| in_words(ratio.llr)),
            accept: ratio.llr >= threshold,
            threshold,
            costs,
            llr_bounds: [ratio.bounds.lower, ratio.bounds.upper],
            enrol_sides: speaker.sides,
            group: speaker.group.clone(),
            known: rating.known.clone(),
            questioned: test.finding.clone(),
            notes,
        })
    }

    /// What qualifies a ratio, whatever is decided on it.
    pub(crate) fn notes_on_ratio(&self, rating: &Rating) -> Vec<String> {
        let (ratio, group) = (rating.ratio, rating.comparison.group.as_deref());
        let mut notes = self.caveats();
        if ratio.llr != ratio.unbounded {
            notes.push(self.background.note_on_limit(ratio.llr, group));
        }
        if (ratio.llr - ratio.undoubted).abs() > NOTABLE_DOUBT.ln() {
            let note = "The ratio is drawn towards 1, because a device or a treatment that the store has not \
                        met would also explain how these samples differ from its background.";
            notes.push(note.into());
        }
        notes
    }

    /// The score as a run of the same system gives it.
    pub(crate) fn shown_score(&self, rating: &Rating) -> f64 {
        if self.reports_ratio_as_score {
            rating.ratio.llr
        } else {
            rating.score
        }
    }

    /// What holds for every answer of this store.
    pub(crate) fn caveats(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if !self.background.has_sessions {
            notes.push(
                "The manifest marks no sessions, so a speaker's sides may share a device and a room. The ratio \
                 may be overstated, so it is not put in words.",
            );
        }
        let is_exposed = |stream: &StreamSpec| {
            stream.tokens.has_words || matches!(stream.source, SourceSpec::Audio(_))
        };
        if self.conditions.names.is_empty() && self.streams.values().any(is_exposed) {
            notes.push(
                "An earlier release trained this store, so it cannot check how speech was recorded, and it takes \
                 a shared topic for identity. Train it again before you rely on the ratio.",
            );
        }
        notes.into_iter().map(String::from).collect()
    }
}
