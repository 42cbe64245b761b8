//! Measures of the condition that a side is in: how it was recorded, and how it was typed.

use score_fusion::Measures;
use speech_features::{PLAIN_MEASURES, SAMPLE_RATE, SignalAspect, SignalMeter, highest_frequency};

use crate::reading::audio::{PIECE_SECONDS, clip};
use crate::tokens::english;
use crate::{Error, Form, Input, Needs, Result, Streams, View};

/// A measure of a recording that varies less than this is constant, up to rounding.
const LEAST_SIGNAL_DEVIATION: f64 = 1e-4;
/// The same for a measure of how text is typed. It is about the change that one word in 1,000 makes.
const LEAST_STYLE_DEVIATION: f64 = 3.0;

/// The names of the two plain values that say most of a recording.
pub const BANDWIDTH: &str = "Top of the band";
/// See [`BANDWIDTH`].
pub const ABOVE_NOISE: &str = PLAIN_MEASURES[3].name;

/// One of the values in a view of measures.
#[derive(Debug, Clone, Copy)]
pub struct Measure {
    /// What it describes, to follow "its" in a message.
    pub subject: &'static str,
    /// Differences below this mean nothing.
    pub least_deviation: f64,
}

/// One side's value of a measure that a reader can judge.
#[derive(Debug, Clone, Copy)]
pub struct PlainValue {
    /// What is measured.
    pub name: &'static str,
    /// In what.
    pub unit: &'static str,
    /// The side's value.
    pub value: f64,
}

/// The views that measure the condition of what `needs` reads: one for each set of recordings, and
/// one for each stream of prose.
pub fn measuring_views(streams: &Streams, needs: &Needs) -> Vec<View> {
    let mut views: Vec<View> = Vec::new();
    for view in needs.views() {
        let stream = &streams[&view.stream];
        let form = if stream.has_audio() {
            Form::Signal
        } else if view.is_prose() {
            Form::Style
        } else {
            continue;
        };
        if !views
            .iter()
            .any(|known| known.form == form && streams[&known.stream].pattern == stream.pattern)
        {
            views.push(View::new(&view.stream, form));
        }
    }
    views
}

impl View {
    /// Whether it measures how a side was recorded.
    pub fn measures_signal(&self) -> bool {
        self.form == Form::Signal
    }

    /// What each of its values is, if it is a view of measures.
    pub fn measures(&self) -> Vec<Measure> {
        let of_signal = |aspect| Measure {
            subject: subject(aspect),
            least_deviation: LEAST_SIGNAL_DEVIATION,
        };
        let of_style = |subject| Measure {
            subject,
            least_deviation: LEAST_STYLE_DEVIATION,
        };
        match self.form {
            Form::Signal => SignalAspect::of_each().map(of_signal).collect(),
            Form::Style => [
                "share of fillers",
                "share of repeated words",
                "share of contractions",
            ]
            .map(of_style)
            .into(),
            _ => Vec::new(),
        }
    }

    /// Those of a side's `measures` in this view that have a plain meaning.
    pub fn plain_values(&self, measures: &Measures) -> Vec<PlainValue> {
        let mut plain = Vec::new();
        if self.form == Form::Signal {
            plain.extend(highest_frequency(&measures.values).map(|value| PlainValue {
                name: BANDWIDTH,
                unit: "Hz",
                value,
            }));
            for measure in PLAIN_MEASURES {
                plain.extend(measures.values.get(measure.index).map(|&value| PlainValue {
                    name: measure.name,
                    unit: "dB",
                    value,
                }));
            }
        } else {
            let names = [
                "“Uh” and “um”, also in “uh-huh”",
                "Repeated words",
                "Common contractions",
            ];
            for (name, &value) in names.into_iter().zip(&measures.values) {
                plain.push(PlainValue {
                    name,
                    unit: "per 1,000 words",
                    value: 1000.0 * english::share_of(value),
                });
            }
        }
        plain
    }
}

fn subject(aspect: SignalAspect) -> &'static str {
    match aspect {
        SignalAspect::Spectrum => "bandwidth and spectrum",
        SignalAspect::Noise => "level of noise",
        SignalAspect::Variation => "changes of spectrum, which codecs and voice changers alter",
        SignalAspect::Envelope => "changes of level, which gaps, gates and music alter",
        SignalAspect::Texture => "fine structure, which tones, echoes, codecs and distortion alter",
    }
}

/// The measures of some recordings together, over their seconds. There are no values if they hold
/// too little sound.
pub(crate) fn of_recordings<'a>(inputs: impl Iterator<Item = &'a Input>) -> Result<Measures> {
    let (mut meter, mut amount) = (SignalMeter::default(), 0.0);
    for input in inputs {
        for piece in clip(input)?.pieces(SAMPLE_RATE as u32, PIECE_SECONDS)? {
            let piece = piece?;
            amount += piece.duration();
            meter
                .add(&piece.samples)
                .map_err(|error| Error::bad_file(input.path(), error))?;
        }
    }
    let values = meter
        .finish()
        .into_iter()
        .flatten()
        .map(f64::from)
        .collect();
    Ok(Measures { amount, values })
}
