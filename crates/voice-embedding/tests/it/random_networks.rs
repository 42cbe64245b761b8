use proptest::prelude::*;
use rand::{Rng, SeedableRng, rngs::StdRng};
use voice_embedding::{Error, FILTERS, Layer, Network, Speech};

fn layer(random: &mut StdRng, taps: usize, inputs: usize, outputs: usize) -> Layer {
    let dilation = random.random_range(1..4);
    let mut values = |count| (0..count).map(|_| random.random_range(-0.4..0.6)).collect();
    Layer {
        taps,
        dilation,
        inputs,
        weights: values(taps * inputs * outputs),
        bias: values(outputs),
    }
}

fn layers(random: &mut StdRng) -> [Layer; 4] {
    [
        layer(random, 3, FILTERS, 6),
        layer(random, 3, 6, 5),
        layer(random, 1, 10, 7),
        layer(random, 1, 7, 4),
    ]
}

fn network([first, second, hidden, output]: [Layer; 4]) -> Result<Network, Error> {
    Network::new(vec![first, second], hidden, output)
}

fn speech(random: &mut StdRng, frames: usize) -> Speech {
    let energies = (0..frames * FILTERS)
        .map(|_| random.random_range(-1.0..1.0))
        .collect();
    Speech {
        energies,
        places: Vec::new(),
    }
}

fn convolve(layer: &Layer, rows: &[Vec<f64>], floor: f64) -> Vec<Vec<f64>> {
    let outputs = layer.bias.len();
    let value = |frame: usize, output: usize| {
        let mut sum = f64::from(layer.bias[output]);
        for tap in 0..layer.taps {
            for (input, value) in rows[frame + tap * layer.dilation].iter().enumerate() {
                sum += value
                    * f64::from(layer.weights[(tap * layer.inputs + input) * outputs + output]);
            }
        }
        sum.max(floor)
    };
    let frames = 0..rows.len() - (layer.taps - 1) * layer.dilation;
    frames
        .map(|frame| (0..outputs).map(|output| value(frame, output)).collect())
        .collect()
}

fn slow_embedding([first, second, hidden, output]: &[Layer; 4], speech: &Speech) -> Vec<f64> {
    let rows = speech
        .energies
        .chunks(FILTERS)
        .map(|row| row.iter().map(|&value| value.into()).collect());
    let rows = convolve(second, &convolve(first, &Vec::from_iter(rows), 0.0), 0.0);
    let count = rows.len() as f64;
    let mean = |at: usize| rows.iter().map(|row| row[at]).sum::<f64>() / count;
    let deviation = |at: usize| {
        let mean = mean(at);
        (rows.iter().map(|row| (row[at] - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt()
    };
    let pooled = (0..5).map(mean).chain((0..5).map(deviation)).collect();
    let vector = convolve(output, &convolve(hidden, &[pooled], 0.0), f64::MIN).remove(0);
    let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    vector.iter().map(|value| value / length).collect()
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(40))]

    #[test]
    fn the_embedding_and_the_sum_of_its_parts_are_those_of_a_slow_network(seed: u64, frames in 20..1200_usize) {
        let random = &mut StdRng::seed_from_u64(seed);
        let (layers, speech) = (layers(random), speech(random, frames));
        let (expected, network) = (slow_embedding(&layers, &speech), network(layers).unwrap());
        let found = network.embed(&speech).unwrap();
        let parts = network.split(&speech, |frame| frame % 7 / 2).unwrap();
        prop_assert!((parts.iter().map(|part| part.share).sum::<f64>() - 1.0).abs() < 1e-12);
        for (at, expected) in expected.into_iter().enumerate() {
            let sum: f32 = parts.iter().map(|part| part.vector[at]).sum();
            prop_assert!((f64::from(found[at]) - expected).abs() < 1e-4);
            prop_assert!((f64::from(sum) - expected).abs() < 1e-4);
        }
    }
}

/// The frames are 1, 1 and 4, so their mean is 2 and their deviation √3. The last frame adds 4/3 to the
/// one and 2/√3 to the other, and the embedding (2, √3) has the length √7.
#[test]
fn a_part_is_as_worked_by_hand() {
    let plain = |inputs, weights: &[f32], outputs| Layer {
        taps: 1,
        dilation: 1,
        inputs,
        weights: weights.into(),
        bias: vec![0.0; outputs],
    };
    let first_filter = Vec::from_iter((0..FILTERS).map(|at| f32::from(at == 0)));
    let identity = plain(2, &[1.0, 0.0, 0.0, 1.0], 2);
    let network = Network::new(
        vec![plain(FILTERS, &first_filter, 1)],
        identity.clone(),
        identity,
    )
    .unwrap();
    let energies = [[1.0; FILTERS], [1.0; FILTERS], [4.0; FILTERS]].concat();
    let parts = network
        .split(
            &Speech {
                energies,
                places: Vec::new(),
            },
            |frame| frame / 2,
        )
        .unwrap();
    for (found, expected) in parts[1].vector.iter().zip([4.0 / 3.0, 2.0 / 3_f32.sqrt()]) {
        assert!((found - expected / 7_f32.sqrt()).abs() < 1e-6);
    }
}

#[test]
fn too_little_speech_unfit_layers_and_other_files_are_errors() {
    let random = &mut StdRng::seed_from_u64(0);
    let mut layers = layers(random);
    let short = network(layers.clone()).unwrap().embed(&speech(random, 4));
    assert!(matches!(short, Err(Error::TooShort { frames: 4, .. })));
    layers[2] = layer(random, 1, 5, 7);
    assert_eq!(network(layers).unwrap_err(), Error::Shape { layer: 3 });
    assert!(matches!(
        Network::from_espressif(b"model"),
        Err(Error::OtherModel { .. })
    ));
}
