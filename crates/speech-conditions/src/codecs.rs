//! Telephone channels: the band, and the codecs that run at 8 kHz.

use oxideav_gsm::{DecoderState, EncoderState};

use crate::celp::Celp;
use crate::draws::Draws;
use crate::filter::{Band, filtered};
use crate::level::{FULL_SCALE, factor, with_peak};

/// The samples in one frame of GSM.
const GSM_FRAME: usize = 160;
/// What G.711 adds to a magnitude before it takes the exponent, and the most that it codes.
const MU_LAW_BIAS: i32 = 132;
const MU_LAW_LIMIT: i32 = 32_635;

/// A landline: the telephone band through G.711 μ-law.
pub(crate) fn telephone(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    at_half_rate(samples, draws, |samples| {
        samples.iter().copied().map(mu_law).collect()
    })
}

/// An older mobile call: the telephone band through GSM 06.10.
pub(crate) fn gsm(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    at_half_rate(samples, draws, through_gsm)
}

/// A newer mobile call: the telephone band through a coder of AMR's kind.
pub(crate) fn mobile(samples: Vec<f32>, draws: &mut Draws) -> Vec<f32> {
    let coder = Celp::draw(draws);
    at_half_rate(samples, draws, |samples| {
        let heard = coder.apply(&Vec::from_iter(samples.iter().copied().map(f32::from)));
        heard
            .into_iter()
            .map(|sample| sample.round() as i16)
            .collect()
    })
}

fn at_half_rate(
    samples: Vec<f32>,
    draws: &mut Draws,
    codec: impl Fn(&[i16]) -> Vec<i16>,
) -> Vec<f32> {
    // Half of the calls have the classic band. The rest are wider, up to all that the rate allows.
    let (low, high) = if draws.is_heads() {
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

/// The sample that G.711 μ-law gives back: its leading five bits, and the middle of the rest.
fn mu_law(sample: i16) -> i16 {
    let biased = i32::from(sample).abs().min(MU_LAW_LIMIT) + MU_LAW_BIAS;
    let dropped = biased.ilog2() - 4;
    let kept = (biased >> dropped << dropped) + (1 << (dropped - 1));
    let magnitude = (kept - MU_LAW_BIAS) as i16;
    if sample < 0 { -magnitude } else { magnitude }
}

fn through_gsm(samples: &[i16]) -> Vec<i16> {
    let (mut encoder, mut decoder) = (EncoderState::new(), DecoderState::new());
    let mut heard = Vec::with_capacity(samples.len() + GSM_FRAME);
    for part in samples.chunks(GSM_FRAME) {
        let mut frame = [0; GSM_FRAME];
        frame[..part.len()].copy_from_slice(part);
        heard.extend(decoder.decode_frame(&encoder.encode_frame(&frame)));
    }
    heard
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
    fn both_codecs_give_the_samples_that_sox_gives() {
        let sweep = |i: u16| (f32::from(i) * (f32::from(i).powi(2) / 2e4).sin()) as i16;
        // G.711 takes 14 bits, and programs differ in how they drop the other two.
        let samples: Vec<i16> = (0..32_000).map(|i| sweep(i) & !3).collect();
        assert!(through_gsm(&samples) == through_sox(&samples, "coded.gsm"));
        let own: Vec<i16> = samples.iter().copied().map(mu_law).collect();
        assert!(own == through_sox(&samples, "coded.ul"));
    }
}
