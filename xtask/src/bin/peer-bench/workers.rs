//! Our side of the work in memory. Each worker leaves the peer its input or answers in files.

use std::io::Read;
use std::path::Path;
use std::time::Instant;

use acoustic_models::{DiagGmm, Frames, TrainSettings};
use anyhow::{Result, bail};
use eval_metrics::{Costs, Scores};
use feature_norm::{Scaling, ScalingSettings};
use ndarray::{Array2, Axis};
use phonoprint_corpus::{NpyArray, read_npy};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};
use serde_json::{Value, json};
use svm_linear::{Background, Matrix, Params};
use voice_embedding::{Network, SpeechBuilder};

use crate::workload::{BACKGROUND, ENROLMENT, TARGETS, trials};

pub fn run(name: &str) -> Result<()> {
    let answer = match name {
        "embedding" => embedding(),
        "inflate" => inflate(),
        "svm" => svm(),
        "large-svm" => large_svm(),
        "rank" => rank(),
        "metrics" => metrics(),
        "gmm" => gmm(),
        _ => bail!("there is no worker {name:?}"),
    };
    println!("{}", answer?);
    Ok(())
}

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|result| (start.elapsed().as_secs_f64(), result))
}

fn save<const N: usize>(path: &str, values: impl IntoIterator<Item = [u8; N]>) -> Result<()> {
    Ok(std::fs::write(
        path,
        values.into_iter().flatten().collect::<Vec<u8>>(),
    )?)
}

fn vectors() -> Result<NpyArray> {
    Ok(read_npy(Path::new("vectors/vectors.npy"))?)
}

/// A sum of uniform numbers, which is near enough to a standard normal one.
pub fn bell(random: &mut StdRng) -> f64 {
    (0..3).map(|_| random.random_range(-1.0..1.0)).sum()
}

/// Embeds the peer's recordings, and compares each embedding with the peer's.
fn embedding() -> Result<Value> {
    let network = Network::from_espressif(&std::fs::read("voice.espdl")?)?;
    let (recordings, theirs) = (
        read_npy(Path::new("recordings.npy"))?,
        read_npy(Path::new("embeddings.npy"))?,
    );
    let embed = |samples: &[f32]| {
        let mut builder = SpeechBuilder::default();
        builder.add(samples)?;
        Ok(network.embed(&builder.finish_whole())?)
    };
    let all = || {
        recordings
            .values
            .chunks(recordings.columns)
            .map(embed)
            .collect::<Result<Vec<_>>>()
    };
    let (seconds, ours) = timed(all)?;
    let differences = ours
        .iter()
        .flatten()
        .zip(&theirs.values)
        .map(|(own, other)| (own - other).abs());
    Ok(json!({"seconds": seconds, "difference": differences.fold(0.0, f32::max)}))
}

fn inflate() -> Result<Value> {
    let (paths, mut text) = (std::fs::read_to_string("lattices.txt")?, Vec::new());
    let (seconds, ()) = timed(|| {
        for path in paths.lines() {
            text.clear();
            flate2::bufread::GzDecoder::new(&std::fs::read(path)?[..]).read_to_end(&mut text)?;
        }
        Ok(())
    })?;
    Ok(json!({"seconds": seconds}))
}

/// Trains the targets against `negatives`, and scores the workload's trials of the first `targets`.
fn train_and_score(negatives: Matrix, all: &NpyArray, targets: usize) -> Result<(f64, Vec<f64>)> {
    let rows = Matrix::dense(&all.values, all.rows, all.columns)?;
    let enrolments: Vec<Vec<usize>> = (0..targets)
        .map(|target| {
            (0..ENROLMENT)
                .map(|side| BACKGROUND + target * ENROLMENT + side)
                .collect()
        })
        .collect();
    let pairs: Vec<_> = trials()
        .into_iter()
        .filter(|&(target, _)| target < targets)
        .collect();
    timed(|| {
        let background = Background::new(negatives)?;
        let scored = background.score_pairs(
            rows,
            &enrolments,
            rows,
            &pairs,
            &Params::new(10.0 / background.mean_squared_distance()),
        )?;
        anyhow::ensure!(
            scored.unconverged().next().is_none(),
            "a model did not converge"
        );
        Ok(scored.scores)
    })
}

