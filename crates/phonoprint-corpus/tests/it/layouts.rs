//! A talk in any layout gives each speaker's words exactly, or is refused with a line.

use phonoprint_corpus::*;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;

use crate::fails;

pub const ANN: &str = "where were you all night";
pub const BO: &str = "at home mostly yes i think so";
const TALK: [&str; 4] = [
    "Where were you?",
    "At home mostly.",
    "All night?",
    "Yes I think so.",
];

const THIRD: &str = "Do not answer that.";

const NAMES: [&str; 18] = [
    "Ann Lee",
    "Bo Park | Acme",
    "SUSPECT",
    "DC LEE 4471",
    "Cy (she/her)",
    "+44 20 7946 0123",
    "07700900123",
    "bo.park@example.org",
    "🌻 Di",
    "张伟",
    "Иван Петров",
    "محمد علي",
    "iPhone von Bo",
    "ed",
    "Speaker 2",
    "SOLICITOR FOR MR BO PARK",
    "Park, Bo",
    "Dr. Lee",
];

/// `$N` is a turn's speaker, `$T` its text, `$S` its second and `$I` its number. `$A` and `$B` are
/// the two halves of its text.
const READ: [&str; 20] = [
    "$N: $T\n",
    "$N:\t$T\n\n",
    "**$N:** $T\n\n",
    "$N:\n$T\n\n",
    "$N: $A\n    $B\n",
    "$N (00:$S):\n$T\n\n",
    "$N [00:00:$S]: $T\n",
    "$N: [00:00:$S] $T\n",
    "$N: $T #00:00:$S-3#\n\n",
    "$N   0:$S\n$T\n\n",
    "$N    00:00:$S    $T\n",
    "[$N] 10:00:$S\n$T\n\n",
    "[00:00:$S] $N: $T\n",
    "00:00:$S $N\n$T\n\n",
    "04/05/2026, 10:$S - $N: $T\n",
    "[4/5/26, 9:00:$S\u{202f}PM] $N: $T\n",
    "$I\n00:00:$S,000 --> 00:00:$S,900\n$N: $T\n\n",
    "0:0:$S.0 --> 0:0:$S.900\n$N\n$T\n",
    "$I\t$N\t$T\n",
    "@0:$S - $N\n$T\n\n",
];

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Transcript> {
    let options = TranscriptOptions {
        words: true,
        ..Default::default()
    };
    parse_transcript(bytes.as_ref(), &options)
}

pub fn words_by(transcript: &Transcript, speaker: Option<&str>) -> String {
    let own = transcript
        .utterances
        .iter()
        .filter(|own| own.speaker.as_deref() == speaker);
    Vec::from_iter(own.flat_map(|own| &own.tokens).map(|token| &*token.label)).join(" ")
}

#[derive(Debug)]
struct Turn {
    speaker: &'static str,
    text: String,
}

fn write(layout: &str, turns: &[Turn]) -> String {
    let row = |(index, turn): (usize, &Turn)| {
        let (first, rest) = turn.text.split_once(' ').unwrap_or((&turn.text, ""));
        (layout.replace("$S", &format!("{:02}", index + 10)))
            .replace("$I", &(index + 1).to_string())
            .replace("$N", turn.speaker)
            .replace("$T", &turn.text)
            .replace("$A", first)
            .replace("$B", rest)
    };
    turns.iter().enumerate().map(row).collect()
}

