//! From a file's raw text to token labels, the same way for every format.

use std::sync::Arc;

use htk_lattice::SymbolTable;
use rustc_hash::FxHashSet;

use super::tiers::TierChoice;
use super::token::{Token, is_marker};
use super::words::{for_each_word, normalise_label};
use crate::error::{SPLIT, check_limit, quote};
use crate::input::Input;
use crate::limits::MAX_TOKENS;
use crate::{Argument, Error, Result};

/// Parses a symbol table, such as Kaldi's `phones.txt`, for lattices and transcripts alike.
///
/// It may be gzipped or in UTF-16. Bytes that are not UTF-8 become `\ooo`, as in a lattice.
pub fn parse_symbols(bytes: &[u8]) -> Result<SymbolTable> {
    SymbolTable::parse(&Input::new(bytes)?.unchecked_text()?).map_err(|fault| {
        let message = fault.kind().to_string();
        let parts = message.rsplit_once("; ");
        let (cause, remedy) = parts.unwrap_or((&message, "correct it"));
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
#[derive(Default)]
pub(super) struct Labeller<'a> {
    pub tier: TierChoice<'a>,
    /// Whether the user stated the format, and so vouches for text that names no speakers.
    pub is_format_stated: bool,
    pub words: bool,
    pub centre_phones: bool,
    pub symbols: Option<&'a SymbolTable>,
    pub seen: FxHashSet<Arc<str>>,
    pub count: usize,
    /// What a reader left out, for the user to know.
    pub notes: Vec<String>,
}

impl<'a> Labeller<'a> {
    /// The choice of tier, for a reader that honours it. A name that no reader takes is an error.
    pub fn take_tier(&mut self) -> TierChoice<'a> {
        std::mem::take(&mut self.tier)
    }

    /// Appends the tokens of `text`, which may be none or several, each with the given times.
    pub fn push(
        &mut self,
        tokens: &mut Vec<Token>,
        text: &str,
        start: Option<f64>,
        end: Option<f64>,
    ) -> Result<()> {
        if let (Some(start), Some(end)) = (start, end)
            && (end < start || !end.is_finite())
        {
            let cause = format!("{} starts at {start} s and ends at {end} s", quote(text));
            return Err(Error::new(cause, "correct its times"));
        }
        let labels = text.split(|c: char| c.is_whitespace() || c == '\u{feff}');
        for mut label in labels.filter(|label| !label.is_empty()) {
            if let Some(symbols) = self.symbols {
                label = symbol_name(symbols, label)?;
            }
            if self.centre_phones {
                label = centre(label);
            }
            if self.words && !(start.is_some() && is_marker(label)) {
                for_each_word(label, &mut |word| self.add(tokens, word, start, end));
            } else {
                self.add(tokens, &normalise_label(label), start, end);
            }
            check_limit(self.count, MAX_TOKENS, "tokens", SPLIT)?;
        }
        Ok(())
    }

    fn add(&mut self, tokens: &mut Vec<Token>, label: &str, start: Option<f64>, end: Option<f64>) {
        self.count += 1;
        if self.count <= MAX_TOKENS {
            let label = self.intern(label);
            tokens.push(Token { label, start, end });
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

/// The `c` of `l-c+r`, where either context may be absent.
fn centre(label: &str) -> &str {
    let without_left = match label.split_once('-') {
        Some(("SENT", "START" | "END")) => return label,
        Some((left, rest)) if !left.is_empty() && !rest.is_empty() => rest,
        _ => label,
    };
    match without_left.split_once('+') {
        Some(("", _) | (_, "")) | None => without_left,
        // A noise such as `a++um++` has no right context.
        Some((_, right)) if right.ends_with('+') => without_left,
        Some((centre, _)) => centre,
    }
}
