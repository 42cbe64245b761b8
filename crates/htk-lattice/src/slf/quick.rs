//! The lines that decoders write by the million, read in one pass over their bytes.
//!
//! Anything unusual or wrong is left untouched for the general reader in `body`.

use super::body::{Body, UNSCORED, UNSEEN};
use crate::Link;
use crate::input::Input;
use crate::number::{digits, short_decimal};

impl Body {
    /// Reads ordinary lines from the front of the bytes at hand.
    pub fn read_quickly(&mut self, input: &mut Input) {
        if self.header.base.is_some() {
            return;
        }
        let (bytes, mut at, mut line) = (input.buffered(), 0, input.line);
        loop {
            let mut cursor = Cursor { bytes, at };
            let read = match bytes.get(at) {
                Some(b'J') => self.quick_link(&mut cursor, line + 1),
                Some(b'I') => self.quick_node(&mut cursor),
                _ => None,
            };
            if read.is_none() {
                break;
            }
            at = cursor.at;
            line += 1;
        }
        input.consume(at);
        input.line = line;
    }

    #[inline(always)]
    fn quick_link(&mut self, cursor: &mut Cursor, line: usize) -> Option<()> {
        let id = cursor.id(b'J', self.link_seen.len())?;
        cursor.blanks()?;
        let source = cursor.id(b'S', self.times.len())? as u32;
        cursor.blanks()?;
        let target = cursor.id(b'E', self.times.len())? as u32;
        let mut link = Link {
            source,
            target,
            ..UNSCORED
        };
        loop {
            match cursor.next_field()? {
                b'\n' => break,
                b'a' => link.acoustic = cursor.decimal()?,
                b'l' => link.language = cursor.decimal()?,
                b'r' => link.pronunciation = cursor.decimal()?,
                b'W' => link.word = self.words.intern(cursor.text()?).ok()?,
                b'v' | b'p' | b'd' => _ = cursor.text()?,
                _ => return None,
            }
        }
        if std::mem::replace(&mut self.link_seen[id], true) {
            return None;
        }
        self.links.push(link);
        self.lines.push(line as u32);
        Some(())
    }

    #[inline(always)]
    fn quick_node(&mut self, cursor: &mut Cursor) -> Option<()> {
        let id = cursor
            .id(b'I', self.times.len())
            .filter(|&id| self.node_words[id] == UNSEEN)?;
        let (mut time, mut word) = (f64::NAN, 0);
        loop {
            match cursor.next_field()? {
                b'\n' => break,
                b't' => time = cursor.decimal()?,
                b'W' => word = self.words.intern(cursor.text()?).ok()?,
                b'v' => _ = cursor.text()?,
                _ => return None,
            }
        }
        (self.times[id], self.node_words[id]) = (time, word);
        self.node_lines += 1;
        Some(())
    }
}

struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    /// A field called `name` that holds a number below `count`.
    #[inline(always)]
    fn id(&mut self, name: u8, count: usize) -> Option<usize> {
        if *self.bytes.get(self.at..)?.first_chunk()? != [name, b'='] {
            return None;
        }
        let (value, end) = digits(self.bytes, self.at + 2, 0);
        let valid = (1..=9).contains(&(end - self.at - 2)) && value < count as u64;
        self.at = end;
        valid.then_some(value as usize)
    }

    /// One or more blanks.
    #[inline(always)]
    fn blanks(&mut self) -> Option<()> {
        let first = self.at;
        while matches!(self.bytes.get(self.at), Some(b' ' | b'\t')) {
            self.at += 1;
        }
        (self.at > first).then_some(())
    }

    /// Moves to the next value and gives its one-letter name, or past the line and gives `\n`.
    #[inline(always)]
    fn next_field(&mut self) -> Option<u8> {
        let separated = self.blanks().is_some();
        let (name, length) = match *self.bytes.get(self.at..)? {
            [b'\n', ..] => (b'\n', 1),
            [name, b'=', ..] if separated => (name, 2),
            [b'\r', b'\n', ..] => (b'\n', 2),
            _ => return None,
        };
        self.at += length;
        Some(name)
    }

    #[inline(always)]
    fn decimal(&mut self) -> Option<f64> {
        let (value, end) = short_decimal(self.bytes, self.at)?;
        self.at = end;
        Some(value)
    }

    /// A whole value with no quotes or escapes.
    #[inline(always)]
    fn text(&mut self) -> Option<&'a [u8]> {
        let rest = self.bytes.get(self.at..)?;
        let length = rest
            .iter()
            .position(|&byte| byte <= b' ' || byte == b'\\')?;
        self.at += length;
        let plain =
            length > 0 && !matches!(rest[0], b'"' | b'\'') && rest[length].is_ascii_whitespace();
        plain.then_some(&rest[..length])
    }
}
