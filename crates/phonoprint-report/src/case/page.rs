//! A case report as a page, for the screen and for print.

use maud::{Markup, html};

use super::content::{Case, Conclusion};
use super::{material, method, places, summary};
use crate::html::{Row, Table, caveats, document};
use crate::ratio::{SCALE, in_numbers, in_words, interval_in_words};
use crate::text::printable;

impl Case {
    /// A self-contained page with no scripts.
    pub fn html(&self, conclusion: &Conclusion) -> String {
        let title = match &self.title {
            Some(title) => format!("Speaker comparison: {}", printable(title)),
            None => "Speaker comparison".into(),
        };
        let [least, greatest] = conclusion.bounds;
        let within_bounds = |ends: [f64; 2]| ends.map(|end| end.clamp(least, greatest));
        let body = html! { .case {
            h2 { "Summary" }
            .summary { @for sentence in summary::sentences(self, conclusion) { p { (printable(&sentence)) } } }
            (caveats(&self.caveats))
            h2 { "1. Instructions" }
            (written(self.examiner.instructions.as_deref()))
            h2 { "2. The question, and who else could have spoken" }
            (self.propositions_html(conclusion.references.is_some()))
            h3 { "Where the other speakers came from, and how they were chosen" }
            (written(self.examiner.sources.as_deref()))
            h2 { "3. Result" }
            (self.result(conclusion))
            h2 { "4. Exhibits" }
            (material::section(self))
            h2 { "5. Method" }
            (method::section(self, conclusion.references.is_some()))
            h2 { "6. How often the method is wrong" }
            @match &self.validation {
                Some(validation) => (validation.html(conclusion.llr, conclusion.interval.map(within_bounds))),
                None => p { "No test comparisons were kept, so nothing here shows that the ratios are sound." },
            }
            h2 { "7. What the ratio was computed from" }
            @if let Some(evidence) = &self.evidence {
                @for note in &self.evidence_notes { p { (printable(note)) } }
                (evidence.html())
                (places::section(self, evidence))
            }
            h2 { "8. What is only described" }
            @match &self.described {
                Some(described) => {
                    p { b { "Nothing in this section went into the ratio." } " These are measures that a phonetician can check." }
                    (described.of_case())
                },
                None => p { "The samples are not recordings, so their pitch and formants cannot be measured." },
            }
            h2 { "9. The examiner’s own findings" }
            (written(self.examiner.findings.as_deref()))
            h2 { "10. Repeating this comparison" }
            dl {
                dt { "Program" } dd { (self.version) }
                dt { "System" } dd { (printable(&self.system)) pre { @for line in self.settings.lines() { (printable(line)) "\n" } } }
                dt { "SHA-256 of the trained system" } dd { code { (self.store_sha256) } }
                @if let Some(command) = &self.command { dt { "Command" } dd { code { (printable(command)) } } }
            }
            .signature { @for blank in ["Examiner", "Date", "Signature"] { span { (blank) } } }
        } };
        document(&title, body)
    }

    fn propositions_html(&self, has_references: bool) -> Markup {
        let propositions = &self.propositions;
        html! {
            dl {
                dt { "Same speaker" } dd { (printable(&propositions.same)) }
                dt { "Different speaker" } dd { (printable(&propositions.different)) }
                @if let Some(population) = &propositions.population {
                    dt { "Population, as the examiner states it" } dd { (printable(population)) }
                }
                dt { "Background, on which the system was fitted" } dd { (printable(&propositions.background)) }
            }
            p.small {
                "The program cannot check that the " (if has_references { "references" } else { "background’s speakers" }) " stand for the people who could have \
                 spoken, that their style of speech is the case’s, that neither speaker is among them, or that \
                 each sample is one person’s undisguised speech. The result holds only if they do."
            }
        }
    }

    fn result(&self, conclusion: &Conclusion) -> Markup {
        let &Conclusion {
            llr,
            interval,
            bounds,
            verbal,
            references,
        } = conclusion;
        let (speakers, they) = match references {
            Some(_) => ("the references and the background", "These references"),
            None => ("the background", "This background"),
        };
        let size = in_numbers(llr.abs());
        let (likelier, other) = if llr >= 0.0 {
            ("same", "different")
        } else {
            ("different", "same")
        };
        html! {
            .result {
                p.lead {
                    "Likelihood ratio " b { (in_numbers(llr)) }
                    @if let Some(verbal) = verbal { ": " (verbal) }
                }
                @if let Some(interval) = interval { p { "95% interval: " b { (interval_in_words(interval, bounds)) } } }
                p {
                    @if size == "1.0" {
                        "The system estimates that the findings are about as probable under either proposition."
                    } @else {
                        "The system estimates that the findings are about " (size) " times as probable under the "
                        (likelier) "-speaker proposition as under the " (other) "-speaker one."
                    }
                    " That is not the probability of either proposition, which also depends on all the other evidence."
                }
                @if let Some(references) = references {
                    p { "As a check, each reference was put in the place of either sample, and " (references.summary()) "." }
                }
                @if let Some([low, high]) = interval {
                    @if low < 0.0 && high > 0.0 {
                        p { b { "The interval includes 1: another background could have pointed the other way." } }
                    } @else if verbal.is_some() {
                        @let weaker = in_words(if llr > 0.0 { low } else { high });
                        @if Some(&*weaker) != verbal { p { "At the weaker end of the interval there is " (weaker) "." } }
                    }
                }
            }
            p {
                @if interval.is_some() {
                    "The interval shows how far the ratio would move if " (speakers) " were other speakers of the \
                     same population. It comes from resampling them. It leaves out a wrong choice of population, \
                     a condition that is unlike its simulation, the recogniser’s faults, and how other samples of \
                     these two speakers would differ. "
                }
                (they) " can test no ratio below " (in_numbers(bounds[0])) " or above " (in_numbers(bounds[1]))
                ", so none is reported beyond those limits (the empirical bounds of Vergeer and others, 2016). \
                 What lies past a limit is untested, and must not be reported as the strength of this evidence."
            }
            @if verbal.is_some() { (scale(llr)) }
            @if let Some(references) = references { (references.html()) }
        }
    }
}

/// The examiner's text, or room for it.
fn written(text: Option<&str>) -> Markup {
    html! { @match text {
        Some(text) => p.written { @for line in text.lines() { (printable(line)) "\n" } },
        None => { p.small { "For the examiner to complete." } .blank {} },
    } }
}

/// The verbal scale, with the case's step marked.
fn scale(llr: f64) -> Markup {
    let size = llr.abs().exp();
    let number = |value: f64| match value {
        1e6.. => format!("{} million", value / 1e6),
        1e3.. => format!("{},000", value / 1e3),
        _ => value.to_string(),
    };
    let steps = Vec::from_iter([(1.0, "none for either")].into_iter().chain(SCALE));
    let rows = steps.iter().enumerate().map(|(at, &(from, strength))| {
        let to = steps.get(at + 1).map(|&(to, _)| to);
        let is_cases = size >= from && to.is_none_or(|to| size < to);
        let range = match to {
            Some(to) => format!("{} to {}", number(from), number(to)),
            None => format!("{} or more", number(from)),
        };
        let row = if is_cases {
            Row::total()
        } else {
            Row::default()
        };
        row.words("Ratio, or its inverse", &range)
            .words("Support", strength)
    });
    html! { .short { (Table::from_iter(rows).html()) } }
}
