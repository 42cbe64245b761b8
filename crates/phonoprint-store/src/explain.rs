//! The n-grams behind a score, and where they were spoken.

use eval_metrics::Costs;
use phonoprint_extract::{Counting, Form, View, Workspace};
use phonoprint_report::{Evidence, Explanation, Occurrence};
use phonoprint_systems::{Term, Trials};

use crate::{Claim, Result, Store};

/// Places less likely than this are not listed.
const LEAST_POSTERIOR: f64 = 0.01;

impl Store {
    /// The `top` n-grams that argue most for the claim, and the `top` most against it.
    pub fn explain(&self, claim: &Claim, top: usize, workspace: &Workspace) -> Result<Explanation> {
        let verdict = self.verify(claim, Costs::default())?;
        let mut terms = self
            .trained
            .system
            .explain(&Trials::one(&claim.speaker.sides, &claim.test))?
            .terms;
        if self.trained.reports_ratio_as_score {
            let (_, ratio) = self.rate(std::slice::from_ref(&claim.speaker), &claim.test)?[0];
            terms
                .iter_mut()
                .for_each(|term| term.contribution *= ratio.slope);
        }
        terms.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
        let supporting: Vec<&Term> = terms
            .iter()
            .take_while(|term| term.contribution > 0.0)
            .take(top)
            .collect();
        let opposing: Vec<&Term> = terms
            .iter()
            .rev()
            .take_while(|term| term.contribution < 0.0)
            .take(top)
            .collect();
        let unlisted = &terms[supporting.len()..terms.len() - opposing.len()];

        let sum = |terms: &[Term]| terms.iter().fold(0.0, |sum, term| sum + term.contribution);
        Ok(Explanation {
            speaker: verdict.speaker,
            test: claim.test.id.clone(),
            score: verdict.score,
            offset: verdict.score - sum(&terms),
            remainder: sum(unlisted),
            llr: Some(verdict.llr),
            verbal: verdict.verbal,
            notes: verdict.notes,
            supporting: self.rows(claim, &supporting, workspace)?,
            opposing: self.rows(claim, &opposing, workspace)?,
        })
    }

    fn rows(&self, claim: &Claim, terms: &[&Term], workspace: &Workspace) -> Result<Vec<Evidence>> {
        let row = |term: &&Term| Evidence {
            ngram: term
                .ngram
                .iter()
                .map(|token| readable(token, &term.view))
                .collect::<Vec<_>>()
                .join(" "),
            part: term.view.stream.clone(),
            contribution: term.contribution,
            test_rate: term.test,
            speaker_rate: term.speaker,
            background_rate: term.background,
            occurrences: Vec::new(),
        };
        let mut rows: Vec<Evidence> = terms.iter().map(row).collect();
        for view in self.trained.needs.views() {
            let spoken: Vec<usize> = (0..terms.len())
                .filter(|&index| terms[index].view == *view && terms[index].test > 0.0)
                .collect();
            if spoken.is_empty() {
                continue;
            }
            let ngrams: Vec<&[String]> = spoken
                .iter()
                .map(|&index| &terms[index].ngram[..])
                .collect();
            for (index, places) in spoken.into_iter().zip(claim.material.occurrences(
                &self.streams,
                view,
                &ngrams,
                workspace,
            )?) {
                let least = places
                    .iter()
                    .map(|place| place.posterior)
                    .fold(0.0, f64::max)
                    .min(LEAST_POSTERIOR);
                let likely = places.into_iter().filter(|place| place.posterior >= least);
                rows[index].occurrences.extend(likely.map(|place| {
                    let (start, end) = place.time.unzip();
                    Occurrence {
                        utterance: place.utterance,
                        start,
                        end,
                        posterior: place.posterior,
                    }
                }));
            }
        }
        Ok(rows)
    }
}

/// A token with its duration tag spelled out: `AH:1` as `AH:55-115ms`.
fn readable(token: &str, view: &View) -> String {
    let spell = || {
        let Form::Counts(Counting { durations, .. }) = &view.form else {
            return None;
        };
        let (label, bin) = token.rsplit_once(':').filter(|_| !durations.is_empty())?;
        let bin = bin
            .parse::<usize>()
            .ok()
            .filter(|&bin| bin <= durations.len())?;
        let from = bin
            .checked_sub(1)
            .map_or(0.0, |edge| durations[edge] * 1000.0);
        Some(match durations.get(bin) {
            Some(to) => format!("{label}:{from:.0}-{:.0}ms", to * 1000.0),
            None => format!("{label}:{from:.0}+ms"),
        })
    };
    spell().unwrap_or_else(|| token.into())
}
