//! What a key is called, what it means and which values it takes.

use serde_json::json;
use toml::Value;

use crate::nearest;

/// One config key.
#[derive(Debug, Clone, Copy)]
pub struct Key {
    /// Its name in the file.
    pub name: &'static str,
    /// The values it takes.
    pub kind: Kind,
    /// Its meaning and default, in a sentence or two of Markdown.
    pub help: &'static str,
    /// The values that `"auto"` chooses among, the starting one first. Empty if it cannot be tuned.
    pub grid: &'static [f64],
}

/// The type and range of a value.
#[derive(Debug, Clone, Copy)]
pub enum Kind {
    /// `true` or `false`.
    Flag,
    /// Any string.
    Text,
    /// One of the names that the function lists, in any letter case.
    Choice(fn() -> Vec<&'static str>),
    /// A whole number between two bounds, both included.
    Integer(i64, i64),
    /// A number between two bounds, both included.
    Number(f64, f64),
    /// A number above 0 and at most the bound.
    Positive(f64),
    /// A list. A lone value stands for a list of one.
    List(&'static Kind),
    /// A table of strings.
    Map,
    /// A table with keys of its own.
    Table,
}

impl Key {
    /// A key that cannot be tuned.
    pub const fn new(name: &'static str, kind: Kind, help: &'static str) -> Self {
        Self {
            name,
            kind,
            help,
            grid: &[],
        }
    }

    /// Allows `"auto"`.
    pub const fn tuned_over(self, grid: &'static [f64]) -> Self {
        Self { grid, ..self }
    }

    /// The JSON Schema of a value; with `sweepable`, of a list of values too.
    pub fn schema(&self, sweepable: bool) -> serde_json::Value {
        let mut forms = vec![self.kind.schema()];
        if let Kind::List(item) = self.kind {
            forms.push(item.schema());
        }
        if !self.grid.is_empty() {
            forms.push(json!({"const": "auto"}));
        }
        if sweepable {
            forms.push(json!({"type": "array", "minItems": 1, "items": {"anyOf": forms}}));
        }
        json!({"description": self.help, "anyOf": forms})
    }
}

impl Kind {
    /// Any finite number above 0.
    pub const POSITIVE: Self = Self::Positive(1e100);
    /// Any finite number.
    pub const FINITE: Self = Self::Number(-1e100, 1e100);
    /// Any finite number from 0.
    pub const NON_NEGATIVE: Self = Self::Number(0.0, 1e100);

    /// The value in its usual form, or what is wrong with it.
    pub(crate) fn check(&self, value: &Value) -> Result<Value, String> {
        let number = value.as_float().or(value.as_integer().map(|n| n as f64));
        let checked = match (*self, value, number) {
            (Self::Flag, Value::Boolean(_), _) | (Self::Text, Value::String(_), _) => value.clone(),
            (Self::Table, Value::Table(_), _) => value.clone(),
            (Self::Map, Value::Table(table), _) if table.values().all(Value::is_str) => {
                value.clone()
            }
            (Self::Choice(names), Value::String(text), _) => {
                let spelled = text
                    .trim()
                    .to_lowercase()
                    .replace('_', "-")
                    .replace("center", "centre");
                if !names().contains(&spelled.as_str()) {
                    let nearest = nearest(text, names()).unwrap_or_default();
                    return Err(format!(
                        "is {value}, but must be {}; did you mean \"{nearest}\"?",
                        self.describe()
                    ));
                }
                spelled.into()
            }
            (Self::Integer(least, most), _, Some(n))
                if n.fract() == 0.0 && (least..=most).contains(&(n as i64)) =>
            {
                (n as i64).into()
            }
            (Self::Number(least, most), _, Some(n)) if (least..=most).contains(&n) => n.into(),
            (Self::Positive(most), _, Some(n)) if n > 0.0 && n <= most => n.into(),
            (Self::List(item), Value::Array(items), _) => Value::Array(
                items
                    .iter()
                    .map(|value| item.check(value))
                    .collect::<Result<_, _>>()?,
            ),
            (Self::List(item), ..) => Value::Array(vec![item.check(value)?]),
            _ => return Err(format!("is {value}, but must be {}", self.describe())),
        };
        Ok(checked)
    }

    /// The allowed values in words.
    pub fn describe(&self) -> String {
        match *self {
            Self::Flag => "true or false".into(),
            Self::Text => "text in quotes".into(),
            Self::Choice(names) => format!("one of \"{}\"", names().join("\", \"")),
            Self::Integer(least, most) if most >= i64::from(u32::MAX) => {
                format!("a whole number from {least}")
            }
            Self::Integer(least, most) => format!("a whole number from {least} to {most}"),
            Self::Number(least, _) if least <= -1e100 => "a number".into(),
            Self::Number(least, most) if most >= 1e100 => format!("a number from {least}"),
            Self::Number(least, most) => format!("a number from {least} to {most}"),
            Self::Positive(most) if most >= 1e100 => "a number above 0".into(),
            Self::Positive(most) => format!("a number above 0, at most {most}"),
            Self::List(item) => format!("a list, each {}", item.describe()),
            Self::Map => "a table of strings".into(),
            Self::Table => "a table".into(),
        }
    }

    fn schema(&self) -> serde_json::Value {
        match *self {
            Self::Flag => json!({"type": "boolean"}),
            Self::Text => json!({"type": "string"}),
            Self::Choice(names) => json!({"enum": names()}),
            Self::Integer(least, most) => {
                json!({"type": "integer", "minimum": least, "maximum": most})
            }
            Self::Number(least, most) => {
                json!({"type": "number", "minimum": least, "maximum": most})
            }
            Self::Positive(most) if most >= 1e100 => {
                json!({"type": "number", "exclusiveMinimum": 0})
            }
            Self::Positive(most) => {
                json!({"type": "number", "exclusiveMinimum": 0, "maximum": most})
            }
            Self::List(item) => json!({"type": "array", "items": item.schema()}),
            Self::Map => json!({"type": "object", "additionalProperties": {"type": "string"}}),
            Self::Table => json!({"type": "object"}),
        }
    }
}
