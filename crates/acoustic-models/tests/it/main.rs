//! The models against slow, obvious versions, known answers and made-up speakers.

mod adaptation;
mod frames;
mod kmeans;
mod plda;
mod prosody;
mod reference;
mod refusals;
mod stored;
mod training;

/// Saves and loads a fitted thing.
fn reloaded<T: serde::Serialize + serde::de::DeserializeOwned>(value: &T) -> T {
    serde_json::from_str(&serde_json::to_string(value).unwrap()).unwrap()
}

/// Checks that the second side of each of four speakers is nearest to that speaker's first.
fn assert_separates(vector: impl Fn(u64, u64) -> Vec<f32>) {
    for speaker in 0..4 {
        let test = vector(speaker, 1);
        let distance = |other| {
            vector(other, 0)
                .iter()
                .zip(&test)
                .map(|(a, b)| (a - b).powi(2))
                .sum::<f32>()
        };
        assert_eq!(
            (0..4).min_by(|&a, &b| distance(a).total_cmp(&distance(b))),
            Some(speaker)
        );
    }
}
