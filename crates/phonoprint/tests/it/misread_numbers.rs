//! Vectors and scores that would give a wrong number without a word.

use crate::corpus::corpus;
use crate::scratch::{Scratch, number};

#[test]
fn a_vector_of_zeros_is_refused() {
    let scratch = corpus("x = { stream = 'vector' }");
    scratch.shell("for file in vector/*; do sed -i.old 's/\\[.*/[ 0 0 -0.0 ]/' $file; done");
    scratch.fails("run e.toml", &[".ark", "is all zeros"]);
}

#[test]
fn plain_ratios_are_not_taken_for_logarithms() {
    let scratch = Scratch::new();
    let rows = "100,target\n4,target\n0.25,nontarget\n0.01,nontarget\n";
    scratch.write("ratios.csv", format!("LR,label\n{rows}"));
    scratch.write("scores.csv", format!("score,label\n{rows}"));
    for file in ["ratios.csv", "scores.csv --scale ratio"] {
        let cllr = number(&scratch.json(&format!("eval {file} --calibrated"))["cllr"]);
        assert!((cllr - 0.1681).abs() < 1e-4, "{file}: {cllr}");
    }
    scratch.fails("eval scores.csv --calibrated", &["scores.csv", "--scale"]);
}
