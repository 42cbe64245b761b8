use phonoprint_corpus::*;

use crate::in_memory::*;
use crate::{fails, resaved};

fn labelled(text: &str) -> Result<LabelledScores> {
    parse_labelled_scores(text.as_bytes(), None, None)
}

fn joined(scores: &str, key: &str) -> Result<LabelledScores> {
    parse_labelled_scores(scores.as_bytes(), Some(key.as_bytes()), None)
}

#[test]
fn labelled_scores_in_every_layout() {
    for (text, has_ids) in [
        (
            "model\tside\tscore\tlabel\nm\ta\t1.5\ttarget\nm\tb\t-2\tnontarget\n",
            true,
        ),
        (
            "Results, March\n\nLabel;Score;Side;Model\nTRUE;1,5;a;m\n;;;\nFALSE;-2;b;m\n",
            true,
        ),
        ("ref_file,com_file,sc,lab\nm,a,1.5,1\nm,b,-2,0\n", true),
        ("left,right,cosine,answer\nm,a,\"1,5\",1\nm,b,-2,0\n", true),
        ("m a 1,5 target\nm b -2,0 nontarget\n", true),
        ("m a Target 1.5\nm b imp -2\n", true),
        ("1 m a 1.5\n0 m b -2\n", true),
        ("m, a, 1.5, 1\nm, b, -2, -1\n", true),
        ("# made by a script\n1 1.5\n-1 -2\n", false),
        ("1.5 target\n-2 nontarget\n", false),
        ("score,label\n1.5,1.0\n-2,0.0\n", false),
    ] {
        for bytes in resaved(text) {
            let read = parse_labelled_scores(&bytes, None, None)
                .unwrap_or_else(|error| panic!("{text}{error}"));
            assert_eq!(
                (read.scores, read.labels),
                (vec![1.5, -2.0], vec![true, false]),
                "{text}"
            );
            assert_eq!(
                [read.models, read.sides].concat().join(" "),
                if has_ids { "m a b" } else { "" },
                "{text}"
            );
        }
    }
}

#[test]
fn scores_and_keys_are_joined_by_name() {
    let scores = [
        "1 01 0.5\n1 1 -1\n2 1 3\n",
        "0.5 1 01\n-1 1 1\n3 2 1\n",
        "1 01\t0.5\n1 1\t-1\n2 1\t3\n",
        "modelid\tsegmentid\tside\tLLR\n1\t01\ta\t0.5\n1\t1\ta\t-1\n2\t1\ta\t3\n",
    ];
    let keys = [
        "1 1 nontarget\n1 01 target\n",
        "0 1 1\n1 1 01\n",
        "modelid,segment,side,targettype,language\n1,1,a,nontarget,x\n1,01,a,target,y\n",
    ];
    for (scores, key) in scores
        .iter()
        .flat_map(|scores| keys.map(|key| (scores, key)))
    {
        let read = joined(scores, key).unwrap_or_else(|error| panic!("{scores}{key}{error}"));
        assert_eq!(
            (read.scores, read.labels, read.not_in_key),
            (vec![0.5, -1.0], vec![true, false], 1),
            "{scores}{key}"
        );
        assert_eq!(read.pairs, [(0, 0), (0, 1)]);
    }
}

#[test]
fn nist_channels_are_part_of_the_side() {
    let scores = "core n core f 11 abc a t 2.5\ncore n core f 11 abc b f -1.5\n";
    let read = joined(scores, "11 f abc B nontarget\n11 f abc A target\n").unwrap();
    assert_eq!(
        (read.sides.join(" "), read.labels),
        ("abc abc:B".to_owned(), vec![true, false])
    );
}

#[test]
fn tied_whole_scores_are_not_labels() {
    for text in [
        "1 target\n1 target\n1 nontarget\n1 nontarget\n",
        "1 1\n1 1\n1 0\n1 0\n",
    ] {
        assert_eq!(labelled(text).unwrap().scores, [1.0; 4]);
    }
    assert_eq!(
        labelled("0 target\n1 target\n2 nontarget\n3 nontarget\n")
            .unwrap()
            .scores,
        [0.0, 1.0, 2.0, 3.0]
    );
    fails(labelled("1 0\n0 1\n"), &["which column is the label"]);
}

