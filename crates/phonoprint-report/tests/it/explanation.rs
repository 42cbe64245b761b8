use phonoprint_report::{Evidence, Explanation, Occurrence};

use crate::{AWKWARD, assert_inert_page};

fn example(name: &str) -> Explanation {
    let place = |utterance: &str, start: f64, posterior| Occurrence {
        utterance: utterance.into(),
        start: Some(start),
        end: Some(start + 0.5),
        posterior,
    };
    Explanation {
        known: String::new(),
        questioned: String::new(),
        speaker: name.into(),
        test: name.into(),
        score: 0.35,
        offset: -0.1,
        remainder: 0.15,
        llr: Some(100f64.ln()),
        llr_interval: None,
        llr_bounds: None,
        evidence: None,
        verbal: Some(name.into()),
        notes: vec![name.into()],
        supporting: vec![Evidence {
            content_words: Vec::new(),
            ngram: name.into(),
            part: name.into(),
            contribution: 0.4,
            test_rate: 0.02,
            speaker_rate: 0.015,
            background_rate: 0.0005,
            occurrences: vec![
                place(name, 0.0, 0.5),
                place(name, 1.5, 1.0),
                place("z", 1.5, 0.1),
            ],
        }],
        opposing: vec![Evidence {
            ngram: "音 声".into(),
            part: "words".into(),
            contribution: -0.1,
            ..Evidence::default()
        }],
    }
}

#[test]
fn the_table_shows_every_term() {
    let expected = "\
Claimed speaker   ann
Test              ann
Score             +0.3500
Likelihood ratio  100 (natural log +4.61)
In words          ann

For the claim
Item  Part  Contribution  Test  Speaker  Background  Where
ann   ann        +0.4000  20.0     15.0       0.500  ann 1.50-2.00 s, ann 0.00-0.50 s (p 0.50), 1 more

Against the claim
Item   Part   Contribution  Test  Speaker  Background
音 声  words       -0.1000     0        0           0

The score is the sum of
1 listed item for        +0.4000
1 listed item against    -0.1000
All other evidence       +0.1500
Offset                   -0.1000

For an n-gram, Test, Speaker and Background are rates per 1,000 n-grams of the same order.
ann
";
    assert_eq!(example("ann").table(), expected);
}

#[test]
fn bars_and_marks_are_to_scale() {
    let page = example("ann").html();
    assert!(page.contains(r#"<span class="against" style="margin-left:37.5%;width:12.5%">"#));
    // Two utterances of 2.02 s; the last mark starts 1.5 s into the second.
    assert!(page.contains("left:87.13%;width:12.38%;opacity:0.28"));
}

#[test]
fn input_without_times_has_places_but_no_timeline() {
    let mut explanation = example("ann");
    for place in &mut explanation.supporting[0].occurrences {
        (place.start, place.end) = (None, None);
    }
    let page = explanation.html();
    assert!(page.contains("<li>z (p 0.10)</li>") && !page.contains("<h2>Timeline"));
    assert!(!Explanation::default().html().contains("NaN"));
}

#[test]
fn awkward_names_stay_text() {
    let explanation = example(AWKWARD);
    assert_inert_page(&explanation.html());
    assert!(!explanation.table().contains(['\x1b', '\u{202e}']));
    assert_eq!(
        explanation.table().lines().count(),
        example("ann").table().lines().count()
    );
}
