//! Finding the frames of an MP3 file that starts with padding, or in the middle of a frame.

/// Other data may hold a frame's header by chance, but not so many, each where the last frame ends.
const FRAMES_IN_A_ROW: usize = 6;

/// The bit rates of layer III in kbit/s, from code 1, in MPEG-1 and in its later versions.
const BIT_RATES: [usize; 14] = [
    32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320,
];
const LATER_BIT_RATES: [usize; 14] = [8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

/// The sample rates of MPEG-1. MPEG-2 halves them, and MPEG-2.5 halves them again.
const SAMPLE_RATES: [usize; 3] = [44_100, 48_000, 32_000];

/// Whether a run of frames starts anywhere in `head`.
pub(crate) fn has_frames(head: &[u8]) -> bool {
    memchr::memchr_iter(0xff, head).any(|first| {
        let next = |at: usize, _| Some(at + frame_length(head.get(at..)?)?);
        (0..FRAMES_IN_A_ROW).try_fold(first, next).is_some()
    })
}

/// The bytes of the layer III frame that starts here, if one does.
fn frame_length(bytes: &[u8]) -> Option<usize> {
    let [0xff, version, rates] = *bytes.first_chunk()? else {
        return None;
    };
    let (bit_rates, samples, rate_divisor) = match version {
        0xfa | 0xfb => (BIT_RATES, 1_152, 1),
        0xf2 | 0xf3 => (LATER_BIT_RATES, 576, 2),
        0xe2 | 0xe3 => (LATER_BIT_RATES, 576, 4),
        _ => return None,
    };
    let rates = usize::from(rates);
    let bit_rate = 1_000 * bit_rates.get((rates >> 4).checked_sub(1)?)?;
    let sample_rate = SAMPLE_RATES.get((rates >> 2) & 0b11)? / rate_divisor;
    let padding = (rates >> 1) & 1;
    Some(samples / 8 * bit_rate / sample_rate + padding)
}
