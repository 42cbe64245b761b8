//! Token rules on strings, by hand and against a version that reads the whole string first.

use ngram_counts::{Token, TokenRules};
use proptest::prelude::*;
use proptest::sample::select;

use crate::{Plain, assert_counts, count, seeded, tally};

pub const LABELS: &[&str] = &[
    "a", "b", "c", "a", "!NULL", "!NULL", "sil", "sil", "<s>", "noise",
];

pub fn random_rules() -> impl Strategy<Value = TokenRules> {
    (
        any::<[bool; 5]>(),
        select(vec![None, Some(0.0), Some(0.2), Some(0.4)]),
    )
        .prop_map(|(on, pause_boundary)| TokenRules {
            ignore: on[0].then(|| "noise".into()).into_iter().collect(),
            map: on[1]
                .then(|| ("c".into(), "b".into()))
                .into_iter()
                .collect(),
            min_duration: if on[2] { 0.2 } else { 0.0 },
            pause_token: on[3],
            duration_bins: if on[4] { vec![0.2, 0.5] } else { Vec::new() },
            pause_boundary,
            ..TokenRules::default()
        })
}

/// The utterances of a string with no gaps, made of [`LABELS`].
pub fn slowly_apply(rules: &TokenRules, tokens: &[Token]) -> Vec<Vec<String>> {
    let tagged = |label: &str, seconds: Option<f64>| match seconds {
        Some(seconds) if seconds + 1e-6 < rules.min_duration => None,
        Some(seconds) if !rules.duration_bins.is_empty() => Some(format!(
            "{label}:{}",
            rules
                .duration_bins
                .iter()
                .filter(|&&edge| edge < seconds + 1e-6)
                .count()
        )),
        _ => Some(label.to_owned()),
    };
    // Each item is whether it is a pause, its token and its length.
    let mut items = Vec::new();
    for token in tokens {
        let label = rules
            .map
            .get(&*token.label)
            .map_or(&*token.label, String::as_str);
        let seconds = token.span.map(|span| span.end - span.start);
        let pause =
            label == "sil" || label == "!NULL" && seconds.is_some_and(|seconds| seconds > 0.0);
        let bridged = label == "!NULL" || label == "<s>" || rules.ignore.contains(label);
        let token = tagged(label, seconds).filter(|_| !bridged);
        if pause || token.is_some() {
            items.push((pause, token, seconds));
        }
    }
    let mut utterances = vec![Vec::new()];
    for run in items.chunk_by(|a, b| a.0 && b.0) {
        let seconds: Option<f64> = run.iter().map(|item| item.2).sum();
        if run[0].0
            && seconds
                .zip(rules.pause_boundary)
                .is_some_and(|(seconds, limit)| seconds > limit + 1e-6)
        {
            utterances.push(Vec::new());
        } else if run[0].0 && rules.pause_token {
            utterances
                .last_mut()
                .unwrap()
                .extend(tagged("<pause>", seconds));
        } else {
            utterances
                .last_mut()
                .unwrap()
                .extend(run.iter().filter_map(|item| item.1.clone()));
        }
    }
    utterances.retain(|utterance| !utterance.is_empty());
    if utterances.is_empty() {
        vec![Vec::new()]
    } else {
        utterances
    }
}

fn labels(rules: &TokenRules, tokens: &[Token]) -> Vec<Vec<String>> {
    let utterances = rules.apply(tokens).unwrap();
    utterances
        .iter()
        .map(|tokens| tokens.iter().map(|token| token.label.to_string()).collect())
        .collect()
}

#[test]
fn gaps_and_silences_by_hand() {
    let tokens = [
        ("a", 0.30, 0.35),
        ("sil", 0.35, 0.5),
        ("b", 0.6, 0.7),
        ("c", 0.8, 0.84),
        ("d", 2.0, 2.5),
    ];
    let tokens = tokens.map(|(label, start, end)| Token::timed(label, start, end));
    let shown = |rules: TokenRules| {
        labels(&rules, &tokens)
            .iter()
            .map(|tokens| tokens.join(" "))
            .collect::<Vec<_>>()
            .join(" | ")
    };
    let classic = TokenRules::default;
    assert_eq!(shown(classic()), "a sil b c d");
    assert_eq!(
        shown(TokenRules {
            min_duration: 0.05,
            ..classic()
        }),
        "a sil b d"
    );
    assert_eq!(
        shown(TokenRules {
            pause_token: true,
            ..classic()
        }),
        "a <pause> b <pause> c <pause> d"
    );
    assert_eq!(
        shown(TokenRules {
            pause_boundary: Some(0.25),
            ..classic()
        }),
        "a sil b c | d"
    );
    assert_eq!(
        shown(TokenRules {
            pause_boundary: Some(0.2),
            ..classic()
        }),
        "a | b c | d"
    );
    assert_eq!(
        shown(TokenRules {
            duration_bins: vec![0.05, 0.1],
            ..classic()
        }),
        "a:1 sil:2 b:2 c:0 d:2"
    );
    let paused = TokenRules {
        pause_token: true,
        ..classic()
    }
    .apply(&tokens)
    .unwrap();
    assert_eq!(paused[0][1], Token::timed("<pause>", 0.35, 0.6));
}

#[test]
fn an_untimed_token_is_not_a_gap() {
    let rules = TokenRules {
        pause_token: true,
        duration_bins: vec![0.5],
        ..TokenRules::default()
    };
    let tokens = [
        Token::timed("in", 0.0, 0.1),
        Token::new("1999"),
        Token::timed("we", 1.0, 2.0),
    ];
    assert_eq!(labels(&rules, &tokens), [["in:0", "1999", "we:1"]]);
}

#[test]
fn impossible_rules_and_times_are_refused() {
    assert!(
        TokenRules {
            duration_bins: vec![0.2, 0.1],
            ..TokenRules::default()
        }
        .validate()
        .is_err()
    );
    assert!(
        TokenRules {
            min_duration: f64::NAN,
            ..TokenRules::default()
        }
        .validate()
        .is_err()
    );
    assert!(
        TokenRules::default()
            .apply([Token::timed("a", f64::NAN, 1.0)])
            .is_err()
    );
    assert_eq!(
        serde_json::from_str::<TokenRules>("{}").unwrap(),
        TokenRules::default()
    );
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn strings_follow_the_slow_version(items in prop::collection::vec((select(LABELS), 0..4), 0..12), timed: bool, rules in random_rules(), order in 1..4usize) {
        let mut end = 0.0;
        let tokens: Vec<Token> = items.into_iter().map(|(label, length)| {
            let start = end;
            end += f64::from(length) * 0.1;
            if timed { Token::timed(label, start, end) } else { Token::new(label) }
        }).collect();
        let utterances = slowly_apply(&rules, &tokens);
        prop_assert_eq!(&labels(&rules, &tokens), &utterances);
        let mut expected = Plain::new();
        utterances.iter().for_each(|utterance| tally(&mut expected, utterance, order, 1.0));
        assert_counts(&count(order, &rules, |counter| counter.add_tokens(&tokens)), &expected);
    }
}
