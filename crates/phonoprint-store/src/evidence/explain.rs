//! The items behind a score, and where they were spoken.

use eval_metrics::Costs;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Extractor, SideInputs, Term};
use phonoprint_report::{Evidence, Explanation, Occurrence};

use super::groups::Sides;
use crate::cases::examined::Examined;
use crate::cases::rating::Rater;
use crate::disk::format::NeededView;
use crate::model::layer::Model;
use crate::population::content_words::is_content;
use crate::population::layer::Population;
use crate::speakers::speaker::Speaker;
use crate::{Material, Store, Verdict};

/// Places less likely than this are not listed, unless there is no likelier one.
const LEAST_POSTERIOR: f64 = 0.01;

/// Lists the `top` items for the claim that `material` is by `speaker`, and the `top` against it.
pub(crate) fn explanation(
    store: &Store,
    speaker: Speaker,
    material: &Material,
    top: usize,
    extractor: &Extractor,
) -> Result<Explanation> {
    let (test, samples) = (
        Examined::questioned(store, material, extractor)?,
        speaker.samples(),
    );
    let rating = Rater::new(store, &test)?.rate(speaker)?;
    let verdict = match Verdict::new(store, &rating, &test, Costs::default()) {
        Err(Error { score: Some(_), .. }) => None,
        verdict => Some(verdict?),
    };
    let sides = Sides {
        known: samples.iter().map(|sample| &sample.whole).collect(),
        questioned: &test.in_detail(&store.model, extractor)?,
        group: rating.speaker.group.as_deref(),
        condition: test.condition,
    };
    let mut terms = sides.terms(store)?;
    let values = store
        .population
        .validation_file()?
        .map(|file| file.plain_values())
        .transpose()?;
    let evidence = sides.tree(store, &terms, rating.score, values.as_ref())?;

    terms.sort_by(|a, b| b.item.contribution.total_cmp(&a.item.contribution));
    let items = || terms.iter().filter(|term| !term.item.labels.is_empty());
    let supporting = Vec::from_iter(
        items()
            .take_while(|term| term.item.contribution > 0.0)
            .take(top),
    );
    let opposing = Vec::from_iter(
        items()
            .rev()
            .take_while(|term| term.item.contribution < 0.0)
            .take(top),
    );
    let sum = |terms: &mut dyn Iterator<Item = &Term>| {
        terms.fold(0.0, |sum, term| sum + term.item.contribution)
    };
    let mut unlisted = items()
        .skip(supporting.len())
        .take(items().count() - supporting.len() - opposing.len())
        .chain(terms.iter().filter(|term| term.item.labels.is_empty()));
    let notes = verdict.as_ref().map_or_else(
        || {
            Vec::from_iter(
                rating
                    .withheld
                    .iter()
                    .map(|reason| format!("There is no ratio, since {reason}.")),
            )
        },
        |verdict| verdict.notes.clone(),
    );
    Ok(Explanation {
        speaker: rating.speaker.name.clone(),
        test: test.sample.whole.id.clone(),
        score: rating.score,
        offset: evidence.offset,
        remainder: sum(&mut unlisted),
        llr: verdict.as_ref().map(|verdict| verdict.llr),
        llr_interval: verdict.as_ref().and_then(|verdict| verdict.llr_interval),
        llr_bounds: verdict.as_ref().map(|verdict| verdict.llr_bounds),
        verbal: verdict.and_then(|verdict| verdict.verbal),
        evidence: Some(evidence),
        known: rating.known.to_string(),
        questioned: test.finding.to_string(),
        notes: [notes, notes_on_evidence(&store.model)].concat(),
        supporting: rows(&store.population, &supporting, &test.inputs, extractor)?,
        opposing: rows(&store.population, &opposing, &test.inputs, extractor)?,
    })
}

/// What each kind of evidence says of how to read it.
pub(crate) fn notes_on_evidence(model: &Model) -> Vec<String> {
    let mut notes = Vec::new();
    for NeededView { view, .. } in &model.file.views {
        notes.extend(
            view.form
                .note(&model.streams[&view.stream])
                .filter(|note| !notes.contains(note)),
        );
    }
    notes
}

fn rows(
    population: &Population,
    terms: &[&Term],
    test: &SideInputs,
    extractor: &Extractor,
) -> Result<Vec<Evidence>> {
    let mut rows = Vec::from_iter(terms.iter().map(|term| row(population, term)));
    for view in population.needs.views().filter(|view| view.has_places()) {
        let is_spoken =
            |&at: &usize| terms[at].view.as_ref() == Some(view) && terms[at].item.rates.test > 0.0;
        let spoken = Vec::from_iter((0..terms.len()).filter(is_spoken));
        if spoken.is_empty() {
            continue;
        }
        let tokens = Vec::from_iter(spoken.iter().map(|&at| terms[at].item.tokens.clone()));
        for (at, places) in spoken
            .into_iter()
            .zip(extractor.occurrences(test, view, &tokens)?)
        {
            rows[at].occurrences = likely(places);
        }
    }
    Ok(rows)
}

fn row(
    population: &Population,
    Term {
        stream, view, item, ..
    }: &Term,
) -> Evidence {
    let screen = population
        .screens
        .iter()
        .find(|screen| Some(&screen.view) == view.as_ref());
    let common = screen.and_then(|screen| screen.common_words.as_ref());
    let content = item
        .tokens
        .iter()
        .filter(|word| common.is_some_and(|common| is_content(word, common)));
    Evidence {
        ngram: item.name.clone(),
        content_words: content.cloned().collect(),
        part: stream.clone(),
        contribution: item.contribution,
        test_rate: item.rates.test,
        speaker_rate: item.rates.speaker,
        background_rate: item.rates.background,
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
