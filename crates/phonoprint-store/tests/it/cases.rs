//! The rules by which a store answers.

use eval_metrics::Costs;
use phonoprint_error::ErrorKind;
use phonoprint_extract::Workspace;
use phonoprint_store::Material;

use crate::{COSINE, Fixture, LLR, side, speech, verify};

#[test]
fn every_question_gives_one_case_the_same_ratio() {
    let workspace = &Workspace::default();
    for systems in [
        COSINE,
        LLR,
        "x = { stream = 's', model = 'svm', orders = [2] }",
    ] {
        let fixture = Fixture::new(systems);
        let store = &fixture.store;
        (100..104).for_each(|speaker| fixture.enrol(speaker));
        for test in [side(102, 1), Material::from_text(&speech(102, 2, 200))] {
            let verdict = verify(store, 102, &test).unwrap();
            let compared = store.compare(&[side(102, 0)], None, &test, Costs::default(), workspace);
            let first = store
                .identify(&test, Costs::default(), workspace)
                .unwrap()
                .ranking
                .remove(0);
            let explained = store.explain("102", &test, 1, workspace).unwrap();
            assert_eq!(first.speaker, "102");
            for llr in [
                compared.unwrap().llr,
                first.llr.unwrap(),
                explained.llr.unwrap(),
            ] {
                assert!((llr - verdict.llr).abs() < 1e-9, "{systems}");
            }
        }
    }
}

#[test]
fn speech_longer_than_the_calibration_knows_is_rated_in_pieces() {
    let fixture = Fixture::new(LLR);
    fixture.enrol(100);
    let pieces = |lines| {
        let verdict = verify(
            &fixture.store,
            100,
            &Material::from_text(&speech(100, 1, lines)),
        )
        .unwrap();
        assert!((verdict.llr_bounds[0]..=verdict.llr_bounds[1]).contains(&verdict.llr));
        verdict.questioned.pieces
    };
    assert_eq!(pieces(30), 1);
    assert!(pieces(300) > 3);
}

#[test]
fn a_claim_is_accepted_from_the_threshold_of_its_costs() {
    let fixture = Fixture::new(LLR);
    fixture.enrol(100);
    let at = |prior: f64| {
        let costs = Costs::new(prior, 1.0, 1.0).unwrap();
        fixture
            .store
            .verify("100", &side(100, 1), costs, &Workspace::default())
            .unwrap()
    };
    let (even, remote) = (at(0.5), at(1e-9));
    assert!(even.accept && even.threshold.abs() < 1e-12);
    assert!(!remote.accept && remote.llr == even.llr);
    assert!(remote.notes.concat().contains("No claim can be accepted"));
}

#[test]
fn what_cannot_be_judged_is_refused_with_its_cause() {
    let fixture = Fixture::new(LLR);
    fixture.enrol(100);
    let of_text = |text: String| Material::from_text(&text);
    for (material, cause) in [
        (side(5, 2), "background"),
        (side(100, 0), "already enrolled"),
        (of_text(speech(100, 1, 1)), "too little speech"),
        (
            of_text(speech(100, 1, 30).to_lowercase()),
            "unknown to this store",
        ),
    ] {
        let error = verify(&fixture.store, 100, &material).unwrap_err();
        assert_eq!((error.kind, error.score), (ErrorKind::Refused, None));
        assert!(error.message.contains(cause), "{error}");
    }
    let twice = fixture
        .store
        .enrol("101", None, &side(100, 0), &Workspace::default());
    assert!(
        twice
            .unwrap_err()
            .message
            .contains("cannot belong to two speakers")
    );
}

#[test]
fn an_explanation_is_a_tree_in_which_no_part_of_a_fusion_vanishes() {
    let tree = "t = { stream = 's', model = 'tree' }";
    let fused = Fixture::new(&format!(
        "{LLR}\n{tree}\ny = {{ fuse = ['x', 't'], weights = [1, 2] }}"
    ));
    let alone = Fixture::new(tree);
    fused.enrol(100);
    alone.enrol(100);
    let explanation = fused
        .store
        .explain("100", &side(100, 1), 3, &Workspace::default())
        .unwrap();
    let evidence = explanation.evidence.unwrap();
    let kind = |name: &str| {
        evidence
            .kinds
            .iter()
            .find(|kind| kind.name == name)
            .unwrap()
    };
    let close = |found: f64, expected: f64| {
        assert!(
            (found - expected).abs() < 1e-6,
            "{found} against {expected}"
        )
    };

    let (of_tree, of_ngrams) = (kind("Decision tree"), kind("N-grams"));
    close(
        of_tree.contribution,
        2.0 * verify(&alone.store, 100, &side(100, 1)).unwrap().score,
    );
    close(
        of_tree.contribution + of_ngrams.contribution,
        explanation.score,
    );
    let classes = Vec::from_iter(of_ngrams.groups.iter().map(|&at| &evidence.groups[at]));
    close(
        classes.iter().map(|class| class.whole.contribution).sum(),
        of_ngrams.contribution,
    );
    let nasals = classes
        .iter()
        .find(|class| class.whole.name == "Use of nasals")
        .unwrap();
    close(
        nasals.members.iter().map(|item| item.contribution).sum(),
        nasals.whole.contribution,
    );
    assert_eq!(nasals.members.len(), 2);
    let listed = explanation.supporting.iter().chain(&explanation.opposing);
    close(
        listed.map(|row| row.contribution).sum::<f64>() + explanation.remainder,
        explanation.score,
    );
}
