//! Checking a value against its schema, with messages in plain words.

use phonoprint_corpus::nearest_name;
use serde_json::Value as Json;
use toml::Value;

/// Larger numbers would overflow when they are multiplied.
const LARGEST: f64 = 1e100;

/// The values that a key takes.
#[derive(Debug, Clone)]
pub(crate) enum Shape {
    Flag,
    Text,
    /// One of some names, in any letter case.
    Choice(Vec<String>),
    Number(Range),
    /// A lone value stands for a list of one.
    List {
        item: Box<Shape>,
        may_be_empty: bool,
    },
    /// A table, whose values serde checks.
    Table,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Range {
    is_whole: bool,
    least: Option<f64>,
    is_positive: bool,
    most: Option<f64>,
    may_be_infinite: bool,
}

impl Shape {
    pub fn of(schema: &Json) -> Self {
        // The schema of an `Option` lists the value's schema or type first, and then null.
        if let Some(inner) = schema["anyOf"].get(0) {
            return Self::of(inner);
        }
        let choices = choices(schema);
        if !choices.is_empty() {
            return Self::Choice(choices);
        }
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            Some("boolean") => Self::Flag,
            Some("object") => Self::Table,
            Some("array") => Self::List {
                item: Box::new(Self::of(&schema["items"])),
                may_be_empty: schema["minItems"].is_null(),
            },
            Some(name @ ("integer" | "number")) => Self::Number(Range {
                is_whole: name == "integer",
                least: schema["minimum"].as_f64(),
                is_positive: schema["exclusiveMinimum"] == 0,
                most: schema["maximum"].as_f64(),
                may_be_infinite: schema["infinite"] == true,
            }),
            _ => Self::Text,
        }
    }

    /// The value in the spelling that serde expects, or what is wrong with it.
    pub fn check(&self, value: &Value) -> Result<Value, String> {
        let wrong = || format!("is {value}, but must be {}", self.describe());
        match (self, value) {
            (Self::Flag, Value::Boolean(_))
            | (Self::Text, Value::String(_))
            | (Self::Table, Value::Table(_)) => Ok(value.clone()),
            (Self::Choice(names), Value::String(text)) => {
                let name = text.trim().to_lowercase();
                let name = name.replace('_', "-").replace("center", "centre");
                if names.contains(&name) {
                    return Ok(name.into());
                }
                let nearest = nearest_name(text, names.iter().map(String::as_str));
                let nearest = nearest.unwrap_or_default();
                Err(format!("{}; did you mean {nearest:?}?", wrong()))
            }
            (Self::Number(range), &Value::Integer(whole)) => {
                range.check(whole as f64).ok_or_else(wrong)
            }
            (Self::Number(range), &Value::Float(number)) => range.check(number).ok_or_else(wrong),
            (Self::List { item, may_be_empty }, Value::Array(items)) => {
                if items.is_empty() && !may_be_empty {
                    return Err("is empty; list one value or more".into());
                }
                let items = items.iter().map(|value| item.check(value));
                items.collect::<Result<_, _>>().map(Value::Array)
            }
            (Self::List { item, .. }, lone) => Ok(Value::Array(vec![item.check(lone)?])),
            _ => Err(wrong()),
        }
    }

    /// The allowed values in words.
    pub fn describe(&self) -> String {
        match self {
            Self::Flag => "true or false".into(),
            Self::Text => "text in quotes".into(),
            Self::Choice(names) => format!("one of \"{}\"", names.join("\", \"")),
            Self::Number(range) => range.describe(),
            Self::List { item, .. } => format!("a list, each {}", item.describe()),
            Self::Table => "a table".into(),
        }
    }
}

/// The names of an enum's variants. Those that have doc comments are listed one by one.
fn choices(schema: &Json) -> Vec<String> {
    let listed = schema["enum"].as_array().into_iter().flatten();
    let names = listed.chain([&schema["const"]]).filter_map(Json::as_str);
    let documented = schema["oneOf"].as_array().into_iter().flatten();
    names
        .map(String::from)
        .chain(documented.flat_map(choices))
        .collect()
}

impl Range {
    fn check(self, number: f64) -> Option<Value> {
        let is_finite = number.abs() <= LARGEST;
        let fits = (is_finite || self.may_be_infinite)
            && (number > 0.0 || !self.is_positive)
            && self.least.is_none_or(|least| number >= least)
            && self.most.is_none_or(|most| number <= most);
        if self.is_whole {
            (fits && number.fract() == 0.0).then_some(Value::Integer(number as i64))
        } else {
            fits.then_some(Value::Float(number))
        }
    }

    fn describe(self) -> String {
        let noun = if self.is_whole {
            "a whole number"
        } else {
            "a number"
        };
        match (self.least, self.most) {
            (Some(least), Some(most)) => format!("{noun} from {least} to {most}"),
            (Some(least), None) => format!("{noun} from {least}"),
            (None, Some(most)) if self.is_positive => format!("{noun} above 0, at most {most}"),
            (None, Some(most)) => format!("{noun} up to {most}"),
            (None, None) if self.is_positive => format!("{noun} above 0"),
            (None, None) => noun.into(),
        }
    }
}
