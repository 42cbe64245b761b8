use std::sync::Arc;

use phonoprint_corpus::*;

use crate::in_memory::*;
use crate::{fails, resaved, sentences};

pub const SHORT_GRID: &str = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\n\n0\n2\n<exists>\n3\n\
    \"IntervalTier\"\n\"ann - words\"\n0\n2\n2\n0\n0.5\n\"\"\n0.5\n2\n\"say \"\"hi\"\"\nnow\"\n\
    \"IntervalTier\"\n\"ann - phones\"\n0\n2\n2\n0\n1\n\"tʲ\"\n1\n2\n\"a\"\n\
    \"TextTier\"\n\"pitch\"\n0\n2\n1\n1\n\"H*\"\n";

const LONG_GRID: &str = "File type = \"ooTextFile\"\nObject class = \"TextGrid\"\nxmin = 0\nxmax = 2\ntiers? <exists>\nsize = 1\n\
    item []:\n item [1]:\n class = \"IntervalTier\"\n name = \"phones\"\n xmin = 0\n xmax = 2\n intervals: size = 3\n\
    intervals [1]:\n xmin = 0\n xmax = 0.1\n text = \"\"\n intervals [2]:\n xmin = 0.1\n xmax = 0.3\n text = \"é\" ! 1 remark\n\
    intervals [3]:\n xmin = 0.3\n xmax = 2\n text = \"S\"\n";

fn read(text: &str) -> Result<Transcript> {
    read_with(text, |_| {})
}

fn read_with(text: &str, set: impl FnOnce(&mut TranscriptOptions)) -> Result<Transcript> {
    let mut options = TranscriptOptions::default();
    set(&mut options);
    parse_transcript(text.as_bytes(), &options)
}

#[test]
fn every_timed_format_gives_the_same_tokens() {
    let expected = [("é", 0.1, 0.3), ("S", 0.3, 2.0)].map(|(label, start, end)| Token {
        label: label.into(),
        start: Some(start),
        end: Some(end),
    });
    for (format, text) in [
        (
            "ctm",
            ";; a remark\nu A 0.3 1.7 S;;tag -1.0\nu A 0.10 0.20 e\u{301} 0.9\n",
        ),
        ("ctm", "u 0.1 0.2 é\nu 0.3 1.7 S\n"),
        (
            "ctm",
            "Phones\nFile;Channel;Start;Duration;Word\nu;1;0,1;0,2;é\n;;;;\nu;1;0,3;1,7;S\n",
        ),
        ("ctm", "\"u\",1,0.1,0.2,\"é\"\nu, 1, 0.3, 1.7, S\n"),
        (
            "ctm",
            "u 1 * * <ALT_BEGIN>\nu 1 0.1 0.2 é\nu 1 * * <ALT>\nu 1 0.1 0.2 x\nu 1 * * <ALT_END>\nu 1 0.3 1.7 S\n",
        ),
        (
            "mlf",
            "#!MLF!#\n\"*/u.rec\"\n1000000 3000000 \\303\\251 -5.5 WORD\n3000000 20000000 \"S\"\n///\n0 1 x\n.\n",
        ),
        ("lab", "01000000 3000000 é -79.2\n3000000 20000000 S -1.5\n"),
        ("lab", "0.1\t0.3\té\n0.3\t2\tS\n"),
        ("textgrid", LONG_GRID),
        (
            "whisper",
            r#"{"segments":[{"text":"x","words":[{"word":" é","start":0.1,"end":0.3},{"text":"S","start":0.3,"end":2}]}]}"#,
        ),
        (
            "whisper",
            r#"{"segments":[{"text":"x"}],"words":[{"word":"é","start":0.1,"end":0.3},{"word":"S","start":0.3,"end":2}]}"#,
        ),
    ] {
        for bytes in resaved(text) {
            let transcript = parse_transcript(&bytes, &TranscriptOptions::default()).unwrap();
            assert_eq!(
                (transcript.format, transcript.utterances.len()),
                (format.parse().unwrap(), 1),
                "{text}"
            );
            assert_eq!(transcript.utterances[0].tokens, expected, "{text}");
        }
    }
}

#[test]
fn plain_text_is_not_mistaken_for_another_format() {
    for text in [
        "12 34 56 78 90",
        "1 2 3 4",
        "{F uh} well",
        "it was 1 2 3 go",
        "the start and duration",
    ] {
        assert_eq!(sentences(&read(text).unwrap()), [text]);
    }
    assert!(read("\n").unwrap().utterances.is_empty());
    fails(read("VERSION=1.0\nN=2 L=1\n"), &["lattice"]);
}

#[test]
fn kaldi_text_is_keyed() {
    let keyed = |text| {
        read_with(text, |options| {
            options.format = Some(TranscriptFormat::KALDI_TEXT)
        })
    };
    let transcript = keyed("7 a B\n\n007\n").unwrap();
    assert_eq!(sentences(&transcript), ["a B", ""]);
    assert_eq!(transcript.utterances[0].key.as_deref(), Some("7"));
    fails(keyed("u a\nu b\n"), &["line 2", "also on line 1"]);
}

#[test]
fn ctm_groups_by_key_and_channel() {
    assert_eq!(
        sentences(&read("r\tA\t0.0\t1\tnew york\t0.9\n").unwrap()),
        ["new york"]
    );
    assert_eq!(
        sentences(&read("r A 0.0 1 a\\;b;tag\nr B 0.0 1 \"\nr A 1.0 1 ;\n").unwrap()),
        ["a;b ;", "\""]
    );
    fails(
        read("r 1 0.0 0.5 a\nr 1 0.5 0.5\n"),
        &["line 2", "not a CTM line"],
    );
    fails(read("r 1 0.0 0.5 a\nr 1 0.5 -0.5 b\n"), &["line 2"]);
}

