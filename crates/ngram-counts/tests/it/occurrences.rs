//! Where n-grams were spoken.

use htk_lattice::Weights;
use ngram_counts::{Occurrence, Token, TokenRules, lattice_occurrences, token_occurrences};
use proptest::prelude::*;

use crate::lattices::random_lattice;
use crate::rules::random_rules;
use crate::{count, lattice, seeded};

fn shown(occurrences: Vec<Occurrence>) -> Vec<String> {
    let show = |found: Occurrence| {
        found.span.map(|span| {
            format!(
                "{}: {}-{} {:.2}",
                found.ngram, span.start, span.end, found.posterior
            )
        })
    };
    occurrences.into_iter().filter_map(show).collect()
}

#[test]
fn hypotheses_of_one_event_are_merged() {
    let read = lattice(
        "base=0\nN=5 L=6\nI=0 t=0\nI=1 t=1\nI=2 t=1.1\nI=3 t=2\nI=4 t=3\n\
         J=0 S=0 E=1 W=a a=0.3\nJ=1 S=0 E=2 W=a a=0.5\nJ=2 S=0 E=2 W=x a=0.2\nJ=3 S=1 E=3 W=b\nJ=4 S=2 E=3 W=b\nJ=5 S=3 E=4 W=a\n",
    );
    let ngrams = [vec!["a"], vec!["a", "b"], vec!["unseen"], vec!["a", "</s>"]];
    let found = lattice_occurrences(
        &read,
        &Weights::scaled(1.0),
        &TokenRules::default(),
        &ngrams,
    )
    .unwrap();
    assert_eq!(
        shown(found),
        ["0: 0-1.1 0.80", "0: 2-3 1.00", "1: 0-2 0.80", "3: 2-3 1.00"]
    );
}

#[test]
fn overlapping_events_stay_apart() {
    let tokens = (0..4).map(|start| Token::timed("a", f64::from(start), f64::from(start + 1)));
    assert_eq!(
        shown(token_occurrences(tokens, &TokenRules::default(), &[vec!["a"; 3]]).unwrap()),
        ["0: 0-3 1.00", "0: 1-4 1.00"]
    );
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn posteriors_sum_to_the_expected_count(read in random_lattice(), rules in random_rules()) {
        let weights = Weights::scaled(1.0);
        let counts = count(3, &rules, |counter| counter.add_lattice(&read, &weights));
        let mut ngrams: Vec<Vec<&str>> = counts.iter().map(|(ngram, _)| ngram.tokens().collect()).collect();
        ngrams.push(vec!["</s>", "<s>"]);
        let found = lattice_occurrences(&read, &weights, &rules, &ngrams).unwrap();
        for (index, ngram) in ngrams.iter().enumerate() {
            let sum: f64 = found.iter().filter(|found| found.ngram == index).map(|found| found.posterior).sum();
            prop_assert!((sum - counts.get(ngram)).abs() < 1e-9, "{:?}", ngram);
        }
    }
}