fn talk(layout: &str, names: [&'static str; 2]) -> String {
    let turn = |index: usize| Turn {
        speaker: names[index % 2],
        text: TALK[index].to_owned(),
    };
    write(layout, &[0, 1, 2, 3].map(turn))
}

#[test]
fn common_layouts_are_read_with_any_name() {
    let mut faults = Vec::new();
    for layout in READ {
        for name in NAMES {
            let text = talk(layout, ["Officer", name]);
            let words =
                read(&text).map(|own| ["Officer", name].map(|name| words_by(&own, Some(name))));
            if words != Ok([ANN, BO].map(str::to_owned)) {
                faults.push(format!("{text:?} gave {words:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

/// A layout put together from parts, most of which no reader knows.
fn layouts() -> impl Strategy<Value = String> {
    let margins = vec![
        "",
        "",
        "",
        "$I ",
        "$I.\t",
        "[00:$S] ",
        "00:00:$S ",
        "(0:$S)\n",
        "- ",
        "$S.5 $S.9 ",
        "$I\n00:00:$S,000 --> 00:00:$S,900\n",
        "00:00:$S:00 - 00:00:$S:20\n",
    ];
    let labels = vec![
        "$N: ",
        "$N:\n",
        "$N : ",
        "$N：",
        "$N\t",
        "$N\n",
        "$N\n\n",
        "$N - ",
        "$N — ",
        "$N> ",
        "$N; ",
        "$N | ",
        "$N = ",
        "$N   ",
        "[$N] ",
        "[$N]: ",
        "($N) ",
        "<$N> ",
        "{$N} ",
        "**$N** ",
        "## $N\n",
        "$N 0:$S\n",
        "$N (00:$S) ",
        "$N\n0:$S\n",
        "$N | 00:$S\n",
        ">> $N: ",
        ">> ",
        "– ",
    ];
    let texts = vec!["$T", "$T", "$A\n$B", "\"$T\"", "$T [00:$S]", "$T 00:00:$S"];
    let parts = (
        select(margins),
        select(labels),
        select(texts),
        select(vec!["\n", "\n\n"]),
    );
    let unknown = parts.prop_map(|(margin, label, text, end)| [margin, label, text, end].concat());
    prop_oneof![
        select(&READ[..]).prop_map(str::to_owned),
        unknown.clone(),
        unknown
    ]
}

/// Two speakers who take turns of one or more rows, and perhaps a third who speaks once.
fn turns() -> impl Strategy<Value = Vec<Turn>> {
    let names = subsequence(&NAMES[..], 3).prop_shuffle();
    let words = |list: &'static str| select(Vec::from_iter(list.split(' ')));
    let first = words("I Yes Well We Maybe Nobody London Later Ja Mum Twice");
    let later = words("the was you and home went late car Monday nothing saw two über pier");
    let text = (first, prop::collection::vec(later, 1..9), words(". ?"))
        .prop_map(|(first, later, end)| format!("{first} {}{end}", later.join(" ")));
    let rows = prop_oneof![3 => Just(1_usize), 1 => 2..4_usize];
    let turn = rows.prop_flat_map(move |rows| prop::collection::vec(text.clone(), rows));
    (names, prop::collection::vec(turn, 4..16), 0..48_usize).prop_map(|(names, texts, third)| {
        let mut turns = Vec::new();
        for (&speaker, rows) in names[..2].iter().cycle().zip(texts) {
            turns.extend(rows.into_iter().map(|text| Turn { speaker, text }));
        }
        if third <= turns.len() {
            turns.insert(
                third,
                Turn {
                    speaker: names[2],
                    text: THIRD.to_owned(),
                },
            );
        }
        turns
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(24), failure_persistence: None, ..ProptestConfig::with_cases(2000) })]

    #[test]
    fn any_layout_gives_each_speakers_words_or_a_refusal(layout in layouts(), turns in turns()) {
        let text = write(&layout, &turns);
        match read(&text) {
            Err(error) => prop_assert!(error.line().is_some(), "{} in {:?}", error, text),
            Ok(transcript) => {
                // A layout's own marks may stay round a name, so speakers are matched by their words.
                let speakers = Vec::from_iter(transcript.utterances.iter().map(|own| own.speaker.as_deref()));
                for turn in turns.iter().filter(|own| own.text != THIRD) {
                    let own = turns.iter().filter(|own| own.speaker == turn.speaker);
                    let words = Vec::from_iter(own.flat_map(|own| crate::properties::plain_words(&own.text))).join(" ");
                    let is_found = speakers.iter().any(|name| name.is_some() && words_by(&transcript, *name) == words);
                    prop_assert!(is_found, "{:?}", text);
                }
            }
        }
    }
}

#[test]
fn a_line_that_may_be_no_part_of_its_turn_is_refused() {
    for line in [
        "SOLICITOR - Do not answer.",
        "Solicitor for the second defendant: Stop.",
        "OFFICER Where?",
        "CROSS-EXAMINATION",
        "Page 2 of 7",
        "(The witness leaves the room.)",
        ">> Stop.",
        "%mor:\tn|home",
    ] {
        let text = format!("OFFICER: So?\nSUSPECT: No.\n{line}\nOFFICER: And?\nSUSPECT: Yes.");
        fails(read(text), &["line 3"]);
    }
    let footer = talk("$N: $T\n\n", ["Ann", "Bo"]) + "Typed at the station.";
    fails(
        read("A: all [night? ]\nB: [yes i ] think so"),
        &["line 1", "analyst"],
    );
    fails(read(talk("\"$T\"\n", ["", ""])), &["line 1", "dialogue"]);
    let coloured = "00:$S.000 --> 00:$S.900\n<font color=\"$N\">$T</font>\n\n";
    fails(
        read(talk(coloured, ["yellow", "cyan"])),
        &["line 4", "colour"],
    );
    fails(read(footer), &["line 9", "turn above"]);
    fails(
        read("A: whe::re (0.5) [were you\nB: [at home\nA: so"),
        &["line 1", "analyst"],
    );
    fails(
        read("Ann: Where? Bo: At home. Ann: Alone? Bo: Yes."),
        &["line 1", "`Ann`"],
    );
}

#[test]
fn turns_that_could_pass_for_speech_are_refused() {
    let title = "This was recorded at the station on the fifth of March, and typed next day.\n\n";
    for text in [
        title.to_owned() + &talk("- $T\n", ["", ""]),
        title.to_owned() + "- Tell me.\n\n- I was at home.",
        "Interview\n\n- Tell me.\n- I was at home.".to_owned(),
        "It silts up. (Ann Lee)\nSlowly. (Ann Lee)\nWhy? (Bo Park)\nTides. (Ann Lee)".to_owned(),
        "[00:10] [Speaker 1] Where?\n[00:11] [Bo Park] At home.\n[00:12] [Speaker 1] So?"
            .to_owned(),
        "Ann\tWhere were\nyou?\nBo\tAt home.\ncy\tstop\nAnn\tAll night?\nBo\tYes.".to_owned(),
        "Agent: Where were you? Customer: At home.".to_owned(),
        talk("$N\n$S seconds0:$S\n$B\n", ["ann", "bo"]),
    ] {
        assert!(read(&text).unwrap_err().line().is_some(), "{text}");
    }
}

#[test]
fn titles_line_numbers_and_unattributed_cues_are_nobodys_words() {
    let cue = |text| format!("00:01.000 --> 00:02.000\n{text}\n\n");
    for (text, speaker) in [
        ("Sync\nAttendees\nAnn, Bo\nTranscript\nAnn Lee: Where?\nBo Park: At home mostly. Yes I think so.".to_owned(), "Bo Park"),
        (["Ann: Where?", "Ann: Well?", "Bo: At home mostly.\nYes I think so. [00:10]"].map(cue).concat(), "Bo"),
        (talk("00.$S\t$N\t$T\n", ["DC 4471", "PARK"]), "PARK"),
        ("Interviewer: Ann Lee\nBo: Bo Park\n\n".to_owned() + &talk("$N: $T\n", ["Interviewer", "Bo"]), "Bo"),
        ("1  Q.  Where were you?\n2  A.  At home\n3  mostly.\n4\n5  Q.  All night?\n6  A.  Yes I think so.".to_owned(), "A"),
        (["Ann: Where?", "Bo: At home", "Bo: mostly.", "Alone?", "Bo: Yes I think so."].map(cue).concat(), "Bo"),
        ("WEBVTT\n\n".to_owned() + &talk("$I \"$N\" (100)\n00:$S.000 --> 00:$S.900\n$T\n\n", ["Ann", "Bo"]), "Bo"),
    ] {
        assert_eq!(words_by(&read(&text).unwrap(), Some(speaker)), BO, "{text}");
    }
}

#[test]
fn a_field_for_the_speaker_or_channel_is_honoured_or_refused() {
    let segments = |row| {
        format!(
            "{{\"segments\":[{}]}}",
            talk(row, ["0", "1"]).trim_end_matches(',')
        )
    };
    for row in [
        r#"{"speaker":$N,"text":"$T"},"#,
        r#"{"channel":$N,"text":"$T"},"#,
    ] {
        assert_eq!(words_by(&read(segments(row)).unwrap(), Some("1")), BO);
    }
    fails(
        read(segments(r#"{"spk":$N,"text":"$T"},"#)),
        &["line 1", "`spk`"],
    );
    fails(
        read(segments(r#"{"name":$N,"text":"$T"},"#)),
        &["line 1", "`name`"],
    );
    let table = "start,end,voix,text\n".to_owned() + &talk("$S.0,$S.9,$N,$T\n", ["Ann", "Bo"]);
    fails(read(table), &["line 1", "`voix`"]);
    assert!(read(r#"{"speakers":[],"channels":1,"chunks":[{"text":"so"}]}"#).is_ok());
    let assembly =
        r#"{"audio_url":"a","words":[{"text":"So","start":250,"end":500,"speaker":"A"}]}"#;
    assert_eq!(
        read(assembly).unwrap().utterances[0].tokens,
        [Token::timed("so", 0.25, 0.5)]
    );
    for (service, json) in [
        (
            "AWS",
            r#"{"results":{"transcripts":[{"transcript":"so"}]}}"#,
        ),
        (
            "Google",
            r#"{"results":[{"alternatives":[{"transcript":"so"}]}]}"#,
        ),
        ("Azure", r#"{"recognizedPhrases":[{"speaker":1}]}"#),
        (
            "Deepgram",
            r#"{"results":{"channels":[{"alternatives":[{"transcript":"so"}]}]}}"#,
        ),
        ("Rev.ai", r#"{"monologues":[{"speaker":0}]}"#),
        (
            "Speechmatics",
            r#"{"results":[{"alternatives":[{"content":"so"}]}]}"#,
        ),
    ] {
        fails(read(json), &["line 1", service, "export"]);
    }
}

#[test]
fn one_persons_text_fits_as_prose() {
    for text in [
        "sil DH AH K AE T sil\nsil DH IH S sil\nsil HH IY sil\nsil HH AW sil",
        "SIL\nAH0\nT\nAH0\nT\nSIL",
        "Well\nI\nwent\nto\nLondon\nand\nI\nleft\nLondon",
        "ann_001 we went home\nbo_001 so did we\nann_002 it was late\nbo_002 very late",
        "We left at 10:30\nand came back at 11:15\nwith three things: bread, milk\nand tea.",
        "Yeah\nI went there once\nOkay\nand it was shut\nYeah\nso I left\nOkay\nthat was all",
        "[laughs] we went\n[noise] it rained\n[laughs] we left\n[noise] it stopped",
        "We went home [00:01]. We ate [00:09] and slept.",
        "I take little to the hills, but I never leave these:\n\n- A map\n- Dry socks\n\nThe rest is heavy.",
        "There are three reasons to keep bees.\n\n1. They work.\n2. They give honey.\n3. They hum.",
        "3 March 1998\nIt rained.\n\n4 March 1998\nI walked.\n\n6 March 1998\nTom wrote.",
        "Monday: It rained all day.\nTuesday: I walked to the shop.",
        "Chapter 1\n\nIt stood empty.\n\nChapter 2\n\nShe came.\n\nChapter 3\n\nShe left.",
        "At 21:15 a man came in.\nAt 21:40 he shouted.\nAt 21:50 I rang the police.",
        "Please call Stella\nPlease call Stella\nAsk her to come\nAsk her to come",
    ] {
        assert_eq!(
            read(text).map(|own| own.format),
            Ok(TranscriptFormat::TEXT),
            "{text}"
        );
    }
    let numbered = "1 we went home\n2 it was late\n3 so we slept";
    fails(read(numbered), &["line 1", "numbered", "`text`"]);
    assert_eq!(
        TranscriptFormat::recognise_keyed(numbered),
        Ok(TranscriptFormat::KALDI_TEXT)
    );
}
