use acoustic_models::{Error, Plda, PldaSettings};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const SIZE: usize = 3;
type Row = [f64; SIZE];
type Covariance = [Row; SIZE];

fn settings(within_shrinkage: f64, between_shrinkage: f64) -> PldaSettings {
    PldaSettings {
        within_shrinkage,
        between_shrinkage,
    }
}

fn llr<const N: usize>(plda: &Plda, enrolment: &[[f64; N]], test: [f64; N]) -> f64 {
    let points: Vec<_> = enrolment
        .iter()
        .map(|row| plda.project(row).unwrap())
        .collect();
    plda.enrol(&points)
        .unwrap()
        .llr(&plda.project(&test).unwrap())
        .unwrap()
}

fn mean(rows: &[Row]) -> Row {
    std::array::from_fn(|j| rows.iter().map(|row| row[j]).sum::<f64>() / rows.len() as f64)
}

fn scatter(rows: &[Row], i: usize, j: usize) -> f64 {
    let centre = mean(rows);
    rows.iter()
        .map(|row| (row[i] - centre[i]) * (row[j] - centre[j]))
        .sum()
}

fn covariance(element: impl Fn(usize, usize) -> f64) -> Covariance {
    std::array::from_fn(|i| std::array::from_fn(|j| element(i, j)))
}

/// The log density of one speaker's rows stacked in one Gaussian vector, less the 2π terms.
fn joint(rows: &[Row], centre: Row, within: Covariance, between: Covariance) -> f64 {
    let n = rows.len() * SIZE;
    let element = |i: usize, j: usize| {
        between[i % SIZE][j % SIZE] + f64::from(i / SIZE == j / SIZE) * within[i % SIZE][j % SIZE]
    };
    let mut matrix: Vec<Vec<f64>> = (0..n)
        .map(|i| (0..n).map(|j| element(i, j)).collect())
        .collect();
    let mut x: Vec<f64> = (0..n)
        .map(|i| rows[i / SIZE][i % SIZE] - centre[i % SIZE])
        .collect();
    let mut total = 0.0;
    for k in 0..n {
        let pivot = matrix[k].clone();
        total -= 0.5 * (pivot[k].ln() + x[k] * x[k] / pivot[k]);
        for i in k + 1..n {
            let factor = matrix[i][k] / pivot[k];
            x[i] -= factor * x[k];
            matrix[i]
                .iter_mut()
                .zip(&pivot)
                .for_each(|(value, p)| *value -= factor * p);
        }
    }
    total
}

#[test]
fn llr_is_the_ratio_of_joint_gaussians() {
    let mut random = StdRng::seed_from_u64(2);
    let mut speaker = |count: usize| -> Vec<Row> {
        let voice: Row = random.random();
        let row = |_| {
            let e: Row = random.random();
            [
                4. * voice[0] + e[0],
                3. * voice[1] + e[0] + e[1],
                voice[0] + 5. * voice[2] + e[2],
            ]
        };
        (0..count).map(row).collect()
    };
    let groups: Vec<Vec<Row>> = (0..30).map(|index| speaker(1 + index % 4)).collect();
    let labels: Vec<usize> = (0..30)
        .flat_map(|s| vec![100 - s; groups[s].len()])
        .collect();
    let means: Vec<Row> = groups.iter().map(|rows| mean(rows)).collect();
    let freedom = (labels.len() - 30) as f64;
    let raw =
        covariance(|i, j| groups.iter().map(|rows| scatter(rows, i, j)).sum::<f64>() / freedom);
    let share = groups
        .iter()
        .map(|rows| 1.0 / rows.len() as f64)
        .sum::<f64>()
        / 30.0;
    let between = covariance(|i, j| scatter(&means, i, j) / 29.0 - share * raw[i][j]);
    let average = |c: Covariance| (c[0][0] + c[1][1] + c[2][2]) / 3.0;
    let shrink = |c: Covariance, by: f64| {
        covariance(|i, j| (1.0 - by) * c[i][j] + by * average(c) * f64::from(i == j))
    };

    // At full within-speaker shrinkage, a multiple of W is a multiple of the identity.
    for (w, b) in [(0.0, 0.0), (0.3, 0.0), (1.0, 0.4)] {
        let plda = Plda::fit(&settings(w, b), &groups.concat(), &labels).unwrap();
        let plda: Plda = serde_json::from_str(&serde_json::to_string(&plda).unwrap()).unwrap();
        let density = |rows: &[Row]| joint(rows, mean(&means), shrink(raw, w), shrink(between, b));
        for count in [1, 2, 5] {
            for rows in [speaker(count + 1), [speaker(count), speaker(1)].concat()] {
                let expected = density(&rows) - density(&rows[..count]) - density(&rows[count..]);
                let found = llr(&plda, &rows[..count], rows[count]);
                assert!(
                    (found - expected).abs() < 1e-9,
                    "{found} against {expected}"
                );
            }
        }
    }
}

#[test]
fn speakers_that_do_not_differ_give_no_evidence() {
    let plda = Plda::fit(
        &settings(0., 0.5),
        &[[1.], [-1.], [2.], [-2.]],
        &[0, 0, 1, 1],
    )
    .unwrap();
    assert_eq!(llr(&plda, &[[3.]], [3.]), 0.0);
}

#[test]
fn a_constant_column_needs_shrinkage() {
    let rows = [[0., 7.], [1., 7.], [5., 7.], [6., 7.]];
    assert_eq!(
        Plda::fit(&settings(0., 0.), &rows, &[0, 0, 1, 1]),
        Err(Error::Singular)
    );
    let plda = Plda::fit(&settings(0.1, 0.), &rows, &[0, 0, 1, 1]).unwrap();
    assert!(llr(&plda, &[[2., 7.]], [2., 9.]) > 0.0);
}

#[test]
fn bad_input_is_refused() {
    let (usual, rows) = (settings(0.1, 0.1), [[0.], [1.], [4.]]);
    assert_eq!(
        Plda::fit(&usual, &rows, &[0, 1, 2]),
        Err(Error::NoWithinSpeakerVariation)
    );
    assert_eq!(Plda::fit(&usual, &rows, &[3, 3, 3]), Err(Error::OneSpeaker));
    assert!(matches!(
        Plda::fit(&usual, &rows, &[0, 0]),
        Err(Error::Size { .. })
    ));
    assert!(matches!(
        Plda::fit(&settings(2., 0.), &rows, &[0, 0, 1]),
        Err(Error::Setting { .. })
    ));
    assert!(matches!(
        Plda::fit(&usual, &[[0.; 5000]], &[0]),
        Err(Error::TooManyDimensions { .. })
    ));
    let plda = Plda::fit(&usual, &rows, &[0, 0, 1]).unwrap();
    assert!(matches!(plda.project(&[f64::NAN]), Err(Error::Value(_))));
    assert_eq!(plda.enrol(&[]), Err(Error::Empty("enrolment rows")));
}
