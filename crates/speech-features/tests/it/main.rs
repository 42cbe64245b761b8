//! Features of synthesised signals, and of real speech against Kaldi and Praat.

mod frames;
mod peers;
mod phones;
mod prosody;
mod signal;
mod signals;
mod speech;
mod stored;
