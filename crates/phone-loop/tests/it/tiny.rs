//! Tiny random Sphinx models, written from the formats' descriptions.

use std::collections::BTreeMap;

use phone_loop::{Error, Model, ModelOptions};
use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

/// In the order of `mdef`. The loop puts the pause last.
pub const PHONES: [&str; 3] = ["a", "SIL", "ʃ"];
pub const STATES: usize = 2;
/// The base phones' six, and one in context.
const SENONES: usize = 7;
pub const GAUSSIANS: usize = 5;
pub const STREAMS: [usize; 2] = [4, 2];

#[derive(Debug, Clone, Copy)]
pub enum Tying {
    SemiContinuous,
    ByPhone,
    Continuous,
}

#[derive(Debug, Clone, Copy)]
pub enum WeightFile {
    Counts,
    Bytes,
    HalfBytes,
}

pub struct Tiny {
    pub files: BTreeMap<&'static str, Vec<u8>>,
    tying: Tying,
    means: Vec<f32>,
    variances: Vec<f32>,
    /// By senone, stream and Gaussian.
    weights: Vec<f64>,
    is_big_endian: bool,
}

impl Tiny {
    pub fn new(tying: Tying, weight_file: WeightFile, is_big_endian: bool) -> Self {
        let mut random = StdRng::seed_from_u64(1);
        let codebooks = match tying {
            Tying::SemiContinuous => 1,
            Tying::ByPhone => PHONES.len(),
            Tying::Continuous => SENONES,
        };
        let mut draw = |count: usize, low: f32, high: f32| {
            Vec::from_iter((0..count).map(|_| random.random_range(low..high)))
        };
        let count = codebooks * GAUSSIANS * STREAMS.iter().sum::<usize>();
        let mut tiny = Self {
            files: BTreeMap::new(),
            tying,
            means: draw(count, -2.0, 2.0),
            variances: draw(count, 0.3, 3.0),
            weights: Vec::new(),
            is_big_endian,
        };
        let shape = [codebooks, STREAMS.len(), GAUSSIANS, STREAMS[0], STREAMS[1]];
        let transitions = [3.0, 1.0, 0.0, 0.0, 2.0, 2.0].repeat(PHONES.len());
        let parameters =
            "-samprate 8000 -nfilt 12 -upperf 3500\r\n-ncep 3\n-feat 1s_c_d -svspec 0-3/4,5\n";
        tiny.files.extend([
            ("mdef", tiny.definition()),
            ("means", tiny.array(&shape, &tiny.means)),
            ("variances", tiny.array(&shape, &tiny.variances)),
            (
                "transition_matrices",
                tiny.array(&[PHONES.len(), STATES, STATES + 1], &transitions),
            ),
            ("feat.params", parameters.into()),
        ]);
        tiny.add_weights(
            weight_file,
            draw(SENONES * STREAMS.len() * GAUSSIANS, 1.0, 16.0),
        );
        tiny
    }

    pub fn read(&self) -> Result<Model, Error> {
        Model::from_files(
            |name| self.files.get(name).cloned(),
            &ModelOptions::default(),
        )
    }

    /// The log-likelihood of a senone, by the textbook's formula.
    pub fn log_likelihood(&self, senone: usize, features: &[f32]) -> f64 {
        let codebook = match self.tying {
            Tying::SemiContinuous => 0,
            Tying::ByPhone => senone / STATES,
            Tying::Continuous => senone,
        };
        let mut at = codebook * GAUSSIANS * features.len();
        let mut weights = self.weights[senone * STREAMS.len() * GAUSSIANS..].iter();
        let mut total = 0.0;
        for values in [&features[..STREAMS[0]], &features[STREAMS[0]..]] {
            let mut sum = 0.0;
            for weight in weights.by_ref().take(GAUSSIANS) {
                let mut density = 1.0;
                for &value in values {
                    let (mean, variance) = (self.means[at], f64::from(self.variances[at]));
                    density *= (-f64::from(value - mean).powi(2) / (2.0 * variance)).exp()
                        / (std::f64::consts::TAU * variance).sqrt();
                    at += 1;
                }
                sum += weight * density;
            }
            total += f64::ln(sum);
        }
        total
    }

