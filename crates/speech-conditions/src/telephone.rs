//! Telephone channels: the band, and the codecs that run at 8 kHz.

use codec_core::codecs::amr::nb::{decoder as amr_decoder, enc::encoder as amr_encoder};
use oxideav_adpcm::g726;
use oxideav_speex::{NarrowbandEncoder, SpeexDecoder};

use crate::draws::Draws;
use crate::filter::{Band, filtered};
use crate::level::{FULL_SCALE, factor, with_peak};

/// The samples in one frame of GSM, AMR or Speex.
const FRAME: usize = 160;
/// AMR's modes are 4.75 to 12.2 kbit/s.
const AMR_MODES: [u8; 8] = [0, 1, 2, 3, 4, 5, 6, 7];
/// Speex's modes of 3.95, 5.95 and 8 kbit/s.
const SPEEX_MODES: [u8; 3] = [8, 2, 3];
const G726_RATES: [g726::Rate; 3] = [g726::Rate::R16, g726::Rate::R24, g726::Rate::R32];

/// A mobile or an internet call: the telephone band through AMR, GSM 06.10 or Speex.
pub(crate) fn mobile(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    if draws.chance(0.5) {
        let mode = draws.one_of(&AMR_MODES);
        at_half_rate(samples, draws, |samples| through_amr(samples, mode))
    } else if draws.chance(0.65) {
        at_half_rate(samples, draws, through_gsm)
    } else {
        let mode = draws.one_of(&SPEEX_MODES);
        at_half_rate(samples, draws, |samples| through_speex(samples, mode))
    }
}

/// A landline or a cordless call: the telephone band through G.711 μ-law or G.726.
pub(crate) fn landline(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    if draws.chance(0.35) {
        return at_half_rate(samples, draws, through_mu_law);
    }
    let rate = draws.one_of(&G726_RATES);
    at_half_rate(samples, draws, |samples| through_g726(samples, rate))
}

fn at_half_rate(
    samples: Vec<f32>,
    draws: &mut Draws,
    codec: impl Fn(&[i16]) -> Vec<i16>,
) -> Vec<f32> {
    // Half of the calls have the classic band. The rest are wider, up to all that the rate allows.
    let (low, high) = if draws.chance(0.5) {
        (260.0..340.0, 3250.0..3500.0)
    } else {
        (-100.0..280.0, 3450.0..3950.0)
    };
    let band = Band {
        low: draws.setting(low),
        high: draws.setting(high),
        slope: draws.setting(60.0..300.0),
    };
    let peak = factor(draws.setting(-15.0..-2.0));
    let limited = with_peak(filtered(&samples, |hertz| band.gain(hertz)), peak);
    let whole = |sample: &f32| (sample * FULL_SCALE).round() as i16;
    let coded = codec(&Vec::from_iter(limited.iter().step_by(2).map(whole)));
    let mut doubled = vec![0.0; samples.len()];
    for (place, sample) in doubled.iter_mut().step_by(2).zip(coded) {
        *place = 2.0 * f32::from(sample) / FULL_SCALE;
    }
    // Doubling the rate makes a mirror image above 4 kHz, and resamplers differ in where they cut it.
    let below_image = Band {
        low: -200.0,
        high: draws.setting(3650.0..3950.0),
        slope: 100.0,
    };
    filtered(&doubled, |hertz| below_image.gain(hertz))
}

fn through_mu_law(samples: &[i16]) -> Vec<i16> {
    let law = g726::Law::ULaw;
    let heard = |&sample: &i16| g726::expand_i16(g726::compress_i16(sample, law), law);
    samples.iter().map(heard).collect()
}

fn through_g726(samples: &[i16], rate: g726::Rate) -> Vec<i16> {
    let (mut encoder, mut decoder) = (g726::State::new(rate), g726::State::new(rate));
    let heard = |&sample: &i16| decoder.decode_i16(encoder.encode_i16(sample));
    samples.iter().map(heard).collect()
}

fn through_gsm(samples: &[i16]) -> Vec<i16> {
    let mut encoder = oxideav_gsm::EncoderState::new();
    let mut decoder = oxideav_gsm::DecoderState::new();
    let heard = |frame| decoder.decode_frame(&encoder.encode_frame(&frame));
    frames(samples).flat_map(heard).collect()
}

fn through_amr(samples: &[i16], mode: u8) -> Vec<i16> {
    let (mut encoder, mut decoder) = (amr_encoder::NbEncoder::new(), amr_decoder::Decoder::new());
    let rate = amr_encoder::Rate::from_index(mode).expect("AMR has this mode");
    let heard = |frame| {
        let coded = encoder.encode_frame(&frame, rate);
        decoder.decode(mode, &coded).expect("the frame is whole")
    };
    frames(samples).flat_map(heard).collect()
}

fn through_speex(samples: &[i16], mode: u8) -> Vec<i16> {
    let packet = NarrowbandEncoder::new().encode_packet(&Vec::from_iter(frames(samples)), mode);
    let heard = SpeexDecoder::new().decode_packet_pcm_i16(&packet.expect("Speex has this mode"));
    heard.expect("the packet is whole")
}

/// The last frame is filled with silence.
fn frames(samples: &[i16]) -> impl Iterator<Item = [i16; FRAME]> {
    let filled = |part: &[i16]| std::array::from_fn(|at| part.get(at).copied().unwrap_or(0));
    samples.chunks(FRAME).map(filled)
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    /// The samples after sox has saved them in the format of `ending`.
    fn through_sox(samples: &[i16], ending: &str) -> Vec<i16> {
        let folder = tempfile::tempdir().unwrap();
        let bytes: Vec<u8> = samples.iter().flat_map(|x| x.to_le_bytes()).collect();
        std::fs::write(folder.path().join("in.s16"), bytes).unwrap();
        for (from, to) in [("in.s16", ending), (ending, "out.s16")] {
            let mut sox = Command::new("sox");
            sox.current_dir(&folder)
                .args(["-D", "-r", "8000", "-c", "1", from, to]);
            assert!(sox.status().unwrap().success());
        }
        let bytes = std::fs::read(folder.path().join("out.s16")).unwrap();
        bytes
            .as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair))
            .collect()
    }

    #[test]
    #[ignore = "needs sox"]
    fn gsm_and_mu_law_give_the_samples_that_sox_gives() {
        let sweep = |i: u16| (f32::from(i) * (f32::from(i).powi(2) / 2e4).sin()) as i16;
        // G.711 takes 14 bits, and programs differ in how they drop the other two.
        let samples: Vec<i16> = (0..32_000).map(|i| sweep(i) & !3).collect();
        assert!(through_gsm(&samples) == through_sox(&samples, "coded.gsm"));
        assert!(through_mu_law(&samples) == through_sox(&samples, "coded.ul"));
    }
}
