use phonoprint_corpus::*;

use crate::fails;
use crate::in_memory::*;
use crate::transcripts::SHORT_GRID;

const RTTM: &str = ";; turns\nSPKR-INFO call 1 <NA> <NA> <NA> unknown ann <NA>\n\
    SPEAKER call 1 4 1 <NA> <NA> ann <NA> <NA>\nSPEAKER call 1 2 2 <NA> <NA> bo <NA> <NA>\n\
    SPEAKER call 1 0.5 1 <NA> <NA> ann <NA> <NA>\nSPEAKER call 1 1 1 <NA> <NA> ann <NA> <NA>\n";

fn times(text: &str, speaker: Option<&str>) -> Result<Vec<(f64, f64)>> {
    let choice = SegmentChoice {
        speaker: speaker.map(str::to_owned),
        ..SegmentChoice::default()
    };
    Ok(parse_segments(text.as_bytes(), &choice)?
        .iter()
        .map(|segment| (segment.start, segment.end))
        .collect())
}

#[test]
fn every_form_gives_sorted_merged_segments() {
    for text in [
        RTTM,
        "0.5 2\n4 5\n",
        "4;5\n0,5;2\n",
        "Start,Duration\n0.5,1.5\n4,1\n",
        "0:00.5\t0:02\tann\n2\t3\tbo\n4\t5\tann\n",
    ] {
        assert_eq!(
            times(text, text.contains("ann").then_some("ann")).unwrap(),
            [(0.5, 2.0), (4.0, 5.0)],
            "{text}"
        );
    }
    assert_eq!(
        times(SHORT_GRID, Some("ann - words")).unwrap(),
        [(0.5, 2.0)]
    );
}

#[test]
fn several_speakers_or_recordings_need_a_choice() {
    fails(times(RTTM, None), &["2 speakers", "`ann`, `bo`"]);
    fails(times("0 1\n", Some("ann")), &["names no speaker"]);
    fails(times(RTTM, Some("cy")), &["no speaker `cy`"]);
    fails(
        times(&RTTM.replace("call 1 2", "other 1 2"), Some("ann")),
        &["2 recordings", "`call`, `other`"],
    );
}

#[test]
fn bad_segments_give_the_line() {
    fails(times("", None), &["no segments"]);
    fails(times("0 1\n5 2\n", None), &["line 2", "not a duration"]);
    fails(times("1,5,2,5\n", None), &["line 1", "4 cells"]);
    fails(
        times(&format!("{RTTM}SPEAKER call 1 9"), None),
        &["line 7", "RTTM"],
    );
}

#[test]
fn a_speaker_spelled_in_two_ways_loses_no_turns() {
    for other in ["ANN", "Ann.", "Ａｎｎ"] {
        let text = format!("0 1 {other}\n1 2 Bo\n2 3 Ann\n");
        let message = times(&text, Some("Ann")).unwrap_err().to_string();
        assert!(message.contains("several ways"), "{message}");
        assert_eq!(times(&text, Some("bo")).unwrap(), [(1.0, 2.0)]);
    }
}

#[test]
fn what_two_speakers_say_at_once_belongs_to_neither() {
    let tier = |name, times| format!("\"IntervalTier\" \"{name}\" 0 9 1 {times} \"so\"\n");
    let tiers = [
        tier("Ann", "0 4"),
        tier("Bo", "1 2"),
        tier("Ann-phones", "0 4"),
        tier("notes", "0 9"),
    ];
    let grid = "\"ooTextFile\" \"TextGrid\" 0 9 4\n".to_owned() + &tiers.concat();
    for text in [
        &grid,
        "0 4 Ann\n1 2 Bo\n",
        "start,end,spk\n0,4,Ann\n1,2,Bo\n",
        "0 4 Ann 0.9\n1 2 Ann Lee 0.8\n",
    ] {
        assert_eq!(
            times(text, Some("Ann")).unwrap(),
            [(0.0, 1.0), (2.0, 4.0)],
            "{text}"
        );
    }
}
