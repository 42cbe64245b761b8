//! The ways in which transcribers of English differ.

use std::sync::Arc;

use phonoprint_corpus::Token;
use score_fusion::Measures;
use serde::Serialize;

/// What stands for any number, whether it was typed in digits or in words.
const NUMBER: &str = "<number>";
/// A text is English if at least one word in this many is one of these.
const ENGLISH_WORDS: [&str; 6] = ["the", "and", "you", "that", "it", "yeah"];
const ENGLISH_ONE_IN: usize = 40;
const NUMBER_WORDS: &str = "zero two three four five six seven eight nine ten eleven twelve thirteen \
    fourteen fifteen sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty \
    ninety hundred thousand million billion";
/// What has several spellings, and the one that is kept.
const SPELLINGS: &[(&str, &str)] = &[
    ("1", "one"),
    ("er", "uh"),
    ("uhh", "uh"),
    ("erm", "um"),
    ("uhm", "um"),
    ("umm", "um"),
    ("uhhuh", "uh huh"),
    ("mhm", "uh huh"),
    ("mmhmm", "uh huh"),
    ("ok", "okay"),
    ("alright", "all right"),
    ("gonna", "going to"),
    ("wanna", "want to"),
    ("gotta", "got to"),
    ("kinda", "kind of"),
    ("sorta", "sort of"),
    ("cos", "because"),
    ("cuz", "because"),
    ("cannot", "can not"),
];
/// The sounds that a typist leaves out, in any of their spellings.
pub const FILLERS: [&str; 8] = ["uh", "um", "huh", "uh-huh", "er", "erm", "uhm", "mm-hmm"];
/// Words that recur because one reply follows another, which a typist keeps.
const REPLIES: [&str; 6] = ["yeah", "yes", "no", "right", "okay", "oh"];
/// The contractions that are spelled out as wholes, and then the endings that are.
const CONTRACTIONS: &[(&str, &str)] = &[
    ("can't", "can not"),
    ("won't", "will not"),
    ("let's", "let us"),
    ("it's", "it is"),
    ("that's", "that is"),
    ("there's", "there is"),
    ("he's", "he is"),
    ("she's", "she is"),
    ("what's", "what is"),
];
const ENDINGS: &[(&str, &str)] = &[
    ("n't", "not"),
    ("'m", "am"),
    ("'re", "are"),
    ("'ve", "have"),
    ("'ll", "will"),
    ("'d", "would"),
];
/// Common contractions that are no other word once their apostrophe has gone.
const TELLING_CONTRACTIONS: [&str; 12] = [
    "dont", "im", "thats", "ive", "didnt", "cant", "youre", "theyre", "theres", "doesnt", "wasnt",
    "havent",
];

/// A way of typing that differs from a verbatim transcript's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub(crate) struct Style {
    pub name: &'static str,
    /// Whether fillers and repeated words are left out.
    tidies: bool,
    /// Whether contractions are spelled out.
    expands: bool,
}

impl Style {
    pub const ALL: [Self; 3] = [
        Self {
            name: "tidied",
            tidies: true,
            expands: false,
        },
        Self {
            name: "expanded",
            tidies: false,
            expands: true,
        },
        Self {
            name: "edited",
            tidies: true,
            expands: true,
        },
    ];

    /// In another language, only repeats can be told.
    pub fn apply(self, mut words: Vec<Token>, is_english: bool) -> Vec<Token> {
        if self.tidies {
            words.retain(|word| !is_english || !FILLERS.contains(&&*word.label));
            words.dedup_by(|word, before| {
                word.label == before.label && !REPLIES.contains(&&*word.label)
            });
        }
        if self.expands && is_english {
            replaced(&words, expanded)
        } else {
            words
        }
    }
}

pub(crate) fn is_language_of(words: &[Token]) -> bool {
    let telling = words
        .iter()
        .filter(|word| ENGLISH_WORDS.contains(&&*word.label));
    telling.count() * ENGLISH_ONE_IN >= words.len()
}

