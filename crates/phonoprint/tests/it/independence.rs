//! A trial's score depends only on its enrolment sides, its test side and the background.

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::corpus::{EVERY_KIND, SIDES, SPEAKERS, corpus, every_kind, write_side};

#[test]
fn changing_one_side_changes_no_other_score_in_its_fold() {
    let scratch = corpus(EVERY_KIND);
    let mut random = StdRng::seed_from_u64(7);
    scratch.run("run e.toml --out 0");
    for round in 1..=3 {
        let (speaker, side) = (
            random.random_range(0..SPEAKERS),
            random.random_range(0..SIDES),
        );
        let changed = format!("s{speaker}-{side}");
        write_side(&scratch, &changed, 1000 + round, random.random());
        scratch.run(&format!("run e.toml --out {round}"));

        for (system, size) in every_kind().flat_map(|system| [(system, 1), (system, 2)]) {
            let [before, after] = [round - 1, round]
                .map(|round| scratch.scores(&format!("{round}/scores/{system}.{size}.tsv")));
            let (mut moved, mut held) = (0, 0);
            for ((model, test), score) in &before {
                let (own, first) = model[1..]
                    .split_once('-')
                    .map(|(a, b)| (a.parse::<usize>().unwrap(), b.parse::<usize>().unwrap()))
                    .unwrap();
                let is_enrolled =
                    own == speaker && (0..size).any(|next| (first + next) % SIDES == side);
                let new = after[&(model.clone(), test.clone())];
                if is_enrolled || *test == changed {
                    moved += usize::from(new != *score);
                } else if own % 2 == speaker % 2 {
                    assert_eq!(
                        new, *score,
                        "{system}: {model} against {test} moved with {changed}"
                    );
                    held += 1;
                }
            }
            assert!(
                moved > 0 && held > 500,
                "{system}: {moved} moved, {held} held"
            );
        }
    }
}

#[test]
fn a_score_does_not_depend_on_which_other_sizes_are_evaluated() {
    let scratch = corpus(
        "a = { stream = 'text', model = 'llr' }\nb = { stream = 'vector' }\nx = { fuse = ['a', 'b'], norm = 't' }",
    );
    scratch.run("run e.toml --out both");
    scratch.run("run e.toml --out alone --set protocol.enrol_sides=2");
    assert_eq!(
        scratch.scores("both/scores/x.2.tsv"),
        scratch.scores("alone/scores/x.2.tsv")
    );
}
