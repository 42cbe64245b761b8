//! Every result against a sum or maximum over all the paths of a small random loop.

use std::collections::BTreeMap;
use std::sync::Arc;

use htk_lattice::Weights;
use phone_loop::{
    Counter, Error, Likelihoods, NULL_WORD, PathWeights, Phone, PhoneLoop, Token, TokenRules,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const FRAME: f64 = 0.01;

#[derive(Clone, Default)]
struct Path {
    log_weight: f64,
    /// The state at each frame.
    states: Vec<usize>,
    /// Each phone, with the frame at which it starts.
    phones: Vec<(usize, usize)>,
}

/// Two speech phones and one or two pauses, of one to three states, some of which can be skipped.
fn random_likelihoods(seed: u64) -> Likelihoods {
    let mut random = StdRng::seed_from_u64(seed);
    let states = random.random_range(1..=3);
    let labels = &["a", "b", "SIL", "+NOISE+"][..random.random_range(3..=4)];
    let mut phones = Vec::new();
    for (index, &label) in labels.iter().enumerate() {
        let mut weight = |from: usize, to: usize| match to.checked_sub(from) {
            Some(0 | 1) => random.random_range(0.1..1.0),
            Some(2) if states > 2 && random.random_bool(0.3) => 0.2,
            _ => 0.0,
        };
        let rows = (0..states).map(|from| (0..=states).map(|to| weight(from, to)).collect());
        phones.push(Phone {
            label: label.into(),
            is_pause: index > 1,
            transitions: rows.collect(),
        });
    }
    let frames = random.random_range(states..=3 + 2 * states);
    let values = (0..frames * labels.len() * states).map(|_| random.random_range(-9.0..-4.0));
    let phone_loop = Arc::new(PhoneLoop::new(phones, FRAME).unwrap());
    Likelihoods::new(phone_loop, &Vec::from_iter(values)).unwrap()
}

fn all_paths(likelihoods: &Likelihoods) -> Vec<Path> {
    let (phones, states) = (
        likelihoods.phone_loop().phones(),
        likelihoods.phone_loop().states_per_phone(),
    );
    let values = Vec::from_iter(likelihoods.values());
    let weight = |path: &Path, to: usize| match path.states.last() {
        Some(last) => phones[last / states].transitions[last % states][to],
        None => f64::from(to == states),
    };
    let mut paths = vec![Path::default()];
    for (frame, values) in values.chunks(phones.len() * states).enumerate() {
        let mut longer = Vec::new();
        for path in &paths {
            let mut add = |state: usize, weight: f64, is_new_phone: bool| {
                if weight > 0.0 {
                    let mut path = path.clone();
                    path.log_weight += weight.ln() + values[state];
                    path.states.push(state);
                    path.phones
                        .extend(is_new_phone.then_some((state / states, frame)));
                    longer.push(path);
                }
            };
            for to in 0..states {
                let phone = path.phones.last().map_or(0, |&(phone, _)| phone);
                add(phone * states + to, weight(path, to), false);
            }
            for phone in 0..phones.len() {
                add(
                    phone * states,
                    weight(path, states) / phones.len() as f64,
                    true,
                );
            }
        }
        paths = longer;
    }
    for path in &mut paths {
        path.log_weight += weight(path, states).ln();
    }
    paths.retain(|path| path.log_weight.is_finite());
    paths.sort_by(|a, b| b.log_weight.total_cmp(&a.log_weight));
    paths
}

fn posteriors(paths: &[Path], weights: PathWeights) -> Vec<f64> {
    let log = |path: &Path| path.log_weight + weights.phone_bonus * path.phones.len() as f64;
    let highest = paths.iter().map(log).fold(f64::MIN, f64::max);
    let weight = |path: &Path| (weights.scale * (log(path) - highest)).exp();
    let total: f64 = paths.iter().map(weight).sum();
    paths.iter().map(|path| weight(path) / total).collect()
}

/// The path's timed phones, with touching pauses joined.
fn tokens(path: &Path) -> Vec<Token<'static>> {
    let mut starts = path.phones.clone();
    starts.dedup_by(|later, earlier| later.0 > 1 && earlier.0 > 1);
    let ends = starts.iter().skip(1).map(|&(_, start)| start);
    let timed = starts.iter().zip(ends.chain([path.states.len()]));
    let token = |(&(phone, start), end): (&(usize, usize), usize)| {
        let label = ["a", "b", NULL_WORD][phone.min(2)];
        Token::timed(label, start as f64 * FRAME, end as f64 * FRAME)
    };
    timed.map(token).collect()
}

