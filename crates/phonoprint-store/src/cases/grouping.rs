//! From the ratios of all pairs to groups, with a threshold that allows for their number.
//!
//! Benjamini and Hochberg's rule takes the lowest threshold at which the strangers who are expected above it are
//! a small share of all the pairs above it. They are expected in two ways, and the lower threshold holds:
//!
//! - A sound ratio of L or more comes from at most one pair of strangers in L, so ratios serve as e-values.
//! - Among many files most pairs are strangers, so the tail of their log ratios can be extended as an exponential. It is
//!   fitted without the pairs that the threshold would take for true links, since those would widen it.
//!
//! Groups are then joined by average linkage, which undoes most of the false links that pass.

/// No lower ratio links two files.
const LEAST_RATIO: f64 = 4.0;
/// The share of false links that each way allows. Real tails are thinner than an exponential, so about a
/// sixth of the pairs that pass the second are strangers.
const FALSE_BY_RATIOS: f64 = 0.1;
const FALSE_BY_TAIL: f64 = 0.5;
/// This share of the pairs above a threshold is taken for true links, and left out of the tail.
const TAKEN_FOR_TRUE: f64 = 2.0 / 3.0;
/// With this many links the second share is halved. So a set of strangers gets a first link one time in twenty.
const FEW_LINKS: f64 = 9.0;
/// The tail is fitted between the quantiles that these shares of the pairs are above, if there are so many pairs.
const TAIL: [f64; 2] = [0.2, 0.05];
const FEWEST_FOR_TAIL: usize = 20;

/// The log ratios of a pair.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub llr: f64,
    /// Bounds hide how far a pair stands out from a tail.
    pub unbounded: f64,
}

/// The least log ratio that links files among these `pairs`, if any does.
pub(crate) fn threshold(pairs: &[Link]) -> Option<f64> {
    let mut sorted = pairs.to_vec();
    sorted.sort_by(|a, b| b.unbounded.total_cmp(&a.unbounded));
    let count = sorted.len() as f64;
    let passes = |(above, link): &(usize, &Link)| {
        let links = (above + 1) as f64;
        let strangers = &sorted[(TAKEN_FOR_TRUE * links) as usize..];
        let by_tail = expected_above(strangers, link.unbounded).is_some_and(|expected| {
            expected <= FALSE_BY_TAIL * links * links / (links + FEW_LINKS)
        });
        link.llr >= LEAST_RATIO.ln()
            && (by_tail || count / link.llr.exp() <= FALSE_BY_RATIOS * links * (1.0 + 1e-9))
    };
    sorted
        .iter()
        .enumerate()
        .rfind(passes)
        .map(|(_, link)| link.unbounded)
}

/// How many of the `strangers`, who are in descending order, should reach a log ratio in their tail.
fn expected_above(strangers: &[Link], unbounded: f64) -> Option<f64> {
    let count = strangers.len() as f64;
    let [start, end] = TAIL.map(|share| strangers[(share * count) as usize].unbounded);
    let share = TAIL[1] * (TAIL[1] / TAIL[0]).powf((unbounded - end) / (end - start));
    (strangers.len() >= FEWEST_FOR_TAIL && unbounded > end && end > start).then_some(share * count)
}

