//! A case report as a page, for the screen and for print.

use maud::{Markup, html};

use super::content::{Case, Conclusion};
use super::{material, method, places, summary};
use crate::html::{Row, Table, caveats, document};
use crate::ratio::{NO_SUPPORT, SCALE, in_numbers, in_words, interval_in_words};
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
            (terms(conclusion.references.is_some()))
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
                None => p { "The system has no record of tests on other speakers, so nothing here shows how often it \
                    is wrong." },
            }
            h2 { "7. What the ratio was computed from" }
            @if let Some(evidence) = &self.evidence {
                p { "This section is for a specialist. It divides the system’s score among the things that were \
                    measured. A “phone” is a single speech sound, such as a vowel or a consonant." }
                @for note in &self.evidence_notes { p { (printable(note)) } }
                (evidence.html())
                (places::section(self, evidence))
            }
            h2 { "8. What is only described" }
            @match &self.described {
                Some(described) => {
                    p { b { "Nothing in this section went into the ratio." } " These are standard measures of speech, \
                        which a phonetician can check against the recordings. Lengths and frequency ranges are \
                        measured afresh here, so they can differ somewhat from those in section 4." }
                    (described.of_case())
                },
                None => p { "The samples are not recordings, so their pitch and formants cannot be measured." },
            }
            h2 { "9. The examiner’s own findings" }
            (written(self.examiner.findings.as_deref()))
            h2 { "10. Repeating this comparison" }
            dl {
                dt { "Program" } dd { (self.version) }
                dt { "System" } dd { "It is called “" (printable(&self.system)) "”, and section 5 describes it. The \
                    same comparison with " code { "--json" } " also prints its settings." }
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
                dt { "Background, on which the system was trained" } dd { (printable(&propositions.background)) }
            }
            p.small {
                "The result rests on four assumptions that the program cannot confirm. \
                 The " (if has_references { "references" } else { "background’s speakers" })
                " must be typical of the people who could have spoken. They must speak in the same style as in this \
                 case. Neither the known speaker nor the speaker in question may be among them. Each sample must be \
                 the undisguised speech of one person."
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
            Some(_) => (
                "the references and the background",
                "The references and the background have too few speakers",
            ),
            None => ("the background", "The background has too few speakers"),
        };
        let size = in_numbers(llr.abs());
        let (likelier, other) = if llr >= 0.0 {
            ("the same", "different")
        } else {
            ("different", "the same")
        };
        let tested = interval.map(|ends| ends.map(|end| end.clamp(bounds[0], bounds[1])));
        html! {
            .result {
                p.lead {
                    "Likelihood ratio " b { (in_numbers(llr)) }
                    @if let Some(verbal) = verbal { ": " (verbal) }
                }
                @if let Some(interval) = interval { p { "95% interval: " b { (interval_in_words(interval, bounds)) } } }
                p {
                    @if size == "1.0" {
                        "The system estimates that what it measured is about as likely if the speakers are the same \
                         as if they are different."
                    } @else {
                        "The system estimates that what it measured is about " (size) " times as likely if the \
                         speakers are "
                        (likelier) " as if they are " (other) "."
                    }
                    " That is not the probability that they are the same, which also depends on all the other evidence."
                }
                @if let Some(references) = references {
                    p { "As a check, each reference was compared with both samples, and " (references.summary()) "." }
                    @let rivals = references.0.iter().filter(|own| own.questioned_llr >= llr).count();
                    @if rivals > 0 && llr >= NO_SUPPORT.ln() {
                        p { b { (rivals) " of the " (references.0.len()) " references matched the questioned speech \
                            at least as well as the known speaker did." } }
                    }
                }
                @if let Some([low, high]) = tested {
                    @if low < 0.0 && high > 0.0 {
                        p { b { "The interval includes 1, so the result could have pointed the other way if different \
                            people had been used for comparison." } }
                    } @else if verbal.is_some() {
                        @let weaker = in_words(if llr > 0.0 { low } else { high });
                        @if Some(&*weaker) != verbal { p { "At the weaker end of the interval there is " (weaker) "." } }
                    }
                }
            }
            p {
                @if interval.is_some() {
                    "The 95% interval shows how far the ratio might move if " (speakers) " were replaced by other \
                     speakers from the same population. It is estimated by repeating the calculation on different \
                     selections of those speakers. It does not allow for choosing the wrong population, for recording \
                     conditions that differ from the simulated ones, for errors in recognising sounds or words, or \
                     for how other samples of these two speakers would differ. "
                }
                (they) " to test a ratio below " (in_numbers(bounds[0])) " or above " (in_numbers(bounds[1]))
                ", so the program never reports one beyond those limits"
                @if references.is_none() { " (they are the empirical bounds of Vergeer and others, 2016)" }
                ". A stronger figure would be untested, and must not be given as the strength of this evidence."
            }
            @if verbal.is_some() { (scale(llr)) }
            @if let Some(references) = references { (references.html()) }
        }
    }
}

/// The few terms that the rest of the page relies on.
fn terms(has_references: bool) -> Markup {
    html! {
        h3 { "Words used in this report" }
        dl {
            dt { "Known and questioned" }
            dd { "The known speech is by a person whose identity is accepted. The questioned speech is the speech \
                whose speaker is in question. Each recording or transcript of either is a sample." }
            dt { "Likelihood ratio, or ratio" }
            dd { "How many times as likely the measurements are if one person spoke both samples as if two people \
                did. A ratio above 1 supports the same speaker. A ratio below 1 is written as a fraction, such as \
                1/10, and supports different speakers." }
            dt { "System" } dd { "The statistical models that the program used to compare the samples." }
            dt { "Population" } dd { "The other people who could have spoken the questioned speech." }
            dt { "Background" } dd { "Speech by many other people, on which the system was trained and tested \
                beforehand." }
            @if has_references {
                dt { "References" } dd { "People who are not involved in the case, and were chosen to stand for its \
                    population." }
            }
            dt { "SHA-256" } dd { "A digital fingerprint of a file, with which anyone can check that they have the \
                same file." }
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
        row.words("Ratio, or the number under its fraction", &range)
            .words("Support", strength)
    });
    html! { .short { (Table::from_iter(rows).html()) } }
}
