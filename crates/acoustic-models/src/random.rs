//! SplitMix64, written out so that samples and clusters stay the same whatever a library changes.

/// The `index`th output of the generator that starts from `seed`, counted from 1.
pub(crate) fn split_mix(seed: u64, index: u64) -> u64 {
    let z = seed.wrapping_add(index.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// A source of numbers in [0, 1), each made of the 53 high bits of the next output.
pub(crate) fn uniform(seed: u64) -> impl FnMut() -> f64 {
    let mut index = 0;
    move || {
        index += 1;
        (split_mix(seed, index) >> 11) as f64 / (1_u64 << 53) as f64
    }
}
