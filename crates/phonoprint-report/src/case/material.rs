//! The part of a case report that says what was compared.

use maud::{Markup, html};
use phonoprint_corpus::Span;

use super::content::{Case, CaseInput, CaseSample, ConditionMeasure, Role};
use crate::evidence::{range, strip};
use crate::html::{Row, Table};
use crate::text::{printable, significant};
use crate::validation::ORIGINAL;

pub(super) fn section(case: &Case) -> Markup {
    html! {
        @for sample in &case.samples {
            h3 { (sample.name) }
            dl {
                @for input in case.inputs.iter().filter(|input| input.sample == sample.name) { (file(input)) }
                @if let Some(length) = &sample.length { dt { "Amount that the system used" } dd { (length) } }
                dt { "How it was recorded or typed" }
                dd { @match &sample.condition {
                    Some(condition) if condition == ORIGINAL => "It is most like the background as that was supplied, \
                        and within the range that the system was tested on.",
                    Some(condition) => { "It is most like the condition called “" (printable(condition)) "”, and \
                        within the range that the system was tested on." },
                    None if !sample.measures.is_empty() => "The measures below are close enough to those of the \
                        background or the references for the system to give a ratio.",
                    None => "This was not measured, so the program would not notice if it differed from the \
                        background.",
                } }
            }
            @if !sample.measures.is_empty() {
                (Table::from_iter(sample.measures.iter().map(|measure| row(sample, measure))).html())
            }
        }
        @if case.samples.iter().any(|sample| !sample.measures.is_empty()) {
            p.small {
                "These measures describe how a sample was recorded or typed, and not who spoke. Each range holds the \
                 middle 90% of the background’s samples. The grey band draws the last range in its row."
                @if case.samples.iter().flat_map(|sample| &sample.measures).any(|own| own.in_condition.is_some()) {
                    " The system was also trained on altered versions of the background, and “Background, altered” is \
                     for the alteration that is most like this sample. That likeness does not show how the sample was \
                     really made."
                }
                @if case.inputs.iter().any(|input| input.coding.is_some()) {
                    " Hz measures frequency and dB measures level. A recording’s band is the range of frequencies \
                     that it carries. A file’s format does not show what the sound went through before it was saved."
                }
            }
        }
    }
}

fn file(input: &CaseInput) -> Markup {
    let chosen = [
        ("Channel", &input.channel),
        ("Tier", &input.tier),
        ("Speaker label", &input.speaker_label),
    ];
    html! {
        dt { "Exhibit number" } dd { @match &input.exhibit { Some(number) => b { (printable(number)) }, None => "____________" } }
        dt { "File" } dd { b { (printable(&input.file)) } ", " (input.bytes) " bytes" }
        @if let Some(coding) = &input.coding { dt { "Audio format and decoder" } dd { (coding) } }
        dt { "SHA-256" } dd { code { (input.sha256) } }
        @for (name, choice) in chosen {
            @if let Some(choice) = choice { dt { (name) } dd { (printable(choice)) } }
        }
        dt { "Parts of the file used" }
        dd { @match &input.stretches {
            Some(stretches) => { (Vec::from_iter(stretches.iter().map(stretch)).join(", ")) " s" },
            None if input.speaker_label.is_some() => "All of that speaker’s turns",
            None => "All",
        } }
        @if let Some(tokens) = input.tokens {
            dt { "Speech in the file" }
            dd {
                @if let Some(seconds) = input.net_speech_seconds { (format!("{seconds:.1}")) " s without pauses, in " }
                (tokens) " words or speech sounds"
            }
        }
    }
}

fn stretch(span: &Span) -> String {
    format!("{:.2}–{:.2}", span.start, span.end)
}

fn row(sample: &CaseSample, measure: &ConditionMeasure) -> Row {
    let mut row = Row::default()
        .words("Measure", &format!("{} ({})", measure.name, measure.unit))
        .number("Sample", &significant(measure.value))
        .number("Background", &range(measure.background));
    if sample.measures.iter().any(|own| own.in_condition.is_some()) {
        row = row.number("Background, altered", &range(measure.in_condition));
    }
    let of_role = |role| (sample.role == role).then_some(measure.value);
    let spread = measure.in_condition.or(measure.background);
    let strip = strip(of_role(Role::Known), of_role(Role::Questioned), spread);
    row.cell("", "strip", strip)
}
