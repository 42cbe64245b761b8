//! Vectors and scores that would give a wrong number without a word.

use crate::corpus::corpus;

#[test]
fn a_vector_of_zeros_is_refused() {
    let scratch = corpus("x = { stream = 'vector' }");
    scratch.shell("for file in vector/*; do sed -i.old 's/\\[.*/[ 0 0 -0.0 ]/' $file; done");
    scratch.fails("run e.toml", &[".ark", "is all zeros"]);
}
