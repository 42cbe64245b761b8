//! Reading Espressif's model `sv_tdnn_tiny_6s`.
//!
//! Only this one file is read, and its digest is checked first. So its tensors are taken from where they
//! are known to lie, and its container is not parsed.

use std::iter::zip;

use sha2::{Digest, Sha256};

use crate::error::Error;
use crate::layer::Layer;
use crate::network::Network;

/// Where the model's makers publish it, under the MIT licence.
pub const MODEL_URL: &str = "https://raw.githubusercontent.com/espressif/esp-dl/\
    12c0616de145b704e1149c474b9a1e852e631d67/models/speaker_verification/models/p4/sv_tdnn_tiny_6s.espdl";
/// The SHA-256 of that file.
pub const MODEL_SHA256: &str = "fbd48ce8e110a23a0dd91d935a082f04a84958c9c58653b567cca19e0d296242";
/// Its length.
pub const MODEL_BYTES: usize = 2_844_528;

/// The file has the weights of as many outputs side by side as fill this many bytes.
const RUN_BYTES: usize = 16;

struct StoredLayer {
    taps: usize,
    dilation: usize,
    inputs: usize,
    outputs: usize,
    weights: Tensor,
    bias: Tensor,
}

/// Signed little-endian integers of so many `bytes` each, from the offset `values`. Those of one output
/// are multiplied by 2 to the power of its 64-bit exponent, and the exponents start at `exponents`.
struct Tensor {
    bytes: usize,
    values: usize,
    exponents: usize,
}

const fn tensor(bytes: usize, values: usize, exponents: usize) -> Tensor {
    Tensor {
        bytes,
        values,
        exponents,
    }
}

const FRAME_LAYERS: [StoredLayer; 5] = [
    StoredLayer {
        taps: 5,
        dilation: 1,
        inputs: 80,
        outputs: 256,
        weights: tensor(2, 2_620_016, 2_824_856),
        bias: tensor(8, 2_410_048, 2_412_120),
    },
    StoredLayer {
        taps: 3,
        dilation: 2,
        inputs: 256,
        outputs: 256,
        weights: tensor(1, 2_414_240, 2_610_888),
        bias: tensor(4, 2_406_880, 2_407_928),
    },
    StoredLayer {
        taps: 3,
        dilation: 3,
        inputs: 256,
        outputs: 256,
        weights: tensor(1, 2_203_792, 2_400_432),
        bias: tensor(4, 2_402_720, 2_403_768),
    },
    StoredLayer {
        taps: 1,
        dilation: 1,
        inputs: 256,
        outputs: 256,
        weights: tensor(1, 2_131_920, 2_197_496),
        bias: tensor(4, 2_199_632, 2_200_680),
    },
    StoredLayer {
        taps: 1,
        dilation: 1,
        inputs: 256,
        outputs: 800,
        weights: tensor(1, 1_654_064, 1_858_904),
        bias: tensor(4, 2_827_024, 2_830_256),
    },
];
const HIDDEN: StoredLayer = StoredLayer {
    taps: 1,
    dilation: 1,
    inputs: 1600,
    outputs: 512,
    weights: tensor(2, 11_248, 1_649_688),
    bias: tensor(8, 2_944, 7_072),
};
const OUTPUT: StoredLayer = StoredLayer {
    taps: 1,
    dilation: 1,
    inputs: 512,
    outputs: 512,
    weights: tensor(1, 1_865_392, 2_127_568),
    bias: tensor(4, 2_613_312, 2_615_384),
};

impl Network {
    /// The network in the `file` from [`MODEL_URL`]. Its embeddings have 512 dimensions.
    ///
    /// # Errors
    /// [`Error::OtherModel`] for any other bytes.
    pub fn from_espressif(file: &[u8]) -> Result<Self, Error> {
        let found = format!("{:x}", Sha256::digest(file));
        if found != MODEL_SHA256 {
            return Err(Error::OtherModel {
                found,
                expected: MODEL_SHA256,
            });
        }
        let frame_layers = FRAME_LAYERS.iter().map(|layer| layer.read(file)).collect();
        Self::new(frame_layers, HIDDEN.read(file), OUTPUT.read(file)).map(Self::quickened)
    }
}

impl StoredLayer {
    fn read(&self, file: &[u8]) -> Layer {
        let (rows, run) = (self.taps * self.inputs, RUN_BYTES / self.weights.bytes);
        let scales = self.weights.scales(file, self.outputs);
        let stored = self.weights.values(file, rows * self.outputs);
        let mut weights = Vec::with_capacity(stored.len());
        for row in 0..rows {
            for (number, scales) in scales.chunks(run).enumerate() {
                let values = &stored[(number * rows + row) * run..];
                weights.extend(zip(values, scales).map(|(value, scale)| value * scale));
            }
        }
        let bias = zip(
            self.bias.values(file, self.outputs),
            self.bias.scales(file, self.outputs),
        );
        Layer {
            taps: self.taps,
            dilation: self.dilation,
            inputs: self.inputs,
            weights,
            bias: bias.map(|(value, scale)| value * scale).collect(),
        }
    }
}

impl Tensor {
    fn values(&self, file: &[u8], count: usize) -> Vec<f32> {
        let bytes = &file[self.values..][..count * self.bytes];
        match self.bytes {
            1 => floats(bytes, |own| i8::from_le_bytes(own).into()),
            2 => floats(bytes, |own| i16::from_le_bytes(own).into()),
            4 => floats(bytes, |own| i32::from_le_bytes(own) as f32),
            _ => floats(bytes, |own| i64::from_le_bytes(own) as f32),
        }
    }

    fn scales(&self, file: &[u8], outputs: usize) -> Vec<f32> {
        let exponents = &file[self.exponents..][..outputs * size_of::<i64>()];
        floats(exponents, |own| (i64::from_le_bytes(own) as f32).exp2())
    }
}

fn floats<const BYTES: usize>(bytes: &[u8], read: impl Fn([u8; BYTES]) -> f32) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(read).collect()
}
