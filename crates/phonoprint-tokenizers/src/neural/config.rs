//! `config.json` and `preprocessor_config.json`. Defaults are those of `transformers`.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Config {
    model_type: String,
    pub(super) conv_dim: Vec<usize>,
    pub(super) conv_kernel: Vec<usize>,
    pub(super) conv_stride: Vec<usize>,
    pub(super) conv_bias: bool,
    pub(super) feat_extract_norm: FeatureNorm,
    feat_extract_activation: String,
    /// Whether a layer normalises before its blocks (large models) or after them (base models).
    pub(super) do_stable_layer_norm: bool,
    pub(super) hidden_size: usize,
    hidden_act: String,
    pub(super) intermediate_size: usize,
    pub(super) num_attention_heads: usize,
    pub(super) num_hidden_layers: usize,
    pub(super) num_conv_pos_embeddings: usize,
    pub(super) num_conv_pos_embedding_groups: usize,
    pub(super) layer_norm_eps: f64,
    pub(super) vocab_size: usize,
    /// The CTC blank.
    pub(super) pad_token_id: usize,
    add_adapter: bool,
    adapter_attn_dim: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FeatureNorm {
    /// Each channel over time, after the first convolution only.
    Group,
    /// Each frame over channels, after every convolution.
    Layer,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            model_type: "wav2vec2".to_owned(),
            conv_dim: vec![512; 7],
            conv_kernel: vec![10, 3, 3, 3, 3, 2, 2],
            conv_stride: vec![5, 2, 2, 2, 2, 2, 2],
            conv_bias: false,
            feat_extract_norm: FeatureNorm::Group,
            feat_extract_activation: "gelu".to_owned(),
            do_stable_layer_norm: false,
            hidden_size: 768,
            hidden_act: "gelu".to_owned(),
            intermediate_size: 3_072,
            num_attention_heads: 12,
            num_hidden_layers: 12,
            num_conv_pos_embeddings: 128,
            num_conv_pos_embedding_groups: 16,
            layer_norm_eps: 1e-5,
            vocab_size: 32,
            pad_token_id: 0,
            add_adapter: false,
            adapter_attn_dim: None,
        }
    }
}

impl Config {
    /// The config, or why its model cannot be run.
    pub(super) fn checked(self) -> Result<Self, String> {
        Err(if self.model_type != "wav2vec2" {
            let kind = &self.model_type;
            format!("the model is of type {kind:?}; only \"wav2vec2\" is supported")
        } else if self.add_adapter || self.adapter_attn_dim.is_some() {
            "models with adapter layers, such as MMS, are not supported".to_owned()
        } else if self.hidden_act != "gelu" || self.feat_extract_activation != "gelu" {
            "only the activation \"gelu\" is supported".to_owned()
        } else if !self.sizes_agree() {
            "its sizes contradict each other".to_owned()
        } else {
            return Ok(self);
        })
    }

    fn sizes_agree(&self) -> bool {
        let lists = [&self.conv_dim, &self.conv_kernel, &self.conv_stride];
        let divides = |parts| self.hidden_size > 0 && self.hidden_size.is_multiple_of(parts);
        let fits = |list: &Vec<_>| list.len() == self.conv_dim.len() && !list.contains(&0);
        !self.conv_dim.is_empty()
            && lists.into_iter().all(fits)
            && divides(self.num_attention_heads)
            && divides(self.num_conv_pos_embedding_groups)
            && self.num_conv_pos_embeddings > 0
            && self.intermediate_size > 0
            && self.pad_token_id < self.vocab_size
    }
}

#[derive(Deserialize)]
#[serde(default)]
pub(super) struct Preprocessor {
    pub(super) sampling_rate: u32,
    pub(super) do_normalize: bool,
    /// Since `transformers` 5, a processor saves the above under this key.
    feature_extractor: Option<Box<Self>>,
}

impl Default for Preprocessor {
    fn default() -> Self {
        Self {
            sampling_rate: 16_000,
            do_normalize: true,
            feature_extractor: None,
        }
    }
}

impl Preprocessor {
    /// The settings themselves, wherever in the file they are.
    pub(super) fn unwrapped(mut self) -> Self {
        self.feature_extractor.take().map_or(self, |inner| *inner)
    }
}
