//! CTC counts against enumeration of alignments.

use ngram_counts::{Counter, CtcGreedy, CtcOptions, Error, Token, TokenRules};
use proptest::prelude::*;
use proptest::sample::select;

use crate::rules::{random_rules, slowly_apply};
use crate::{Plain, assert_counts, count, count_text, seeded, tally};

const LABELS: [&str; 5] = ["b", "_", "c", "sil", "noise"];

/// Frames that are certain of the labels `_`, `a` and `b` in `text`.
fn certain(text: &str) -> Vec<f32> {
    text.chars()
        .flat_map(|spoken| {
            ['_', 'a', 'b'].map(|label| {
                if label == spoken {
                    0.0
                } else {
                    f32::NEG_INFINITY
                }
            })
        })
        .collect()
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn counts_equal_enumeration(
        frames in prop::collection::vec(prop::array::uniform5(-3f32..3.0), 0..6),
        (order, chunk) in (1..=4usize, 1..4usize),
        (temperature, floor) in (0.5..2.0f64, select(vec![0.0, 0.1])),
        rules in random_rules(),
    ) {
        let mut alignments = vec![(Vec::new(), 1.0)];
        for frame in &frames {
            let shares = frame.map(|score| (f64::from(score) / temperature).exp());
            let kept: Vec<usize> = (0..5).filter(|&label| shares[label] / shares.iter().sum::<f64>() >= floor).collect();
            let total: f64 = kept.iter().map(|&label| shares[label]).sum();
            alignments = alignments.iter().flat_map(|(labels, p)| {
                kept.iter().map(move |&label| ([&labels[..], &[label]].concat(), p * shares[label] / total))
            }).collect();
        }
        let mut expected = Plain::new();
        for (mut labels, probability) in alignments {
            labels.dedup();
            let tokens: Vec<Token> = labels.into_iter().filter(|&label| label != 1).map(|label| LABELS[label].into()).collect();
            tally(&mut expected, &slowly_apply(&rules, &tokens)[0], order, probability);
        }
        let found = count(order, &rules, |counter| {
            let mut utterance = counter.begin_ctc(&LABELS, &CtcOptions { blank: 1, temperature, floor, ..CtcOptions::default() })?;
            frames.chunks(chunk).try_for_each(|chunk| utterance.push(chunk.as_flattened()))?;
            utterance.finish()
        });
        assert_counts(&found, &expected);
    }
}

#[test]
fn probabilities_count_as_their_logs() {
    let options = CtcOptions {
        probabilities: true,
        ..CtcOptions::default()
    };
    let frames: Vec<f32> = certain("aa_ab").iter().map(|score| score.exp()).collect();
    assert_eq!(
        count(3, &TokenRules::default(), |counter| counter.add_ctc(
            &frames,
            &["_", "a", "b"],
            &options
        )),
        count_text(3, "a a b")
    );
}

#[test]
fn the_greedy_string_merges_across_chunks_and_keeps_time() {
    let mut greedy = CtcGreedy::new(&["_", "a", "b"], &CtcOptions::default()).unwrap();
    for chunk in ["aa", "a_b", &"_".repeat(179_995), "b"] {
        greedy.push(&certain(chunk)).unwrap();
    }
    assert_eq!(
        greedy.finish(),
        [
            Token::timed("a", 0.0, 0.08),
            Token::timed("b", 0.08, 0.1),
            Token::timed("b", 3600.0, 3600.02)
        ]
    );
}

#[test]
fn a_bad_frame_is_named_and_spoils_the_counter() {
    let rules = TokenRules::default();
    for frames in [
        &[0.0, 0.0, 1.0][..],
        &[0.0, 0.0, f32::NAN, 0.0],
        &[0.0, 0.0, f32::NEG_INFINITY, f32::NEG_INFINITY],
    ] {
        let mut counter = Counter::new(2, &rules).unwrap();
        assert!(matches!(
            counter.add_ctc(frames, &["_", "a"], &CtcOptions::default()),
            Err(Error::Frame { frame: 1, .. })
        ));
        assert!(matches!(counter.finish(), Err(Error::Incomplete)));
    }
    assert!(
        CtcOptions {
            blank: 2,
            ..CtcOptions::default()
        }
        .validate(2)
        .is_err()
    );
}

#[test]
fn chunks_are_timed_from_their_own_starts() {
    let options = CtcOptions {
        frame_shift: 0.125,
        ..CtcOptions::default()
    };
    let mut greedy = CtcGreedy::new(&["_", "a", "b"], &options).unwrap();
    greedy.push_at(1.0, &certain("ba")).unwrap();
    // One frame is missing, and the token goes on across it.
    greedy.push_at(1.375, &certain("a")).unwrap();
    greedy.push_at(1.5, &certain("a_")).unwrap();
    // After a blank, or a long gap, the same label is a new token.
    greedy.push_at(1.75, &certain("a")).unwrap();
    greedy.push_at(9.0, &certain("a")).unwrap();
    greedy.push(&certain("a")).unwrap();
    greedy.push_at(9.25, &certain("_b")).unwrap();

    assert!(greedy.push_at(f64::NAN, &[]).is_err());
    let cut_short = greedy.clone().push_at(10.0, &[0.0]);
    assert!(matches!(cut_short, Err(Error::Frame { frame: 10, .. })));
    assert_eq!(
        greedy.finish(),
        [
            Token::timed("b", 1.0, 1.125),
            Token::timed("a", 1.125, 1.75),
            Token::timed("a", 1.75, 1.875),
            Token::timed("a", 9.0, 9.25),
            Token::timed("b", 9.375, 9.5),
        ]
    );
}
