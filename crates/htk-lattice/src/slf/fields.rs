//! The `name=value` fields of one line, with HTK's quotes and escapes.

use std::borrow::Cow;

use crate::error::{Error, Result};
use crate::number::expected;

pub(super) struct Fields<'a> {
    rest: &'a [u8],
    /// The writer is known to use neither quotes nor escapes.
    raw: bool,
}

impl<'a> Fields<'a> {
    pub fn new(line: &'a [u8], raw: bool) -> Self {
        Self { rest: line, raw }
    }

    fn value(&mut self, text: &'a [u8]) -> Cow<'a, [u8]> {
        let (value, end) = match (self.raw, closing_quote(text)) {
            (false, Some(close)) => (&text[1..close], close + 1),
            _ => {
                let end = find(text, !self.raw, |at| text[at].is_ascii_whitespace())
                    .unwrap_or(text.len());
                (&text[..end], end)
            }
        };
        self.rest = &text[end..];
        if self.raw || !value.contains(&b'\\') {
            Cow::Borrowed(value)
        } else {
            Cow::Owned(unescape(value))
        }
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = Result<(&'a [u8], Cow<'a, [u8]>)>;

    fn next(&mut self) -> Option<Self::Item> {
        let text = std::mem::take(&mut self.rest).trim_ascii_start();
        if *text.first()? == b'#' {
            return None;
        }
        let end = text
            .iter()
            .position(|&byte| !byte.is_ascii_alphanumeric() && !b"_-".contains(&byte));
        Some(match text.split_at(end.unwrap_or(text.len())) {
            (name @ [_, ..], [b'=', value @ ..]) => Ok((name, self.value(value))),
            ([_], [b'~', ..]) => Err(Error::malformed(
                "this is binary SLF, which is not read; write the lattice as text",
            )),
            _ => Err(expected("a name=value field", text)),
        })
    }
}

/// The first position that `wanted` accepts, passing over escaped bytes if there are `escapes`.
fn find(text: &[u8], escapes: bool, wanted: impl Fn(usize) -> bool) -> Option<usize> {
    let mut at = 0;
    while at < text.len() {
        if wanted(at) {
            return Some(at);
        }
        at += if escapes && text[at] == b'\\' { 2 } else { 1 };
    }
    None
}

/// Many writers leave words such as `'em` bare, so a quote counts only if its match ends a field.
fn closing_quote(text: &[u8]) -> Option<usize> {
    let quote = text.first().filter(|byte| matches!(byte, b'"' | b'\''))?;
    let close = find(text, true, |at| at > 0 && text[at] == *quote)?;
    (close > 1 && text.get(close + 1).is_none_or(u8::is_ascii_whitespace)).then_some(close)
}

fn unescape(mut text: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    loop {
        let (byte, rest) = match text {
            [] => return bytes,
            [
                b'\\',
                a @ b'0'..=b'3',
                b @ b'0'..=b'7',
                c @ b'0'..=b'7',
                rest @ ..,
            ] => ((a - b'0') << 6 | (b - b'0') << 3 | (c - b'0'), rest),
            [b'\\', byte, rest @ ..] | [byte, rest @ ..] => (*byte, rest),
        };
        bytes.push(byte);
        text = rest;
    }
}
