//! `feat.params`: the front end that a model asks for. What it leaves out has Sphinx's default.
//!
//! Whatever would carry state between utterances, add chance or shift times is replaced. Running
//! means and gains become those of the whole utterance, and there is no dither and no removal of
//! silence.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::arrays::Matrices;
use super::bytes::Parsed;
use crate::front_end::{CepstrumSettings, FilterSettings, Layout, Normalisation, Transform};

const LARGEST_FFT: f64 = 16_384.0;
const MOST_FILTERS: f64 = 256.0;
/// The product of this many streams' least likelihoods is still a number.
const MOST_STREAMS: usize = 16;
const MOST_FEATURES: usize = 1_024;

/// Choices that replace those in a model's `feat.params`. The default replaces none.
#[derive(Debug, Clone, Copy, Default)]
pub struct ModelOptions {
    /// Whether Sphinx's noise suppression is applied. A model that does not say has none.
    pub remove_noise: Option<bool>,
}

pub(super) struct Parameters<'a> {
    given: BTreeMap<&'a str, &'a str>,
    /// The value of each setting that has been looked up.
    used: RefCell<BTreeMap<String, String>>,
}

impl<'a> Parameters<'a> {
    pub fn parse(text: &'a str, options: &ModelOptions) -> Parsed<Self> {
        let is_setting = |line: &&str| !line.trim_start().starts_with('#');
        let lines = text.trim_start_matches('\u{feff}').lines();
        let mut words = lines.filter(is_setting).flat_map(str::split_whitespace);
        let mut settings = BTreeMap::new();
        while let Some(word) = words.next() {
            let (Some(name), Some(value)) = (word.strip_prefix('-'), words.next()) else {
                return Err(format!(
                    "{word:?} is not a setting; write each as `-name value`"
                ));
            };
            settings.insert(name, value);
        }
        if let Some(is_on) = options.remove_noise {
            settings.insert("remove_noise", if is_on { "yes" } else { "no" });
        }
        let parameters = Self {
            given: settings,
            used: RefCell::default(),
        };
        for name in ["logspec", "smoothspec"] {
            if parameters.flag(name, false)? {
                return Err(parameters.unsupported(name));
            }
        }
        if parameters.given.contains_key("warp_params") {
            return Err(parameters.unsupported("warp_params"));
        }
        Ok(parameters)
    }

    pub fn cepstra(&self) -> Parsed<CepstrumSettings> {
        let rate = self
            .number("samprate", 16_000.0, 1_000.0..=192_000.0)?
            .round();
        let shift = (rate / self.number("frate", 100.0, 10.0..=1_000.0)?).round();
        let window = (rate * self.number("wlen", 0.025_625, 0.002..=LARGEST_FFT / rate)?).round();
        let fft_size = match self.number("nfft", 0.0, 0.0..=LARGEST_FFT)? as usize {
            0 => (window as usize).next_power_of_two(),
            size if size.is_power_of_two() && size >= window as usize => size,
            _ => return Err("-nfft must be a power of two that holds the window".into()),
        };
        let filters = self.number("nfilt", 40.0, 2.0..=MOST_FILTERS)?;
        Ok(CepstrumSettings {
            sample_rate: rate as u32,
            shift: shift as usize,
            window: window as usize,
            fft_size,
            pre_emphasis: self.number("alpha", 0.97, 0.0..=1.0)? as f32,
            removes_offset: self.flag("remove_dc", false)?,
            filters: FilterSettings {
                count: filters as usize,
                low_hz: self.number("lowerf", 133.333_34, 0.0..=rate / 2.0)?,
                high_hz: self.number("upperf", 6_855.497_6, 0.0..=rate / 2.0)?,
                is_double_width: self.flag("doublebw", false)?,
                is_rounded: self.flag("round_filters", true)?,
                has_unit_area: self.flag("unit_area", true)?,
            },
            removes_noise: self.flag("remove_noise", false)?,
            transform: match self.word("transform", "legacy") {
                "legacy" => Transform::Legacy,
                "dct" => Transform::Orthonormal,
                "htk" => Transform::Htk,
                _ => return Err(self.unsupported("transform")),
            },
            cepstra: self.number("ncep", 13.0, 2.0..=filters)? as usize,
            lifter: self.number("lifter", 0.0, 0.0..=1_000.0)? as usize,
        })
    }

