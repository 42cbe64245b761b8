//! The n-grams behind a score, and where they were spoken.

use eval_metrics::Costs;
use phonoprint_config::Content;
use phonoprint_extract::{Extractor, Form, Result, SideInputs, Workspace};
use phonoprint_report::{Evidence, Explanation, Occurrence};
use phonoprint_systems::{System, Term};

use crate::content_words::is_content;
use crate::evidence::Sides;
use crate::rating::casework_trials;
use crate::speaker::Claimant;
use crate::{Material, Store};

/// Places less likely than this are not listed, unless there is no likelier one.
const LEAST_POSTERIOR: f64 = 0.01;

impl Store {
    /// The `top` n-grams that argue most for the claim that `material` is by the enrolled speaker
    /// `name`, and the `top` that argue most against it.
    pub fn explain(
        &self,
        name: &str,
        material: &Material,
        top: usize,
        workspace: &Workspace,
    ) -> Result<Explanation> {
        let speaker = self.speakers.get(name)?;
        let workspace = workspace.for_speaker(Some(name));
        let extractor = Extractor::new(&self.streams, &workspace);
        let test = self.questioned(material, &extractor)?;
        let samples = speaker.samples();
        let verdict = self.judge(&Claimant::Whole(speaker), &test, Costs::default())?;
        let sides = Sides {
            known: samples.iter().map(|sample| &sample.whole).collect(),
            questioned: &test.sample.whole,
            group: verdict.group.as_deref(),
            condition: test.condition(),
        };
        let mut terms = self.terms(&sides)?;
        let population = self
            .validation_file()?
            .map(|file| file.population())
            .transpose()?;
        let evidence = self.grouped(&terms, verdict.score, &sides, population.as_ref())?;
        terms.sort_by(|a, b| b.contribution.total_cmp(&a.contribution));
        let supporting = terms.iter().take_while(|term| term.contribution > 0.0);
        let supporting: Vec<&Term> = supporting.take(top).collect();
        let opposing = terms
            .iter()
            .rev()
            .take_while(|term| term.contribution < 0.0);
        let opposing: Vec<&Term> = opposing.take(top).collect();
        let unlisted = &terms[supporting.len()..terms.len() - opposing.len()];
        // An empty `sum` would be minus zero.
        let sum = |terms: &[Term]| terms.iter().fold(0.0, |sum, term| sum + term.contribution);
        Ok(Explanation {
            speaker: verdict.speaker,
            test: test.sample.whole.id.clone(),
            score: verdict.score,
            offset: verdict.score - sum(&terms),
            remainder: sum(unlisted),
            llr: Some(verdict.llr),
            llr_interval: verdict.llr_interval,
            llr_bounds: Some(verdict.llr_bounds),
            evidence: Some(evidence),
            verbal: verdict.verbal,
            known: verdict.known.to_string(),
            questioned: verdict.questioned.to_string(),
            notes: [
                verdict.notes,
                self.notes_on_evidence(),
                note_on_durations(&terms),
            ]
            .concat(),
            supporting: self.rows(&supporting, &test.inputs, &extractor)?,
            opposing: self.rows(&opposing, &test.inputs, &extractor)?,
        })
    }

    /// The parts of the score that a verdict shows.
    pub(crate) fn terms(&self, sides: &Sides) -> phonoprint_systems::Result<Vec<Term>> {
        let system: &dyn System = if self.reports_ratio_as_score {
            &self.system
        } else {
            &*self.system.inner
        };
        let mut trial = casework_trials();
        trial.add(
            &sides.known[0].speaker,
            sides.known.iter().copied(),
            [sides.questioned],
        );
        Ok(system.explain(&trial)?.terms)
    }

    /// How to read the evidence of the streams that are heard by the phone loop.
    pub(crate) fn notes_on_evidence(&self) -> Vec<String> {
        let is_counted = |name: &str| {
            let mut views = self.needs.views();
            views.any(|view| view.stream == name && matches!(view.form, Form::Counts(_)))
        };
        let note = |name: &str| match self.streams.get(name)? {
            stream if stream.content() == Content::Traits => Some(format!(
                "Stream {name:?} is acoustic evidence: how each phone sounds, which a microphone and a room \
                 also shape. The rate of a phone, where one is shown, is only its share of the speech."
            )),
            stream if stream.has_soft_counts() && is_counted(name) => Some(format!(
                "Stream {name:?} counts every phone that the sound resembles, so it carries \
                     voice quality too. Its places, and their p, come from a sharper pass."
            )),
            _ => None,
        };
        self.needs.streams().into_iter().filter_map(note).collect()
    }

    fn content_words(&self, term: &Term) -> Vec<String> {
        let screen = self.screens.iter().find(|screen| screen.view == term.view);
        let common = screen.and_then(|screen| screen.common_words.as_ref());
        let content = term
            .ngram
            .iter()
            .filter(|word| common.is_some_and(|common| is_content(word, common)));
        content.cloned().collect()
    }

    fn rows(
        &self,
        terms: &[&Term],
        test: &SideInputs,
        extractor: &Extractor,
    ) -> Result<Vec<Evidence>> {
        let mut rows: Vec<Evidence> = terms
            .iter()
            .map(|term| row(term, self.content_words(term)))
            .collect();
        for view in self.needs.views() {
            let is_spoken = |&index: &usize| terms[index].view == *view && terms[index].test > 0.0;
            let spoken: Vec<usize> = (0..terms.len()).filter(is_spoken).collect();
            if spoken.is_empty() {
                continue;
            }
            let ngrams: Vec<_> = spoken
                .iter()
                .map(|&index| terms[index].ngram.clone())
                .collect();
            for (index, places) in spoken
                .into_iter()
                .zip(extractor.occurrences(test, view, &ngrams)?)
            {
                rows[index].occurrences = likely(places);
            }
        }
        Ok(rows)
    }
}

fn note_on_durations(terms: &[Term]) -> Vec<String> {
    let timed = terms.iter().find(|term| term.view.form == Form::Tokens);
    Vec::from_iter(timed.map(|term| {
        let stream = &term.view.stream;
        format!("For the durations in stream {stream:?}, the rates are a phone's mean length in milliseconds.")
    }))
}

fn row(term: &Term, content_words: Vec<String>) -> Evidence {
    Evidence {
        ngram: term.readable(),
        content_words,
        part: term.view.stream.clone(),
        contribution: term.contribution,
        test_rate: term.test,
        speaker_rate: term.speaker,
        background_rate: term.background,
        occurrences: Vec::new(),
    }
}

fn likely(mut places: Vec<Occurrence>) -> Vec<Occurrence> {
    let likeliest = places
        .iter()
        .map(|place| place.posterior)
        .fold(0.0, f64::max);
    places.retain(|place| place.posterior >= likeliest.min(LEAST_POSTERIOR));
    places
}