/// Joins the two groups with the highest mean, for as long as that reaches `least`. `between` has a row for each
/// item, with its value against each earlier one if there is one. Groups and their members are in ascending order.
pub(crate) fn groups(between: &[Vec<Option<f64>>], least: f64) -> Vec<Vec<usize>> {
    #[derive(Clone, Copy)]
    struct Sum {
        total: f64,
        count: f64,
    }
    let sum = |value: &Option<f64>| Sum {
        total: value.unwrap_or(0.0),
        count: f64::from(value.is_some()),
    };
    let mut sums = Vec::from_iter(
        between
            .iter()
            .map(|row| Vec::from_iter(row.iter().map(sum))),
    );
    let mut groups = Vec::from_iter((0..between.len()).map(|item| vec![item]));
    // A mean reaches `least` only if one of its values does, so only those pairs are ever looked at.
    let all = (0..sums.len()).flat_map(|later| (0..later).map(move |earlier| [later, earlier]));
    let mut candidates =
        Vec::from_iter(all.filter(|&[later, earlier]| between[later][earlier] >= Some(least)));
    loop {
        let mean = |&[later, earlier]: &[usize; 2]| {
            sums[later][earlier].total / sums[later][earlier].count
        };
        let best = candidates.iter().max_by(|a, b| mean(a).total_cmp(&mean(b)));
        let Some(&[gone, kept]) = best.filter(|pair| mean(pair) >= least) else {
            break;
        };
        for other in (0..sums.len()).filter(|&other| other != gone && other != kept) {
            let (more, own) = (
                sums[gone.max(other)][gone.min(other)],
                &mut sums[kept.max(other)][kept.min(other)],
            );
            (own.total, own.count) = (own.total + more.total, own.count + more.count);
        }
        let members = std::mem::take(&mut groups[gone]);
        groups[kept].extend(members);
        candidates.retain_mut(|pair| {
            let [one, other] = pair.map(|group| if group == gone { kept } else { group });
            *pair = [one.max(other), one.min(other)];
            one != other
        });
    }
    groups.retain(|group| !group.is_empty());
    groups.iter_mut().for_each(|group| group.sort_unstable());
    groups
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{Rng, SeedableRng};

    use super::*;

    fn links(llrs: impl IntoIterator<Item = f64>) -> Vec<Link> {
        Vec::from_iter(llrs.into_iter().map(|unbounded| Link {
            llr: unbounded.min(4.2),
            unbounded,
        }))
    }

    #[test]
    fn the_threshold_rises_with_the_number_of_pairs() {
        assert_eq!(
            [2.2, 2.4].map(|llr| threshold(&links([llr]))),
            [None, Some(2.4)]
        );
        // Among three pairs, one link needs a ratio of 30, and two need 15.
        assert_eq!(threshold(&links([3.0, -2.0, -2.0])), None);
        assert_eq!(threshold(&links([3.0, 2.8, -2.0])), Some(2.8));
        // Every file is one speaker's, so there is no tail of strangers.
        assert_eq!(
            threshold(&links((0..200).map(|at| 3.0 + f64::from(at) / 100.0))),
            Some(3.0)
        );
    }

    #[test]
    fn strangers_are_seldom_linked_however_many_they_are() {
        let rng = &mut StdRng::seed_from_u64(1);
        let mut strangers = |count: usize| {
            Vec::from_iter((0..count).map(|_| -3.5 - 0.8 * rng.random::<f64>().ln()))
        };
        for count in [300, 20_000] {
            let linked = (0..100)
                .filter(|_| threshold(&links(strangers(count))).is_some())
                .count();
            assert!(linked <= 12, "{count}: {linked}");
        }
        let mixed = [strangers(5000), vec![2.5; 60]].concat();
        assert!(threshold(&links(mixed)).is_some_and(|llr| llr <= 2.5));
    }

    #[test]
    fn groups_are_those_of_the_plain_average_linkage() {
        let rng = &mut StdRng::seed_from_u64(2);
        for _ in 0..50 {
            let mut value = |_| Some(rng.random_range(-3.0..4.0)).filter(|_| rng.random_bool(0.9));
            let between =
                Vec::from_iter((0..14).map(|row| Vec::from_iter((0..row).map(&mut value))));
            let mut expected = Vec::from_iter((0..14).map(|item: usize| vec![item]));
            loop {
                let mean = |[a, b]: [usize; 2]| {
                    let pairs = expected[a]
                        .iter()
                        .flat_map(|&x| expected[b].iter().map(move |&y| (x.max(y), x.min(y))));
                    let values = Vec::from_iter(pairs.filter_map(|(x, y)| between[x][y]));
                    values.iter().sum::<f64>() / values.len() as f64
                };
                let pairs = (0..expected.len()).flat_map(|a| (0..a).map(move |b| [a, b]));
                let Some([a, b]) = pairs
                    .filter(|&pair| mean(pair) >= 1.0)
                    .max_by(|&x, &y| mean(x).total_cmp(&mean(y)))
                else {
                    break;
                };
                let gone = expected.remove(a);
                expected[b].extend(gone);
                expected[b].sort_unstable();
            }
            assert_eq!(groups(&between, 1.0), expected);
        }
    }
}
