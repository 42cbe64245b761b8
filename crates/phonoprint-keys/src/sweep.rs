//! A list in place of a value stands for one table for each value.

use std::collections::BTreeSet;

use toml::{Table, Value};

use crate::key_error::NO_EFFECT;
use crate::{Key, KeyError, Result};

const MAX_VARIANTS: usize = 1000;
/// A longer value is called by its number in the sweep, since names become file names.
const MAX_LABEL_BYTES: usize = 60;

/// The table of one stream or system, with a single value for each key.
#[derive(Debug, Clone)]
pub struct NamedTable {
    /// The table's name, followed by `@key=value,…` if anything was swept.
    pub name: String,
    /// Where the table was written.
    pub path: Vec<String>,
    /// Its keys.
    pub table: Table,
}

/// A name such as `llr@stream=phones@decoding=one-best,alpha=0.5`, taken apart.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct VariantName<'a> {
    /// The name that the config gives to the table.
    pub family: &'a str,
    /// Each swept key with its value as the name spells it, in order.
    pub settings: Vec<(&'a str, &'a str)>,
}

impl<'a> VariantName<'a> {
    /// A name that does not have a sweep's form is a family by itself.
    pub fn of(name: &'a str) -> Self {
        let taken_apart = || {
            let (family, rest) = name.split_once('@')?;
            let settings = rest.split(['@', ',']).map(|each| each.split_once('='));
            let settings: Vec<_> = settings.collect::<Option<_>>()?;
            let keys = BTreeSet::from_iter(settings.iter().map(|(key, _)| key));
            (keys.len() == settings.len()).then_some(Self { family, settings })
        };
        taken_apart().unwrap_or_else(|| Self::whole(name))
    }

    /// The name as a family by itself, whatever its form.
    pub fn whole(family: &'a str) -> Self {
        let settings = Vec::new();
        Self { family, settings }
    }
}

/// Reads each of the `tables`. A key is passed over in a variant that it has no effect on, if it has an effect
/// on another variant of the same sweep.
pub fn read_variants<T>(
    tables: &[NamedTable],
    read: impl Fn(NamedTable) -> Result<T>,
) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for variants in tables.chunk_by(|one, next| one.path == next.path) {
        let mut passed_over: Vec<KeyError> = Vec::new();
        for mut variant in variants.iter().cloned() {
            all.push(loop {
                let error = match read(variant.clone()) {
                    Ok(done) => break done,
                    Err(error) => error,
                };
                let is_own = |key: &&String| {
                    error.path.len() == variant.path.len() + 1 && variant.table.contains_key(*key)
                };
                let Some(key) = error
                    .path
                    .last()
                    .filter(is_own)
                    .filter(|_| error.problem.starts_with(NO_EFFECT))
                else {
                    return Err(error);
                };
                let earlier = passed_over.iter().filter(|own| own.path == error.path);
                if earlier.count() + 1 == variants.len() {
                    return Err(error);
                }
                variant.table.remove(key);
                passed_over.push(error);
            });
        }
    }
    Ok(all)
}

/// Every combination of a table's swept values, the last key varying fastest.
pub fn expand_sweeps(written: &NamedTable, known: &[Key]) -> Result<Vec<NamedTable>> {
    let mut variants = vec![written.clone()];
    let mut separator = '@';
    for (name, value) in &written.table {
        let key = known.iter().find(|key| key.name == *name);
        let (Some(key), Value::Array(values)) = (key, value) else {
            continue;
        };
        if key.takes_list() && !values.iter().any(Value::is_array) {
            continue;
        }
        if values.is_empty() || variants.len() * values.len() > MAX_VARIANTS {
            let problem = format!("must sweep from 1 to {MAX_VARIANTS} combinations");
            return Err(KeyError::new(&written.path, name, problem));
        }
        let mut labels = Vec::new();
        for (index, value) in values.iter().enumerate() {
            let label = label(index, value);
            if labels.contains(&label) {
                let problem = format!("lists {value} twice; remove one");
                return Err(KeyError::new(&written.path, name, problem));
            }
            labels.push(label);
        }
        for variant in std::mem::take(&mut variants) {
            for (value, label) in values.iter().zip(&labels) {
                let mut variant = variant.clone();
                variant.name += &format!("{separator}{name}={label}");
                variant.table.insert(name.clone(), value.clone());
                variants.push(variant);
            }
        }
        separator = ',';
    }
    Ok(variants)
}

fn label(index: usize, value: &Value) -> String {
    let text = spell(value);
    let suits_a_file_name = |c: char| c.is_alphanumeric() || "+-_.@=,".contains(c);
    if text.len() <= MAX_LABEL_BYTES && text.chars().all(suits_a_file_name) {
        text
    } else {
        (index + 1).to_string()
    }
}

fn spell(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Float(number) => number.to_string(),
        Value::Array(items) if items.is_empty() => "none".into(),
        Value::Array(items) => items.iter().map(spell).collect::<Vec<_>>().join("+"),
        other => other.to_string(),
    }
}
