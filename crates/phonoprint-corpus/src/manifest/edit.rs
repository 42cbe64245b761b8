//! Joining manifests, and taking sessions from another column.

use std::collections::{HashMap, HashSet};

use super::records::Manifest;
use super::spelling::Spellings;
use crate::error::{quote, suggest};
use crate::table::find_column;
use crate::{Error, Result};

/// A manifest as a plain table, which can be changed and then checked again.
#[derive(Debug, Clone, Default)]
pub struct ManifestTable {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl ManifestTable {
    /// Adds a manifest's rows, and any columns that are new. Cells that a row lacks are empty.
    pub fn append(&mut self, manifest: &Manifest) {
        let places = Vec::from_iter(manifest.columns.iter().map(|name| self.place(name)));
        for utterance in manifest.utterances() {
            let mut row = vec![String::new(); self.columns.len()];
            for (&place, cell) in places.iter().zip(utterance.cells()) {
                row[place].clone_from(cell);
            }
            self.rows.push(row);
        }
    }

    /// Sets a column, which may be new, in the rows from `first_row` on. `value` is given a way to
    /// get the row's filled cells by column, and returns `None` to leave the cell as it is.
    pub fn set(
        &mut self,
        column: &str,
        first_row: usize,
        value: impl for<'a> Fn(&dyn Fn(&str) -> Option<&'a str>) -> Option<String>,
    ) {
        let place = self.place(column);
        for row in &mut self.rows[first_row..] {
            let cell = |name: &str| {
                let cell = &row[find_column(&self.columns, &[name])?];
                (!cell.is_empty()).then_some(cell.as_str())
            };
            if let Some(new) = value(&cell) {
                row[place] = new;
            }
        }
    }

    /// The number of rows.
    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    /// Removes a column if some rows fill it and others do not. Returns whether it did.
    pub fn remove_if_partial(&mut self, column: &str) -> bool {
        let Some(place) = find_column(&self.columns, &[column]) else {
            return false;
        };
        let is_partial = self.rows.iter().any(|row| row[place].is_empty());
        if is_partial {
            self.columns.remove(place);
            for row in &mut self.rows {
                row.remove(place);
            }
        }
        is_partial
    }

    /// Checks the table as a manifest. The column `origin`, if there is one, says where each row is
    /// from. Rows that differ only in that count once.
    pub fn finish(mut self, origin: &str) -> Result<Manifest> {
        let origin = find_column(&self.columns, &[origin]);
        let mut seen = HashSet::new();
        self.rows.retain(|row| {
            let mut key = row.clone();
            if let Some(place) = origin {
                key[place].clear();
            }
            seen.insert(key)
        });
        if let Some(origin) = origin {
            self.check_names_across_origins(origin)?;
        }
        let columns: Vec<&str> = self.columns.iter().map(String::as_str).collect();
        Manifest::from_rows(&columns, self.rows)
    }

    /// Joined rows have no line that a user could look up, so the error names their origins.
    fn check_names_across_origins(&self, origin: usize) -> Result<()> {
        let Some(name) = find_column(&self.columns, &["utt"]) else {
            return Ok(());
        };
        let mut origins = HashMap::new();
        for row in &self.rows {
            if let Some(first) = origins.insert(&row[name], &row[origin]) {
                let cause = format!(
                    "utterance {} is in both {first} and {}, with another recording or speaker",
                    quote(&row[name]),
                    row[origin]
                );
                let remedy = "leave one of them out, and give anonymised copies after --anonymised";
                return Err(Error::new(cause, remedy));
            }
        }
        Ok(())
    }

    fn place(&mut self, column: &str) -> usize {
        if let Some(place) = find_column(&self.columns, &[column]) {
            return place;
        }
        self.columns.push(column.into());
        for row in &mut self.rows {
            row.push(String::new());
        }
        self.columns.len() - 1
    }
}

impl Manifest {
    /// Takes each side's session from `column`, in which the side's rows must agree.
    pub fn take_sessions_from(&mut self, column: &str) -> Result<()> {
        let column = column.trim().to_lowercase();
        let columns: Vec<&str> = self.columns.iter().map(String::as_str).collect();
        if !columns.contains(&column.as_str()) {
            let cause = format!(
                "`corpus.sessions` names the column {}, which is absent",
                quote(&column)
            );
            return Err(Error::new(
                cause,
                suggest(&column, &columns).unwrap_or_default(),
            ));
        }
        let mut spellings = Spellings::default();
        for side in &mut self.sides {
            let session = side.utterances[0].get(&column);
            let is_odd = |cell: Option<&str>| cell.is_none() || cell != session;
            if let Some(row) = side.utterances.iter().find(|row| is_odd(row.get(&column))) {
                let cause = format!(
                    "side {} does not have exactly one session in {}",
                    quote(&side.identity.id),
                    quote(&column)
                );
                return Err(
                    Error::new(cause, "fill the column alike in all its rows").at_line(row.line)
                );
            }
            side.identity.session =
                session.map(|name| spellings.first(name, side.line).name.clone());
        }
        Ok(())
    }
}
