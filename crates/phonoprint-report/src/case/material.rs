//! The part of a case report that says what was compared.

use maud::{Markup, html};
use phonoprint_corpus::Span;

use super::content::{Case, CaseInput, CaseSample, ConditionMeasure, Role};
use crate::evidence::{range, strip};
use crate::html::{Row, Table};
use crate::text::{printable, significant};

pub(super) fn section(case: &Case) -> Markup {
    html! {
        @for sample in &case.samples {
            h3 { (sample.name) }
            dl {
                @for input in case.inputs.iter().filter(|input| input.sample == sample.name) { (file(input)) }
                @if let Some(length) = &sample.length { dt { "Length, as the system counts it" } dd { (length) } }
                dt { "Condition" }
                dd { @match &sample.condition {
                    Some(condition) => { "Nearest to the condition “" (printable(condition)) "”, and within what the system was tested on" },
                    None if !sample.measures.is_empty() => "Within what the system or its references cover",
                    None => "Not measured. It may differ from the background’s unseen.",
                } }
            }
            @if !sample.measures.is_empty() {
                (Table::from_iter(sample.measures.iter().map(|measure| row(sample, measure))).html())
            }
        }
        @if case.samples.iter().any(|sample| !sample.measures.is_empty()) {
            p.small {
                "Ranges hold the middle 90% of the background’s samples: as they are, and after the simulated alteration that is \
                 most like this sample. The grey band is the last of those. That likeness is no finding on how the sample was made, and a \
                 file’s codec does not show what the sound went through before it."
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
        @if let Some(coding) = &input.coding { dt { "Coding" } dd { (coding) } }
        dt { "SHA-256" } dd { code { (input.sha256) } }
        @for (name, choice) in chosen {
            @if let Some(choice) = choice { dt { (name) } dd { (printable(choice)) } }
        }
        dt { "Stretches used" }
        dd { @match &input.stretches {
            Some(stretches) => { (Vec::from_iter(stretches.iter().map(stretch)).join(", ")) " s" },
            None if input.speaker_label.is_some() => "All of that speaker’s",
            None => "All",
        } }
        @if let Some(tokens) = input.tokens {
            dt { "Net speech" }
            dd {
                @if let Some(seconds) = input.net_speech_seconds { (format!("{seconds:.1}")) " s without pauses, in " }
                (tokens) " words or phones as they were read"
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
