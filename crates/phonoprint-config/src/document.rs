//! The TOML text, its overrides, and the way back from a key to its line.

use std::path::{Path, PathBuf};

use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

/// What is wrong with a config, where, and what to do.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

pub(crate) struct Document {
    path: PathBuf,
    text: String,
    pub table: Table,
    /// The keys that `--set` gave, each with the argument.
    overrides: Vec<(Vec<String>, String)>,
}

impl Document {
    pub fn read(path: &Path, overrides: &[String]) -> Result<Self, Error> {
        let text = phonoprint_corpus::read_text(path).map_err(|error| Error(error.to_string()))?;
        let table = text.parse().map_err(|error: toml::de::Error| {
            let line = error.span().map_or(1, |span| line_of(&text, span.start));
            let written = text.lines().nth(line - 1).unwrap_or_default();
            let remedy = match written {
                _ if written.contains(['“', '”', '‘', '’']) => "use straight quotes",
                _ if written.contains('\\') => "write paths with / or in single quotes",
                _ => "write `key = value`, with text in quotes and a point in decimals",
            };
            Error(format!(
                "{}:{line}: not valid TOML: {}; {remedy}",
                path.display(),
                error.message().trim()
            ))
        })?;
        let mut document = Self {
            path: path.into(),
            text,
            table,
            overrides: Vec::new(),
        };
        overrides
            .iter()
            .try_for_each(|argument| document.set(argument))?;
        Ok(document)
    }

    /// Applies `KEY=VALUE`. A value that is not TOML is text.
    fn set(&mut self, argument: &str) -> Result<(), Error> {
        let wrong = || {
            Error(format!(
                "--set {argument}: write it as KEY=VALUE, such as corpus.root=/data"
            ))
        };
        let (key, text) = argument.split_once('=').ok_or_else(wrong)?;
        let mut path = Vec::new();
        let mut nested = Value::Table(format!("{key} = 0").parse().map_err(|_| wrong())?);
        while let Value::Table(table) = nested {
            let name;
            (name, nested) = table.into_iter().next().ok_or_else(wrong)?;
            path.push(name);
        }
        let (last, parents) = path.split_last().ok_or_else(wrong)?;
        let is_text = crate::reference::keys_at(parents)
            .iter()
            .any(|key| key.name == last && matches!(key.kind, phonoprint_settings::Kind::Text));
        let value = match text.parse::<Value>() {
            Ok(value) if !is_text || value.is_str() || value.is_array() => value,
            _ => text.into(),
        };
        let mut table = &mut self.table;
        for name in parents {
            table = table
                .entry(name)
                .or_insert(Table::new().into())
                .as_table_mut()
                .ok_or_else(wrong)?;
        }
        table.insert(last.clone(), value);
        self.overrides.push((path, argument.into()));
        Ok(())
    }

    pub fn is_overridden(&self, path: &[&str]) -> bool {
        self.overrides.iter().any(|(key, _)| key == path)
    }

    /// The error with its argument, or with the line of its key or of the nearest table above.
    pub fn locate(&self, error: &phonoprint_settings::Error) -> Error {
        let set = self
            .overrides
            .iter()
            .rev()
            .find(|(key, _)| key.starts_with(&error.path) || error.path.starts_with(key));
        if let Some((_, argument)) = set {
            return Error(format!("--set {argument}: {error}"));
        }
        let parsed = DeTable::parse(&self.text)
            .ok()
            .map(|table| DeValue::Table(table.into_inner()));
        let (mut value, mut offset) = (parsed.as_ref(), None);
        for name in &error.path {
            let child = value.and_then(|value| {
                value
                    .get(name.as_str())
                    .or_else(|| value.get(name.parse::<usize>().ok()?))
            });
            offset = child.map(|child| child.span().start).or(offset);
            value = child.map(|child| child.get_ref());
        }
        let line = offset.map_or(String::new(), |offset| {
            format!(":{}", line_of(&self.text, offset))
        });
        Error(format!("{}{line}: {error}", self.path.display()))
    }
}

fn line_of(text: &str, offset: usize) -> usize {
    1 + text
        .bytes()
        .take(offset)
        .filter(|&byte| byte == b'\n')
        .count()
}
