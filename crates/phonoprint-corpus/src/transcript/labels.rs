//! From a file's raw text to token labels, the same way for every format.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::words::for_each_word;
use super::{Token, TranscriptOptions};
use crate::error::quote;
use crate::input::{filled_lines, with_file};
use crate::limits::MAX_TOKENS;
use crate::{Error, Result, decode_text};

/// A label in Unicode NFC, as transcripts give them. Use it on labels that are compared with theirs.
pub fn normalise_label(label: &str) -> Cow<'_, str> {
    if label.is_ascii() || is_nfc(label) {
        Cow::Borrowed(label)
    } else {
        Cow::Owned(label.nfc().collect())
    }
}

/// Names for integer labels, as in Kaldi's `phones.txt` and `words.txt`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct SymbolTable(FxHashMap<u64, String>);

impl SymbolTable {
    /// The name of an integer label.
    pub fn get(&self, id: u64) -> Option<&str> {
        self.0.get(&id).map(String::as_str)
    }
}

/// Reads a symbol table from a file.
pub fn read_symbol_table(path: &Path) -> Result<SymbolTable> {
    with_file(path, |input| symbols_from_text(&input.text()?))
}

/// Parses lines of `name integer`.
pub fn parse_symbol_table(bytes: &[u8]) -> Result<SymbolTable> {
    symbols_from_text(&decode_text(bytes)?)
}

fn symbols_from_text(text: &str) -> Result<SymbolTable> {
    let mut names = FxHashMap::default();
    for (number, line) in filled_lines(text) {
        let entry = line
            .split_once(char::is_whitespace)
            .and_then(|(name, id)| Some((name, id.trim().parse::<u64>().ok()?)));
        let Some((name, id)) = entry else {
            return Err(Error::new(
                format!("{} is not a symbol", quote(line)),
                "write a name, a space and an integer",
            )
            .at_line(number));
        };
        if let Some(other) = names
            .insert(id, name.to_owned())
            .filter(|other| other != name)
        {
            let cause = format!("{id} stands for both {} and {}", quote(&other), quote(name));
            return Err(Error::new(cause, "delete one line").at_line(number));
        }
    }
    Ok(SymbolTable(names))
}

/// Applies the options to raw text and shares the memory of equal labels.
pub(super) struct Labeller<'a> {
    pub options: &'a TranscriptOptions,
    seen: FxHashSet<Arc<str>>,
    count: usize,
}

impl<'a> Labeller<'a> {
    pub fn new(options: &'a TranscriptOptions) -> Self {
        Self {
            options,
            seen: FxHashSet::default(),
            count: 0,
        }
    }

    /// Appends the tokens of `text`, which may be none or several, each with the given times.
    pub fn push(
        &mut self,
        tokens: &mut Vec<Token>,
        text: &str,
        start: Option<f64>,
        end: Option<f64>,
    ) -> Result<()> {
        if let Some((start, end)) = start
            .zip(end)
            .filter(|(start, end)| end < start || !end.is_finite())
        {
            return Err(Error::new(
                format!("{} starts at {start} s and ends at {end} s", quote(text)),
                "correct its times",
            ));
        }
        let options = self.options;
        for mut label in text
            .split(|c: char| c.is_whitespace() || c == '\u{feff}')
            .filter(|label| !label.is_empty())
        {
            if let Some(symbols) = &options.symbols {
                label = label
                    .parse()
                    .ok()
                    .and_then(|id| symbols.get(id))
                    .ok_or_else(|| {
                        Error::new(
                            format!(
                                "the label {} is not an integer of the symbol table",
                                quote(label)
                            ),
                            "give the table that the recogniser used",
                        )
                    })?;
            }
            if options.centre_phones {
                label = centre(label);
            }
            if options.words && !(start.is_some() && is_marker(label)) {
                for_each_word(label, &mut |word| self.add(tokens, word, start, end));
            } else {
                self.add(tokens, &normalise_label(label), start, end);
            }
            if self.count > MAX_TOKENS {
                return Err(Error::over_limit("tokens", MAX_TOKENS, "split the file"));
            }
        }
        Ok(())
    }

    fn add(&mut self, tokens: &mut Vec<Token>, label: &str, start: Option<f64>, end: Option<f64>) {
        self.count += 1;
        if self.count <= MAX_TOKENS {
            tokens.push(Token {
                label: self.intern(label),
                start,
                end,
            });
        }
    }

    fn intern(&mut self, label: &str) -> Arc<str> {
        if let Some(known) = self.seen.get(label) {
            return Arc::clone(known);
        }
        let label = Arc::from(label);
        self.seen.insert(Arc::clone(&label));
        label
    }
}

/// A recogniser's `<sil>`, `[noise]` or `!NULL`, which is not a word with punctuation round it.
fn is_marker(label: &str) -> bool {
    let between = |open, close| label.starts_with(open) && label.ends_with(close);
    between('<', '>')
        || between('[', ']')
        || label
            .strip_prefix('!')
            .is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn centre(label: &str) -> &str {
    fn both_filled<'a>(parts: &(&'a str, &'a str)) -> bool {
        !parts.0.is_empty() && !parts.1.is_empty()
    }
    if matches!(label, "SENT-START" | "SENT-END") {
        return label;
    }
    let label = label
        .split_once('-')
        .filter(both_filled)
        .map_or(label, |(_, rest)| rest);
    label
        .split_once('+')
        .filter(both_filled)
        .filter(|(_, right)| !right.ends_with('+'))
        .map_or(label, |(centre, _)| centre)
}