/// The words with one spelling for each, and [`NUMBER`] for each run of numbers.
pub(crate) fn in_plain_spelling(words: &[Token]) -> Vec<Token> {
    let mut plain = replaced(words, |word| {
        let is_number = word.bytes().all(|byte| byte.is_ascii_digit())
            || NUMBER_WORDS.split(' ').any(|number| number == word);
        look_up(SPELLINGS, word).or(is_number.then(|| NUMBER.into()))
    });
    // By itself, "one" is seldom a number that anyone would type in digits.
    plain.dedup_by(|word, before| {
        let pair = [&*before.label, &*word.label];
        let is_one_number =
            pair.contains(&NUMBER) && pair.iter().all(|word| [NUMBER, "one"].contains(word));
        if is_one_number {
            (before.label, before.end) = (NUMBER.into(), word.end);
        }
        is_one_number
    });
    plain
}

/// The measures of style: for fillers, repeats and contractions, 100 times the root of their share of
/// the words, which varies about as much whatever the share.
pub(crate) fn measure_style(words: &[Token]) -> Measures {
    let among = |list: &[&str]| {
        words
            .iter()
            .filter(|word| list.contains(&&*word.label))
            .count()
    };
    let repeats = words
        .windows(2)
        .filter(|pair| pair[0].label == pair[1].label);
    let amount = words.len() as f64;
    let counts = [
        among(&["uh", "um"]),
        repeats.count(),
        among(&TELLING_CONTRACTIONS),
    ];
    Measures {
        amount,
        values: counts
            .map(|count| 100.0 * (count as f64 / amount.max(1.0)).sqrt())
            .into(),
    }
}

/// The share of the words that a measure of style stands for.
pub(crate) fn share_of(measure: f64) -> f64 {
    (measure / 100.0).powi(2)
}

/// The same stretch of speech under another label.
pub(crate) fn relabelled(word: &Token, label: &str) -> Token {
    Token {
        label: if *word.label == *label {
            word.label.clone()
        } else {
            Arc::from(label)
        },
        start: word.start,
        end: word.end,
    }
}

fn expanded(word: &str) -> Option<String> {
    let by_ending =
        |(ending, whole): &(&str, &str)| Some(format!("{} {whole}", word.strip_suffix(ending)?));
    look_up(CONTRACTIONS, word).or_else(|| ENDINGS.iter().find_map(by_ending))
}

fn look_up(table: &[(&str, &str)], word: &str) -> Option<String> {
    table
        .iter()
        .find(|(known, _)| *known == word)
        .map(|&(_, words)| words.into())
}

/// Each word, or the words that `replacement` has for it.
fn replaced(words: &[Token], replacement: impl Fn(&str) -> Option<String>) -> Vec<Token> {
    let mut all = Vec::with_capacity(words.len());
    for word in words {
        match replacement(&word.label) {
            Some(text) => all.extend(text.split_whitespace().map(|part| relabelled(word, part))),
            None => all.push(word.clone()),
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn retyped(text: &str, change: impl Fn(Vec<Token>) -> Vec<Token>) -> String {
        let word = |label: &str| Token {
            label: label.into(),
            start: None,
            end: None,
        };
        let words = change(text.split(' ').map(word).collect());
        Vec::from_iter(words.iter().map(|word| &*word.label)).join(" ")
    }

    #[test]
    fn numbers_and_house_spellings_come_out_alike() {
        for text in [
            "erm ok one of the twenty one is gonna",
            "um okay 1 of the 21 is going to",
        ] {
            assert_eq!(
                retyped(text, |words| in_plain_spelling(&words)),
                "um okay one of the <number> is going to"
            );
        }
    }

    #[test]
    fn each_style_retypes_its_own_part() {
        let typed = Style::ALL.map(|style| {
            retyped("i uh i don't think it's ann's", |words| {
                style.apply(words, true)
            })
        });
        assert_eq!(
            typed,
            [
                "i don't think it's ann's",
                "i uh i do not think it is ann's",
                "i do not think it is ann's"
            ]
        );
    }
}
