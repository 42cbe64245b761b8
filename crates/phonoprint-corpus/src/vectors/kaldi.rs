//! Kaldi text archives: `key [ 1 2 3 ]`, with a matrix's rows on lines of their own.

use super::{Keys, TextReader, Vectors, parse_value};
use crate::error::quote;
use crate::{Error, Result};

pub(super) fn recognise(line: &str) -> bool {
    line.split_whitespace()
        .take(2)
        .any(|word| word.starts_with('['))
}

#[derive(Default)]
pub(super) struct Reader {
    keys: Keys,
    values: Vec<f32>,
    dimensions: Option<usize>,
    /// The line of the bracket that is open, and how many values came before it.
    open: Option<(usize, usize)>,
}

impl TextReader for Reader {
    fn add_line(&mut self, number: usize, mut line: &str) -> Result<()> {
        if self.open.is_none() {
            let (key, rest) = match line.split_once(char::is_whitespace) {
                Some((key, rest)) if rest.trim_start().starts_with('[') => {
                    (Some(key), rest.trim_start())
                }
                _ => (None, line),
            };
            line = rest.strip_prefix('[').ok_or_else(|| {
                Error::new(
                    format!("{} does not start a vector", quote(line)),
                    "write `name [ 1 2 3 ]`",
                )
            })?;
            self.keys.add(key, number)?;
            self.open = Some((number, self.values.len()));
        }
        let closed = line.strip_suffix(']');
        for value in closed.unwrap_or(line).split_whitespace() {
            self.values.push(parse_value(value)?);
        }
        if let Some((_, start)) = self.open.take_if(|_| closed.is_some()) {
            let length = self.values.len() - start;
            let expected = *self.dimensions.get_or_insert(length);
            if length == 0 {
                return Err(Error::new(
                    "the vector is empty",
                    "compute it again, or leave its side out",
                ));
            } else if length != expected {
                let cause = format!("the vector has {length} values and the first has {expected}");
                return Err(Error::new(
                    cause,
                    "give vectors of one length, not features frame by frame",
                ));
            }
        }
        Ok(())
    }

    fn finish(self: Box<Self>) -> Result<Vectors> {
        if let Some((line, _)) = self.open {
            return Err(Error::new(
                "the vector's `[` is never closed",
                "the file may be cut short, so make it again",
            )
            .at_line(line));
        }
        Ok(Vectors {
            keys: self.keys.finish(),
            dimensions: self.dimensions.unwrap_or(1),
            values: self.values,
            sparse: None,
        })
    }
}
