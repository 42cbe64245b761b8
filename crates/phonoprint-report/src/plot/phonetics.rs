//! Pitch and vowels, with a pen for each sample.

use itertools::Itertools;
use speech_features::Phonetics;

use super::axis::{Axis, Tick};
use super::chart::Chart;
use super::panel::Panel;
use super::pen::SYSTEM_PENS;

const HEIGHT: f64 = 260.0;

/// The distribution of pitch. There is none if no sample has any.
pub(crate) fn pitch(samples: &[(&str, &Phonetics)]) -> Option<Panel> {
    let bins = || {
        samples
            .iter()
            .flat_map(|(_, own)| &own.f0)
            .flat_map(|own| &own.distribution)
    };
    let (low, high) = bins().map(|bin| bin.hertz.ln()).minmax().into_option()?;
    let ticks = [75.0, 100.0, 150.0, 200.0, 300.0, 400.0, 600.0]
        .map(|hertz: f64| Tick::new(hertz.ln(), hertz.to_string()));
    let (low, high) = (low - 0.2, high + 0.2);
    let x = Axis {
        title: "Pitch (Hz)".into(),
        low,
        high,
        ticks: ticks
            .into_iter()
            .filter(|tick| (low..high).contains(&tick.value))
            .collect(),
    };
    let most = bins().map(|bin| 100.0 * bin.share).fold(0.0, f64::max);
    let mut chart = Chart::new(
        x,
        Axis::linear("Share in each semitone (%)", 0.0, 1.05 * most),
        HEIGHT,
    );
    for ((name, own), pen) in samples.iter().zip(SYSTEM_PENS) {
        let bins = own.f0.iter().flat_map(|own| &own.distribution);
        chart.series(
            &Vec::from_iter(bins.map(|bin| [bin.hertz.ln(), 100.0 * bin.share])),
            pen,
            name,
        );
    }
    Some(chart.finish("Distribution", "Pitch"))
}

/// Each vowel's median F1 and F2, on the reversed axes that phoneticians use. There is none without a vowel.
pub(crate) fn vowel_chart(samples: &[(&str, &Phonetics)]) -> Option<Panel> {
    let vowels = || samples.iter().flat_map(|(_, own)| &own.vowels);
    let reversed = |title: &str, (low, high): (f64, f64), margin: f64| {
        let mut axis = Axis::linear(title, -high - margin, -low + margin);
        axis.ticks
            .iter_mut()
            .for_each(|tick| tick.text = tick.text.replace('-', ""));
        axis
    };
    let x = reversed(
        "F2 (Hz)",
        vowels().map(|own| own.f2.median).minmax().into_option()?,
        150.0,
    );
    let y = reversed(
        "F1 (Hz)",
        vowels()
            .filter_map(|own| Some(own.f1?.median))
            .minmax()
            .into_option()?,
        50.0,
    );
    let mut chart = Chart::new(x, y, HEIGHT);
    for (at, ((name, own), pen)) in samples.iter().zip(SYSTEM_PENS).enumerate() {
        // The second sample's are in brackets too, for print in grey.
        let shown = |text: &str| {
            if at == 0 {
                text.into()
            } else {
                format!("({text})")
            }
        };
        for vowel in &own.vowels {
            if let Some(f1) = vowel.f1 {
                chart.text([-vowel.f2.median, -f1.median], pen, &shown(vowel.ipa));
            }
        }
        chart.key(pen, &shown(name), "");
    }
    Some(chart.finish("Vowel chart", "Vowels"))
}
