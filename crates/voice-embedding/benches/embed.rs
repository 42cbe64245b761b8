//! Finding the speech in 30 seconds of audio, and embedding it with a network of the model's size.
#![allow(missing_docs, reason = "criterion's macros make public functions")]

use criterion::{Criterion, criterion_group, criterion_main};
use voice_embedding::{FILTERS, Layer, Network, SAMPLE_RATE, SpeechBuilder};

fn layer(taps: usize, dilation: usize, inputs: usize, outputs: usize) -> Layer {
    let weight = |at: usize| (at as f32).sin() / inputs as f32;
    Layer {
        taps,
        dilation,
        inputs,
        weights: (0..taps * inputs * outputs).map(weight).collect(),
        bias: vec![0.1; outputs],
    }
}

fn embed(criterion: &mut Criterion) {
    let sample = |at: usize| (at as f32).powi(2).sin() * (at as f32 / 1000.0).sin();
    let samples = Vec::from_iter((0..30 * SAMPLE_RATE).map(sample));
    let builder = || {
        let mut builder = SpeechBuilder::default();
        builder.add(&samples).unwrap();
        builder
    };
    criterion.bench_function("find the speech in 30 s", |timer| {
        timer.iter(|| builder().finish())
    });

    let frame_layers = vec![
        layer(5, 1, FILTERS, 256),
        layer(3, 2, 256, 256),
        layer(3, 3, 256, 256),
        layer(1, 1, 256, 256),
        layer(1, 1, 256, 800),
    ];
    let network =
        Network::new(frame_layers, layer(1, 1, 1600, 512), layer(1, 1, 512, 512)).unwrap();
    let speech = builder().finish_whole();
    criterion.bench_function("embed 30 s", |timer| timer.iter(|| network.embed(&speech)));
}

criterion_group!(benches, embed);
criterion_main!(benches);
