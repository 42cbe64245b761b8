//! The transformer, in both layer-norm layouts.

use candle_core::{Device, Result, Tensor};
use candle_nn::VarBuilder;

use super::layers::{Convolution, Linear, Norm, gelu, in_place};
use crate::neural::config::Config;

pub(super) struct Encoder {
    position: PositionEmbedding,
    norm: Norm,
    layers: Vec<Layer>,
    norm_first: bool,
}

impl Encoder {
    pub(super) fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let layer = |index| Layer::load(config, &weights.pp("layers").pp(index));
        let layers = (0..config.num_hidden_layers).map(layer);
        let (hidden, epsilon) = (config.hidden_size, config.layer_norm_eps);
        Ok(Self {
            position: PositionEmbedding::load(config, &weights.pp("pos_conv_embed.conv"))?,
            norm: Norm::load(&weights.pp("layer_norm"), hidden, epsilon)?,
            layers: layers.collect::<Result<_>>()?,
            norm_first: config.do_stable_layer_norm,
        })
    }

    pub(super) fn forward(&self, features: &Tensor) -> Result<Tensor> {
        let mut x = (features + self.position.forward(features)?)?;
        if self.norm_first {
            for layer in &self.layers {
                x = layer.norm_before(&x)?;
            }
            return self.norm.forward(&x);
        }
        x = self.norm.forward(&x)?;
        for layer in &self.layers {
            x = layer.norm_after(&x)?;
        }
        Ok(x)
    }
}

/// A wide convolution in groups of channels, padded to keep the number of frames.
struct PositionEmbedding {
    groups: Vec<Convolution>,
    width: usize,
}

impl PositionEmbedding {
    fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let (hidden, width) = (config.hidden_size, config.num_conv_pos_embeddings);
        let group = hidden / config.num_conv_pos_embedding_groups;
        // Weight normalisation, g · v / ‖v‖ at each tap, under PyTorch's old names or its new ones.
        let [gain, direction] = if weights.contains_tensor("weight_g") {
            ["weight_g", "weight_v"]
        } else {
            [
                "parametrizations.weight.original0",
                "parametrizations.weight.original1",
            ]
        };
        let direction = weights.get((hidden, group, width), direction)?;
        // Two short sums lose far less in f32 than one long one.
        let length = direction.sqr()?.sum_keepdim(1)?.sum_keepdim(0)?.sqrt()?;
        let weight = direction.broadcast_mul(&(weights.get((1, 1, width), gain)? / length)?)?;
        let bias: Vec<f32> = weights.get(hidden, "bias")?.to_vec1()?;
        let groups = bias.chunks(group).enumerate().map(|(index, bias)| {
            Convolution::new(&weight.narrow(0, index * group, group)?, bias.to_vec(), 1)
        });
        Ok(Self {
            groups: groups.collect::<Result<_>>()?,
            width,
        })
    }

    fn forward(&self, x: &Tensor) -> Result<Tensor> {
        let padded = x.pad_with_zeros(0, self.width / 2, (self.width - 1) / 2)?;
        let inputs = padded.chunk(self.groups.len(), 1)?;
        let outputs = self.groups.iter().zip(inputs).map(|(convolution, input)| {
            let mut values = convolution.forward(&input.flatten_all()?.to_vec1()?)?;
            gelu(&mut values);
            Tensor::from_vec(values, (x.dim(0)?, input.dim(1)?), &Device::Cpu)
        });
        Tensor::cat(&outputs.collect::<Result<Vec<_>>>()?, 1)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    merge: Linear,
    heads: usize,
    attention_norm: Norm,
    widen: Linear,
    narrow: Linear,
    final_norm: Norm,
}

impl Layer {
    fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let (hidden, wide) = (config.hidden_size, config.intermediate_size);
        let square = |name| Linear::load(&weights.pp("attention").pp(name), hidden, hidden);
        let norm = |name| Norm::load(&weights.pp(name), hidden, config.layer_norm_eps);
        Ok(Self {
            query: square("q_proj")?,
            // The keys' bias adds the same to all of a query's scores, which the softmax ignores.
            // Trained models let it grow, and adding it would only cost precision.
            key: square("k_proj")?.without_bias(),
            value: square("v_proj")?,
            merge: square("out_proj")?,
            heads: config.num_attention_heads,
            attention_norm: norm("layer_norm")?,
            widen: Linear::load(&weights.pp("feed_forward.intermediate_dense"), hidden, wide)?,
            narrow: Linear::load(&weights.pp("feed_forward.output_dense"), wide, hidden)?,
            final_norm: norm("final_layer_norm")?,
        })
    }

    /// The layout of large models.
    fn norm_before(&self, x: &Tensor) -> Result<Tensor> {
        let x = (x + self.attend(&self.attention_norm.forward(x)?)?)?;
        &x + self.feed_forward(&self.final_norm.forward(&x)?)?
    }

    /// The layout of base models.
    fn norm_after(&self, x: &Tensor) -> Result<Tensor> {
        let x = self.attention_norm.forward(&(x + self.attend(x)?)?)?;
        self.final_norm.forward(&(&x + self.feed_forward(&x)?)?)
    }

    fn feed_forward(&self, x: &Tensor) -> Result<Tensor> {
        self.narrow
            .forward(&in_place(self.widen.forward(x)?, gelu)?)
    }

    /// `softmax(Q Kᵀ / √d) V`, a head at a time so that only one matrix of weights is held.
    fn attend(&self, x: &Tensor) -> Result<Tensor> {
        let size = x.dim(1)? / self.heads;
        let queries = (self.query.forward(x)? / (size as f64).sqrt())?;
        let (keys, values) = (self.key.forward(x)?, self.value.forward(x)?);
        let heads = (0..self.heads).map(|head| {
            let part = |all: &Tensor| all.narrow(1, head * size, size)?.contiguous();
            let scores = part(&queries)?.matmul(&part(&keys)?.t()?)?;
            candle_nn::ops::softmax_last_dim(&scores)?.matmul(&part(&values)?)
        });
        self.merge
            .forward(&Tensor::cat(&heads.collect::<Result<Vec<_>>>()?, 1)?)
    }
}
