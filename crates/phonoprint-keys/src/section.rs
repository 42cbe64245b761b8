//! One table of a config, from which several structs take their keys.

use std::collections::BTreeSet;

use phonoprint_corpus::nearest_name;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::key_error::NO_EFFECT;
use crate::{Axis, Key, KeyError, Result, keys_of};

/// A table that is being read. It remembers which keys had an effect, and their final values.
#[derive(Clone)]
pub struct Section {
    path: Vec<String>,
    given: Table,
    used: BTreeSet<String>,
    filled: Table,
    /// The keys read so far that are set to `"auto"`.
    pub axes: Vec<Axis>,
}

impl Section {
    /// Starts on the table at `path`, refusing any key that is not among `known`.
    pub fn new(path: Vec<String>, given: Table, known: &[Key]) -> Result<Self> {
        let names: Vec<&str> = known.iter().map(|key| key.name.as_str()).collect();
        refuse_unknown(&path, &given, &names)?;
        Ok(Self {
            path,
            given,
            used: BTreeSet::new(),
            filled: Table::new(),
            axes: Vec::new(),
        })
    }

    /// Whether the key is given, or has been [underlaid](Self::underlay).
    pub fn has(&self, key: &str) -> bool {
        self.given.contains_key(key)
    }

    /// An error about one of its keys. The `problem` is worded to follow the key's name.
    pub fn error(&self, key: &str, problem: impl Into<String>) -> KeyError {
        KeyError::new(&self.path, key, problem)
    }

    /// Checks the keys of `T`, fills in their defaults, and deserialises them.
    pub fn read<T: DeserializeOwned + JsonSchema>(&mut self) -> Result<T> {
        let checked = self.check(&keys_of::<T>())?;
        serde_path_to_error::deserialize(checked).map_err(|error| {
            let key = error.path().iter().next().map(ToString::to_string);
            let problem = format!("cannot be used: {}", error.inner().message().trim());
            self.error(&key.unwrap_or_default(), problem)
        })
    }

    /// Reads `T` without recording it, so that its keys do not count as having had an effect.
    pub fn peek<T: DeserializeOwned + JsonSchema>(&self) -> Result<T> {
        self.clone().read()
    }

    /// Supplies defaults that depend on other keys. Those that go unread are no error.
    pub fn underlay(&mut self, defaults: impl Serialize) {
        for (name, value) in Table::try_from(defaults).expect("defaults are a table") {
            if !self.has(&name) {
                self.used.insert(name.clone());
                self.given.insert(name, value);
            }
        }
    }

    /// Counts a key as having had an effect, though no struct reads it.
    pub fn mark_used(&mut self, key: &str) {
        self.used.insert(key.into());
    }

    /// Reads each of `tables`, the list at `key`. A table takes the `known` keys that it does not
    /// set from this section.
    pub fn read_each<T>(
        &mut self,
        key: &str,
        tables: Vec<Table>,
        known: &[Key],
        read: impl Fn(usize, &mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut inherited = self.given.clone();
        inherited.retain(|name, _| known.iter().any(|key| key.name == name));
        let mut items = Vec::new();
        let mut filled = Vec::new();
        for (index, table) in tables.into_iter().enumerate() {
            let path = [&self.path[..], &[key.into(), index.to_string()]].concat();
            let mut child = Self::new(path, table.clone(), known)?;
            child.underlay(&inherited);
            items.push(
                read(index, &mut child).map_err(|error| match error.path.last() {
                    // An inherited key is blamed where it was written.
                    Some(name) if !table.contains_key(name) => self.error(name, error.problem),
                    _ => error,
                })?,
            );
            self.axes.append(&mut child.axes);
            let own = child.finish("this part")?;
            let taken = own.keys().filter(|name| !table.contains_key(*name));
            self.used.extend(taken.cloned());
            filled.push(own);
        }
        self.filled.insert(key.into(), filled.into());
        Ok(items)
    }

    /// The table with every default filled in. It is an error if a key had no effect on `subject`.
    pub fn finish(self, subject: &str) -> Result<Table> {
        match self.given.keys().find(|name| !self.used.contains(*name)) {
            Some(name) => Err(self.error(name, format!("{NO_EFFECT} {subject}; remove it"))),
            None => Ok(self.filled),
        }
    }

    /// The values of `keys` as serde should see them.
    fn check(&mut self, keys: &[Key]) -> Result<Table> {
        let mut checked = Table::new();
        for key in keys {
            let Some(mut value) = self.value_of(key)? else {
                continue;
            };
            self.used.insert(key.name.clone());
            self.filled.insert(key.name.clone(), value.clone());
            for variant in &key.variants {
                if value.as_str() == Some(&variant.name) {
                    checked.extend(self.check(&variant.keys)?);
                }
            }
            if is_auto(key, &value) {
                let axis = Axis {
                    key: format!("{}.{}", self.path.join("."), key.name),
                    name: Vec::from_iter(
                        self.path
                            .iter()
                            .skip(2)
                            .chain([&key.name])
                            .map(String::as_str),
                    )
                    .join("."),
                    grid: key.grid.clone(),
                };
                value = Value::try_from(&axis).expect("an axis is plain data");
                self.axes.push(axis);
            }
            checked.insert(key.name.clone(), value);
        }
        Ok(checked)
    }

    fn value_of(&self, key: &Key) -> Result<Option<Value>> {
        let value = match self.given.get(&key.name).or(key.default.as_ref()) {
            Some(value) if is_auto(key, value) => return Ok(Some("auto".into())),
            Some(value) => key.shape.check(value),
            None if key.is_required => Err(format!("is missing. {}", key.help)),
            None => return Ok(None),
        };
        let value = value.map_err(|problem| self.error(&key.name, problem))?;
        // A table such as `mfcc` has fixed keys, each with a default of its own.
        if let (Some(Value::Table(defaults)), Value::Table(given)) = (&key.default, &value)
            && !defaults.is_empty()
        {
            let path = [&self.path[..], std::slice::from_ref(&key.name)].concat();
            let names: Vec<&str> = defaults.keys().map(String::as_str).collect();
            refuse_unknown(&path, given, &names)?;
            let mut whole = defaults.clone();
            whole.extend(given.clone());
            return Ok(Some(whole.into()));
        }
        Ok(Some(value))
    }
}

fn is_auto(key: &Key, value: &Value) -> bool {
    let text = value.as_str().unwrap_or_default();
    !key.grid.is_empty() && text.eq_ignore_ascii_case("auto")
}

fn refuse_unknown(path: &[String], table: &Table, known: &[&str]) -> Result<()> {
    let Some(name) = table.keys().find(|name| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    let nearest = nearest_name(name, known.iter().copied()).unwrap_or_default();
    let problem = format!("is not a known key; did you mean `{nearest}`?");
    Err(KeyError::new(path, name, problem))
}
