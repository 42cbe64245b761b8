//! From a file's raw text to token labels, the same way for every format.

use std::borrow::Cow;
use std::sync::Arc;

use htk_lattice::SymbolTable;
use rustc_hash::FxHashSet;
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::words::for_each_word;
use super::{Token, TranscriptOptions};
use crate::error::quote;
use crate::input::Input;
use crate::limits::MAX_TOKENS;
use crate::{Argument, Error, Result};

/// A label in Unicode NFC, as transcripts give them. Use it on labels that are compared with theirs.
pub fn normalise_label(label: &str) -> Cow<'_, str> {
    if label.is_ascii() || is_nfc(label) {
        Cow::Borrowed(label)
    } else {
        Cow::Owned(label.nfc().collect())
    }
}

/// Parses a symbol table, such as Kaldi's `phones.txt`, for lattices and transcripts alike.
///
/// It may be gzipped or in UTF-16. Bytes that are not UTF-8 become `\ooo`, as in a lattice.
pub fn parse_symbols(bytes: &[u8]) -> Result<SymbolTable> {
    SymbolTable::parse(&Input::new(bytes)?.unchecked_text()?).map_err(|fault| {
        let message = fault.kind().to_string();
        let (cause, remedy) = message
            .rsplit_once("; ")
            .unwrap_or((&message, "correct it"));
        match fault.line() {
            Some(line) => Error::new(cause, remedy).at_line(line),
            None => Error::new(cause, remedy),
        }
    })
}

/// The name of an integer label, which must be fit for a token.
fn symbol_name<'a>(symbols: &'a SymbolTable, label: &str) -> Result<&'a str> {
    let name = label.parse().ok().and_then(|id| symbols.get(id));
    let fault = match name.map(str::trim) {
        Some(name) if !name.is_empty() && !name.contains(char::is_whitespace) => return Ok(name),
        Some(_) => "has a name with white space in the symbol table",
        None => "is not an integer of the symbol table",
    };
    let cause = format!("the label {} {fault}", quote(label));
    Err(Error::new(cause, "give the table that the recogniser used").cured_by(Argument::Symbols))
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
                label = symbol_name(symbols, label)?;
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
