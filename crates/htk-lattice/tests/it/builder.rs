//! Lattices built in memory, against the same ones read from text.

use htk_lattice::{ErrorKind, LatticeBuilder, LinkScores, Scales, Weights};
use proptest::prelude::*;

use crate::{assert_near, best, expected_count, lattice, seeded, written};

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_built_lattice_equals_the_parsed_one(
        extra in prop::collection::vec((0..6usize, 1..5usize, -9..0i32), 0..12),
    ) {
        // Paths run from node 5 down to node 0, so that they need sorting. Node 6 is a dead end.
        let mut links: Vec<_> = (0..5).map(|target| (target + 1, target, -1)).collect();
        for (target, length, score) in extra {
            let source = (target + length).min(5);
            links.push((source, if source == target { 6 } else { target }, score));
        }
        let mut builder = LatticeBuilder::new();
        builder.set_name("u");
        builder.set_scales(Scales { lmscale: 7.0, ..Scales::default() });
        let mut text = format!("UTTERANCE=u lmscale=7 start=5 end=0\nN=7 L={}\n", links.len());
        for (node, seconds) in [5.0, 4.0, 3.0, 2.0, 1.0, 0.0, 9.0].into_iter().enumerate() {
            prop_assert_eq!(builder.add_node_at(seconds), node);
            text += &format!("I={node} t={seconds}\n");
        }
        for (id, (source, target, score)) in links.into_iter().enumerate() {
            let scores = LinkScores { acoustic: score.into(), language: -0.5, pronunciation: -2.0 };
            builder.add_link(source, target, &format!("w{id}"), scores).unwrap();
            text += &format!("J={id} S={source} E={target} W=w{id} a={score} l=-0.5 r=-2\n");
        }
        prop_assert_eq!(written(&builder.build(5, 0).unwrap()), written(&lattice(text)));
    }
}

/// Two nodes without times, and a link for each `(source, target, word, probability)`.
fn two_nodes(links: &[(usize, usize, &str, f64)]) -> LatticeBuilder {
    let mut builder = LatticeBuilder::new();
    builder.add_node();
    builder.add_node();
    for &(source, target, word, probability) in links {
        let scores = LinkScores::acoustic(probability.ln());
        builder.add_link(source, target, word, scores).unwrap();
    }
    builder
}

#[test]
fn an_impossible_link_is_left_out() {
    let links = [(0, 1, "a", 0.1), (0, 1, "b", 0.0), (0, 1, "c", 0.3)];
    let built = two_nodes(&links).build(0, 1).unwrap();
    assert_eq!((built.links().len(), built.times()), (2, None));
    assert_near(expected_count(&built, "a", &Weights::scaled(1.0)), 0.25);
    assert_eq!(best(&built), "c");
}

#[test]
fn faults_are_refused() {
    let forward = (0, 1, "a", 1.0);
    let error = two_nodes(&[forward, (1, 0, "b", 1.0)])
        .build(0, 1)
        .unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Cyclic(_)));
    let error = two_nodes(&[forward]).build(1, 0).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::NoPath));
    let error = LatticeBuilder::new().build(0, 0).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::NoSuchNode { .. }));

    let mut builder = two_nodes(&[forward]);
    for (target, word, score) in [(2, "a", 0.0), (1, "", 0.0), (1, "a", f64::NAN)] {
        assert!(
            builder
                .add_link(0, target, word, LinkScores::acoustic(score))
                .is_err()
        );
    }
    builder.add_node_at(1.0);
    assert!(
        builder
            .build(0, 1)
            .unwrap_err()
            .to_string()
            .contains("node 0 has no finite time")
    );
}
