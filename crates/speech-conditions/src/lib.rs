//! Speech as it would have been recorded in another condition.
//!
//! A [`Simulation`] is a family of conditions, such as rooms or steady noises. A seed chooses one of
//! the family, so that each recording can have its own. An [`Imitation`] gives speech the band and
//! the noise of some other recording. Audio is mono at [`SAMPLE_RATE`], with full scale at ±1, and
//! keeps its length.
//!
//! ```
//! use speech_conditions::{Seeds, Simulation};
//!
//! let speech: Vec<f32> = (0..16_000).map(|i| (i % 80) as f32 / 200.0 - 0.2).collect();
//! let gsm = Simulation::named("gsm").expect("it is built in");
//! let coded = gsm.apply(&speech, Seeds { side: 7, piece: 0 });
//! assert_eq!(coded.len(), speech.len());
//! ```

mod celp;
mod codecs;
mod draws;
mod filter;
mod imitation;
mod level;
mod noise;
mod pitch;
mod prediction;
mod room;
mod simulation;
mod sums;
mod transform_coding;

pub use draws::Seeds;
pub use imitation::Imitation;
pub use simulation::Simulation;

/// Samples a second.
pub const SAMPLE_RATE: u32 = 16_000;

const RATE: f32 = SAMPLE_RATE as f32;
