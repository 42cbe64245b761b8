use acoustic_models::{DiagGmm, Reservoir};

use crate::reference::{DIMENSION, assert_near, clusters, frames, log_likelihood, sums, trained};

#[test]
fn an_em_step_matches_the_formulas_with_and_without_missing_values() {
    for holes in [false, true] {
        let mut values = clusters(2001, 1);
        values
            .iter_mut()
            .step_by(7)
            .filter(|_| holes)
            .for_each(|x| *x = f32::NAN);
        let before = trained(&values[..900], 5);
        let mut after = before.clone();
        let total = after.em_step(frames(&values), &[1e-6; DIMENSION]).unwrap();
        assert_near(total, log_likelihood(&before, &values), 0.05);
        assert!(after.log_likelihood(frames(&values)).unwrap() > total);
        for at in 0..before.means().len() {
            let [count, linear, square] = sums(&before, &values, at);
            assert_near(after.means()[at], linear / count, 1e-3);
            assert_near(
                after.variances()[at],
                square / count - (linear / count).powi(2),
                1e-3,
            );
            let present = after.presence().map_or(1.0, |q| q[at]);
            assert_near(
                after.weights()[at / DIMENSION] * present,
                count / 2001.0,
                1e-4,
            );
        }
    }
}

#[test]
fn training_finds_the_clusters() {
    let gmm = trained(&clusters(8000, 2), 4);
    let mut second: Vec<f32> = gmm.means().chunks(DIMENSION).map(|mean| mean[1]).collect();
    second.sort_by(f32::total_cmp);
    for (found, expected) in second.into_iter().zip([-3.0, 0.0, 1.0, 4.0]) {
        assert_near(found, expected, 0.15);
    }
    gmm.weights()
        .iter()
        .for_each(|&weight| assert_near(weight, 0.25, 0.02));
}

#[test]
fn thread_count_changes_no_bit() {
    let values = clusters(10_000, 3);
    let on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap();
        pool.install(|| trained(&values, 7))
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn degenerate_data_gives_a_mixture_that_reloads() {
    let constant = [1.0, 5.0, f32::NAN].repeat(50);
    let two_points = [0.0, 0.0, 0.0, 1e9, 1.0, 1e-9].repeat(8);
    for values in [constant, two_points] {
        let gmm = trained(&values, 16);
        assert!(gmm.log_likelihood(frames(&values)).unwrap().is_finite());
        let saved = serde_json::to_string(&gmm).unwrap();
        assert_eq!(serde_json::from_str::<DiagGmm>(&saved).unwrap(), gmm);
    }
}

#[test]
fn the_reservoir_samples_the_whole_stream_evenly() {
    let mut sample = Reservoir::new(2000);
    (0..100_000).for_each(|t| sample.offer([&[t as f32][..]]).unwrap());
    let mut quarters = [0; 4];
    sample
        .frames()
        .unwrap()
        .iter()
        .for_each(|frame| quarters[frame[0] as usize / 25_000] += 1);
    assert_eq!(quarters.iter().sum::<i32>(), 2000);
    quarters
        .into_iter()
        .for_each(|count| assert_near(count, 500.0, 60.0));
}
