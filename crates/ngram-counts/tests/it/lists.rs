//! Counts from pairs and vocabularies from lists, against those from a counter.

use ngram_counts::{Counts, Error, Vocabulary};

use crate::{Plain, assert_counts, count_text, tally};

#[test]
fn pairs_give_what_a_counter_gives() {
    // More than 256 tokens need keys of two bytes.
    for distinct in [3, 300] {
        let words: Vec<String> = (0..900).map(|i| format!("w{}", i * 7 % distinct)).collect();
        let mut tallied = Plain::new();
        tally(&mut tallied, &words, 3, 0.5);
        let halves = tallied.iter().rev().chain(&tallied);
        let counts = Counts::from_pairs(halves.map(|(ngram, &count)| (ngram.split(' '), count)));
        assert_eq!(counts.unwrap(), count_text(3, &words.join(" ")));
    }
}

#[test]
fn zeros_are_left_out_and_bad_pairs_are_refused() {
    let counts = Counts::from_pairs([(vec!["a", "b"], 2.0), (vec!["c"], 0.0)]).unwrap();
    assert_counts(&counts, &Plain::from([("a b".into(), 2.0)]));
    for count in [-1.0, f64::NAN, f64::INFINITY, f64::MAX] {
        let refusal = Counts::from_pairs([(["a"], f64::MAX), (["a"], count)]);
        assert!(matches!(refusal, Err(Error::Count { .. })));
    }
    for length in [0, 13] {
        let refusal = Counts::from_pairs([(vec!["a"; length], 1.0)]);
        assert!(matches!(refusal, Err(Error::Order(_))));
    }
}

#[test]
fn a_listed_vocabulary_has_one_sorted_column_for_each_ngram() {
    let list = ["b a", "b", "z z", "a b", "b a"].map(str::split_whitespace);
    let vocabulary = Vocabulary::from_ngrams(list).unwrap();
    let columns: Vec<String> = (0..4).map(|i| vocabulary.ngram(i).to_string()).collect();
    assert_eq!(columns, ["b", "a b", "b a", "z z"]);
    let third = 1.0 / 3.0;
    assert_eq!(
        vocabulary.background_frequencies(),
        [1.0, third, third, third]
    );

    let row = vocabulary.counts(&count_text(2, "a b a b"));
    assert_eq!(row.indices(), [0, 1, 2]);
    assert_eq!(row.data(), [2.0, 2.0, 1.0]);
    assert!(Vocabulary::from_ngrams(Vec::<Vec<String>>::new()).is_err());
}
