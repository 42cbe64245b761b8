//! References in place of a background, on speakers who share an accent that the background lacks.

use std::fs;

use eval_metrics::Costs;
use phonoprint_corpus::Argument;
use phonoprint_error::{ErrorKind, Result};
use phonoprint_extract::Workspace;
use phonoprint_store::{Material, Reference, ReportOptions, Store, Verdict};

use crate::{COSINE, Fixture, LLR, side, speech, verify};

const SVM: &str = "x = { stream = 's', model = 'svm', orders = [1, 2] }";

/// In every other line, the accent has another phone for each of two.
fn accented(speaker: u64, take: u64) -> Material {
    let line = |(number, line): (usize, &str)| match number % 2 {
        0 => line.replace("UW", "IY").replace('F', "S") + "\n",
        _ => format!("{line}\n"),
    };
    let text = speech(speaker, take, 30);
    Material::from_text(&String::from_iter(text.lines().enumerate().map(line)))
}

fn references(count: u64, side: fn(u64, u64) -> Material) -> Vec<Reference> {
    let reference = |speaker: u64| Reference {
        name: format!("r{speaker}"),
        material: side(200 + speaker, 0),
    };
    (0..count).map(reference).collect()
}

fn with(fixture: &Fixture, references: &[Reference]) -> Result<Store> {
    Store::open(fixture.path("store"))?.with_references(references, &Workspace::default())
}

fn compare(store: &Store, known: Material, questioned: &Material) -> Result<Verdict> {
    store.compare(
        &[known],
        None,
        questioned,
        Costs::default(),
        &Workspace::default(),
    )
}