#[test]
fn integer_labels_take_a_symbol_table() {
    let symbols = Arc::new(parse_symbols(b"<eps> 0\nAA_B 34\n").unwrap());
    let named = |text| read_with(text, |options| options.symbols = Some(Arc::clone(&symbols)));
    assert_eq!(sentences(&named("u 1 0.0 0.1 34\n").unwrap()), ["AA_B"]);
    fails(named("u 1 0.0 0.1 35\n"), &["line 1", "`35`"]);
}

#[test]
fn mlf_entries_are_keyed_and_triphones_reduced() {
    let text = "#!MLF!#\n\"C:\\data\\a.1.lab\"\nsil-b+r\nb+r\nb-r\n\\'em\n'em\nr\\\n++um++\n.\n\"*/b.lab\"\n.\n";
    let transcript = read_with(text, |options| options.centre_phones = true).unwrap();
    assert_eq!(sentences(&transcript), ["b b r 'em 'em r\\ ++um++", ""]);
    assert_eq!(transcript.utterances[0].key.as_deref(), Some("a.1"));
    assert!(sentences(&read(text).unwrap())[0].starts_with("sil-b+r"));
    fails(
        read("#!MLF!#\n\"a.lab\"\nx\n\"b.lab\"\n"),
        &["line 4", "`.`"],
    );
    fails(read("#!MLF!#\n\"a.lab\"\n0 100"), &["line 3", "no label"]);
}

#[test]
fn a_tier_is_chosen_by_name() {
    let tier = |name: &str| read_with(SHORT_GRID, |options| options.tier = Some(name.to_owned()));
    assert_eq!(sentences(&tier("Phones").unwrap()), ["tʲ a"]);
    assert_eq!(sentences(&tier("ann - words").unwrap()), ["say \"hi\" now"]);
    assert_eq!(sentences(&tier("pitch").unwrap()), ["H*"]);
    fails(
        read(SHORT_GRID),
        &["several tiers", "`ann - words`, `ann - phones`"],
    );
    fails(tier("word"), &["no tier `word`"]);
    fails(read(&LONG_GRID[..LONG_GRID.len() - 12]), &["cut short"]);
    fails(
        read(&LONG_GRID.replace("size = 3", "size = 4000000000")),
        &["cut short"],
    );
    fails(
        read(&LONG_GRID.replace("size = 3", "size = 2")),
        &["sizes are used up"],
    );
}

#[test]
fn a_whisperx_word_without_times_is_a_token() {
    let text = r#"{"segments":[{"words":[{"word":"In","start":0,"end":1},{"word":"2014."}]},{"text":" No words!"}],"word_segments":[{"word":"In"}]}"#;
    let transcript = read_with(text, |options| options.words = true).unwrap();
    assert_eq!(sentences(&transcript), ["in 2014", "no words"]);
    assert_eq!(transcript.utterances[0].tokens[1].start, None);
    fails(read("{\"segments\":\n[{"), &["line 2", "JSON"]);
    fails(read("// note\n{\"segments\": []}"), &["line 1", "JSON"]);
    fails(read("{\"other\": 1}"), &["no `segments`"]);
}

#[test]
fn prose_is_split_in_any_script() {
    for (text, words) in [
        (
            "'Tis rock'n'roll--isn’t it, U.S. 3.5 a_b co- -op",
            "tis rock'n'roll isn't it u s 3 5 a b co op",
        ),
        ("CAFE\u{301} Café hy\u{ad}phen", "café café hyphen"),
        ("Привет, МИР! ΟΔΟΣ", "привет мир οδος"),
        (
            "नमस्ते दुनिया। می\u{200c}روم، حبّي",
            "नमस्ते दुनिया می\u{200c}روم حبّي",
        ),
        (
            "我用Rust。コーヒー 안녕하세요",
            "我 用 rust コーヒー 안녕하세요",
        ),
    ] {
        assert_eq!(split_words(text).join(" "), words);
    }
    let timed = read_with("u 1 0.0 1 <sil>\nu 1 1.0 1 Yes,\n", |options| {
        options.words = true
    });
    assert_eq!(sentences(&timed.unwrap()), ["<sil> yes"]);
}

#[test]
fn a_symbol_table_is_the_same_however_it_was_saved() {
    for bytes in resaved("e\u{301} 1\n\u{3000}\nb\u{a0}+2\nnew york\t3\nc\u{a0} 4\n") {
        let symbols = Arc::new(parse_symbols(&bytes).unwrap());
        assert_eq!(
            [1, 3].map(|label| symbols.get(label).unwrap()),
            ["e\u{301}", "new york"]
        );
        let named = |text| read_with(text, |options| options.symbols = Some(Arc::clone(&symbols)));
        assert_eq!(sentences(&named("4 2 1\n").unwrap()), ["c b é"]);
        fails(named("3\n"), &["white space"]);
        assert_eq!(
            named("9\n").unwrap_err().argument(),
            Some(Argument::Symbols)
        );
    }
    assert_eq!(
        parse_symbols(b"caf\xe9 1\n").unwrap().get(1),
        Some("caf\\351")
    );
    fails(parse_symbols(b"a 1\nb 1\n"), &["line 2", "two words"]);
}

#[test]
fn a_transcript_in_memory_is_named_in_errors() {
    let read = |text: &str| {
        read_transcript(
            DataFile::in_memory("call.txt", text.as_bytes()),
            &TranscriptOptions::default(),
        )
    };
    assert_eq!(sentences(&read("a b\n").unwrap()), ["a b"]);
    fails(read("VERSION=1.0\n"), &["call.txt:1", "lattice"]);
}