    pub fn array(&self, sizes: &[usize], values: &[f32]) -> Vec<u8> {
        let mut words =
            Vec::from_iter(sizes.iter().chain([&values.len()]).map(|&size| size as u32));
        words.extend(values.iter().map(|value| value.to_bits()));
        let checksum =
            (words.iter()).fold(0_u32, |sum, &word| sum.rotate_left(20).wrapping_add(word));
        let words = [&[0x1122_3344], &words[..], &[checksum]].concat();
        [
            b"s3\nversion 1.0\nchksum0 yes\nendhdr\n".to_vec(),
            self.words(&words),
        ]
        .concat()
    }

    fn words(&self, words: &[u32]) -> Vec<u8> {
        let bytes = if self.is_big_endian {
            u32::to_be_bytes
        } else {
            u32::to_le_bytes
        };
        words.iter().flat_map(|&word| bytes(word)).collect()
    }

    /// Text for a little-endian model, and binary for a big-endian one.
    fn definition(&self) -> Vec<u8> {
        if !self.is_big_endian {
            return "0.3\r\n3 n_base\r\n7 n_tied_state\r\n#base - - -\r\na - - - n/a 0 0 1 N\r\n\
                    SIL - - - filler 1 2 3 N\r\nʃ - - - n/a 2 4 5 N\r\na ʃ ʃ s n/a 0 6 1 N\r\n"
                .into();
        }
        let senones = [0_u16, 1, 2, 3, 4, 5, 6, 1].map(u16::to_be_bytes);
        [
            &b"FDMB"[..],
            &self.words(&[1, 4]),
            b"doc\0",
            &self.words(&[3, 4, 2, 6, 7, 3, 4, 3, 1, 1]),
            "a\0SIL\0ʃ\0\0\0\0".as_bytes(),
            &[0; 8],
            &self.words(&[0, 0, 0, 1, 1, 1 << 24, 2, 2, 0, 3, 0, 0, 8]),
            senones.as_flattened(),
        ]
        .concat()
    }

    fn add_weights(&mut self, file: WeightFile, drawn: Vec<f32>) {
        let rows = STREAMS.len() * GAUSSIANS;
        let row = |row: usize| Vec::from_iter(drawn[row..].iter().step_by(rows).map(|&n| n as u8));
        let (header, table): (&[&str], Vec<u8>) = match file {
            WeightFile::Counts => {
                for counts in drawn.chunks(GAUSSIANS) {
                    let total: f32 = counts.iter().sum();
                    self.weights
                        .extend(counts.iter().map(|count| f64::from(count / total)));
                }
                let array = self.array(&[SENONES, STREAMS.len(), GAUSSIANS], &drawn);
                self.files.insert("mixture_weights", array);
                return;
            }
            WeightFile::Bytes => {
                let mut table = self.words(&[GAUSSIANS as u32, SENONES as u32]);
                table.extend((0..rows).flat_map(row).map(|step| 3 * step));
                (&["cluster_count 0"], table)
            }
            WeightFile::HalfBytes => {
                let mut table = Vec::from_iter((0..16).map(|step| 3 * step));
                for steps in (0..rows).map(row) {
                    table.extend(
                        steps
                            .chunks(2)
                            .map(|two| two[0] | two.get(1).unwrap_or(&0) << 4),
                    );
                }
                (&["cluster_count 15", "cluster_bits 4"], table)
            }
        };
        let weight = |drawn: &f32| 1.0001_f64.powf(-1024.0 * 3.0 * f64::from(drawn.floor()));
        self.weights = drawn.iter().map(weight).collect();
        let mut dump = Vec::new();
        for string in ["a title", "a description"].iter().chain(header) {
            dump.extend(self.words(&[string.len() as u32 + 1]));
            dump.extend(string.bytes().chain([0]));
        }
        self.files
            .insert("sendump", [dump, vec![0; 4], table].concat());
    }
}