#[test]
fn faults_give_the_line_or_the_cause() {
    fails(labelled(""), &["no trials"]);
    fails(labelled("model side score label\n"), &["no trials"]);
    fails(labelled("2 target\n3 target\n"), &["no non-target"]);
    fails(labelled("1 0.5\n\n0 NaN\n"), &["line 3", "`NaN`"]);
    fails(
        labelled("0.5 target\n0.1 target\n0.2 spoof\n"),
        &["line 3", "`spoof`"],
    );
    fails(
        labelled("ann x NA 1\nbo y 0.5 1\ncy z 0.1 0\n"),
        &["line 1", "`NA`"],
    );
    fails(
        parse_scores(b"ann x NA\nbo y 0.5\n", None),
        &["line 1", "`NA`"],
    );
    fails(labelled("m a 0.5\nm b 0.1\n"), &["give a key"]);
    fails(labelled("0 17 0.5\n1 18 0.1\n"), &["give a key"]);
    fails(
        labelled("m a\nm b 0.5 target\nm c 0.1 nontarget\n"),
        &["line 1", "2 of the 4 cells", "title"],
    );
    fails(
        parse_scores(b"m a 1.5\nn a 2\n\nm a 3\n", None),
        &["line 4", "also on line 1"],
    );
    fails(
        joined("0.5\n0.1\n", "m a target\nm b nontarget\n"),
        &["never by line"],
    );
    fails(
        joined("m a 0.5\n", "m a target\nm b nontarget\nn a target\n"),
        &["line 2", "`b` has no score", "line 3"],
    );
    fails(
        joined("a m 0.5\nb m 0.1\n", "m a target\nm b nontarget\n"),
        &["opposite orders"],
    );
    fails(joined("m a 0.5\n", "m a\n"), &["which trials are targets"]);
}

#[test]
fn one_of_several_score_columns_must_be_chosen() {
    let named = "asv_score,cm_score,sasv_label\n0.5,7,1\n0.1,8,0\n";
    fails(labelled(named), &["`asv_score`, `cm_score`"]);
    assert_eq!(
        parse_labelled_scores(named.as_bytes(), None, Some("CM_score"))
            .unwrap()
            .scores,
        [7.0, 8.0]
    );
    fails(
        parse_labelled_scores(named.as_bytes(), None, Some("cm_scor")),
        &["nearest is `cm_score`"],
    );
    fails(parse_scores(b"m a 0.5 0.7\n", None), &["`3`, `4`"]);
    assert_eq!(
        parse_scores(b"m a 0.5 0.7\n", Some("4")).unwrap().scores,
        [0.7]
    );
}

#[test]
fn trials_need_no_labels() {
    for text in [
        "m a\n\nm 1\n",
        "Model,Side\nm,a\nm,1\n",
        "m f a A\n\nm f 1 A\n",
    ] {
        let trials = parse_trials(text.as_bytes()).unwrap();
        assert_eq!(
            (trials.pairs.len(), trials.get(1)),
            (
                2,
                Trial {
                    model: "m",
                    side: "1",
                    label: None,
                    line: 3
                }
            )
        );
    }
}

#[test]
fn a_trial_is_never_taken_for_a_header() {
    for text in [
        "utt1 utt2\nutt1 utt3\n",
        "utt1 utt2 target\nutt3 utt4 nontarget\n",
        "model side\nm a\nmodel side\nm b\n",
        "file1,file2,answer\na,b,1\nc,d,0\n",
    ] {
        assert_eq!(
            parse_trials(text.as_bytes()).unwrap().pairs.len(),
            2,
            "{text}"
        );
    }
}

#[test]
fn enrolments_in_every_layout() {
    for text in [
        "m1 a b\nm2 c\n",
        "m1\ta b\nm2\tc\n",
        "m1 a\nm2 c\nm1 b\n",
        "m1 f a,b\nm2 m c\n",
        "m1 a,b\nm2 c\n",
        "m1,a,b\nm2,c,\n",
        "m1;a,b\nm2;c\n",
        "model,sides\nm1,\"a, b\"\nm2,c\n",
        "modelid\tsegment\tside\nm1\ta\ta\nm1\tb\ta\nm2\tc\ta\n",
    ] {
        let show = |model: &Enrolment| {
            model
                .sides
                .iter()
                .fold(model.model.clone(), |all, side| all + "/" + &side.id)
        };
        assert_eq!(
            parse_enrolments(text.as_bytes())
                .unwrap()
                .iter()
                .map(show)
                .collect::<Vec<_>>(),
            ["m1/a/b", "m2/c"],
            "{text}"
        );
    }
    fails(
        parse_enrolments(b"m a\nm a\n"),
        &["line 2", "already on line 1"],
    );
    fails(parse_enrolments(b"m a\nn\n"), &["line 2", "no side"]);
}

#[test]
fn background_lists_in_every_layout() {
    for text in [
        "01\ntest\n",
        "Background\nSide\n01\ntest\n",
        "01 ann\ntest bo\n",
        "speaker;side\nann;01\nbo;test\n",
    ] {
        assert_eq!(
            parse_side_list(text.as_bytes())
                .unwrap()
                .iter()
                .map(|side| &side.id)
                .collect::<Vec<_>>(),
            ["01", "test"]
        );
    }
    fails(parse_side_list(b"a b c\n"), &["one side on each line"]);
    fails(parse_side_list(b"a\nb\na\n"), &["line 3"]);
}

