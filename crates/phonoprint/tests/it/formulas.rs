//! Whole systems against slow, obvious versions of their definitions.

use std::collections::BTreeMap;

use svm_linear::{Gram, Params, solve};

use crate::corpus::{SIDES, SPEAKERS, corpus};
use crate::scratch::{Scores, Scratch, assert_close};

type Vector = Vec<f64>;

fn dot(x: &[f64], y: &[f64]) -> f64 {
    x.iter().zip(y).map(|(x, y)| x * y).sum()
}

fn mean(rows: &[Vector]) -> Vector {
    (0..rows[0].len())
        .map(|column| rows.iter().map(|row| row[column]).sum::<f64>() / rows.len() as f64)
        .collect()
}

fn minus(x: &[f64], y: &[f64]) -> Vector {
    x.iter().zip(y).map(|(x, y)| x - y).collect()
}

fn spread(rows: &[Vector]) -> f64 {
    rows.iter().map(|row| dot(row, row)).sum::<f64>() / rows.len() as f64
        - dot(&mean(rows), &mean(rows))
}

fn vector(scratch: &Scratch, side: &str) -> Vector {
    scratch
        .read(&format!("vector/{side}.ark"))
        .split_whitespace()
        .filter_map(|cell| cell.parse().ok())
        .collect()
}

/// Counts of the eight phones, `<s>` and `</s>`.
fn unigrams(scratch: &Scratch, side: &str) -> Vector {
    let mut counts: BTreeMap<String, f64> = BTreeMap::new();
    for token in scratch
        .read(&format!("text/{side}.txt"))
        .lines()
        .flat_map(|line| line.split(' ').chain(["<s>", "</s>"]))
    {
        *counts.entry(token.into()).or_default() += 1.0;
    }
    assert_eq!(counts.len(), 10);
    counts.into_values().collect()
}

/// Compares a system's two-side scores of speaker `s0` with `score(background, enrolment, test)`.
fn check(
    system: &str,
    features: fn(&Scratch, &str) -> Vector,
    within: f64,
    score: impl Fn(&[Vector], &[Vector], &Vector) -> f64,
) {
    let scratch = corpus(&format!("x = {{ {system} }}"));
    scratch.run("run e.toml --out out");
    let sides = (1..SPEAKERS)
        .step_by(2)
        .flat_map(|speaker| (0..SIDES).map(move |side| format!("s{speaker}-{side}")));
    let background: Vec<Vector> = sides.map(|side| features(&scratch, &side)).collect();
    let enrolment = ["s0-3", "s0-0"].map(|side| features(&scratch, side));
    let mut found = scratch.scores("out/scores/x.2.tsv");
    found.retain(|trial, _| trial.0 == "s0-3");
    let expected: Scores = found
        .keys()
        .map(|trial| {
            (
                trial.clone(),
                score(&background, &enrolment, &features(&scratch, &trial.1)),
            )
        })
        .collect();
    assert_eq!(found.len(), SPEAKERS / 4 * SIDES - 2);
    assert_close(&found, &expected, within, system);
}

/// An SVM on the kernel as defined, with c = 10 over the mean squared distance in its feature space.
fn svm(
    background: &[Vector],
    enrolment: &[Vector],
    test: &Vector,
    kernel: impl Fn(&Vector, &Vector) -> f64,
) -> f64 {
    let n = background.len() as f64;
    let all = background
        .iter()
        .flat_map(|x| background.iter().map(|y| kernel(x, y)))
        .sum::<f64>()
        / (n * n);
    let distance = background.iter().map(|x| kernel(x, x)).sum::<f64>() / n - all;
    let examples = [background, enrolment].concat();
    let gram: Vec<f32> = examples
        .iter()
        .flat_map(|x| examples.iter().map(|y| (kernel(x, y) - all) as f32))
        .collect();
    let positive: Vec<bool> = (0..examples.len())
        .map(|index| index >= background.len())
        .collect();
    let solution = solve(
        &Gram::new(&gram, examples.len()).unwrap(),
        &positive,
        &Params::new(10.0 / distance),
    )
    .unwrap();
    solution.score(|index| kernel(&examples[index], test))
}

#[test]
fn kernels() {
    let system = |keys| format!("stream = 'vector', scaling = 'none', {keys}");
    check(&system("kernel = 'linear'"), vector, 1e-3, |b, e, t| {
        svm(b, e, t, |x, y| dot(x, y))
    });
    check(
        &system("kernel = 'rbf', gamma = 0.3"),
        vector,
        1e-3,
        |b, e, t| {
            let d = spread(b);
            svm(b, e, t, |x, y| {
                (-0.3 * dot(&minus(x, y), &minus(x, y)) / d).exp()
            })
        },
    );
    check(
        &system("kernel = 'polynomial', degree = 3"),
        vector,
        1e-3,
        |b, e, t| {
            let m = b.iter().map(|x| dot(x, x)).sum::<f64>() / b.len() as f64;
            svm(b, e, t, |x, y| (1.0 + dot(x, y) / m).powi(3))
        },
    );
}

