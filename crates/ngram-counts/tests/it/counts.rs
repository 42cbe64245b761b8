//! Counts as values: looking up, adding, storing and writing.

use ngram_counts::Counts;
use proptest::prelude::*;

use crate::{count, count_text, seeded};

pub fn random_text() -> impl Strategy<Value = String> {
    "(([a-e]|ab|[A-Z]) ){0,12}\n(([a-c]) ){0,9}"
}

#[test]
fn text_is_sorted_by_order_and_tokens() {
    let counts = count(2, &Default::default(), |counter| {
        counter.add_tokens(["b", "a z", "b"])
    });
    let mut text = Vec::new();
    counts.write_text(&mut text).unwrap();
    let expected =
        "</s>\t1\n<s>\t1\na\\040z\t1\nb\t2\n<s> b\t1\na\\040z b\t1\nb </s>\t1\nb a\\040z\t1\n";
    assert_eq!(String::from_utf8(text).unwrap(), expected);
    assert_eq!(
        [counts.total(1), counts.total(2), counts.total(3)],
        [5.0, 4.0, 0.0]
    );
    assert_eq!(
        [
            counts.get(&["b"]),
            counts.get(&["b", "b"]),
            counts.get(&["x"])
        ],
        [2.0, 0.0, 0.0]
    );
}

#[test]
fn keys_widen_with_the_vocabulary() {
    let line =
        |words: std::ops::Range<u32>| words.map(|word| format!("w{word} ")).collect::<String>();
    let lines = [line(0..200), line(150..400), line(300..66_000)];
    let sum: Counts = lines.iter().map(|line| count_text(2, line)).sum();
    assert_eq!(sum, count_text(2, &lines.join("\n")));
    assert_eq!(
        [sum.get(&["w160", "w161"]), sum.get(&["w65998", "w65999"])],
        [2.0, 1.0]
    );
    assert_eq!(Counts::from_bytes(&sum.to_bytes()).unwrap(), sum);
}

#[test]
fn damaged_bytes_are_refused_or_harmless() {
    let bytes = count_text(3, "a b a c").to_bytes();
    for at in 0..bytes.len() {
        assert!(Counts::from_bytes(&bytes[..at]).is_err());
        for flip in [1, 0x80] {
            let mut damaged = bytes.clone();
            damaged[at] ^= flip;
            if let Ok(counts) = Counts::from_bytes(&damaged) {
                assert_eq!(counts.to_bytes(), damaged);
                counts.write_text(std::io::sink()).unwrap();
            }
        }
    }
    assert!(
        serde_json::from_str::<Counts>(
            r#"{"tokens":["a"],"orders":[{"keys":[1],"counts":[1.0]}]}"#
        )
        .is_err()
    );
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_sum_equals_counting_together(texts in prop::collection::vec(random_text(), 1..8)) {
        let sum: Counts = texts.iter().map(|text| count_text(3, &format!("{text}\n"))).sum();
        prop_assert_eq!(&sum, &count_text(3, &(texts.join("\n") + "\n")));
        prop_assert_eq!(serde_json::from_str::<Counts>(&serde_json::to_string(&sum).unwrap()).unwrap(), sum);
    }
}
