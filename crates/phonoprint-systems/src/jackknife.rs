//! The trials that a set of sides offers.

use std::collections::HashMap;

use phonoprint_extract::Side;

use crate::Trials;

/// For each size N, every side of a speaker with more than N sides starts one model, named after that
/// side: it and the speaker's next N − 1 sides, wrapping round. The model is tested against each side
/// of its group that is not an enrolment side and shares no session with one.
pub fn jackknife(sides: &[Side], sizes: &[usize]) -> Trials {
    let mut speakers: HashMap<&str, Vec<&Side>> = HashMap::new();
    let places: Vec<usize> = sides
        .iter()
        .map(|side| {
            let own = speakers.entry(&side.speaker).or_default();
            own.push(side);
            own.len() - 1
        })
        .collect();
    let mut trials = Trials::default();
    for &size in sizes {
        for (first, &place) in sides.iter().zip(&places) {
            let own = &speakers[first.speaker.as_str()];
            if own.len() <= size {
                continue;
            }
            let enrolment: Vec<&Side> =
                own.iter().cycle().skip(place).take(size).copied().collect();
            let tests = sides.iter().filter(|test| {
                test.group == first.group && enrolment.iter().all(|side| !side.overlaps(test))
            });
            trials.add(&first.id, enrolment.iter().copied(), tests);
        }
    }
    trials
}