/// The rules are applied to each phone by itself, and the n-grams counted by sliding a window.
fn count_by_hand(
    paths: &[Path],
    weights: PathWeights,
    rules: &TokenRules,
) -> BTreeMap<String, f64> {
    let mut strings: BTreeMap<Vec<String>, f64> = BTreeMap::new();
    for (path, posterior) in paths.iter().zip(posteriors(paths, weights)) {
        let mut utterances = vec![Vec::new()];
        for token in tokens(path) {
            let seconds = token.span.map(|span| span.end - span.start - 1e-9);
            let is_pause = token.label == NULL_WORD;
            let label = rules
                .map
                .get(&*token.label)
                .map_or(&*token.label, String::as_str);
            let label = if is_pause { "<pause>" } else { label };
            let reaches = |edge: &&f64| seconds.unwrap() + 2e-9 >= **edge;
            if is_pause && rules.pause_boundary.is_some() && seconds > rules.pause_boundary {
                utterances.push(Vec::new());
            } else if (rules.pause_token || !is_pause)
                && !rules.ignore.contains(label)
                && reaches(&&rules.min_duration)
            {
                let tag = rules.duration_bins.iter().filter(reaches).count();
                utterances
                    .last_mut()
                    .unwrap()
                    .push(match rules.duration_bins[..] {
                        [] => label.into(),
                        _ => format!("{label}:{tag}"),
                    });
            }
        }
        utterances.retain(|labels| rules.pause_boundary.is_none() || !labels.is_empty());
        for labels in utterances {
            *strings.entry(labels).or_default() += posterior;
        }
    }
    let mut counts = BTreeMap::new();
    for (labels, posterior) in strings {
        let wrapped = [vec!["<s>".into()], labels, vec!["</s>".into()]].concat();
        for ngram in (1..=4).flat_map(|order| wrapped.windows(order)) {
            *counts.entry(ngram.join(" ")).or_default() += posterior;
        }
    }
    counts
}

prop_compose! {
    fn rules()(
        pause_token: bool,
        duration_bins in prop::sample::select(vec![vec![], vec![0.02], vec![0.025, 0.05], vec![0.03, 9.0]]),
        min_duration in prop::sample::select(vec![0.0, 0.0, 0.02, 0.04]),
        pause_boundary in prop::sample::select(vec![None, None, Some(0.0), Some(0.03)]),
        fate_of_b in 0..4,
    ) -> TokenRules {
        TokenRules {
            pause_token,
            duration_bins,
            min_duration,
            pause_boundary,
            ignore: (fate_of_b == 0).then(|| "b".into()).into_iter().collect(),
            map: (fate_of_b == 1).then(|| ("b".into(), "a".into())).into_iter().collect(),
            ..TokenRules::default()
        }
    }
}

