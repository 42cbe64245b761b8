//! Triangular filters, evenly spaced in mels.

#[derive(Debug, Clone)]
pub(crate) struct FilterSettings {
    pub count: usize,
    pub low_hz: f64,
    pub high_hz: f64,
    /// Whether each reaches the second centre on either side, and not the first.
    pub is_double_width: bool,
    /// Whether their corners move to the nearest bin.
    pub is_rounded: bool,
    pub has_unit_area: bool,
}

pub(super) struct Filter {
    first_bin: usize,
    weights: Vec<f32>,
}

impl Filter {
    pub fn bank(
        settings: &FilterSettings,
        sample_rate: u32,
        fft_size: usize,
    ) -> Result<Vec<Self>, String> {
        let bin_hz = f64::from(sample_rate) / fft_size as f64;
        let lowest = mel(settings.low_hz);
        let spacing = (mel(settings.high_hz) - lowest) / (settings.count + 1) as f64;
        let reach = if settings.is_double_width { 2.0 } else { 1.0 };
        let corner = |place: f64| {
            let bin = hertz(lowest + place * spacing) / bin_hz;
            if settings.is_rounded {
                bin.round()
            } else {
                bin
            }
        };
        let filter = |place: usize| {
            let [left, centre, right] = [-reach, 0.0, reach].map(|to| corner(place as f64 + to));
            if !(0.0 <= left
                && left < centre
                && centre < right
                && right < (fft_size / 2 + 1) as f64)
            {
                return Err(format!(
                    "mel filter {place} has no width, or lies outside the spectrum; check -nfilt, \
                     -lowerf, -upperf and -samprate"
                ));
            }
            let height = if settings.has_unit_area {
                2.0 / ((right - left) * bin_hz)
            } else {
                1.0
            };
            let weight = |bin: usize| {
                let rising = (bin as f64 - left) / (centre - left);
                let falling = (right - bin as f64) / (right - centre);
                (height * rising.min(falling)) as f32
            };
            let first_bin = left.ceil() as usize;
            let bins = first_bin..(right as usize + 1).min(fft_size / 2);
            let weights = bins.map(weight).collect();
            Ok(Self { first_bin, weights })
        };
        (1..=settings.count).map(filter).collect()
    }

    pub fn energy(&self, powers: &[f32]) -> f32 {
        let weighted = powers.iter().skip(self.first_bin).zip(&self.weights);
        weighted.map(|(power, weight)| power * weight).sum()
    }
}

fn mel(hertz: f64) -> f64 {
    (hertz / 700.0).ln_1p()
}

fn hertz(mel: f64) -> f64 {
    700.0 * mel.exp_m1()
}
