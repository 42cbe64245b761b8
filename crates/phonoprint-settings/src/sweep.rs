//! A list in place of a value stands for one table per value.

use toml::{Table, Value};

use crate::{Error, Key, Kind, Result};

const MAX_VARIANTS: usize = 1000;

/// One combination of a table's swept values.
#[derive(Debug, Clone, PartialEq)]
pub struct Variant {
    /// The table's name, followed by `@key=value,…` if anything was swept.
    pub name: String,
    /// The table with single values.
    pub table: Table,
}

/// Every combination of the swept values in the table at `path`, the last key varying fastest.
pub fn variants(path: &[String], table: &Table, known: &[Key]) -> Result<Vec<Variant>> {
    let mut variants = vec![Variant {
        name: path.last().cloned().unwrap_or_default(),
        table: table.clone(),
    }];
    let mut separator = '@';
    for (name, value) in table {
        let (Some(key), Value::Array(values)) = (known.iter().find(|key| key.name == name), value)
        else {
            continue;
        };
        if matches!(key.kind, Kind::List(_)) && !values.iter().any(Value::is_array) {
            continue;
        }
        let refuse = |problem: String| Error {
            path: [path, std::slice::from_ref(name)].concat(),
            problem,
        };
        if values.is_empty() || variants.len() * values.len() > MAX_VARIANTS {
            return Err(refuse(format!(
                "must sweep from 1 to {MAX_VARIANTS} combinations"
            )));
        }
        let labels: Vec<String> = values
            .iter()
            .enumerate()
            .map(|(index, value)| label(index, value))
            .collect();
        if let Some(twice) = labels
            .iter()
            .enumerate()
            .find(|(index, label)| labels[..*index].contains(label))
        {
            return Err(refuse(format!(
                "lists {} twice; remove one",
                values[twice.0]
            )));
        }
        let with = |variant: &Variant, (value, label): (&Value, &String)| {
            let mut table = variant.table.clone();
            table.insert(name.clone(), value.clone());
            Variant {
                name: format!("{}{separator}{name}={label}", variant.name),
                table,
            }
        };
        variants = variants
            .iter()
            .flat_map(|variant| {
                values
                    .iter()
                    .zip(&labels)
                    .map(move |choice| with(variant, choice))
            })
            .collect();
        separator = ',';
    }
    Ok(variants)
}

/// A value as part of a file name; its position in the sweep where it would not do as one.
fn label(index: usize, value: &Value) -> String {
    fn spell(value: &Value) -> String {
        match value {
            Value::String(text) => text.clone(),
            Value::Float(number) => number.to_string(),
            Value::Array(items) if items.is_empty() => "none".into(),
            Value::Array(items) => items.iter().map(spell).collect::<Vec<_>>().join("+"),
            other => other.to_string(),
        }
    }
    let text = spell(value);
    let plain = text.len() <= 60
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "+-_.@=,".contains(c));
    if plain { text } else { (index + 1).to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sweeps_values_and_lists_of_lists() {
        let known = [
            Key::new("c", Kind::POSITIVE, ""),
            Key::new("orders", Kind::List(&Kind::Integer(1, 9)), ""),
        ];
        let names = |text: &str| -> Vec<String> {
            let found = variants(&["svm".into()], &text.parse().unwrap(), &known).unwrap();
            found.into_iter().map(|variant| variant.name).collect()
        };
        assert_eq!(names("c = 1\norders = [1, 2]"), ["svm"]);
        assert_eq!(
            names("c = [0.5, 10.0]\norders = [[1], [1, 2]]"),
            [
                "svm@c=0.5,orders=1",
                "svm@c=0.5,orders=1+2",
                "svm@c=10,orders=1",
                "svm@c=10,orders=1+2"
            ]
        );
    }
}