prop_compose! {
    fn weights()(
        scale in prop::sample::select(vec![0.001, 0.08, 1.0, 5.0, 1e4]),
        phone_bonus in prop::sample::select(vec![0.0, 0.0, 25.0, -2.0]),
    ) -> PathWeights {
        PathWeights { scale, phone_bonus }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn counts_equal_the_sum_over_all_paths(seed: u64, rules in rules(), weights in weights(), order in 1..=4_usize) {
        let likelihoods = random_likelihoods(seed);
        let mut expected = count_by_hand(&all_paths(&likelihoods), weights, &rules);
        expected.retain(|ngram, _| ngram.split(' ').count() <= order);
        let mut counter = Counter::new(likelihoods.phone_loop().clone(), order, &rules)?;
        counter.add(&likelihoods, weights)?;
        counter.add(&likelihoods, weights)?;
        for (ngram, count) in counter.finish()?.iter() {
            *expected.entry(ngram.to_string()).or_default() -= count / 2.0;
        }
        for (ngram, difference) in expected {
            prop_assert!(difference.abs() < 1e-6, "{ngram} is off by {difference}");
        }
    }

    #[test]
    fn state_posteriors_equal_the_sum_over_all_paths(seed: u64, weights in weights()) {
        let likelihoods = random_likelihoods(seed);
        let (paths, states) = (all_paths(&likelihoods), likelihoods.phone_loop().state_count());
        let mut found = likelihoods.state_posteriors(weights)?;
        let mut expected = vec![0.0; found.len()];
        for (path, posterior) in paths.iter().zip(posteriors(&paths, weights)) {
            for (frame, state) in path.states.iter().enumerate() {
                expected[frame * states + state] += posterior;
            }
        }
        found.iter_mut().zip(expected).for_each(|(found, expected)| *found -= expected as f32);
        prop_assert!(found.iter().all(|difference| difference.abs() < 1e-6));
    }

    #[test]
    fn the_best_path_is_the_best_of_all_and_every_lattice_has_it(seed: u64, beam in 0.0..6.0) {
        let likelihoods = random_likelihoods(seed);
        let paths = all_paths(&likelihoods);
        let found = likelihoods.best_path()?;
        let mut best = paths.iter().filter(|path| path.log_weight > paths[0].log_weight - 1e-9);
        prop_assert!(best.any(|path| tokens(path) == found));

        let lattice = likelihoods.lattice(beam)?;
        let unscaled = Weights { acoustic_scale: Some(1.0), ..Weights::default() };
        let score = lattice.best_path(&unscaled)?.weight();
        prop_assert!((score - paths[0].log_weight).abs() < 1e-3);
        let mut near = paths.iter().filter(|path| path.log_weight > paths[0].log_weight - beam - 1e-5);
        let near: Vec<_> = near.by_ref().flat_map(|path| &path.phones).collect();
        for link in lattice.links() {
            let start = (lattice.span(link).unwrap().start / FRAME).round() as usize;
            let word = |phone: usize| ["a", "b", NULL_WORD][phone.min(2)];
            prop_assert!(near.iter().any(|&&(phone, at)| at == start && word(phone) == lattice.word(link)));
        }
    }
}

#[test]
fn one_path_gives_the_counts_that_its_string_does() {
    for seed in 0..50 {
        let likelihoods = random_likelihoods(seed);
        let paths = all_paths(&likelihoods);
        if paths[0].log_weight - paths[1].log_weight < 1e-3 {
            continue;
        }
        let rules = TokenRules {
            pause_token: true,
            duration_bins: vec![0.02, 0.045],
            ..TokenRules::default()
        };
        let mut ours = Counter::new(likelihoods.phone_loop().clone(), 3, &rules).unwrap();
        ours.add(&likelihoods, PathWeights::scaled(1e6)).unwrap();
        let mut of_string = ngram_counts::Counter::new(3, &rules).unwrap();
        of_string
            .add_tokens(likelihoods.best_path().unwrap())
            .unwrap();
        assert_eq!(ours.finish().unwrap(), of_string.finish().unwrap());
    }
}

#[test]
fn impossible_work_is_refused() {
    let likelihoods = random_likelihoods(0);
    let phone_loop = likelihoods.phone_loop();
    let rules = TokenRules::default();
    let too_many = Counter::new(phone_loop.clone(), 12, &rules);
    assert!(matches!(too_many, Err(Error::TooManyNgrams { .. })));
    let empty = likelihoods.slice(0..0);
    assert!(matches!(empty.best_path(), Err(Error::TooShort { .. })));
    assert!(
        likelihoods
            .state_posteriors(PathWeights::scaled(f64::NAN))
            .is_err()
    );
    let not_numbers = vec![f32::NAN; phone_loop.state_count()];
    assert!(Likelihoods::new(phone_loop.clone(), &not_numbers).is_err());
    let mut counter = Counter::new(phone_loop.clone(), 2, &rules).unwrap();
    assert!(
        counter
            .add(&random_likelihoods(1), PathWeights::scaled(1.0))
            .is_err()
    );

    let mut saved = rmp_serde::to_vec(&likelihoods).unwrap();
    assert_eq!(
        rmp_serde::from_slice::<Likelihoods>(&saved).unwrap(),
        likelihoods
    );
    saved = rmp_serde::to_vec(&(phone_loop, [0.0_f32], [0_u8])).unwrap();
    assert!(rmp_serde::from_slice::<Likelihoods>(&saved).is_err());
}
