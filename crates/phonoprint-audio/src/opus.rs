//! Opus in Ogg, as voice notes hold it (RFC 7845). Symphonia finds the packets, and has no decoder for them.

use rusty_opus::OpusDecoder;
use symphonia::core::io::MediaSource;

use crate::Problem;
use crate::blocks::{Blocks, Decode, LONG_SECONDS};
use crate::container::{guarded, is_past_end, open_reader};
use crate::format::Format;
use crate::raw::RawSamples;
use crate::source::Shape;
use crate::spool::Spool;

/// The rate in which Opus counts its times, whatever was recorded.
const RATE: u32 = 48_000;
/// A packet lasts 120 ms at most.
const LONGEST_PACKET: usize = 5_760;
/// A converter may carry over its source's uneven times. Packets that are within 15 ms of their place, which is less
/// than a usual packet lasts, are played end to end.
const LONGEST_SLIP: u64 = 720;
/// The header's gain is in these steps of a decibel.
const GAIN_STEPS: f32 = 256.0;

/// The frames that are played: those between the encoder's delay and its padding. Those of a long recording are
/// decoded only when they are read.
pub(crate) fn decode(file: Box<dyn MediaSource>) -> Result<RawSamples, Problem> {
    // Symphonia reads to the end of a file whose layout of channels it does not know.
    let mut reader = open_reader(file, Format::Ogg).map_err(|_| other_layout())?;
    let head = match reader.tracks() {
        [track] => track
            .codec_params
            .as_ref()
            .and_then(|codec| codec.audio()?.extra_data.as_deref()),
        _ => None,
    };
    // After the name and a version come the channels, the delay, a rate, the gain and the channels' layout.
    let Some(
        &[
            _,
            channels @ (1 | 2),
            delay_low,
            delay_high,
            _,
            _,
            _,
            _,
            gain_low,
            gain_high,
            0,
            ..,
        ],
    ) = head.and_then(|head| head.strip_prefix(b"OpusHead"))
    else {
        return Err(other_layout());
    };
    let (channels, mut delay) = (
        usize::from(channels),
        usize::from(u16::from_le_bytes([delay_low, delay_high])),
    );
    let gain =
        10_f32.powf(f32::from(i16::from_le_bytes([gain_low, gain_high])) / GAIN_STEPS / 20.0);
    let (shape, frames) = (
        Shape::checked(RATE, channels)?,
        reader.tracks()[0].num_frames,
    );
    let is_long = shape.seconds(frames.unwrap_or(0)) >= LONG_SECONDS;
    let mut blocks = is_long.then(|| Blocks::new(shape, move || decoder(channels, gain)));
    let (mut decode, mut spool, mut samples) =
        (decoder(channels, gain)?, Spool::new(shape), Vec::new());
    let (mut next_time, mut padding) = (None, 0);
    loop {
        let packet = match guarded(|| reader.next_packet()) {
            Ok(Some(packet)) => packet,
            Ok(None) => break,
            // Messaging apps often mark no page as the last.
            Err(error) if is_past_end(&error) => break,
            Err(error) => return Err(error.into()),
        };
        let due = next_time.get_or_insert(packet.pts.get());
        if packet.data.is_empty() || due.abs_diff(packet.pts.get()) > LONGEST_SLIP {
            return Err(Problem::unsupported("Opus with gaps in its times"));
        }
        *due = due.saturating_add_unsigned(packet.block_dur().get());
        if let Some(blocks) = &mut blocks {
            blocks.push(&packet.data, packet.block_dur().get())?;
            padding += packet.trim_end.get();
            continue;
        }
        decode(&packet.data, &mut samples)?;
        let frames = samples.len() / channels;
        let end = frames.saturating_sub(packet.trim_end.get() as usize);
        spool.push(&samples[delay.min(end) * channels..end * channels])?;
        delay = delay.saturating_sub(frames);
    }
    Ok(match blocks {
        Some(blocks) => {
            let end = blocks.frames().saturating_sub(padding);
            blocks.finish(delay as u64..end)
        }
        None => spool.finish(),
    })
}

fn decoder(channels: usize, gain: f32) -> Result<Decode, Problem> {
    let damaged = |error: rusty_opus::Error| Problem::Damaged(error.to_string());
    let mut decoder = OpusDecoder::new(RATE as i32, channels).map_err(damaged)?;
    let mut longest = vec![0.0; LONGEST_PACKET * channels];
    Ok(Box::new(move |packet, samples| {
        let frames = decoder
            .decode(packet, LONGEST_PACKET, &mut longest)
            .map_err(damaged)?;
        samples.clear();
        samples.extend(
            longest[..frames * channels]
                .iter()
                .map(|sample| sample * gain),
        );
        Ok(())
    }))
}

fn other_layout() -> Problem {
    Problem::unsupported("Opus that is not plain mono or stereo")
}
