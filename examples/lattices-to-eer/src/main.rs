//! From the bundled lattices to the EER of an SVM on phone bigrams, with one enrolment side.

use std::collections::{BTreeMap, BTreeSet};
use std::error::Error;

use eval_metrics::Scores;
use feature_norm::{Scaling, ScalingSettings};
use htk_lattice::{ReadOptions, Weights};
use ngram_counts::{Counter, Counts, TokenRules, VocabularyBuilder, VocabularyOptions};
use svm_linear::{Background, Params};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../data-samples");

struct Side<'a> {
    speaker: &'a str,
    group: &'a str,
    fold: &'a str,
    counts: Counts,
}

fn main() -> Result<()> {
    let manifest = std::fs::read_to_string(format!("{DATA}/manifest-sample.tsv"))?;
    let sides = read_sides(&manifest)?;
    let mut trials = Vec::new();
    for fold in BTreeSet::from_iter(sides.iter().map(|side| side.fold)) {
        let (tested, background): (Vec<_>, Vec<_>) = sides.iter().partition(|s| s.fold == fold);
        trials.extend(score_fold(&tested, &background)?);
    }
    println!("EER {:.2}%", 100.0 * Scores::from_labelled(trials)?.eer());
    Ok(())
}

/// Sums the expected bigram counts of each side's lattices.
fn read_sides(manifest: &str) -> Result<Vec<Side<'_>>> {
    let mut utterances_of: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for line in manifest.lines().skip(1) {
        let [utterance, side, speaker, group, fold] = Vec::from_iter(line.split('\t'))[..] else {
            return Err(format!("expected five columns in {line:?}").into());
        };
        let key = (side, speaker, group, fold);
        utterances_of.entry(key).or_default().push(utterance);
    }
    let (rules, mut sides) = (TokenRules::default(), Vec::new());
    for ((_, speaker, group, fold), utterances) in utterances_of {
        let mut counter = Counter::new(2, &rules)?;
        for utterance in utterances {
            let path = format!("{DATA}/lattices/{utterance}.slf.gz");
            for lattice in htk_lattice::read(path, &ReadOptions::default())? {
                counter.add_lattice(&lattice, &Weights::scaled(0.1))?;
            }
        }
        let counts = counter.finish()?;
        sides.push(Side {
            speaker,
            group,
            fold,
            counts,
        });
    }
    Ok(sides)
}

/// Gives each trial's score, and whether its two sides have the same speaker.
fn score_fold(tested: &[&Side], background: &[&Side]) -> Result<Vec<(f64, bool)>> {
    // The vocabulary and the scaling are learned from the background alone.
    let options = VocabularyOptions {
        orders: vec![2],
        ..VocabularyOptions::default()
    };
    let mut builder = VocabularyBuilder::new(&options)?;
    for side in background {
        builder.add(&side.counts)?;
    }
    let vocabulary = builder.finish()?;
    let [mut rows, mut negatives] = [tested, background]
        .map(|sides| vocabulary.matrix(sides.iter().map(|s| vocabulary.frequencies(&s.counts))));
    let (tfllr, pooled) = (
        ScalingSettings::Tfllr { cap: None },
        vocabulary.background_frequencies(),
    );
    let scaling = Scaling::fit(&tfllr, &negatives, Some(&pooled))?;
    scaling.apply(&mut rows)?;
    scaling.apply(&mut negatives)?;

    // Each side enrols one model, which is tested on every other side of its group.
    let targets = Vec::from_iter((0..tested.len()).map(|side| [side]));
    let pairs: Vec<_> = (0..tested.len())
        .flat_map(|model| (0..tested.len()).map(move |test| (model, test)))
        .filter(|&(model, test)| model != test && tested[model].group == tested[test].group)
        .collect();
    let svm = Background::new(&negatives)?;
    let params = Params::new(10.0 / svm.mean_squared_distance());
    let scores = svm
        .score_pairs(&rows, &targets, &rows, &pairs, &params)?
        .scores;
    let is_target = pairs
        .iter()
        .map(|&(model, test)| tested[model].speaker == tested[test].speaker);
    Ok(scores.into_iter().zip(is_target).collect())
}
