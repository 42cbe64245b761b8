//! AMR and AMR-WB, as telephones store them (RFC 4867, section 5).
//!
//! A frame lasts 20 ms. In a pause it describes the background noise or holds nothing. What a decoder
//! makes of such a frame is its own invention, so pauses become silence.

use codec_core::CodecError;
use codec_core::codecs::amr::{AmrCodec, AmrFrameType, AmrStorageReader, AmrVariant};
use codec_core::types::{CodecConfig, CodedFrame, FrameKind, VariableRateCodec};

use crate::Problem;
use crate::raw::RawSamples;
use crate::source::Shape;
use crate::spool::Spool;

const FRAMES_A_SECOND: u32 = 50;
const FULL_SCALE: f32 = 32_768.0;

pub(crate) fn decode(file: &[u8]) -> Result<RawSamples, Problem> {
    let mut frames = AmrStorageReader::new(file)
        .map_err(|_| Problem::Unusable("this kind of AMR".to_owned()))?;
    let (config, rate) = match frames.variant() {
        AmrVariant::NarrowBand => (CodecConfig::amr_nb(), 8_000),
        AmrVariant::WideBand => (CodecConfig::amr_wb(), 16_000),
    };
    let mut decoder = AmrCodec::new(&config).map_err(damaged)?;
    let (mut spool, mut has_speech) = (Spool::new(Shape::checked(rate, 1)?), false);
    let silence = vec![0.0; (rate / FRAMES_A_SECOND) as usize];
    while let Some(frame) = frames.next_frame().map_err(damaged)? {
        let (kind, mode) = match frame.frame_type {
            AmrFrameType::Speech(mode) => (FrameKind::Speech, mode.index()),
            AmrFrameType::Sid(_) => (FrameKind::ComfortNoise, 0),
            AmrFrameType::NoData => (FrameKind::NoData, 0),
            AmrFrameType::SpeechLost => (FrameKind::Lost, 0),
        };
        // The decoder is given a pause too, since the speech after it was coded against that state.
        let decoded = decoder.decode_frame(&CodedFrame {
            kind,
            mode,
            quality_ok: frame.quality_ok,
            data: frame.data,
        });
        if kind == FrameKind::Speech {
            let samples = decoded.map_err(damaged)?.into_iter();
            spool.push(&Vec::from_iter(
                samples.map(|sample| f32::from(sample) / FULL_SCALE),
            ))?;
            has_speech = true;
        } else {
            spool.push(&silence)?;
        }
    }
    has_speech.then(|| spool.finish()).ok_or(Problem::Empty)
}

fn damaged(error: CodecError) -> Problem {
    Problem::Damaged(error.to_string())
}
