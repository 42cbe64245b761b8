//! The forward pass of an x-vector network (Snyder and others, ICASSP 2018).

use std::iter::zip;

use speech_features::{FILTERS, Speech};

use crate::error::Error;
use crate::frame_layer::FrameLayer;
use crate::layer::{Layer, rectify};
use crate::moments::Moments;
use crate::vectors::{length, unit};

/// Frames pass through the layers this many at a time, which bounds the memory for any length.
const FRAMES_AT_ONCE: usize = 512;

/// Rectified layers over frames, the mean and the deviation of the last over time, one rectified
/// `hidden` layer, and a linear `output` layer. The embedding is that output at length 1.
#[derive(Debug, Clone)]
pub struct Network {
    frame_layers: Vec<FrameLayer>,
    /// How many fewer frames come out of those than go in.
    context: usize,
    hidden: Layer,
    output: Layer,
}

/// What one group of frames adds to an embedding.
#[derive(Debug, Clone, PartialEq)]
pub struct Part {
    /// The group's share of the frames.
    pub share: f64,
    /// The vectors of all the groups add up to the embedding.
    pub vector: Vec<f32>,
}

impl Network {
    /// A network of your own layers.
    ///
    /// # Errors
    /// If a layer does not fit the one before it. The first takes [`FILTERS`] values, and `hidden` twice
    /// the outputs of the last of the `frame_layers`. `hidden` and `output` have one tap.
    pub fn new(frame_layers: Vec<Layer>, hidden: Layer, output: Layer) -> Result<Self, Error> {
        let mut width = FILTERS;
        for (at, layer) in frame_layers.iter().chain([&hidden, &output]).enumerate() {
            if at == frame_layers.len() {
                width *= 2;
            }
            if !layer.is_whole()
                || layer.inputs != width
                || (at >= frame_layers.len() && layer.taps > 1)
            {
                return Err(Error::Shape { layer: at + 1 });
            }
            width = layer.outputs();
        }
        Ok(Self {
            context: frame_layers.iter().map(Layer::context).sum(),
            frame_layers: frame_layers.into_iter().map(FrameLayer::Floats).collect(),
            hidden,
            output,
        })
    }

    /// The same network, with integer products in the frame layers that allow them.
    pub(crate) fn quickened(self) -> Self {
        let frame_layers = self
            .frame_layers
            .into_iter()
            .map(FrameLayer::quickened)
            .collect();
        Self {
            frame_layers,
            ..self
        }
    }

    /// The embedding of some speech, which has length 1.
    ///
    /// # Errors
    /// [`Error::TooShort`].
    pub fn embed(&self, speech: &Speech) -> Result<Vec<f32>, Error> {
        Ok(self
            .embeddings(self.pool(speech, |_| 0)?.into_iter())
            .remove(0))
    }

    /// The embedding as a sum over groups of frames, such as phones. `group_of` is given the position of a
    /// frame in `speech`, and the result has a part for each group up to the highest that it names.
    ///
    /// The pooled mean and deviation are sums over frames. The rest of the network is linear once its
    /// rectifier is held as it is for the whole. The biases are shared in proportion to the frames.
    ///
    /// # Errors
    /// [`Error::TooShort`].
    pub fn split(
        &self,
        speech: &Speech,
        group_of: impl Fn(usize) -> usize,
    ) -> Result<Vec<Part>, Error> {
        let groups = self.pool(speech, group_of)?;
        let whole = Moments::pooled(groups.iter());
        let (mut of_whole, mut output) = (Vec::new(), Vec::new());
        self.head(&whole.part_of(&whole), &mut of_whole, &mut output);
        let length = length(&output);
        let part = |group: &Moments| {
            let share = group.frames as f64 / whole.frames as f64;
            let linear = |layer: &Layer, input: &[f32]| {
                let mut out = Vec::from_iter(layer.bias.iter().map(|bias| bias * share as f32));
                layer.add_products(input, &mut out);
                out
            };
            let mut hidden = linear(&self.hidden, &group.part_of(&whole));
            for (own, &of_whole) in zip(&mut hidden, &of_whole) {
                *own *= f32::from(of_whole > 0.0);
            }
            let output = linear(&self.output, &hidden).into_iter();
            let vector = output.map(|value| value / length).collect();
            Part { share, vector }
        };
        Ok(groups.iter().map(part).collect())
    }

    /// The moments of the last frame layer in each group. An output belongs to the frame in the middle
    /// of those that it reads.
    pub(crate) fn pool(
        &self,
        speech: &Speech,
        group_of: impl Fn(usize) -> usize,
    ) -> Result<Vec<Moments>, Error> {
        let context = self.context;
        let (frames, least) = (speech.energies.len() / FILTERS, context + 2);
        if frames < least {
            return Err(Error::TooShort { frames, least });
        }
        let width = self.hidden.inputs / 2;
        let (mut groups, mut rows, mut next) = (Vec::new(), Vec::new(), Vec::new());
        for first in (0..frames - context).step_by(FRAMES_AT_ONCE) {
            let end = (first + FRAMES_AT_ONCE + context).min(frames);
            rows.clear();
            rows.extend_from_slice(&speech.energies[first * FILTERS..end * FILTERS]);
            for layer in &self.frame_layers {
                layer.apply(&rows, &mut next);
                std::mem::swap(&mut rows, &mut next);
            }
            for (frame, row) in zip(first + context / 2.., rows.chunks_exact(width)) {
                let group = group_of(frame);
                groups.resize_with(groups.len().max(group + 1), || Moments::new(width));
                groups[group].add(row);
            }
        }
        Ok(groups)
    }

    /// The embedding of each of some groups of frames.
    pub(crate) fn embeddings(&self, mut groups: impl Iterator<Item = Moments>) -> Vec<Vec<f32>> {
        let (mut all, mut hidden, mut output) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let some = groups.by_ref().take(FRAMES_AT_ONCE);
            let pooled = Vec::from_iter(some.flat_map(|group| group.part_of(&group)));
            if pooled.is_empty() {
                return all;
            }
            self.head(&pooled, &mut hidden, &mut output);
            all.extend(output.chunks(self.output.outputs()).map(unit));
        }
    }

    /// The last two layers, for rows of `pooled` means and deviations.
    fn head(&self, pooled: &[f32], hidden: &mut Vec<f32>, output: &mut Vec<f32>) {
        self.hidden.apply(pooled, hidden);
        rectify(hidden);
        self.output.apply(hidden, output);
    }
}