/// The log ratio of each of ten accented speakers against themselves and the next three. A refusal counts as 0.
fn llrs(store: &Store) -> [Vec<f64>; 2] {
    let llr = |known: u64, other: u64| {
        compare(store, accented(known, 0), &accented(other, 1)).map_or(0.0, |verdict| verdict.llr)
    };
    let strangers = (100..110).flat_map(|known| (1..4).map(move |step| llr(known, known + step)));
    [
        (100..110).map(|known| llr(known, known)).collect(),
        strangers.collect(),
    ]
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

#[test]
fn references_take_away_what_a_population_shares_and_leave_the_speaker() {
    for systems in [COSINE, LLR, SVM] {
        let fixture = Fixture::new(systems);
        let [_, misled] = llrs(&fixture.store);
        let [same, different] = llrs(&with(&fixture, &references(12, accented)).unwrap());
        let means = [&misled, &same, &different].map(|own| mean(own));
        assert!(
            means[0] > means[2] + 0.5 && means[1] > 0.0 && means[2] < -0.5,
            "{systems}: {means:?}"
        );
        assert!(
            different.iter().filter(|&&llr| llr >= 10_f64.ln()).count() <= 1,
            "{different:?}"
        );
    }
}

#[test]
fn a_store_without_a_signal_needs_references_or_a_statement() {
    let fixture = Fixture::new(COSINE);
    fixture.enrol(100);
    let (plain, test) = (Store::open(fixture.path("store")).unwrap(), side(100, 1));
    let (refusal, stated) = (
        verify(&plain, 100, &test).unwrap_err(),
        verify(&fixture.store, 100, &test).unwrap(),
    );
    assert_eq!(
        (refusal.score, refusal.argument),
        (Some(stated.score), Some(Argument::SameConditions))
    );
    assert!(
        stated
            .notes
            .iter()
            .any(|note| note.starts_with("The user states"))
    );
    let ranking = plain
        .identify(&test, Costs::default(), &Workspace::default())
        .unwrap()
        .ranking;
    assert_eq!(
        (ranking[0].score, ranking[0].llr),
        (Some(stated.score), None)
    );

    let verdict = verify(&with(&fixture, &references(12, side)).unwrap(), 100, &test).unwrap();
    assert!(verdict.llr > 0.0 && !verdict.notes.iter().any(|note| note.contains("states")));
}

#[test]
fn an_adapted_store_keeps_its_speakers_and_answers_as_one_case_does() {
    let (fixture, workspace) = (Fixture::new(COSINE), &Workspace::default());
    fixture.enrol(100);
    let adapt = |from: &str, count, to: &str| {
        Store::open(fixture.path(from))?.adapt(
            &references(count, side),
            fixture.path(to),
            workspace,
        )
    };
    assert_eq!(adapt("store", 12, "adapted").unwrap().speakers, 1);
    let (adapted, passing) = (
        Store::open(fixture.path("adapted")).unwrap(),
        with(&fixture, &references(12, side)).unwrap(),
    );
    let verdict = verify(&adapted, 100, &side(100, 1)).unwrap();
    assert_eq!(verdict, verify(&passing, 100, &side(100, 1)).unwrap());
    assert_eq!(verdict.references.as_ref().unwrap().0.len(), 12);
    assert!(
        verdict
            .to_string()
            .contains("these 12 strangers got ratios of at most")
    );
    assert!(adapted.enrol("new", None, &side(101, 0), workspace).is_ok());
    assert!(
        passing
            .enrol("new", None, &side(101, 0), workspace)
            .is_err()
    );
    assert_eq!(fixture.store.list().unwrap().speakers.len(), 1);

    // New references replace the earlier ones, and their number limits an exclusion.
    let again = adapt("adapted", 10, "again").unwrap();
    assert_eq!((again.references.len(), again.speakers), (10, 2));
    assert!(again.llr_bounds[0] >= -(10_f64.ln()) && again.llr_bounds[1] <= 45_f64.ln());
    assert_eq!(
        adapt("store", 12, "store/inner").unwrap_err().kind,
        ErrorKind::Output
    );

    // A store never falls back on its background.
    fs::copy(
        fixture.path("again/references.bin"),
        fixture.path("adapted/references.bin"),
    )
    .unwrap();
    fs::remove_file(fixture.path("again/references.bin")).unwrap();
    for name in ["adapted", "again"] {
        assert_eq!(
            Store::open(fixture.path(name)).err().unwrap().kind,
            ErrorKind::Store
        );
    }
}

#[test]
fn references_that_cannot_serve_are_refused() {
    let fixture = Fixture::new(COSINE);
    let refusal = |references: &[Reference]| {
        let store = with(&fixture, references)?;
        compare(&store, side(100, 0), &side(101, 1))
    };
    let with_one = |material: Material| {
        let name = "extra".into();
        [references(11, side), vec![Reference { name, material }]].concat()
    };
    assert_eq!(refusal(&with_one(side(300, 0))).err(), None);
    let cases = [
        (references(9, side), "10 references or more"),
        (with_one(side(200, 0)), "hold the same material"),
        (with_one(side(3, 0)), "in the store's background"),
        (
            with_one(Material::from_text("AA IY M")),
            "too little speech",
        ),
        (
            with_one(side(100, 0)),
            "\"extra\" seems to be the speaker of the known",
        ),
        (
            with_one(side(101, 2)),
            "\"extra\" seems to be the speaker of the questioned",
        ),
        (
            references(12, |_, take| side(300, take)),
            "hold the same material",
        ),
        (
            references(12, |speaker, _| side(300, speaker)),
            "unlike the case",
        ),
    ];
    for (references, expected) in cases {
        let error = refusal(&references).unwrap_err();
        assert!(
            error.kind == ErrorKind::Refused && error.message.contains(expected),
            "{expected}: {error}"
        );
    }
}

#[test]
fn a_reference_who_may_be_a_party_gets_a_note_in_the_verdict_and_on_the_page() {
    let fixture = Fixture::new(COSINE);
    let (known, questioned) = (side(100, 0), side(101, 1));
    // The more lines a reference has of the questioned speaker, the more like them it is.
    let with_lines = |lines: usize| {
        let extra = Reference {
            name: "extra".into(),
            material: Material::from_text(&(speech(101, 2, lines) + &speech(300, 0, 30 - lines))),
        };
        with(&fixture, &[references(11, side), vec![extra]].concat()).unwrap()
    };
    let note = "is unusually like the questioned speech";
    let has_note = |lines: &usize| {
        compare(&with_lines(*lines), known.clone(), &questioned).is_ok_and(|verdict| {
            let mut notes = verdict.notes.iter();
            notes.any(|own| own.contains(note) && own.contains("\"extra\""))
        })
    };
    assert!(!has_note(&0));
    let lines = (1..30)
        .find(has_note)
        .expect("a doubt comes before a refusal");
    let report = with_lines(lines).report(
        std::slice::from_ref(&known),
        None,
        &questioned,
        &ReportOptions::default(),
        &Workspace::default(),
    );
    assert!(report.unwrap().html().contains(note));
}

#[test]
fn the_ready_made_model_is_small_and_enrols_no_one() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/ready-made");
    let sizes = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().metadata().unwrap().len());
    assert!(sizes.sum::<u64>() < 10_000_000);
    let store = Store::ready_made().unwrap();
    assert_eq!(store.validate().unwrap().system, "ready-made");
    let enrolled = store.enrol("ann", None, &side(1, 0), &Workspace::default());
    assert!(enrolled.unwrap_err().message.contains("adapt it"));
}
