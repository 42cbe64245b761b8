//! Telling HE-AAC from plain AAC where the header does not.
//!
//! HE-AAC codes the upper half of the spectrum by band replication, which Symphonia drops without a
//! word: version 0.6 notices it in a frame, but keeps that in a private field.
//! That data is in a fill element, after the channels and before any padding (ISO/IEC 14496-3,
//! `fill_element`). So it can be found from the end of a frame, without decoding the channels.

const FILL: usize = 0b110;
const END: usize = 0b111;
const ID_BITS: usize = 3;

/// A count of four bits with this value is continued in eight more.
const ESCAPE: usize = 15;
const LONGEST_FILL: usize = ESCAPE + 254;

/// The kinds of payload: band replication without and with a checksum, and padding.
const REPLICATION: [usize; 2] = [0b1101, 0b1110];
const PADDING: [usize; 2] = [0b0000, 0b0001];

/// Enough elements of padding to fill the largest stereo frame.
const MOST_FILLS: usize = 8;

/// Whether a frame seems to hold band replication. A few plain frames in a hundred do by chance.
pub(crate) fn seems_replicated(frame: &[u8]) -> bool {
    let Some(last) = frame.iter().rposition(|&byte| byte != 0) else {
        return false;
    };
    let used = 8 * (last + 1) - frame[last].trailing_zeros() as usize;
    let marker = used.checked_sub(ID_BITS);
    let mut ends = Vec::from_iter(marker.filter(|&at| bits(frame, at, ID_BITS) == END));
    for _ in 0..MOST_FILLS {
        let mut starts = Vec::new();
        for end in ends {
            for fill in (0..=LONGEST_FILL).filter_map(|count| fill_before(frame, end, count)) {
                if REPLICATION.contains(&fill.kind) {
                    return true;
                }
                if PADDING.contains(&fill.kind) && !starts.contains(&fill.start) {
                    starts.push(fill.start);
                }
            }
        }
        ends = starts;
    }
    false
}

struct Fill {
    start: usize,
    kind: usize,
}

/// The fill element with `count` bytes of payload that ends at bit `end`, if there is one.
fn fill_before(frame: &[u8], end: usize, count: usize) -> Option<Fill> {
    let (width, coded_count) = match count {
        ..ESCAPE => (4, count),
        _ => (12, (ESCAPE << 8) | (count + 1 - ESCAPE)),
    };
    let payload = end.checked_sub(8 * count)?;
    let start = payload.checked_sub(ID_BITS + width)?;
    (bits(frame, start, ID_BITS + width) == (FILL << width) | coded_count).then(|| Fill {
        start,
        kind: bits(frame, payload, 4 * count.min(1)),
    })
}

fn bits(frame: &[u8], start: usize, count: usize) -> usize {
    let bit = |at: usize| usize::from(frame[at / 8] >> (7 - at % 8)) & 1;
    (start..start + count).fold(0, |value, at| (value << 1) | bit(at))
}
