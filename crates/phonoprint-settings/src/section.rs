//! Reading one table.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use serde::de::DeserializeOwned;
use toml::{Table, Value};

use crate::{Error, Key, Result, nearest};

/// A key set to `"auto"`, and the values to try for it.
#[derive(Debug, Clone, PartialEq)]
pub struct Axis {
    /// The key's dotted path.
    pub name: String,
    /// The candidates, the starting one first.
    pub grid: &'static [f64],
}

/// One table of a config, being read.
#[derive(Debug)]
pub struct Section {
    path: Vec<String>,
    given: Table,
    read: BTreeSet<String>,
    filled: Table,
    axes: Vec<Axis>,
    chosen: BTreeMap<String, f64>,
}

impl Section {
    /// Starts on the table at `path`, refusing any key that is not among `known`.
    pub fn new(path: Vec<String>, given: Table, known: &[Key]) -> Result<Self> {
        let (read, filled, axes, chosen) = Default::default();
        let section = Self {
            path,
            given,
            read,
            filled,
            axes,
            chosen,
        };
        match section
            .given
            .keys()
            .find(|name| known.iter().all(|key| key.name != *name))
        {
            None => Ok(section),
            Some(name) => {
                let nearest = nearest(name, known.iter().map(|key| key.name)).unwrap_or_default();
                Err(section.error(
                    name,
                    format!("is not a known key; did you mean `{nearest}`?"),
                ))
            }
        }
    }

    /// Sets the values that keys on `"auto"` take, by [`Axis::name`].
    pub fn choosing(self, chosen: BTreeMap<String, f64>) -> Self {
        Self { chosen, ..self }
    }

    /// Whether the table sets the key.
    pub fn has(&self, key: &Key) -> bool {
        self.given.contains_key(key.name)
    }

    /// Adds the entries of `defaults` that the table does not set.
    pub fn underlay(&mut self, defaults: Table) {
        for (name, value) in defaults {
            if !self.given.contains_key(&name) {
                self.read.insert(name.clone());
                self.given.insert(name, value);
            }
        }
    }

    /// The key's value, if it is set.
    pub fn optional<T: DeserializeOwned>(&mut self, key: &Key) -> Result<Option<T>> {
        let Some(value) = self.given.get(key.name) else {
            return Ok(None);
        };
        self.read.insert(key.name.into());
        let value = if !key.grid.is_empty()
            && value
                .as_str()
                .is_some_and(|text| text.eq_ignore_ascii_case("auto"))
        {
            let name = format!("{}.{}", self.path.join("."), key.name);
            let value = self.chosen.get(&name).copied().unwrap_or(key.grid[0]);
            self.axes.push(Axis {
                name,
                grid: key.grid,
            });
            self.filled.insert(key.name.into(), "auto".into());
            value.into()
        } else {
            let value = key
                .kind
                .check(value)
                .map_err(|problem| self.error(key.name, problem))?;
            self.filled.insert(key.name.into(), value.clone());
            value
        };
        value
            .try_into()
            .map(Some)
            .map_err(|error: toml::de::Error| self.error(key.name, error.message()))
    }

    /// The key's value, which must be set.
    pub fn required<T: DeserializeOwned>(&mut self, key: &Key) -> Result<T> {
        self.optional(key)?
            .ok_or_else(|| self.error(key.name, format!("is missing. {}", key.help)))
    }

    /// The key's value, or the default, which is recorded.
    pub fn or<T: DeserializeOwned>(&mut self, key: &Key, default: impl Into<Value>) -> Result<T> {
        self.given.entry(key.name).or_insert_with(|| default.into());
        self.required(key)
    }

    /// The table at `key`, with the fields that it leaves out taken from `defaults`.
    pub fn or_defaults<T: Serialize + DeserializeOwned>(
        &mut self,
        key: &Key,
        defaults: &T,
    ) -> Result<T> {
        let mut table =
            Table::try_from(defaults).map_err(|error| self.error(key.name, error.to_string()))?;
        for (name, value) in self.optional::<Table>(key)?.unwrap_or_default() {
            if !table.contains_key(&name) {
                let nearest = nearest(&name, table.keys().map(String::as_str)).unwrap_or_default();
                return Err(self.error(
                    key.name,
                    format!("has no key `{name}`; did you mean `{nearest}`?"),
                ));
            }
            table.insert(name, value);
        }
        self.given.insert(key.name.into(), table.into());
        self.required(key)
    }