    pub fn normalisation(&self) -> Parsed<Normalisation> {
        Ok(Normalisation {
            removes_mean: match self.word("cmn", "live") {
                "none" => false,
                "batch" | "current" | "live" | "prior" => true,
                _ => return Err(self.unsupported("cmn")),
            },
            scales_variance: self.flag("varnorm", false)?,
            levels_peak: match self.word("agc", "none") {
                "none" => false,
                "max" | "emax" => true,
                _ => return Err(self.unsupported("agc")),
            },
        })
    }

    /// `transform` is the content of `feature_transform`, if the model has one.
    pub fn layout(&self, cepstra: usize, transform: Option<&Matrices>) -> Parsed<Layout> {
        let layout = Layout::named(self.word("feat", "1s_c_d_dd"), cepstra);
        let mut layout = layout.ok_or_else(|| self.unsupported("feat"))?;
        if let Some(transform) = transform {
            let kept = match self.number("ldadim", 0.0, 0.0..=MOST_FEATURES as f64)? as usize {
                0 => MOST_FEATURES,
                rows => rows,
            };
            let rows = transform.matrix(0).take(kept).map(Vec::from).collect();
            let misfit = "-feat does not fit feature_transform; install the model again";
            layout = layout.projected(rows).ok_or(misfit)?;
        }
        let text = self.word("svspec", "");
        if !text.is_empty() {
            let split = streams(text).and_then(|streams| layout.split(streams));
            layout = split.ok_or_else(|| self.unsupported("svspec"))?;
        }
        Ok(layout)
    }

    /// The settings that had an effect, with the defaults filled in. Packagers spell one front end
    /// in different ways, and this is the same for all of them.
    pub fn in_effect(&self) -> String {
        let line = |(name, value)| format!("-{name} {value}\n");
        self.used.borrow().iter().map(line).collect()
    }

    fn note<T: ToString>(&self, name: &str, value: T) -> T {
        self.used
            .borrow_mut()
            .insert(name.into(), value.to_string());
        value
    }

    fn word(&self, name: &str, default: &'a str) -> &'a str {
        self.note(name, self.given.get(name).copied().unwrap_or(default))
    }

    fn number(&self, name: &str, default: f64, range: RangeInclusive<f64>) -> Parsed<f64> {
        let number = self
            .given
            .get(name)
            .map_or(Ok(default), |text| text.parse());
        let number = number.ok().filter(|number| range.contains(number));
        let (least, most) = range.into_inner();
        number
            .map(|number| self.note(name, number))
            .ok_or_else(|| format!("-{name} must be a number from {least} to {most}"))
    }

    fn flag(&self, name: &str, default: bool) -> Parsed<bool> {
        let is_on = match self.word(name, "").to_lowercase().as_str() {
            "" => default,
            "yes" | "true" | "1" => true,
            "no" | "false" | "0" => false,
            _ => return Err(format!("-{name} must be yes or no")),
        };
        Ok(self.note(name, is_on))
    }

    fn unsupported(&self, name: &str) -> String {
        format!(
            "`-{name} {}` is not supported by the phone loop; use this model with PocketSphinx",
            self.word(name, "")
        )
    }
}

/// The positions in a list such as `0-12/13-25` or `24,0-11/25,12-23`.
fn streams(text: &str) -> Option<Vec<Vec<usize>>> {
    let mut streams = Vec::new();
    for list in text.split('/') {
        let mut positions = Vec::new();
        for range in list.split(',') {
            let (first, last) = range.split_once('-').unwrap_or((range, range));
            let (first, last): (usize, usize) = (first.parse().ok()?, last.parse().ok()?);
            if first > last || last >= MOST_FEATURES || positions.len() > MOST_FEATURES {
                return None;
            }
            positions.extend(first..=last);
        }
        streams.push(positions);
    }
    (streams.len() <= MOST_STREAMS).then_some(streams)
}
