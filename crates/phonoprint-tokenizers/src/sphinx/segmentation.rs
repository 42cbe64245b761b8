//! The decoder's best path: reading it, and cleaning it.

use std::collections::BTreeSet;

use phonoprint_corpus::Token;

use crate::SILENCE;

/// Parses a line of `-hypseg` output into its utterance's name and timed words.
///
/// The line is `NAME S n T n A n L n`, then `FRAME ACOUSTIC LANGUAGE WORD` for each word, then the
/// last word's last frame.
pub(super) fn parse(line: &str, frame_rate: f64) -> Option<(&str, Vec<Token>)> {
    let fields: Vec<&str> = line.split_ascii_whitespace().collect();
    let (last_frame, words) = fields.get(9..)?.split_last()?;
    let (words, []) = words.as_chunks::<4>() else {
        return None;
    };
    let mut tokens = Vec::new();
    let mut end = (last_frame.parse::<f64>().ok()? + 1.0) / frame_rate;
    for [frame, _, _, word] in words.iter().rev() {
        let start = frame.parse::<f64>().ok()? / frame_rate;
        tokens.push(Token::timed(word, start, end));
        end = start;
    }
    tokens.reverse();
    Some((fields[0], tokens))
}

/// Turns each run of fillers into one [`SILENCE`].
pub(super) fn phones(mut path: Vec<Token>, fillers: &BTreeSet<String>) -> Vec<Token> {
    for token in &mut path {
        if fillers.contains(&*token.label) {
            token.label = SILENCE.into();
        }
    }
    path.dedup_by(|later, earlier| {
        let one_pause = &*later.label == SILENCE && &*earlier.label == SILENCE;
        if one_pause {
            earlier.end = later.end;
        }
        one_pause
    });
    path
}

/// Drops fillers and the numbers of pronunciations.
pub(super) fn words(mut path: Vec<Token>, fillers: &BTreeSet<String>) -> Vec<Token> {
    for token in &mut path {
        token.label = base_word(&token.label).into();
    }
    path.retain(|token| !fillers.contains(&*token.label));
    path
}

/// `read` for `read(2)`.
pub(super) fn base_word(word: &str) -> &str {
    let unclosed = word.strip_suffix(')').unwrap_or_default();
    match unclosed.rsplit_once('(') {
        Some((base, _)) if !base.is_empty() => base,
        _ => word,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINE: &str =
        "7 S 0 T -9 A -8 L -1 0 -1 0 <s> 25 -1 0 [NOISE] 50 -1 -2 a(2) 75 -1 0 </s> 99\n";

    fn cleaned(clean: fn(Vec<Token>, &BTreeSet<String>) -> Vec<Token>) -> Vec<String> {
        let (name, path) = parse(LINE, 100.0).unwrap();
        assert_eq!(name, "7");
        let fillers = ["<s>", "</s>", "[NOISE]"].map(String::from).into();
        clean(path, &fillers)
            .iter()
            .map(|t| format!("{} {} {}", t.label, t.start.unwrap(), t.end.unwrap()))
            .collect()
    }

    #[test]
    fn fillers_become_one_silence_among_phones_and_vanish_among_words() {
        assert_eq!(
            cleaned(phones),
            ["SIL 0 0.5", "a(2) 0.5 0.75", "SIL 0.75 1"]
        );
        assert_eq!(cleaned(words), ["a 0.5 0.75"]);
    }

    #[test]
    fn no_path_is_not_a_broken_line() {
        assert_eq!(parse("3 S 0 T 0 A 0 L 0 398", 100.0), Some(("3", vec![])));
        assert_eq!(parse("3 S 0 T 0 A 0 L 0 0 -1 0", 100.0), None);
    }
}
