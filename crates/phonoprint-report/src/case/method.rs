//! The part of a case report that says how its ratio was made.

use maud::{Markup, html};

use super::content::Case;
use crate::text::{distinct, printable};

pub(super) fn section(case: &Case, has_references: bool) -> Markup {
    let kinds = case.evidence.iter().flat_map(|own| &own.kinds);
    let kinds = distinct(kinds.map(|kind| kind.name.to_lowercase())).join(", ");
    html! {
        ol {
            li {
                b { "Measuring. " } "Each sample is turned into many numbers by itself. The kinds of evidence are: " (printable(&kinds))
                ". Nobody chooses what to measure in this case, and the same files always give the same result."
            }
            li {
                b { "Scoring. " } "A model gives a score for how alike the two samples’ numbers are. It was fitted beforehand on the "
                i { "background" } ", which is speech by other people whose identities are known."
            }
            li {
                b { "Calibrating. " } "Some of the background’s speakers were held out, and compared with themselves and with each other. A logistic \
                 regression learned from those comparisons what a score is worth, given the amount of speech and any measures of how the samples were recorded or typed."
            }
            @if has_references {
                li {
                    b { "Allowing for the population. " } "The " i { "references" } " are other people who were chosen to be like this case. Each sample \
                     was compared with each of them. What the samples score with any such stranger is taken off, and the ratio is weakened if the references’ scores \
                     vary more, or much less, than the background’s."
                }
            }
            li { b { "Limiting. " } "The ratio is held within what the comparisons of other people can test." }
        }
        p { "The program gives no ratio for a sample that it can tell is unfit, such as one that is too short. It cannot tell every such sample." }
    }
}