fn svm() -> Result<Value> {
    let all = vectors()?;
    let (seconds, scores) = train_and_score(
        Matrix::dense(
            &all.values[..BACKGROUND * all.columns],
            BACKGROUND,
            all.columns,
        )?,
        &all,
        TARGETS,
    )?;
    save(
        "svm-trials.u32",
        trials()
            .into_iter()
            .flat_map(|(target, side)| [target, side])
            .map(|index| (index as u32).to_le_bytes()),
    )?;
    save("svm-scores.f64", scores.into_iter().map(f64::to_le_bytes))?;
    Ok(json!({"seconds": seconds}))
}

/// 50,000 negatives, each the mean of two of the workload's.
fn large_svm() -> Result<Value> {
    let (all, mut random) = (vectors()?, StdRng::seed_from_u64(1));
    let mut values = Vec::with_capacity(50_000 * all.columns);
    for _ in 0..50_000 {
        let [a, b] = [(); 2].map(|()| {
            &all.values[random.random_range(0..BACKGROUND) * all.columns..][..all.columns]
        });
        values.extend(a.iter().zip(b).map(|(a, b)| (a + b) / 2.0));
    }
    let (seconds, _) = train_and_score(Matrix::dense(&values, 50_000, all.columns)?, &all, 100)?;
    Ok(json!({"seconds": seconds, "input_bytes": 4 * (values.len() + all.values.len())}))
}

fn rank() -> Result<Value> {
    let dense = vectors()?;
    let mut all = Array2::from_shape_vec((dense.rows, dense.columns), dense.values)?;
    let (seconds, ()) = timed(|| {
        let scaling = Scaling::fit(
            &ScalingSettings::Rank,
            all.slice_axis(Axis(0), (..BACKGROUND).into()),
            None,
        )?;
        Ok(scaling.apply(&mut all)?)
    })?;
    let smaller: f64 = all
        .iter()
        .map(|&share| f64::from(share * BACKGROUND as f32).round())
        .sum();
    Ok(json!({"seconds": seconds, "smaller": smaller}))
}

fn metrics() -> Result<Value> {
    let mut random = StdRng::seed_from_u64(2);
    let [targets, nontargets] = [(1_000_000, 2.5), (9_000_000, 0.0)].map(|(count, mean)| {
        (0..count)
            .map(|_| mean + bell(&mut random))
            .collect::<Vec<_>>()
    });
    save(
        "targets.f64",
        targets.iter().map(|score| score.to_le_bytes()),
    )?;
    save(
        "nontargets.f64",
        nontargets.iter().map(|score| score.to_le_bytes()),
    )?;
    let (seconds, [eer, hull_eer, min_dcf, min_cllr]) = timed(|| {
        let scores = Scores::new(targets, nontargets)?;
        Ok([
            scores.eer(),
            scores.hull_eer(),
            scores.min_dcf(Costs::default()),
            scores.min_cllr(),
        ])
    })?;
    Ok(
        json!({"seconds": seconds, "eer": eer, "hull_eer": hull_eer, "min_dcf": min_dcf, "min_cllr": min_cllr}),
    )
}

/// 20 iterations of 128 components on 200,000 frames of 40 dimensions, drawn round 512 overlapping centres.
fn gmm() -> Result<Value> {
    let mut random = StdRng::seed_from_u64(3);
    let centres: Vec<[f64; 40]> = (0..512)
        .map(|_| std::array::from_fn(|_| 0.5 * bell(&mut random)))
        .collect();
    let values: Vec<f32> = (0..200_000)
        .flat_map(|frame| centres[frame % 512].map(|centre| (centre + bell(&mut random)) as f32))
        .collect();
    save("frames.f32", values.iter().map(|value| value.to_le_bytes()))?;
    let frames = Frames::new(&values, 40)?;
    let (seconds, gmm) = timed(|| Ok(DiagGmm::train(frames, &TrainSettings::new(128, 20))?))?;
    Ok(
        json!({"seconds": seconds, "log_likelihood": gmm.log_likelihood(frames)? / frames.len() as f64}),
    )
}
