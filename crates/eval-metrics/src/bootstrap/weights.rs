//! How often each speaker is drawn, for a block of replicates side by side.

/// Replicates per block. A row of weights then fills two 512-bit registers.
pub(super) const LANES: usize = 64;

/// A value for each replicate of a block.
pub(super) type Lanes = [f64; LANES];

/// The two rows of [`Weights`] whose product is a trial's weight.
pub(super) type Pair = [u32; 2];

/// A row for each speaker, then a row of ones that target trials take as their second factor.
pub(super) struct Weights {
    rows: Vec<[u16; LANES]>,
    /// How many trials' weights can be summed in 16 bits.
    safe_run: usize,
    simd: pulp::Arch,
}

impl Weights {
    /// Draws the replicates numbered from `first`.
    pub(super) fn draw(speakers: usize, seed: u64, first: usize) -> Self {
        // Keeps a product within 16 bits. The odds of reaching it are below 1 in 255!.
        const MOST_DRAWS: u16 = 255;
        let mut rows = vec![[0; LANES]; speakers];
        let mut heaviest = 1;
        for (lane, replicate) in (first..first + LANES).enumerate() {
            let stream = mix(mix(seed).wrapping_add(replicate as u64));
            for draw in 0..speakers as u64 {
                let random = mix(stream.wrapping_add(draw.wrapping_mul(GOLDEN_GAMMA)));
                let speaker = (u128::from(random) * speakers as u128) >> 64;
                let weight = &mut rows[speaker as usize][lane];
                *weight = MOST_DRAWS.min(*weight + 1);
                heaviest = heaviest.max(*weight);
            }
        }
        rows.push([1; LANES]);
        Self {
            rows,
            simd: pulp::Arch::new(),
            safe_run: usize::from(u16::MAX / (heaviest * heaviest)),
        }
    }

    /// Adds the weights of `trials` to each replicate's total.
    pub(super) fn add(&self, trials: &[Pair], totals: &mut Lanes) {
        self.simd.dispatch(
            #[inline(always)]
            || self.add_runs(trials, totals),
        );
    }

    #[inline(always)]
    fn add_runs(&self, trials: &[Pair], totals: &mut Lanes) {
        for run in trials.chunks(self.safe_run) {
            let mut sums = [0u16; LANES];
            for pair in run {
                let [model, test] = pair.map(|row| &self.rows[row as usize]);
                for lane in 0..LANES {
                    sums[lane] += model[lane] * test[lane];
                }
            }
            for (total, sum) in totals.iter_mut().zip(sums) {
                *total += f64::from(sum);
            }
        }
    }
}

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// One step of SplitMix64. It is spelled out so that no dependency's update changes an interval.
pub(super) fn mix(state: u64) -> u64 {
    let z = state.wrapping_add(GOLDEN_GAMMA);
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}
