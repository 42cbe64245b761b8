//! A description for a terminal, for a spreadsheet and for Praat.

use std::fmt;

use phonoprint_corpus::{Span, escape_cell};
use speech_features::{Formants, Measured, Point};

use super::content::{DescribedSample, Description};
use crate::File;
use crate::grid::Grid;
use crate::text::{printable, significant};
use crate::textgrid::{Mark, Tier, safe_stem, textgrid};

impl DescribedSample {
    /// Its length, band and noise, as a sentence.
    pub(super) fn signal(&self) -> String {
        let own = &self.phonetics;
        let noise = own
            .above_noise
            .map(|decibels| format!(", and the speech is {decibels:.0} dB louder than the noise"));
        format!(
            "There are {:.1} s of speech in {:.1} s of sound. The recording carries frequencies up to about {:.0} \
             Hz{}.",
            own.net_speech_seconds,
            own.seconds,
            own.bandwidth,
            noise.unwrap_or_default()
        )
    }

    /// What was left out, as a sentence for each reason.
    pub(super) fn omissions(&self) -> Vec<String> {
        let all = &self.phonetics.left_out;
        let sentence = |reason: &str| {
            let measures = all
                .iter()
                .filter(|own| own.reason == reason)
                .map(|own| &*own.measure);
            format!(
                "Left out, since {reason}: {}.",
                Vec::from_iter(measures).join(", ")
            )
        };
        Vec::from_iter(
            crate::text::distinct(all.iter().map(|own| own.reason))
                .into_iter()
                .map(sentence),
        )
    }

    /// How to get its formants in Praat, as a sentence.
    pub(super) fn settings(&self) -> String {
        let Formants {
            ceiling,
            count,
            emphasis_from,
            ..
        } = self.phonetics.formants;
        format!(
            "To check the formants in the program Praat, use Burg’s method with the number of formants set to \
             {count}, a ceiling of {ceiling} Hz and pre-emphasis from {emphasis_from} Hz."
        )
    }
}

pub(super) fn interval(row: &Measured) -> Option<String> {
    row.interval.map(|ends| ends.map(significant).join(" to "))
}

pub(super) fn values_at(point: &Point, formants: &Formants) -> String {
    match point.hertz[..] {
        [f1, f2, f3] if f1 < formants.lowest_f1 => format!("F2 {f2:.0}, F3 {f3:.0} Hz"),
        [f1, f2, f3] => format!("F1 {f1:.0}, F2 {f2:.0}, F3 {f3:.0} Hz"),
        _ => format!("centre {:.0} Hz", point.hertz[0]),
    }
}

impl Description {
    /// A table with a row for each figure of each sample. What is left out has its reason in place of a value.
    pub fn csv(&self) -> String {
        let mut table = String::from("sample,measure,unit,value,low,high,tokens,note\n");
        for sample in &self.samples {
            let mut add = |cells: [&str; 7]| {
                let text = |cell: &str| match escape_cell(cell) {
                    cell if cell.contains(',') && !cell.starts_with('"') => format!("\"{cell}\""),
                    cell => cell.into_owned(),
                };
                let [measure, unit, value, low, high, tokens, note] = cells;
                let cells = [
                    &text(&sample.name),
                    &text(measure),
                    unit,
                    value,
                    low,
                    high,
                    tokens,
                    &text(note),
                ];
                table += &(cells.join(",") + "\n");
            };
            let own = &sample.phonetics;
            for recording in &sample.recordings {
                add([
                    "Sample rate",
                    "Hz",
                    &recording.coding.rate.to_string(),
                    "",
                    "",
                    "",
                    &recording.coding.to_string(),
                ]);
            }
            let of_signal = [
                ("Length", "s", Some(own.seconds)),
                ("Net speech", "s", Some(own.net_speech_seconds)),
                ("Bandwidth", "Hz", Some(own.bandwidth)),
                ("Speech above noise", "dB", own.above_noise),
            ];
            let number =
                |value: Option<f64>| value.map_or(String::new(), |value| format!("{value:.3}"));
            for (name, unit, value) in of_signal {
                add([name, unit, &number(value), "", "", "", ""]);
            }
            for row in own.rows() {
                let [low, high] = [0, 1].map(|end| number(row.interval.map(|ends| ends[end])));
                add([
                    &row.name,
                    row.unit,
                    &number(Some(row.value)),
                    &low,
                    &high,
                    &row.tokens.to_string(),
                    "",
                ]);
            }
            own.left_out
                .iter()
                .for_each(|own| add([&own.measure, "", "", "", "", "", own.reason]));
        }
        table
    }

    /// A TextGrid for each recording, with a tier of all its phones and one of the points that were measured. Names
    /// start with the recording's number, from 1.
    pub fn textgrids(&self) -> Vec<File> {
        let mut files = Vec::new();
        for DescribedSample {
            recordings,
            phonetics,
            ..
        } in &self.samples
        {
            for (file, recording) in recordings.iter().enumerate() {
                let mark = |start, end, label| Mark {
                    span: Span { start, end },
                    label,
                };
                let phones = phonetics.phones.iter().filter(|own| own.file == file);
                let points = phonetics.points.iter().filter(|own| own.phone.file == file);
                let tiers = [
                    (
                        "phones",
                        Vec::from_iter(
                            phones.map(|own| mark(own.start, own.end, own.label.clone())),
                        ),
                        false,
                    ),
                    (
                        "measures",
                        points
                            .map(|own| {
                                mark(
                                    own.time,
                                    own.time,
                                    format!(
                                        "{}: {}",
                                        own.phone.label,
                                        values_at(own, &phonetics.formants)
                                    ),
                                )
                            })
                            .collect(),
                        true,
                    ),
                ];
                let tiers = tiers.map(|(name, marks, has_points)| Tier {
                    name: name.into(),
                    marks,
                    has_points,
                });
                files.push(File {
                    name: format!(
                        "{}-{}.TextGrid",
                        files.len() + 1,
                        safe_stem(&recording.file)
                    ),
                    content: textgrid(tiers.into()),
                });
            }
        }
        files
    }
}

impl fmt::Display for Description {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (at, sample) in self.samples.iter().enumerate() {
            writeln!(
                f,
                "{}{}",
                if at > 0 { "\n" } else { "" },
                printable(&sample.name)
            )?;
            for recording in &sample.recordings {
                writeln!(f, "{}", recording.coding)?;
            }
            let rows = sample.phonetics.rows();
            let grid = Grid::new(&rows)
                .words("Measure", |row| row.name.clone())
                .numbers("Value", |row| significant(row.value))
                .words("Unit", |row| row.unit.to_owned())
                .words("95% interval", interval)
                .words("From", |row| format!("{} {}", row.tokens, row.of));
            write!(
                f,
                "{}\n{}",
                sample.signal(),
                grid.if_any().map(|grid| grid.text()).unwrap_or_default()
            )?;
            sample
                .omissions()
                .iter()
                .try_for_each(|sentence| writeln!(f, "{sentence}"))?;
        }
        Ok(())
    }
}
