//! The questions that a store answers.

use std::collections::BTreeMap;

use eval_metrics::Costs;
use phonoprint_error::{Error, Result};
use phonoprint_extract::Workspace;
use phonoprint_report::{Explanation, Linking};

use super::compared::Compared;
use super::examined::Examined;
use super::linking::link;
use super::rating::Rater;
use super::search::{cases_at_once, search};
use crate::disk::speaker_files::Depth;
use crate::evidence::explain::explanation;
use crate::{CaseReport, Identification, Material, ReportOptions, Store, Verdict};

/// A claim that some speech is by an enrolled speaker.
#[derive(Debug, Clone)]
pub struct Claim {
    /// The claimed speaker.
    pub speaker: String,
    /// The questioned speech.
    pub material: Material,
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
        let speaker = self.speakers.get(name, Depth::ForRating)?;
        let workspace = workspace.for_speaker(Some(name));
        let test = Examined::questioned(self, material, &self.extractor(&workspace))?;
        Verdict::new(self, &Rater::new(self, &test)?.rate(speaker)?, &test, costs)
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
        let extractor = self.extractor(&within);
        // Speech is kept, under the place of its last claim, until that claim is judged.
        let last_places = Material::last_places(claims.iter().map(|claim| &claim.material));
        let mut tests = BTreeMap::new();
        for (place, (claim, last)) in claims.iter().zip(last_places).enumerate() {
            let examine = || Examined::questioned(self, &claim.material, &extractor);
            let test = tests.entry(last).or_insert_with(examine).as_ref();
            let judge = |speaker| {
                let test = test.map_err(Error::clone)?;
                Verdict::new(self, &Rater::new(self, test)?.rate(speaker)?, test, costs)
            };
            take(
                self.speakers
                    .get(&claim.speaker, Depth::ForRating)
                    .and_then(judge),
            );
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
        let compared = Compared::new(self, known, group, questioned, &self.extractor(&workspace))?;
        Verdict::new(self, &compared.rating, &compared.questioned, costs)
    }

    /// Compares as [`compare`](Self::compare) does, and makes the report of that case.
    pub fn report(
        &self,
        known: &[Material],
        group: Option<&str>,
        questioned: &Material,
        options: &ReportOptions,
        workspace: &Workspace,
    ) -> Result<CaseReport> {
        let workspace = workspace.for_speaker(None);
        let extractor = self.extractor(&workspace);
        let compared = Compared::new(self, known, group, questioned, &extractor)?;
        CaseReport::new(
            self,
            &compared,
            options,
            &extractor,
            workspace.cancellation(),
        )
    }

    /// Splits the score of the claim that `material` is by the enrolled speaker `name`, and lists the
    /// `top` items that argue most for it and the `top` that argue most against it.
    pub fn explain(
        &self,
        name: &str,
        material: &Material,
        top: usize,
        workspace: &Workspace,
    ) -> Result<Explanation> {
        let speaker = self.speakers.get(name, Depth::Whole)?;
        let workspace = workspace.for_speaker(Some(name));
        explanation(self, speaker, material, top, &self.extractor(&workspace))
    }

    /// Compares every pair of some `samples`, each with its name, and groups those that seem to be one speaker's. One that
    /// is refused stops no other. Nothing is stored or cached.
    pub fn link(&self, samples: &[(String, Material)], workspace: &Workspace) -> Result<Linking> {
        link(self, samples, workspace)
    }

    /// Ranks everyone enrolled. `costs` holds the prior that the speaker is enrolled at all. The
    /// first is named if a miss of them would cost more than a false alarm on someone who is not.
    pub fn identify(
        &self,
        material: &Material,
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Identification> {
        let workspace = workspace.for_speaker(None);
        search(
            self,
            std::slice::from_ref(material),
            costs,
            &self.extractor(&workspace),
        )
        .remove(0)
    }

    /// Identifies the speaker of each of `cases`, and returns what became of each. One that is refused
    /// stops no other.
    pub fn identify_all(
        &self,
        cases: &[Material],
        costs: Costs,
        workspace: &Workspace,
    ) -> Result<Vec<Result<Identification>>> {
        let mut answers = Vec::new();
        self.identify_each(cases, costs, workspace, |answer| answers.push(answer))?;
        Ok(answers)
    }

    /// As [`identify_all`](Self::identify_all), but hands each answer to `take` as soon as it is known.
    pub fn identify_each(
        &self,
        cases: &[Material],
        costs: Costs,
        workspace: &Workspace,
        mut take: impl FnMut(Result<Identification>),
    ) -> Result<()> {
        let task = workspace.start("identifying", cases.len())?;
        let within = workspace.for_one_of_many();
        let extractor = self.extractor(&within);
        // The first batches are small, so that answers start to come at once.
        let (most, mut rest) = (cases_at_once(self), cases);
        while !rest.is_empty() {
            let done = cases.len() - rest.len();
            let some = &rest[..done.clamp(1, most).min(rest.len())];
            rest = &rest[some.len()..];
            let answers = search(self, some, costs, &extractor);
            workspace.cancellation().check()?;
            answers.into_iter().for_each(&mut take);
            task.advance(some.len())?;
        }
        Ok(())
    }
}
