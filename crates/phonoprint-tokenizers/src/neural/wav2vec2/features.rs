//! The convolutions that turn samples into frames, and the projection to the encoder's width.

use candle_core::{Device, Result, Tensor};
use candle_nn::VarBuilder;

use super::layers::{Convolution, Linear, Norm, gelu};
use crate::neural::config::{Config, FeatureNorm};

/// PyTorch's default, which the convolutions' norms use whatever the config says.
const EPSILON: f64 = 1e-5;

pub(super) struct FeatureExtractor {
    layers: Vec<(Convolution, Option<Norm>)>,
    kind: FeatureNorm,
    channels: usize,
    norm: Norm,
    projection: Linear,
}

impl FeatureExtractor {
    pub(super) fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let mut layers = Vec::new();
        let mut channels = 1;
        for (index, &outputs) in config.conv_dim.iter().enumerate() {
            let weights = weights.pp("feature_extractor.conv_layers").pp(index);
            let shape = (outputs, channels, config.conv_kernel[index]);
            let weight = weights.get(shape, "conv.weight")?;
            let bias = if config.conv_bias {
                weights.get(outputs, "conv.bias")?.to_vec1()?
            } else {
                vec![0.0; outputs]
            };
            let norm = (index == 0 || config.feat_extract_norm == FeatureNorm::Layer)
                .then(|| Norm::load(&weights.pp("layer_norm"), outputs, EPSILON));
            let convolution = Convolution::new(&weight, bias, config.conv_stride[index])?;
            layers.push((convolution, norm.transpose()?));
            channels = outputs;
        }
        let weights = weights.pp("feature_projection");
        Ok(Self {
            layers,
            kind: config.feat_extract_norm,
            channels,
            norm: Norm::load(&weights.pp("layer_norm"), channels, config.layer_norm_eps)?,
            projection: Linear::load(&weights.pp("projection"), channels, config.hidden_size)?,
        })
    }

    /// `None` if the samples do not fill one frame.
    pub(super) fn forward(&self, samples: &[f32]) -> Result<Option<Tensor>> {
        let mut values = samples.to_vec();
        for (convolution, norm) in &self.layers {
            values = convolution.forward(&values)?;
            match (norm, self.kind) {
                (Some(norm), FeatureNorm::Group) => norm.each_channel(&mut values),
                (Some(norm), FeatureNorm::Layer) => norm.each_frame(&mut values),
                (None, _) => {}
            }
            gelu(&mut values);
        }
        if values.is_empty() {
            return Ok(None);
        }
        self.norm.each_frame(&mut values);
        let shape = (values.len() / self.channels, self.channels);
        let frames = Tensor::from_vec(values, shape, &Device::Cpu)?;
        self.projection.forward(&frames).map(Some)
    }
}
