//! The TOML text, its overrides, and the way back from a key to its line.

use std::iter::zip;
use std::path::{Path, PathBuf};

use phonoprint_corpus::Argument;
use phonoprint_keys::{KeyError, all_keys};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use crate::Error;
use crate::reference::key_groups;

#[derive(Default)]
pub(crate) struct Document {
    pub path: Option<PathBuf>,
    /// Empty for a config that was given as a value.
    pub text: String,
    pub table: Table,
    pub overrides: Vec<Override>,
}

pub(crate) struct Override {
    /// The tables that lead to the key, then the key.
    path: Vec<String>,
    /// As the caller wrote it.
    text: String,
}

impl Document {
    pub fn parse(text: String, path: Option<&Path>) -> Result<Self, Error> {
        let mut document = Self {
            path: path.map(PathBuf::from),
            text,
            ..Self::default()
        };
        document.table = document.text.parse().map_err(|error: toml::de::Error| {
            let line = document.line_at(error.span().map_or(0, |span| span.start));
            let written = document.text.lines().nth(line - 1).unwrap_or_default();
            let remedy = if written.contains(['“', '”', '‘', '’']) {
                "use straight quotes"
            } else if written.contains('\\') {
                "write paths with / or in single quotes"
            } else {
                "write `key = value`, with text in quotes and a point in decimals"
            };
            let problem = format!("not valid TOML: {}; {remedy}", error.message().trim());
            document.error_at(Some(line), &problem)
        })?;
        Ok(document)
    }

    /// Applies `KEY=VALUE`. A value that is not TOML is text.
    pub fn apply(&mut self, text: &str) -> Result<(), Error> {
        let malformed = || in_override(text, "write it as KEY=VALUE, such as corpus.root=/data");
        let (key, value) = text.split_once('=').ok_or_else(malformed)?;
        let path = dotted_path(key).ok_or_else(malformed)?;
        let (name, parents) = path.split_last().ok_or_else(malformed)?;
        let known = all_keys(&key_groups(&path[0]));
        let mut same_name = known.iter().filter(|key| key.name == *name);
        let takes_text = same_name.any(|key| key.takes_text());
        let value = match value.parse::<Value>() {
            Ok(parsed) if !takes_text || parsed.is_str() || parsed.is_array() => parsed,
            _ => value.into(),
        };
        let mut table = &mut self.table;
        for parent in parents {
            let child = table.entry(parent).or_insert(Table::new().into());
            table = child.as_table_mut().ok_or_else(malformed)?;
        }
        table.insert(name.clone(), value);
        let text = text.into();
        self.overrides.push(Override { path, text });
        Ok(())
    }

    pub fn is_overridden(&self, path: &[&str]) -> bool {
        self.overrides.iter().any(|given| given.path == path)
    }

    /// Places an error at its override, or at the line of its key or of the nearest table above.
    pub fn locate(&self, error: &KeyError) -> Error {
        let lines = self.lines_of(&error.path);
        for given in self.overrides.iter().rev() {
            let shared = zip(&given.path, &error.path)
                .take_while(|(one, other)| one == other)
                .count();
            // An override may have made a table that the text lacks.
            if shared == given.path.len().min(error.path.len())
                || (shared > lines.len() && !lines.is_empty())
            {
                return in_override(&given.text, &error.to_string());
            }
        }
        let mut located = self.error_at(lines.last().copied(), &error.to_string());
        if error.path == ["corpus", "root"] {
            located.argument = Some(Argument::Root);
        }
        located
    }

    /// The line of each step of the `path`, as far as the text has it.
    fn lines_of(&self, path: &[String]) -> Vec<usize> {
        let Ok(top) = DeTable::parse(&self.text) else {
            return Vec::new();
        };
        let (mut value, mut lines) = (&DeValue::Table(top.into_inner()), Vec::new());
        for name in path {
            let by_position = || value.get(name.parse::<usize>().ok()?);
            let Some(child) = value.get(name.as_str()).or_else(by_position) else {
                break;
            };
            lines.push(self.line_at(child.span().start));
            value = child.get_ref();
        }
        lines
    }

    fn line_at(&self, offset: usize) -> usize {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count()
    }

    fn error_at(&self, line: Option<usize>, problem: &str) -> Error {
        let message = match (&self.path, line) {
            (Some(path), Some(line)) => format!("{}:{line}: {problem}", path.display()),
            (Some(path), None) => format!("{}: {problem}", path.display()),
            (None, Some(line)) => format!("line {line}: {problem}"),
            (None, None) => problem.into(),
        };
        Error {
            path: self.path.clone(),
            line,
            ..Error::config(message)
        }
    }
}

fn in_override(text: &str, problem: &str) -> Error {
    Error::config(format!("the override {text}: {problem}")).cured_by(Argument::Override)
}

/// The parts of a key such as `systems."my system".c`, split as TOML splits them.
fn dotted_path(key: &str) -> Option<Vec<String>> {
    let mut path = Vec::new();
    let mut nested = Value::Table(format!("{key} = 0").parse().ok()?);
    while let Value::Table(table) = nested {
        let (name, inner) = table.into_iter().next()?;
        path.push(name);
        nested = inner;
    }
    Some(path)
}

/// A text as a config spells it, in quotes and with escapes.
pub fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}
