//! What is kept of a side's voice, and how the stretches of a long side are joined.

use std::collections::BTreeMap;
use std::iter::zip;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use voice_embedding::ONE_VOICE;

/// The embedding of so many `seconds` of speech.
#[derive(Serialize, Deserialize)]
pub struct Embedding {
    pub(super) vector: Vec<f32>,
    pub(super) seconds: f64,
    /// The number of voices that are heard in it. Only the default model can tell.
    pub(super) voices: Option<usize>,
    /// The two parts that are least alike, if several are heard.
    #[serde(default)]
    pub(super) halves: Vec<Arc<Self>>,
    /// These add up to the `vector`, if they were asked for.
    pub(super) by_phone: Vec<PhonePart>,
}

/// What a phone adds to an embedding, and its `share` of the speech.
#[derive(Serialize, Deserialize)]
pub(super) struct PhonePart {
    pub phone: String,
    pub share: f64,
    pub vector: Vec<f32>,
}

impl Embedding {
    /// One of which nothing more is known.
    pub(super) fn plain(vector: Vec<f32>, seconds: f64) -> Self {
        Self {
            vector,
            seconds,
            voices: None,
            halves: Vec::new(),
            by_phone: Vec::new(),
        }
    }

    /// The mean of several `stretches` by their seconds, at length 1. It has as many voices as any of them, or two
    /// if each has one and they are unlike each other.
    pub(super) fn joined(stretches: &[Self]) -> Self {
        let seconds = stretches.iter().map(|own| own.seconds).sum();
        let mut whole = Self::plain(vec![0.0; stretches[0].vector.len()], seconds);
        for own in stretches {
            add_scaled(&mut whole.vector, own.seconds, &own.vector);
        }
        let length = dot(&whole.vector, &whole.vector)
            .sqrt()
            .max(f64::MIN_POSITIVE);
        whole
            .vector
            .iter_mut()
            .for_each(|value| *value /= length as f32);

        let mut by_phone = BTreeMap::new();
        for own in stretches {
            for part in &own.by_phone {
                let sum = by_phone.entry(&part.phone).or_insert_with(|| PhonePart {
                    phone: part.phone.clone(),
                    share: 0.0,
                    vector: vec![0.0; part.vector.len()],
                });
                sum.share += part.share * own.seconds / seconds;
                add_scaled(&mut sum.vector, own.seconds / length, &part.vector);
            }
        }
        whole.by_phone = by_phone.into_values().collect();

        if let Some(most) = stretches.iter().max_by_key(|own| own.voices) {
            (whole.voices, whole.halves) = (most.voices, most.halves.clone());
        }
        let pairs = stretches
            .iter()
            .flat_map(|one| stretches.iter().map(move |other| [one, other]));
        let cosine = |[one, other]: &[&Self; 2]| dot(&one.vector, &other.vector);
        if whole.voices == Some(1)
            && let Some(pair) = pairs.min_by(|a, b| cosine(a).total_cmp(&cosine(b)))
            && cosine(&pair) < ONE_VOICE
        {
            whole.voices = Some(2);
            whole.halves = pair
                .map(|own| Arc::new(Self::plain(own.vector.clone(), own.seconds)))
                .into();
        }
        whole
    }
}

fn dot(one: &[f32], other: &[f32]) -> f64 {
    zip(one, other).map(|(a, b)| f64::from(a * b)).sum()
}

fn add_scaled(sums: &mut [f32], factor: f64, values: &[f32]) {
    zip(sums, values).for_each(|(sum, value)| *sum += factor as f32 * value);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stretch(vector: [f32; 2], seconds: f64, phone: &str) -> Embedding {
        Embedding {
            voices: Some(1),
            by_phone: vec![PhonePart {
                phone: phone.into(),
                share: 1.0,
                vector: vector.into(),
            }],
            ..Embedding::plain(vector.into(), seconds)
        }
    }

    #[test]
    fn stretches_weigh_by_their_seconds_and_unlike_ones_are_two_voices() {
        let whole = Embedding::joined(&[
            stretch([1.0, 0.0], 30.0, "AA"),
            stretch([0.0, 1.0], 40.0, "B"),
        ]);
        assert_eq!((&whole.vector[..], whole.seconds), (&[0.6, 0.8][..], 70.0));
        let [first, second] = &whole.by_phone[..] else {
            panic!("there are two phones")
        };
        assert_eq!(
            (&first.vector[..], &second.vector[..]),
            (&[0.6, 0.0][..], &[0.0, 0.8][..])
        );
        assert_eq!(
            (first.share, whole.voices, whole.halves.len()),
            (3.0 / 7.0, Some(2), 2)
        );

        let alike = Embedding::joined(&[
            stretch([1.0, 0.0], 30.0, "AA"),
            stretch([0.8, 0.6], 40.0, "AA"),
        ]);
        assert_eq!(
            (alike.voices, alike.halves.len(), alike.by_phone.len()),
            (Some(1), 0, 1)
        );
    }
}
