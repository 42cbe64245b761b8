//! The trials that a set of sides offers.

use std::collections::HashMap;

use phonoprint_extract::Side;

use crate::Trials;

/// For each size N, every side of a speaker with more than N sides starts one model, named after
/// that side: it and the speaker's next N − 1 sides, wrapping round. The model is tested against
/// each side of its group that is not an enrolment side and shares no session with one.
pub fn jackknife(sides: &[Side], sizes: &[usize]) -> Trials {
    let mut by_speaker: HashMap<&str, Vec<&Side>> = HashMap::new();
    let mut places = Vec::new();
    for side in sides {
        let of_speaker = by_speaker.entry(&side.speaker).or_default();
        places.push(of_speaker.len());
        of_speaker.push(side);
    }
    let mut trials = Trials::default();
    for &size in sizes {
        for (first, &place) in sides.iter().zip(&places) {
            let of_speaker = &by_speaker[first.speaker.as_str()];
            if of_speaker.len() <= size {
                continue;
            }
            let from_first = of_speaker.iter().copied().cycle().skip(place);
            let enrolment: Vec<&Side> = from_first.take(size).collect();
            let tests = sides.iter().filter(|test| {
                test.group == first.group && enrolment.iter().all(|side| !side.overlaps(test))
            });
            trials.add(&first.id, enrolment.iter().copied(), tests);
        }
    }
    trials
}
