//! Lists of cases, against the same cases one at a time.

use serde_json::Value;

use crate::scratch::Scratch;
use crate::store::store;

/// The JSON of a command that fails after printing it.
fn answers(scratch: &Scratch, arguments: &str) -> Vec<Value> {
    serde_json::from_str(&scratch.shell(&format!("! phonoprint {arguments} --json"))).unwrap()
}

fn without_case(mut answer: Value) -> Value {
    answer.as_object_mut().unwrap().remove("case");
    answer
}

#[test]
fn a_list_gives_each_case_its_own_answer_and_fails_if_one_has_none() {
    let scratch = store();
    let rows = "s4,f,../heard/s4-0.ctm\ns8,f,../heard/s8-0.ctm\ns4,,../heard/s4-1.ctm\nS8,f,../heard/s8-1.ctm\n\
                twin,f,../heard/s8-0.ctm\n";
    scratch.write("lists/new.csv", format!("speaker,group,file\n{rows}"));
    let enrolled = answers(&scratch, "enrol store --cases lists/new.csv");
    assert!(enrolled[2]["sides"] == 2 && enrolled[2]["group"] == "f");
    assert!(
        enrolled[3]["error"]
            .as_str()
            .unwrap()
            .contains("letter case")
    );
    assert!(
        enrolled[4]["error"]
            .as_str()
            .unwrap()
            .contains("already enrolled")
    );
    assert_eq!(
        scratch.run("list store"),
        "speaker\tsides\tgroup\ns0\t2\tf\ns4\t2\tf\ns8\t1\tf\n"
    );

    let claims = [("s4", "s4-3"), ("s0", "s8-3"), ("s0", "s4-3")];
    let rows = claims
        .map(|(speaker, side)| format!("{speaker}\theard/{side}.ctm\n"))
        .concat();
    scratch.write(
        "claims.tsv",
        format!("speaker\tfile\n{rows}s0\theard/s1-0.ctm\n"),
    );
    let verdicts = answers(
        &scratch,
        "verify --same-conditions store --cases claims.tsv",
    );
    let identified = answers(
        &scratch,
        "identify --same-conditions store --cases claims.tsv",
    );
    for (place, (speaker, side)) in claims.into_iter().enumerate() {
        let file = format!("heard/{side}.ctm");
        assert_eq!(
            without_case(verdicts[place].clone()),
            scratch.json(&format!("verify store {speaker} {file}"))
        );
        assert_eq!(
            without_case(identified[place].clone()),
            scratch.json(&format!("identify store {file}"))
        );
    }
    scratch.fails(
        "verify store --cases claims.tsv",
        &["1 of 4", "claims.tsv:5", "background"],
    );
    for command in ["verify", "identify"] {
        let table = scratch.shell(&format!(
            "! phonoprint {command} store --cases claims.tsv --same-conditions"
        ));
        let widths = Vec::from_iter(table.lines().map(|line| line.split('\t').count()));
        assert_eq!(widths, [widths[0]; 5], "{table}");
    }
}

#[test]
fn a_list_stands_in_for_the_speaker_and_the_files_and_not_beside_them() {
    let scratch = store();
    scratch.write("claims.csv", "file\nheard/s0-3.ctm\n");
    scratch.fails(
        "verify store --cases claims.csv",
        &["claims.csv:2", "`speaker`"],
    );
    scratch.fails(
        "verify store s0 --cases claims.csv",
        &["cannot be used with"],
    );
    scratch.fails(
        "identify store --cases claims.csv --channel A",
        &["cannot be used with"],
    );
    scratch.write("some.csv", "speaker,file,segments\n,heard/s0-3.ctm,\ns0,heard/s0-3.ctm,\ns0,heard/s0-2.ctm,absent.rttm\n");
    let verdicts = answers(&scratch, "verify --same-conditions store --cases some.csv");
    assert!(
        verdicts
            .iter()
            .map(|verdict| verdict["llr"].is_number())
            .eq([false, true, false])
    );
    scratch.fails("verify store s0", &["required"]);
    assert_eq!(
        scratch
            .run("identify store --cases claims.csv")
            .lines()
            .count(),
        2
    );
}