    /// Reads each table in the list at `key`. A table takes the `known` keys that it does not set
    /// from this section.
    pub fn each<T>(
        &mut self,
        key: &Key,
        known: &[Key],
        mut read: impl FnMut(usize, &mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let tables: Vec<Table> = self.required(key)?;
        let mut inherited = self.given.clone();
        inherited.retain(|name, _| known.iter().any(|key| key.name == name));
        let (mut items, mut filled) = (Vec::new(), Vec::new());
        for (index, table) in tables.into_iter().enumerate() {
            let path = [&self.path[..], &[key.name.into(), index.to_string()]].concat();
            let mut child = Self::new(path, table.clone(), known)?.choosing(self.chosen.clone());
            child.underlay(inherited.clone());
            items.push(read(index, &mut child)?);
            self.axes.append(&mut child.axes);
            self.read.extend(
                child
                    .filled
                    .keys()
                    .filter(|name| !table.contains_key(*name))
                    .cloned(),
            );
            filled.push(Value::Table(child.finish("this part")?));
        }
        self.filled.insert(key.name.into(), filled.into());
        Ok(items)
    }

    /// The keys read so far that are set to `"auto"`.
    pub fn axes(&self) -> &[Axis] {
        &self.axes
    }

    /// An error about one of this table's keys.
    pub fn error(&self, key: &str, problem: impl Into<String>) -> Error {
        Error {
            path: [&self.path[..], &[key.into()]].concat(),
            problem: problem.into(),
        }
    }

    /// The table with every default filled in. A key that nothing read has no effect on `subject`,
    /// which is an error.
    pub fn finish(self, subject: &str) -> Result<Table> {
        match self.given.keys().find(|name| !self.read.contains(*name)) {
            Some(name) => Err(self.error(name, format!("has no effect on {subject}; remove it"))),
            None => Ok(self.filled),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Kind;

    const COST: Key = Key::new("cost", Kind::POSITIVE, "").tuned_over(&[10.0, 1.0]);
    const ORDERS: Key = Key::new("orders", Kind::List(&Kind::Integer(1, 9)), "");
    const PARTS: Key = Key::new("parts", Kind::List(&Kind::Table), "");

    fn section(text: &str) -> Result<Section> {
        Section::new(
            vec!["s".into()],
            text.parse().unwrap(),
            &[COST, ORDERS, PARTS],
        )
    }

    #[test]
    fn records_defaults_and_usual_forms() {
        let mut section = section("orders = 2").unwrap();
        assert_eq!(section.required::<Vec<usize>>(&ORDERS), Ok(vec![2]));
        assert_eq!(section.or::<f64>(&COST, 3), Ok(3.0));
        assert_eq!(
            section.finish("it").unwrap().to_string(),
            "orders = [2]\ncost = 3.0\n"
        );
    }

    #[test]
    fn names_what_is_wrong() {
        assert_eq!(
            section("order = 2").unwrap_err().to_string(),
            "`s.order` is not a known key; did you mean `orders`?"
        );
        let out_of_range = section("cost = nan")
            .unwrap()
            .required::<f64>(&COST)
            .unwrap_err();
        assert_eq!(
            out_of_range.to_string(),
            "`s.cost` is nan, but must be a number above 0"
        );
        let unread = section("cost = 1").unwrap().finish("an LLR").unwrap_err();
        assert_eq!(
            unread.to_string(),
            "`s.cost` has no effect on an LLR; remove it"
        );
    }

    #[test]
    fn parts_inherit_and_are_tuned_apart() {
        let chosen = BTreeMap::from([("s.parts.2.cost".into(), 1.0)]);
        let mut section = section("cost = 'auto'\nparts = [{}, {cost = 5}, {}]")
            .unwrap()
            .choosing(chosen);
        let costs = section.each(&PARTS, &[COST], |_, part| part.required::<f64>(&COST));
        assert_eq!(costs, Ok(vec![10.0, 5.0, 1.0]));
        assert_eq!(section.axes().len(), 2);
        assert!(section.finish("it").is_ok());
    }
}
