//! Systems fitted on sides that are made in memory.

mod interface;
mod models;
mod tuning;

use std::sync::Arc;

use phonoprint_config::Config;
use phonoprint_corpus::Identity;
use phonoprint_extract::{Cancellation, Features, Form, Side, SparseVector, View};
use phonoprint_systems::{AnySystem, Context, Plan};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

const DIMENSIONS: usize = 40;
/// The first of the dimensions, which are the only ones that depend on the speaker.
const TELLING: usize = 8;

/// A side whose one stream, `v`, is this vector.
fn side(id: &str, speaker: &str, values: &[f32]) -> Side {
    let identity = Identity {
        id: id.into(),
        speaker: speaker.into(),
        ..Identity::default()
    };
    let vector = SparseVector {
        dimensions: Some(values.len()),
        columns: (0..values.len() as u32).collect(),
        values: values.into(),
    };
    let view = View::new("v", Form::Vector);
    Side::new(identity, [(view, Features::Vector(Arc::new(vector)))])
}

/// Four sides each of `speakers` speakers. The dimensions that say nothing of them vary as much.
fn population(speakers: usize, seed: u64) -> Vec<Side> {
    let mut random = StdRng::seed_from_u64(seed);
    let mut sides = Vec::new();
    for speaker in 0..speakers {
        let traits: Vec<f32> = (0..TELLING)
            .map(|_| random.random_range(-1.0..1.0))
            .collect();
        for take in 0..4 {
            let value = |column: usize| match traits.get(column) {
                Some(own) => own + random.random_range(-0.3..0.3),
                None => random.random_range(-1.0..1.0),
            };
            let values: Vec<f32> = (0..DIMENSIONS).map(value).collect();
            let name = format!("{seed}-{speaker}");
            sides.push(side(&format!("{name}-{take}"), &name, &values));
        }
    }
    sides
}

/// The plan of the last of these systems.
fn plan(systems: &str) -> Plan {
    let text = format!("streams.v.vectors = ''\n[systems]\n{systems}");
    Plan::all(&Config::from_toml(&text, ".").unwrap())
        .pop()
        .unwrap()
}

fn fit(systems: &str, background: &[Side]) -> AnySystem {
    let context = Context::new(&[1], &Cancellation::default());
    plan(systems).recipe.fit(background, &context).unwrap()
}
