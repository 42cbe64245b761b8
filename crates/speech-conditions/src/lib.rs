//! Alters clean speech so that it sounds as if it had been recorded in another way, such as over a mobile phone.
//!
//! A [`Simulation`] is one kind of alteration. It passes the audio through a chain of effects, such as a room, a noise,
//! a microphone and a real codec. A seed chooses the details, so that each recording can be altered differently. An
//! [`Imitation`] instead gives speech the frequency range and the steady noise of one example recording. Audio is mono
//! at [`SAMPLE_RATE`], with full scale at ±1, and keeps its length.
//!
//! ```
//! use speech_conditions::{Seeds, Simulation};
//!
//! let speech: Vec<f32> = (0..16_000).map(|i| (i % 80) as f32 / 200.0 - 0.2).collect();
//! let mobile = Simulation::named("mobile").expect("it is built in");
//! let coded = mobile.apply(&speech, Seeds { side: 7, piece: 0 });
//! assert_eq!(coded.len(), speech.len());
//! ```

mod audio_codecs;
mod draws;
mod filter;
mod imitation;
mod level;
mod noise;
mod pitch;
mod room;
mod simulation;
mod sums;
mod telephone;

pub use draws::Seeds;
pub use imitation::Imitation;
pub use simulation::Simulation;

/// The sample rate of all audio in this crate, in hertz.
pub const SAMPLE_RATE: u32 = 16_000;

const RATE: f32 = SAMPLE_RATE as f32;