#[test]
fn written_ids_stay_text() {
    let mut bytes = Vec::new();
    let mut writer = ScoreWriter::new(&mut bytes, true).unwrap();
    let [model, side] = ["=1+1", "a,@b"].map(|id| IdCell::new(id).unwrap());
    writer.write(&model, &side, -0.25, Some(true)).unwrap();
    assert!(writer.write(&model, &side, f64::NAN, Some(true)).is_err());
    assert_eq!(
        String::from_utf8(bytes).unwrap(),
        "model\tside\tscore\tlabel\n'=1+1\t\"a,@b\"\t-0.25\ttarget\n"
    );
}

fn cases(text: &str) -> Result<Vec<ListedCase>> {
    read_cases(DataFile::in_memory("cases.csv", text.as_bytes()))
}

#[test]
fn rows_of_one_case_are_one_side_however_the_list_is_saved() {
    let expected = cases(
        "case,speaker,file,speaker_label\nx,ann,a.wav,A\n,bo,b.wav,\nx,ann,c.wav,\n,cy,b.wav,\n",
    )
    .unwrap();
    let outline = |all: Vec<ListedCase>| {
        Vec::from_iter(
            all.into_iter()
                .map(|case| (case.name, case.speaker, case.files)),
        )
    };
    assert!(
        expected
            .iter()
            .map(|case| (&*case.name, case.files.len()))
            .eq([("x", 2), ("b.wav", 1), ("b.wav", 1)])
    );
    assert_eq!(expected[0].files[0].speaker_label.as_deref(), Some("A"));
    let resaved = "My cases\r\nCase;Speaker;Path;Speaker Label;Notes\r\nx;ann;a.wav;A;loud\r\n;;;;\r\n;bo;b.wav;;\r\nx;;c.wav;;\r\n;cy;b.wav;;\r\n";
    assert_eq!(outline(cases(resaved).unwrap()), outline(expected));
}

#[test]
fn a_list_of_cases_in_doubt_is_refused_with_its_line() {
    for (text, line, cause) in [
        ("speaker,file,chanel\nann,a.wav,1\n", Some(1), "`channel`"),
        (
            "case,speaker,file\nx,ann,a.wav\nx,bo,b.wav\n",
            Some(3),
            "another speaker",
        ),
        (
            "case,file\ncall 1,a.wav\nCall  1,b.wav\n",
            Some(3),
            "letter case or spacing",
        ),
        ("speaker,file\nann,\n", Some(2), "file"),
        ("speaker,file\n", None, "no cases"),
    ] {
        let error = cases(text).unwrap_err();
        assert!(
            error.to_string().contains(cause) && error.line() == line,
            "{error}"
        );
    }
}

/// The natural logs of a table's likelihood ratios, on the scale that it shows.
fn natural_logs(table: &str) -> Result<Vec<f64>> {
    let file = DataFile::in_memory("ratios.csv", table.as_bytes());
    let mut read = read_labelled_scores(file, None, None)?;
    read.take_natural_logs(read.ratio_scale()?)?;
    Ok(read.scores)
}

#[test]
fn the_scale_of_ratios_comes_from_their_heading_and_values() {
    let table = |heading: &str, target: f64, nontarget: f64| {
        format!("{heading},label\n{target},target\n{nontarget},nontarget\n")
    };
    let (high, low) = (100_f64, 0.25_f64);
    for table in [
        table("LR", high, low),
        table("Likelihood ratio", high, low),
        table("log10_LR", high.log10(), low.log10()),
        table("LLR (base 10)", high.log10(), low.log10()),
        table("log2(LR)", high.log2(), low.log2()),
        table("llr", high.ln(), low.ln()),
        table("score", high.ln(), low.ln()),
        "model,side,log10LR,label\na,b,2,target\na,c,-0.6020599913,nontarget\n".into(),
    ] {
        let logs = natural_logs(&table).unwrap();
        let error = (logs[0] - high.ln()).abs() + (logs[1] - low.ln()).abs();
        assert!(error < 1e-9, "{table}");
    }
    fails(
        natural_logs(&table("score", high, low)),
        &["no score is negative"],
    );
    fails(
        natural_logs("100 target\n0.25 nontarget\n"),
        &["state the scale"],
    );
    fails(natural_logs(&table("LR", 2.0, -1.5)), &["`LR`", "negative"]);
    fails(natural_logs(&table("LR", high, 0.0)), &["trial 2"]);
}
