//! Expected counts against enumeration of paths.

use htk_lattice::{Lattice, Weights};
use ngram_counts::{Counter, Error, Token, TokenRules};
use proptest::prelude::*;
use proptest::sample::select;

use crate::rules::{LABELS, random_rules, slowly_apply};
use crate::{Plain, assert_counts, count, count_text, lattice, seeded, tally};

/// Seven nodes on a spine with shortcuts, timed or not, whose paths score about 0 or −1.2 million.
pub fn random_lattice() -> impl Strategy<Value = Lattice> {
    let spine = prop::collection::vec((select(LABELS), 0..4), 7);
    let extra = prop::collection::vec((0..6usize, 1..4usize, select(LABELS), -3.0..3.0), 0..12);
    (
        spine,
        extra,
        select(vec![0.0, -2e5]),
        prop::bool::weighted(0.8),
        0..3,
    )
        .prop_map(|(spine, mut links, offset, timed, style)| {
            links.extend((0..6).map(|node| (node, 1, spine[node].0, 0.0)));
            let mut text = format!(
                "dir={}\nN=7 L={}\n",
                if style == 2 { "b" } else { "f" },
                links.len()
            );
            let mut time = 0;
            for (node, (word, length)) in spine.iter().enumerate() {
                time += if timed { *length } else { 0 };
                text += &format!(
                    "I={node} t={} W={}\n",
                    f64::from(time) * 0.1,
                    if style == 0 { "!NULL" } else { word }
                );
            }
            for (id, (source, length, word, score)) in links.into_iter().enumerate() {
                let (length, word) = (
                    length.min(6 - source),
                    if style == 0 { word } else { "!NULL" },
                );
                text += &format!(
                    "J={id} S={source} E={} W={word} a={}\n",
                    source + length,
                    score + offset * length as f64
                );
            }
            lattice(&text)
        })
}

/// Every path with its probability at scale 1.
fn paths(lattice: &Lattice) -> Vec<(Vec<Token<'_>>, f64)> {
    let (mut open, mut paths) = (vec![(0, Vec::new(), 0.0)], Vec::new());
    while let Some((node, tokens, score)) = open.pop() {
        for link in &lattice.links()[lattice.outgoing(node)] {
            let token = Token::from((lattice.word(link), lattice.span(link)));
            open.push((
                link.target as usize,
                [tokens.clone(), vec![token]].concat(),
                score + link.acoustic,
            ));
        }
        if node + 1 == lattice.node_count() {
            paths.push((tokens, score));
        }
    }
    let highest = paths.iter().map(|path| path.1).fold(f64::MIN, f64::max);
    let total: f64 = paths.iter().map(|path| (path.1 - highest).exp()).sum();
    paths
        .into_iter()
        .map(|(tokens, score)| (tokens, (score - highest).exp() / total))
        .collect()
}

fn check(lattices: &[Lattice], order: usize, rules: &TokenRules) {
    let mut expected = Plain::new();
    for (tokens, probability) in lattices.iter().flat_map(paths) {
        slowly_apply(rules, &tokens)
            .iter()
            .for_each(|utterance| tally(&mut expected, utterance, order, probability));
    }
    let found = count(order, rules, |counter| {
        lattices
            .iter()
            .try_for_each(|read| counter.add_lattice(read, &Weights::scaled(1.0)))
    });
    assert_counts(&found, &expected);
}

/// `slots` in a row, in each of which any of `tokens` labels may be spoken.
fn sausage(slots: usize, tokens: usize) -> Lattice {
    let mut text = format!("N={} L={}\n", slots + 1, slots * tokens);
    text.extend((0..slots * tokens).map(|id| {
        format!(
            "J={id} S={} E={} W=t{} a=-0.{id}\n",
            id / tokens,
            id / tokens + 1,
            id % tokens
        )
    }));
    lattice(&text)
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn counts_equal_enumeration(lattices in prop::collection::vec(random_lattice(), 1..3), order in 1..=5usize) {
        check(&lattices, order, &TokenRules::default());
    }

    #[test]
    fn rules_apply_to_every_path(read in random_lattice(), order in 1..=4usize, rules in random_rules()) {
        check(&[read], order, &rules);
    }
}

#[test]
fn rows_widen_and_then_overflow_as_tokens_arrive() {
    check(
        &[
            sausage(4, 5),
            sausage(3, 14),
            sausage(1, 600),
            sausage(4, 6),
        ],
        4,
        &TokenRules::default(),
    );
}

#[test]
fn a_table_too_large_for_the_cache_is_still_exact() {
    let (read, rules) = (sausage(3, 24), TokenRules::default());
    let mut expected = Plain::new();
    for (tokens, probability) in paths(&read) {
        tally(
            &mut expected,
            &slowly_apply(&rules, &tokens)[0],
            4,
            80.0 * probability,
        );
    }
    let found = count(4, &rules, |counter| {
        (0..80).try_for_each(|_| counter.add_lattice(&read, &Weights::scaled(1.0)))
    });
    assert_counts(&found, &expected);
}

#[test]
fn nulls_and_markers_are_bridged() {
    let read = lattice(
        "N=6 L=6\nJ=0 S=0 E=1 W=!SENT_START\nJ=1 S=1 E=2 W=a\nJ=2 S=2 E=3 W=!NULL\nJ=3 S=3 E=4 W=b\nJ=4 S=4 E=5 W=!SENT_END\nJ=5 S=1 E=4 W=c a=-9\n",
    );
    assert_eq!(
        count(3, &TokenRules::default(), |counter| counter
            .add_best_path(&read, &Weights::default())),
        count_text(3, "a b")
    );
}

#[test]
fn a_side_of_nulls_has_no_tokens() {
    let counts = count(2, &TokenRules::default(), |counter| {
        counter.add_lattice(&lattice("N=2 L=1\nJ=0 S=0 E=1\n"), &Weights::default())
    });
    assert_eq!((counts.total(1), counts.get(&["<s>", "</s>"])), (2.0, 1.0));
}

#[test]
fn a_high_order_on_a_dense_lattice_is_refused() {
    let rules = TokenRules::default();
    assert!(matches!(Counter::new(13, &rules), Err(Error::Order(13))));
    let mut counter = Counter::new(12, &rules).unwrap();
    assert!(matches!(
        counter.add_lattice(&sausage(30, 40), &Weights::default()),
        Err(Error::TooLarge { .. })
    ));
    assert!(matches!(counter.finish(), Err(Error::Incomplete)));
}
