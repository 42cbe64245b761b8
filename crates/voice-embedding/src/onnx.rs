//! Any ONNX model that turns Kaldi's filter bank into an embedding, as WeSpeaker's and 3D-Speaker's do.

use std::sync::Arc;

use rten::{Dimension, Model, RunOptions, ThreadPool, Value};
use speech_features::{FILTERS, Speech};

use crate::error::Error;
use crate::vectors::{unit, weighted_sum};

/// Longer speech is embedded in equal pieces of up to this many frames, which bounds the memory.
const MOST_FRAMES: usize = 3000;
/// A model is tried on this many frames when it is loaded.
const TRIAL_FRAMES: usize = 100;

/// A model whose one input is a batch of frames by [`FILTERS`], and whose one output is an embedding.
pub struct OnnxNetwork(Model);

impl OnnxNetwork {
    /// Loads the bytes of an ONNX file that holds all its weights.
    ///
    /// # Errors
    /// [`Error::Onnx`], if they are no such model, or if it has an operator that the runtime lacks.
    pub fn new(file: Vec<u8>) -> Result<Self, Error> {
        let model = Model::load(file).map_err(failure)?;
        let (inputs, outputs) = (model.input_ids().len(), model.output_ids().len());
        if (inputs, outputs) != (1, 1) {
            return Err(failure(format!(
                "it has {inputs} inputs and {outputs} outputs, where it must have one of each"
            )));
        }
        let shape = model.input_shape(0).unwrap_or_default();
        if !matches!(
            shape[..],
            [_, Dimension::Symbolic(_), Dimension::Fixed(FILTERS)]
        ) {
            return Err(failure(format!(
                "its input has the shape {shape:?}, where it must be a batch of any number of frames by {FILTERS} filters"
            )));
        }
        let network = Self(model);
        network.run(&Vec::from_iter(
            (0..TRIAL_FRAMES * FILTERS).map(|at| (at as f32).sin()),
        ))?;
        Ok(network)
    }

    /// The embedding of some speech, which has length 1. It takes one thread. Speech of over 30 seconds gets
    /// the mean of its pieces' embeddings.
    ///
    /// # Errors
    /// [`Error::TooShort`] without any frames, and [`Error::Onnx`] if the model fails on these.
    pub fn embed(&self, speech: &Speech) -> Result<Vec<f32>, Error> {
        let frames = speech.energies.len() / FILTERS;
        if frames == 0 {
            return Err(Error::TooShort { frames, least: 1 });
        }
        let pieces = frames.div_ceil(MOST_FRAMES);
        let edge = |piece: usize| piece * frames / pieces * FILTERS;
        let of_piece = |piece| self.run(&speech.energies[edge(piece)..edge(piece + 1)]);
        let embeddings = (0..pieces).map(of_piece).collect::<Result<Vec<_>, _>>()?;
        Ok(unit(&weighted_sum(&embeddings, |_| 1.0)))
    }

    fn run(&self, energies: &[f32]) -> Result<Vec<f32>, Error> {
        let shape = [1, energies.len() / FILTERS, FILTERS];
        let input = Value::from_shape(shape, energies.to_vec()).map_err(failure)?;
        let run = || {
            let pool = Arc::new(ThreadPool::with_num_threads(1));
            let options = RunOptions::default().with_thread_pool(Some(pool));
            self.0.run_one(input.into(), Some(options))
        };
        // A worker of rayon's that waited for the runtime's pool itself would start other work meanwhile.
        let output = std::thread::scope(|scope| scope.spawn(run).join());
        let output = output
            .map_err(|_| failure("the runtime broke down"))?
            .map_err(failure)?;
        match output.into_shape_vec::<f32, 2>() {
            Ok(([1, _], values)) if values.iter().all(|value| value.is_finite()) => {
                Ok(unit(&values))
            }
            _ => Err(failure("its output is not one row of numbers")),
        }
    }
}

fn failure(cause: impl ToString) -> Error {
    Error::Onnx(cause.to_string())
}
