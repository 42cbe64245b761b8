//! A description as a page, or as part of one.

use maud::{Markup, html};
use speech_features::Measured;

use super::content::{DescribedSample, Description, Example};
use super::tables::{interval, values_at};
use crate::evidence::{range, strip};
use crate::html::{Row, Table, document};
use crate::picture::{self, SPECTROGRAMS};
use crate::plot::phonetics::{pitch, vowel_chart};
use crate::text::{ABSENT, distinct, printable, significant};

const TERMS: &str = "Pitch is how fast the vocal folds vibrate, in hertz (Hz), and its baseline is a level near the \
    bottom of the speaker’s range. The pitch is below its 5th percentile for 5% of the time, and above its 95th for \
    another 5%. Formants (F1 to F4) are the resonances of the mouth and throat that make one vowel differ from \
    another, and long-term formants are measured over all voiced sound. The centre of /s/ or /ʃ/ (as in “ship”) says \
    how high its hiss is. Articulation rate is the speed of speech, leaving out pauses. Cepstral peak prominence, in \
    decibels (dB), is lower in a breathy or rough voice, and in a noisy recording. A frame is a hundredth of a second \
    of sound, a token is one occurrence of a sound, and letters between slashes are phonetic symbols.";
const LIMITS: &str = "Each figure is a median (the middle one of the measurements) unless it says otherwise. Its 95% \
    interval shows only the uncertainty that comes from having a limited amount of speech. Mood, loudness, health and \
    the way of recording can move these figures much further from one occasion to another. Vowels, hisses, syllables \
    and pauses are found automatically by a recogniser of US English. It often makes mistakes, and more so in other \
    languages, so they should be checked by ear.";

impl Description {
    /// A self-contained page with no scripts.
    pub fn html(&self) -> String {
        let body = html! { .case {
            p { (TERMS) } p { (LIMITS) }
            @for sample in &self.samples {
                h2 { (printable(&sample.name)) }
                @for recording in &sample.recordings { p { "Audio format: " (recording.coding) "." } }
                (remarks(sample))
                (Table::from_iter(sample.phonetics.rows().iter().map(row_of_one)).html())
                (figures(&[sample]))
                (examples(&[sample]))
            }
        } };
        document("Phonetic description", body)
    }

    /// The known and the questioned sample of a case, side by side and beside its population.
    pub(crate) fn of_case(&self) -> Markup {
        let samples = Vec::from_iter(&self.samples);
        let rows = Vec::from_iter(samples.iter().map(|sample| sample.phonetics.rows()));
        let table = |of_vowels: bool| {
            let all = rows
                .iter()
                .flatten()
                .filter(|row| row.is_of_vowel == of_vowels);
            let row = |(name, unit): (&String, &str)| {
                let [known, questioned] =
                    [0, 1].map(|at| rows[at].iter().find(|row| row.name == *name));
                let spread = self
                    .population
                    .as_ref()
                    .and_then(|own| own.spreads.get(name))
                    .copied();
                let value = |row: Option<&Measured>| row.map(|row| row.value);
                Row::default()
                    .words("Measure", &format!("{name} ({unit})"))
                    .cell("Known ●", "figure", figure(known))
                    .cell("Questioned ▲", "figure", figure(questioned))
                    .number("Other speakers", &range(spread))
                    .cell("", "strip", strip(value(known), value(questioned), spread))
            };
            let in_both = |(name, _): &(&String, &str)| {
                !of_vowels
                    || rows
                        .iter()
                        .all(|own| own.iter().any(|row| row.name == **name))
            };
            Table::from_iter(
                distinct(all.map(|row| (&row.name, row.unit)))
                    .into_iter()
                    .filter(in_both)
                    .map(row),
            )
            .html()
        };
        html! {
            p { (TERMS) } p { (LIMITS) }
            @for sample in &samples { p { b { (sample.name) } } (remarks(sample)) }
            (table(false))
            p.small {
                "Under each figure are its 95% interval, where there is enough speech for one, and how much speech it \
                 was measured on. "
                @match &self.population {
                    Some(own) => { "“Other speakers” and the grey band hold the middle 90% \
                        of " (printable(&own.whose)) ", measured in their own recordings." },
                    None => "These measures were not taken of other speakers.",
                }
            }
            (figures(&samples))
            h3 { "The vowels that both samples have" }
            (table(true))
            (examples(&samples))
        }
    }
}

fn remarks(sample: &DescribedSample) -> Markup {
    html! { p { (sample.signal()) " " (sample.settings()) @for sentence in sample.omissions() { " " (sentence) } } }
}

fn row_of_one(row: &Measured) -> Row {
    Row::default()
        .words("Measure", &format!("{} ({})", row.name, row.unit))
        .number("Value", &significant(row.value))
        .number("95% interval", &interval(row).unwrap_or(ABSENT.into()))
        .number("Measured on", &format!("{} {}", row.tokens, row.of))
}

fn figure(row: Option<&Measured>) -> Markup {
    html! { @match row {
        Some(row) => {
            b { (significant(row.value)) } br;
            span.small { @if let Some(interval) = interval(row) { (interval) "; " } (row.tokens) " " (row.of) }
        },
        None => span.small { "Left out" },
    } }
}

fn figures(samples: &[&DescribedSample]) -> Markup {
    let named = Vec::from_iter(samples.iter().map(|own| (&*own.name, &own.phonetics)));
    html! { .figures { @for panel in [pitch(&named), vowel_chart(&named)].iter().flatten() { (panel.svg()) } } }
}

/// A row for each sound, with a cell for each of one or two samples.
fn examples(samples: &[&DescribedSample]) -> Markup {
    let sounds = distinct(
        samples
            .iter()
            .flat_map(|own| &own.examples)
            .map(|own| own.ipa),
    );
    let headings = if samples.len() > 1 {
        ["Known", "Questioned"]
    } else {
        ["Example"; 2]
    };
    let row = |ipa: &&str| {
        let cell = |row: Row, (sample, heading): (&&DescribedSample, &'static str)| {
            let own = sample.examples.iter().find(|own| own.ipa == *ipa);
            row.cell(
                heading,
                "places",
                own.map_or(html! { span.small { "Too few occurrences" } }, |own| {
                    example(sample, own)
                }),
            )
        };
        samples
            .iter()
            .zip(headings)
            .fold(Row::default().words("Sound", &format!("/{ipa}/")), cell)
    };
    html! { @if !sounds.is_empty() {
        h3 { "Typical examples" }
        p.small { "Each example is the occurrence of its sound that is nearest to the median of its own sample. None \
            was chosen for being like another sample. " (SPECTROGRAMS) }
        .examples { (Table::from_iter(sounds.iter().map(row)).html()) }
    } }
}

fn example(sample: &DescribedSample, Example { point, clip, .. }: &Example) -> Markup {
    let file = sample.recordings[point.phone.file]
        .file
        .rsplit(['/', '\\'])
        .next()
        .unwrap_or_default();
    let label = printable(&format!(
        "{file} at {:.2} s: {}",
        point.time,
        values_at(point, &sample.phonetics.formants)
    ));
    html! { .place { span.small { (label) } (picture::clip(clip, [point.phone.start, point.phone.end], &label)) } }
}
