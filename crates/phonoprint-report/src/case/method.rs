//! The part of a case report that says how its ratio was made.

use maud::{Markup, html};

use super::content::Case;
use crate::text::{distinct, printable};

/// What each kind of evidence measures, for a lay reader. A kind that is not listed is only named.
const GLOSSARY: [(&str, &str); 8] = [
    (
        "Voice",
        "the sound of the voice, as measured by a neural network that was trained to tell speakers apart",
    ),
    ("Sounds of phones", "how each vowel and consonant sounds"),
    (
        "N-grams",
        "how often particular speech sounds or words occur, alone and in short sequences",
    ),
    ("Durations", "how long each speech sound lasts"),
    (
        "Cepstra",
        "how the energy of the voice is spread over frequencies",
    ),
    (
        "MLLR transforms",
        "how a model of average speech must be adjusted to fit the speaker",
    ),
    ("Prosody", "the pitch, loudness and timing of syllables"),
    (
        "Outside vectors",
        "a list of numbers that another program computed from the speech",
    ),
];

/// The published names of the steps that a system's settings choose: a key, one of its values, and the name.
const TECHNIQUES: [(&str, &str, &str); 15] = [
    ("transforms", "nap", "nuisance attribute projection"),
    (
        "transforms",
        "wccn",
        "within-class covariance normalisation",
    ),
    ("transforms", "pca", "principal component analysis"),
    ("model", "cosine", "cosine similarity"),
    ("model", "svm", "a support vector machine"),
    (
        "model",
        "plda",
        "probabilistic linear discriminant analysis",
    ),
    (
        "model",
        "llr",
        "a likelihood-ratio model of n-gram frequencies",
    ),
    ("model", "tree", "a binary decision tree"),
    ("model", "gmm", "a Gaussian mixture model"),
    (
        "model",
        "pronunciation",
        "a conditional pronunciation model",
    ),
    (
        "model",
        "fusion",
        "a weighted sum of the scores of several systems",
    ),
    ("norm", "z", "Z-normalisation of the score"),
    ("norm", "t", "T-normalisation of the score"),
    ("norm", "s", "symmetric normalisation of the score"),
    (
        "norm",
        "adaptive-s",
        "adaptive symmetric normalisation of the score",
    ),
];

pub(super) fn section(case: &Case, has_references: bool) -> Markup {
    let kinds = case.evidence.iter().flat_map(|own| &own.kinds);
    let kinds = distinct(kinds.map(|kind| explained(&kind.name))).join("; ");
    let techniques = techniques(&case.settings).join(", followed by ");
    html! {
        ol {
            li {
                b { "Measuring. " } "The program turns each sample, separately, into a long list of numbers. They describe "
                (printable(&kinds)) ". The examiner does not pick which sounds or words are measured, and the same files \
                 and settings always give the same result."
            }
            li {
                b { "Scoring. " } "A statistical model gives a score for how alike the two lists are. It was trained \
                 beforehand on the background, in which it is known who spoke each sample."
                @if !techniques.is_empty() { " In technical terms, it uses " (techniques) "." }
            }
            li {
                b { "Turning the score into a ratio. " } "Some of the background’s speakers were set aside during training. \
                 Their samples were then compared, both with other samples of the same person and with those of other \
                 people. From those comparisons the program learned, by logistic regression, what ratio a score justifies. \
                 This step is called calibration. It allows for the amount of speech and, where that is measured, for how \
                 the samples were recorded or typed."
            }
            @if has_references {
                li {
                    b { "Allowing for the population. " } "People can sound alike merely because they share a language, an \
                     accent or a kind of recording. So each sample was also compared with every reference, and only the \
                     likeness beyond what those strangers show is counted. The ratio is also weakened if the references’ \
                     scores vary more, or much less, than the background’s."
                }
            }
            li {
                b { "Limiting. " } "A small number of other speakers cannot show that a very large or very small ratio is \
                 reliable, so the ratio is kept within the limits that section 3 gives."
            }
        }
        p {
            "The program refuses to give a ratio if it finds a sample unsuitable, for example because it is too short. \
             It cannot detect every unsuitable sample."
        }
    }
}

/// What a kind of evidence measures, followed by the name that the tables give it.
fn explained(kind: &str) -> String {
    match GLOSSARY.iter().find(|(name, _)| *name == kind) {
        Some((_, meaning)) => format!("{meaning} (“{kind}” in section 7)"),
        None => format!("what section 7 calls “{kind}”"),
    }
}

/// The names of the techniques that some `settings` choose, in the order in which they are applied.
fn techniques(settings: &str) -> Vec<&'static str> {
    let lines = settings.lines().take_while(|line| !line.starts_with('['));
    let pairs = Vec::from_iter(lines.filter_map(|line| line.split_once(" = ")));
    let mut names = Vec::new();
    for key in ["transforms", "model", "norm"] {
        let own = pairs.iter().filter(|(own, _)| *own == key);
        for value in own.flat_map(|(_, values)| values.split('"')) {
            let found = TECHNIQUES.iter().find(|own| (own.0, own.1) == (key, value));
            names.extend(found.map(|own| own.2));
        }
    }
    names
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_are_named_in_the_order_of_their_steps() {
        let settings = "model = \"cosine\"\nstream = \"s\"\ntransforms = [\"centre\", \"pca\", \"nap\"]\nnorm = \"none\"";
        assert_eq!(
            techniques(settings),
            [
                "principal component analysis",
                "nuisance attribute projection",
                "cosine similarity"
            ]
        );
    }
}
