//! Pooling sides, and input that must give an error.

use llr_model::{
    DecisionTree, Error, LeafCounts, PairCounts, Phone, PhonePairs, PronunciationBackground,
    Relevance, Smoothing, TreeSettings,
};

const SETTINGS: TreeSettings = TreeSettings {
    history: 2,
    min_leaf: 3,
};

/// One frame for each `(intended, heard)`.
fn pairs(frames: &[(&str, &str)]) -> PhonePairs {
    let mut pairs = PhonePairs::default();
    for &(intended, heard) in frames {
        let phone = |label| {
            [Phone {
                label,
                start: 0.0,
                end: 0.01,
            }]
        };
        pairs
            .add_utterance(&phone(intended), &phone(heard))
            .unwrap();
    }
    pairs
}

#[test]
fn pooled_pronunciations_give_a_score_worked_by_hand() {
    let background = PronunciationBackground::fit(&pairs(&[("a", "a"), ("a", "b")])).unwrap();
    // The unknown x counts among the speaker's frames of a, so P(b | a) is 3/4.
    let sides = [[("a", "b"), ("a", "x")], [("a", "b"), ("a", "b")]];
    let sides = sides.map(|side| background.count(&pairs(&side)));
    let pooled = PairCounts::pool(&sides).unwrap();
    let speaker = background
        .adapt(&pooled, Smoothing::new(0.5).unwrap())
        .unwrap();
    assert!((speaker.score(&sides[0]).unwrap() - 1.25_f64.ln()).abs() < 1e-12);
    assert_eq!(speaker.score(&background.count(&pairs(&[]))), Ok(0.0));
}

#[test]
fn pooled_leaves_score_as_the_utterances_counted_together() {
    let tree = DecisionTree::grow(&[[0, 1, 2, 2, 1].repeat(9)], 3, SETTINGS).unwrap();
    let utterances = [[0, 1, 1, 2], [2, 2, 1, 0]];
    let sides = utterances.map(|utterance| tree.count(&[utterance]).unwrap());
    let score = |side: LeafCounts| tree.adapt(&side, Relevance::new(2.0)?)?.score(&side);
    let pooled = score(LeafCounts::pool(&sides).unwrap()).unwrap();
    let together = score(tree.count(&utterances).unwrap()).unwrap();
    assert!(together > 0.0 && (pooled - together).abs() < 1e-12);
    assert_eq!(LeafCounts::pool([]).err(), Some(Error::NoSides));
}

#[test]
fn counts_of_another_background_are_refused() {
    let refusal = Some(Error::OtherBackground);
    let [small, large] =
        [2, 9].map(|symbols| DecisionTree::grow(&[[0, 1]], symbols, SETTINGS).unwrap());
    let (own, foreign) = (small.count(&[[1]]).unwrap(), large.count(&[[8]]).unwrap());
    let relevance = Relevance::new(1.0).unwrap();
    assert_eq!(small.adapt(&foreign, relevance).err(), refusal);
    assert_eq!(
        small.adapt(&own, relevance).unwrap().score(&foreign).err(),
        refusal
    );
    assert_eq!(LeafCounts::pool([&own, &foreign]).err(), refusal);

    let (few, many) = (pairs(&[("a", "a")]), pairs(&[("a", "a"), ("b", "b")]));
    let [small, large] = [&few, &many].map(|pairs| PronunciationBackground::fit(pairs).unwrap());
    let alpha = Smoothing::new(0.5).unwrap();
    assert_eq!(small.adapt(&large.count(&many), alpha).err(), refusal);
    let speaker = small.adapt(&small.count(&few), alpha).unwrap();
    assert_eq!(speaker.score(&large.count(&many)).err(), refusal);
}

#[test]
fn impossible_settings_and_times_are_refused() {
    assert!(Relevance::new(0.0).is_err());
    for symbols in [0, usize::MAX] {
        assert!(DecisionTree::grow(&[[0]], symbols, SETTINGS).is_err());
    }
    let phone = |end| {
        [Phone {
            label: "a",
            start: 0.0,
            end,
        }]
    };
    let mut counted = PhonePairs::default();
    for (intended, heard) in [(f64::INFINITY, 1.0), (1.0, f64::NAN)] {
        let refusal = counted.add_utterance(&phone(intended), &phone(heard));
        assert_eq!(refusal, Err(Error::Time("a".into())));
    }
    counted
        .add_utterance(&phone(0.01), &phone(f64::INFINITY))
        .unwrap();
    assert_eq!(counted, pairs(&[("a", "a")]));
}
