//! The codecs of messaging apps and of recorders, which keep a wide band if their rate allows it.

use oxideav_adpcm::ima_wav::{ima_quantize_code3, ima_quantize_nibble};
use realfft::num_complex::Complex32;
use rusty_aac::{AacDecoder, AacEncoder, AacEncoderConfig};
use rusty_mp3::{Mp3Decoder, Mp3Encoder, Mp3EncoderConfig};
use rusty_opus::{Application, OpusDecoder, OpusEncoder};

use crate::SAMPLE_RATE;
use crate::draws::Draws;
use crate::filter::{spectrum, waveform};
use crate::level::{FULL_SCALE, PEAK, with_peak};

/// Opus codes 20 ms at a time, in at most this many bytes.
const OPUS_FRAME: usize = 320;
const OPUS_PACKET: usize = 1275;
/// Of 10. More takes longer and sounds hardly better at these rates.
const OPUS_EFFORT: i32 = 2;
/// In kbit/s.
const MP3_RATES: [u32; 5] = [16, 16, 24, 32, 48];
const AAC_RATES: [u32; 5] = [12, 16, 24, 32, 48];
/// The sample rates of dictation machines, in sixteenths of ours: 8 to 16 kHz.
const ADPCM_SIXTEENTHS: [usize; 5] = [8, 11, 11, 12, 16];

/// A voice note: Opus at 6 to 28 kbit/s.
pub(crate) fn voice_note(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let bits_a_second = 6000.0 * draws.setting(-0.35..1.55).max(0.0).exp();
    let application = draws.one_of(&[Application::Voip, Application::Audio]);
    through(samples, |samples| {
        through_opus(samples, bits_a_second as i32, application)
    })
}

/// A recorder's file: MP3 or AAC at 12 to 48 kbit/s, or IMA ADPCM of 3 or 4 bits.
pub(crate) fn compressed(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    if draws.chance(0.35) {
        let sixteenths = draws.one_of(&ADPCM_SIXTEENTHS);
        let quantise = if draws.chance(0.7) {
            ima_quantize_nibble
        } else {
            ima_quantize_code3
        };
        through(samples, |samples| {
            through_adpcm(samples, sixteenths, quantise)
        })
    } else if draws.chance(0.5) {
        let kilobits = draws.one_of(&MP3_RATES);
        through(samples, |samples| through_mp3(samples, kilobits))
    } else {
        let kilobits = draws.one_of(&AAC_RATES);
        through(samples, |samples| through_aac(samples, kilobits))
    }
}

/// A codec delays the sound by up to a tenth of a second, and so much of its end is lost.
fn through(samples: Vec<f32>, codec: impl Fn(&[f32]) -> Vec<f32>) -> Vec<f32> {
    let length = samples.len();
    if length == 0 {
        return samples;
    }
    let mut heard = codec(&with_peak(samples, PEAK));
    heard.resize(length, 0.0);
    heard
}

fn through_opus(samples: &[f32], bits_a_second: i32, application: Application) -> Vec<f32> {
    let (rate, valid) = (SAMPLE_RATE as i32, "Opus codes 20 ms of mono at 16 kHz");
    let mut encoder = OpusEncoder::new(rate, 1, application).expect(valid);
    (encoder.bitrate_bps, encoder.complexity) = (bits_a_second, OPUS_EFFORT);
    let mut decoder = OpusDecoder::new(rate, 1).expect(valid);
    let (mut heard, mut packet) = (Vec::new(), [0; OPUS_PACKET]);
    for part in samples.chunks(OPUS_FRAME) {
        let mut frame = [0.0; OPUS_FRAME];
        frame[..part.len()].copy_from_slice(part);
        let bytes = encoder
            .encode(&frame, OPUS_FRAME, &mut packet)
            .expect(valid);
        (decoder.decode(&packet[..bytes], OPUS_FRAME, &mut frame)).expect(valid);
        heard.extend(frame);
    }
    heard
}

/// Codes the samples at so many `sixteenths` of their rate. `quantise` moves the prediction to what is heard.
fn through_adpcm(
    samples: &[f32],
    sixteenths: usize,
    quantise: fn(&mut i32, &mut i32, i16) -> u8,
) -> Vec<f32> {
    let resampled = |samples: &[f32], size: usize| {
        let mut bins = spectrum(samples, samples.len());
        bins.resize(size / 2 + 1, Complex32::ZERO);
        let scale = size as f32 / samples.len() as f32;
        Vec::from_iter(
            waveform(bins, size)
                .into_iter()
                .map(|sample| sample * scale),
        )
    };
    let size = samples.len().max(32).next_power_of_two();
    let mut padded = samples.to_vec();
    padded.resize(size, 0.0);
    let mut slower = resampled(&padded, size / 16 * sixteenths);
    let (mut prediction, mut step) = (0, 0);
    for sample in &mut slower {
        quantise(&mut prediction, &mut step, (*sample * FULL_SCALE) as i16);
        *sample = prediction as f32 / FULL_SCALE;
    }
    resampled(&slower, size)
}

fn through_mp3(samples: &[f32], kilobits: u32) -> Vec<f32> {
    let mut encoder = Mp3Encoder::new(Mp3EncoderConfig {
        bitrate_kbps: kilobits,
        vbr_quality: None,
    });
    (encoder.push_pcm_f32(samples, 1, SAMPLE_RATE)).expect("MP3 codes mono at 16 kHz");
    encoder.finish();
    let (mut decoder, mut heard) = (Mp3Decoder::new(), Vec::new());
    while let Ok(packet) = encoder.next_packet() {
        decoder.push(&packet);
    }
    decoder.flush();
    while let Ok(frame) = decoder.next_frame() {
        heard.extend(frame.samples);
    }
    heard
}

fn through_aac(samples: &[f32], kilobits: u32) -> Vec<f32> {
    let valid = "AAC codes mono at 16 kHz";
    let mut encoder = AacEncoder::new(AacEncoderConfig {
        bitrate_bps: 1000 * kilobits,
        ..AacEncoderConfig::default()
    });
    encoder.push_pcm(samples, 1, SAMPLE_RATE).expect(valid);
    encoder.finish();
    let config = rusty_aac::audio_specific_config_bytes(SAMPLE_RATE, 1);
    let mut decoder = AacDecoder::with_config_bytes(&config).expect(valid);
    let mut heard = Vec::new();
    while let Ok(packet) = encoder.next_packet() {
        heard.extend(decoder.decode(&packet.data, None).expect(valid).samples);
    }
    heard
}
