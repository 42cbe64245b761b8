use acoustic_models::{Error, KMeans};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

type Point = [f64; 2];

fn products(x: Point, points: &[Point]) -> Vec<f64> {
    points.iter().map(|y| x[0] * y[0] + x[1] * y[1]).collect()
}

fn fit(points: &[Point], clusters: usize, seed: u64) -> Result<KMeans, Error> {
    let gram: Vec<f64> = points.iter().flat_map(|&x| products(x, points)).collect();
    KMeans::fit(&gram, clusters, seed)
}

#[test]
fn finds_separate_groups_from_any_seed() {
    let points = [
        [0., 0.],
        [9., 9.],
        [0., 1.],
        [-9., 5.],
        [9., 8.],
        [-8., 5.],
        [1., 0.],
    ];
    for seed in 0..20 {
        assert_eq!(
            fit(&points, 3, seed).unwrap().labels(),
            [0, 1, 0, 2, 1, 2, 0]
        );
    }
}

#[test]
fn old_and_new_rows_go_to_the_nearest_mean() {
    let mut random = StdRng::seed_from_u64(1);
    let points: Vec<Point> = (0..300).map(|_| random.random()).collect();
    let background = &points[..200];
    let model = fit(background, 7, 5).unwrap();
    assert_eq!(model.clusters(), 7);
    assert_eq!(model, fit(background, 7, 5).unwrap());
    let model: KMeans = serde_json::from_str(&serde_json::to_string(&model).unwrap()).unwrap();

    let distance = |x: Point, cluster: usize| -> f64 {
        let members: Vec<usize> = (0..200).filter(|&i| model.labels()[i] == cluster).collect();
        let mean =
            |j: usize| members.iter().map(|&i| points[i][j]).sum::<f64>() / members.len() as f64;
        (x[0] - mean(0)).hypot(x[1] - mean(1))
    };
    for (index, &x) in points.iter().enumerate() {
        let expected = (0..7)
            .min_by(|&a, &b| distance(x, a).total_cmp(&distance(x, b)))
            .unwrap();
        assert_eq!(model.assign(&products(x, background)), Ok(expected));
        assert!(index >= 200 || model.labels()[index] == expected);
    }
}

#[test]
fn too_few_distinct_rows_give_fewer_clusters() {
    assert_eq!(
        fit(&[[0.1, 0.7], [0.3, 0.], [0.1, 0.7]], usize::MAX, 0)
            .unwrap()
            .labels(),
        [0, 1, 0]
    );
    assert_eq!(fit(&[[0., 0.]; 4], 2, 0).unwrap().clusters(), 1);
}

#[test]
fn bad_input_is_refused() {
    assert_eq!(fit(&[], 2, 0), Err(Error::Empty("background rows")));
    assert_eq!(fit(&[[1., 1.]], 0, 0), Err(Error::Empty("clusters")));
    assert!(matches!(fit(&[[f64::NAN, 1.]], 1, 0), Err(Error::Value(_))));
    assert!(matches!(
        KMeans::fit(&[1.; 3], 1, 0),
        Err(Error::Size { .. })
    ));
    assert!(matches!(
        fit(&[[1., 1.]], 1, 0).unwrap().assign(&[]),
        Err(Error::Size { .. })
    ));
}