#[test]
fn the_clustered_kernel() {
    // Every third speaker is moved far away, so the two clusters are plain to see.
    fn moved(scratch: &Scratch, side: &str) -> Vector {
        let mut vector = vector(scratch, side);
        vector[0] += if side[1..side.len() - 2].parse::<usize>().unwrap() % 3 == 0 {
            20.0
        } else {
            0.0
        };
        vector
    }
    let scratch = corpus(
        "x = { stream = 'vector', scaling = 'none', kernel = 'clustered', clusters = 2, lambda = 2 }",
    );
    let names: Vec<String> = (0..SPEAKERS * SIDES)
        .map(|index| format!("s{}-{}", index / SIDES, index % SIDES))
        .collect();
    let vectors: BTreeMap<&str, Vector> = names
        .iter()
        .map(|side| (&**side, moved(&scratch, side)))
        .collect();
    for (side, vector) in &vectors {
        scratch.write(
            &format!("vector/{side}.ark"),
            format!("{side} {vector:.3?}")
                .replace(',', "")
                .replace('[', "[ ")
                .replace(']', " ]"),
        );
    }
    scratch.run("run e.toml --out out");
    let background: Vec<Vector> = names
        .chunks(SIDES)
        .skip(1)
        .step_by(2)
        .flatten()
        .map(|side| vectors[&**side].clone())
        .collect();
    let kernel =
        |x: &Vector, y: &Vector| (0.5 + f64::from((x[0] > 10.0) == (y[0] > 10.0))) * dot(x, y);
    let mut found = scratch.scores("out/scores/x.1.tsv");
    found.retain(|trial, _| trial.0 == "s0-0");
    let score = |test: &str| {
        svm(
            &background,
            &[vectors["s0-0"].clone()],
            &vectors[test],
            kernel,
        )
    };
    assert_close(
        &found,
        &found
            .keys()
            .map(|trial| (trial.clone(), score(&trial.1)))
            .collect(),
        1e-3,
        "clustered",
    );
}

#[test]
fn weighted_feature_sets() {
    let parts = "parts = [{ stream = 'vector', scaling = 'none' }, { stream = 'vector', scaling = 'sqrt', weight = 3 }]";
    check(parts, vector, 1e-3, |b, e, t| {
        let root = |x: &Vector| x.iter().map(|x| x.sqrt()).collect::<Vector>();
        let (plain, roots) = (spread(b), spread(&b.iter().map(root).collect::<Vec<_>>()));
        svm(b, e, t, |x, y| {
            dot(x, y) / plain + 3.0 * dot(&root(x), &root(y)) / roots
        })
    });
}

fn shares(sides: &[Vector]) -> Vector {
    let pooled = mean(sides);
    pooled
        .iter()
        .map(|count| count / pooled.iter().sum::<f64>())
        .collect()
}

#[test]
fn the_symmetric_likelihood_ratio() {
    check(
        "stream = 'text', orders = 1, alpha = 0.3, symmetric = true",
        unigrams,
        1e-6,
        |b, e, t| {
            let (f, speaker, test) = (shares(b), shares(e), shares(std::slice::from_ref(t)));
            let one_way = |model: &Vector, p: &Vector| {
                (0..f.len())
                    .map(|i| p[i] * ((0.7 * model[i] + 0.3 * f[i]) / f[i]).ln())
                    .sum::<f64>()
            };
            (one_way(&speaker, &test) + one_way(&test, &speaker)) / 2.0
        },
    );
}

#[test]
fn cosine_under_each_cohort_normalisation() {
    for (norm, z, t, top) in [
        ("'z'", 1.0, 0.0, 48),
        ("'t'", 0.0, 1.0, 48),
        ("'s'", 0.5, 0.5, 48),
        ("'adaptive-s', cohort = 9", 0.5, 0.5, 9),
    ] {
        check(
            &format!(
                "stream = 'text', orders = 1, model = 'cosine', scaling = 'tempered-log', norm = {norm}"
            ),
            unigrams,
            1e-3,
            |b, e, test| {
                let f = shares(b);
                let scale = |x: &Vector| -> Vector {
                    shares(std::slice::from_ref(x))
                        .iter()
                        .zip(&f)
                        .map(|(p, f)| (p / f).ln_1p() * f.powf(0.35))
                        .collect()
                };
                let centre = mean(&b.iter().map(scale).collect::<Vec<_>>());
                let point = |x: &Vector| minus(&scale(x), &centre);
                let cosine = |x: &Vector, y: &Vector| dot(x, y) / (dot(x, x) * dot(y, y)).sqrt();
                let (model, test) = (mean(&e.iter().map(point).collect::<Vec<_>>()), point(test));
                let standardised = |against: &Vector| {
                    let mut cohort: Vec<Vector> = b
                        .iter()
                        .map(|side| vec![cosine(against, &point(side))])
                        .collect();
                    cohort.sort_by(|a, b| b[0].total_cmp(&a[0]));
                    (cosine(&model, &test) - mean(&cohort[..top])[0])
                        / spread(&cohort[..top]).sqrt()
                };
                z * standardised(&model) + t * standardised(&test)
            },
        );
    }
}

#[test]
fn an_svm_is_z_normed_on_sides_that_it_never_trained_against() {
    // Against its own negatives, which it pushes down, unseen impostors would score far above 0.
    let scratch = corpus("x = { stream = 'text', orders = [2, 3], norm = 'z' }");
    scratch.run("run e.toml --out out");
    let scores = scratch.scores("out/scores/x.2.tsv");
    let speaker = |side: &str| side.split('-').next().unwrap().to_owned();
    let impostors: Vec<Vector> = scores
        .iter()
        .filter(|(trial, _)| speaker(&trial.0) != speaker(&trial.1))
        .map(|(_, &score)| vec![score])
        .collect();
    assert!(
        mean(&impostors)[0].abs() < 0.3 && (0.3..1.5).contains(&spread(&impostors)),
        "{:?} {}",
        mean(&impostors),
        spread(&impostors)
    );
}
