//! Pronunciations for the words of a transcript.

use std::collections::HashMap;
use std::path::Path;

use super::segmentation::base_word;
use crate::Error;
use crate::error::read_model_file;

/// A word's pronunciations, each a string of phones separated by spaces.
pub(super) type Pronunciations<'a> = &'a [String];

/// Pronunciations by word in lower case.
#[derive(Default)]
pub(super) struct Lexicon(HashMap<String, Vec<String>>);

impl Lexicon {
    /// Adds a dictionary of lines `WORD PHONE PHONE …` over the given phones.
    pub(super) fn add_file(&mut self, path: &Path, phones: &[String]) -> Result<(), Error> {
        let text = String::from_utf8(read_model_file(path)?)
            .map_err(|_| Error::model(path, "is not UTF-8 text; save it as UTF-8"))?;
        self.add(&text, phones)
            .map_err(|reason| Error::model(path, reason))
    }

    pub(super) fn add(&mut self, text: &str, phones: &[String]) -> Result<(), String> {
        for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
            let fields: Vec<&str> = line.split_whitespace().collect();
            let [word, spoken @ ..] = &fields[..] else {
                continue;
            };
            if word.starts_with("##") || word.starts_with(";;") {
                continue;
            }
            let is_phone = |name: &&str| *name == "SIL" || phones.iter().any(|phone| phone == name);
            if spoken.is_empty() || !spoken.iter().all(is_phone) {
                return Err(format!(
                    "line {}: `{}` must be a word and then phones of the acoustic model, which are {}",
                    index + 1,
                    line.trim().escape_debug(),
                    phones.join(" ")
                ));
            }
            let mut spoken = spoken.to_vec();
            spoken.retain(|phone| *phone != "SIL");
            let spoken = spoken.join(" ");
            let known = self.0.entry(fold(base_word(word))).or_default();
            if !spoken.is_empty() && !known.contains(&spoken) {
                known.push(spoken);
            }
        }
        Ok(())
    }

    /// The pronunciations of each word of a text, or else the words that have none.
    ///
    /// Letter case, punctuation and marks such as `[laughter]` or `<unk>` are ignored, and a
    /// compound that is not listed is taken part by part.
    pub(super) fn pronounce(&self, text: &str) -> Result<Vec<Pronunciations<'_>>, Vec<String>> {
        let mut spoken = Vec::new();
        let mut unknown = Vec::new();
        for word in text.split_whitespace().map(fold) {
            let bare = word.trim_matches(is_punctuation);
            // A full stop after a word ends a sentence, though the dictionary may have `a.` too.
            if let Some(found) = self.get(bare).or_else(|| self.get(&word)) {
                spoken.push(found);
                continue;
            }
            let mark = word.trim_end_matches(['.', ',']);
            if mark.starts_with(['[', '<']) && mark.ends_with([']', '>']) {
                continue;
            }
            for part in bare.split(['-', '–', '—', '/', ',', '…']) {
                let part = part.trim_matches(is_punctuation);
                match self.get(part) {
                    Some(found) => spoken.push(found),
                    None if part.is_empty() || unknown.iter().any(|seen| seen == part) => {}
                    None => unknown.push(part.to_owned()),
                }
            }
        }
        if unknown.is_empty() {
            Ok(spoken)
        } else {
            Err(unknown)
        }
    }

    /// The pronunciations of a word exactly as the dictionary spells it, but for letter case.
    pub(super) fn get(&self, word: &str) -> Option<Pronunciations<'_>> {
        let found = self.0.get(&fold(word))?;
        (!found.is_empty()).then_some(found)
    }
}

fn fold(word: &str) -> String {
    word.to_lowercase().replace('’', "'")
}

/// Marks that are not spoken. Signs that are, such as `%` and `&`, stay and count as unknown.
fn is_punctuation(mark: char) -> bool {
    ".,;:!?¿¡'\"‘“”„«»()-–—…*_\u{feff}".contains(mark)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lexicon(text: &str) -> Result<Lexicon, String> {
        let mut lexicon = Lexicon::default();
        lexicon.add(text, &["A", "B"].map(String::from))?;
        Ok(lexicon)
    }

    #[test]
    fn prose_is_matched_to_the_dictionary() {
        let lexicon = lexicon("\u{feff}AB A B\r\n\r\nab(2)\tA\r\n;; note\nb's B B\n").unwrap();
        let spoken = lexicon.pronounce("“Ab,” [noise] B’s — ab-b's.").unwrap();
        let spoken: Vec<String> = spoken.iter().map(|word| word.join("|")).collect();
        assert_eq!(spoken, ["A B|A", "B B", "A B|A", "B B"]);
        assert_eq!(
            lexicon.pronounce("ab 42 zz-ab & ZZ").unwrap_err(),
            ["42", "zz", "&"]
        );
    }

    #[test]
    fn a_foreign_phone_is_reported_with_its_line() {
        let reason = lexicon("a A\nb B1\n").err().unwrap();
        assert!(reason.starts_with("line 2: `b B1`"));
    }
}
