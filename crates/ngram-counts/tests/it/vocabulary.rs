//! Selection and relative frequencies against maps of strings.

use ngram_counts::{Counts, Error, Vocabulary, VocabularyBuilder, VocabularyOptions};
use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::counts::random_text;
use crate::{Plain, count_text, plain, seeded};

fn build(options: &VocabularyOptions, sides: &[Counts]) -> Result<Vocabulary, Error> {
    let mut builder = VocabularyBuilder::new(options)?;
    sides.iter().try_for_each(|side| builder.add(side))?;
    builder.finish()
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn columns_and_rows_follow_the_definitions(
        texts in prop::collection::vec(random_text(), 2..5),
        (orders, min_count, top) in (subsequence(vec![1, 2, 3], 1..=3), 0..3, prop::option::of(1..20usize)),
    ) {
        let sides: Vec<Counts> = texts.iter().map(|text| count_text(3, text)).collect();
        let mut pooled = Plain::new();
        sides[1..].iter().flat_map(plain).for_each(|(ngram, count)| *pooled.entry(ngram).or_default() += count);
        let mut chosen: Vec<(Vec<&str>, f64)> = pooled.iter().map(|(ngram, &count)| (ngram.split(' ').collect(), count)).collect();
        chosen.retain(|(tokens, count)| orders.contains(&tokens.len()) && *count >= f64::from(min_count));
        chosen.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
        chosen.truncate(top.unwrap_or(usize::MAX));
        chosen.sort_by_key(|(tokens, _)| (tokens.len(), tokens.clone()));

        let built = build(&VocabularyOptions { orders, min_count: f64::from(min_count), top }, &sides[1..]);
        if chosen.is_empty() {
            prop_assert!(matches!(built, Err(Error::EmptyVocabulary)));
            return Ok(());
        }
        let vocabulary: Vocabulary = serde_json::from_str(&serde_json::to_string(&built.unwrap()).unwrap()).unwrap();
        let matrix = vocabulary.matrix(sides.iter().map(|side| vocabulary.frequencies(side)));
        prop_assert_eq!(matrix.shape(), (sides.len(), chosen.len()));
        for (column, (tokens, total)) in chosen.iter().enumerate() {
            let same_order = || chosen.iter().filter(|other| other.0.len() == tokens.len());
            prop_assert_eq!(&vocabulary.ngram(column).tokens().collect::<Vec<_>>(), tokens);
            prop_assert_eq!(vocabulary.column(tokens), Some(column));
            prop_assert_eq!(vocabulary.background_frequencies()[column], total / same_order().map(|other| other.1).sum::<f64>());
            for (row, side) in sides.iter().enumerate() {
                let count = plain(side).get(&tokens.join(" ")).copied();
                let total: f64 = same_order().map(|other| side.get(&other.0)).sum();
                prop_assert_eq!(vocabulary.counts(side).get(column).copied(), count.map(|count| count as f32));
                prop_assert_eq!(matrix.get(row, column).copied(), count.map(|count| (count / total) as f32));
            }
        }
    }
}

#[test]
fn a_side_and_a_vocabulary_may_differ_in_key_width() {
    let sides = [
        count_text(2, "w1 w2"),
        count_text(
            2,
            &(0..300).map(|word| format!("w{word} ")).collect::<String>(),
        ),
    ];
    for (background, side) in [(0, 1), (1, 0)] {
        let vocabulary = build(
            &VocabularyOptions::default(),
            &sides[background..=background],
        )
        .unwrap();
        let found: Vec<String> = vocabulary
            .counts(&sides[side])
            .iter()
            .map(|(column, _)| vocabulary.ngram(column).to_string())
            .collect();
        assert_eq!(found, ["</s>", "<s>", "w1", "w2", "w1 w2"]);
    }
}

#[test]
fn an_order_that_was_not_counted_is_an_error() {
    let built = build(&VocabularyOptions::default(), &[count_text(1, "a")]);
    assert!(matches!(
        built,
        Err(Error::OrderNotCounted {
            wanted: 2,
            counted: 1
        })
    ));
}
