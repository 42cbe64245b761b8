//! A list in place of a value stands for one table for each value.

use toml::{Table, Value};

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
