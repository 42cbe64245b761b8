//! Results laid out as a paper's table: chosen rows and columns, with improvements on a baseline.

use std::collections::BTreeMap;

use eval_metrics::Costs;
use itertools::Itertools;
use maud::{Markup, html};
use phonoprint_config::{TableFigure, TableSpec};

use crate::ResultMetrics;
use crate::escaping::{csv_row, escaped};
use crate::evaluation::Evaluation;
use crate::grid::Grid;
use crate::text::{counted, distinct, fixed, paragraph, percent, printable};

/// A report's results, each with its place in the table.
pub(crate) struct LaidOut<'a> {
    spec: &'a TableSpec,
    results: Vec<Placed<'a>>,
    caption: String,
}

struct Placed<'a> {
    /// Its value under each heading that it has.
    values: BTreeMap<&'a str, String>,
    metrics: &'a ResultMetrics,
}

/// A row's or a column's value under each of its headings.
type Place = Vec<Option<String>>;

impl<'a> LaidOut<'a> {
    pub fn new(spec: &'a TableSpec, evaluations: &'a [Evaluation], costs: Costs) -> Self {
        let results = evaluations.iter().map(|evaluation| {
            let (variant, metrics) = (evaluation.variant(), &evaluation.metrics);
            let sides = metrics
                .enrol_sides
                .map_or("all".into(), |count| count.to_string());
            let swept = variant
                .settings
                .iter()
                .map(|&(key, value)| (key, value.to_owned()));
            let values = swept
                .chain([("system", variant.family.into()), ("sides", sides)])
                .collect();
            Placed { values, metrics }
        });
        let mut table = Self {
            spec,
            results: results.collect(),
            caption: String::new(),
        };
        table.caption = table.caption(costs);
        table
    }

    pub fn text(&self) -> String {
        format!(
            "\n{}\n{}",
            self.grid(str::to_owned).text(),
            paragraph(&self.caption)
        )
    }

    pub fn html(&self) -> Markup {
        html! { (self.grid(str::to_owned).scrolling(|_| None)) p.small { (self.caption) } }
    }

    pub fn latex(&self) -> String {
        let (rows, caption) = (self.places(&self.spec.rows), &self.caption);
        // Rules part the blocks of rows that share a first value, if any rows do.
        let has_blocks = !rows.iter().map(|row| row.first()).all_unique();
        let tabular = self
            .grid(escaped)
            .latex(|row| rows[row].first().filter(|_| has_blocks));
        format!("% Needs \\usepackage{{booktabs}}. {caption}\n{tabular}")
    }

    pub fn csv(&self) -> String {
        self.grid(str::to_owned)
            .lines()
            .map(|cells| csv_row(&cells))
            .collect()
    }

    /// The table, with all its words passed through `escape`.
    fn grid(&self, escape: fn(&str) -> String) -> Grid<usize> {
        let rows = self.places(&self.spec.rows);
        let mut grid = Grid::new(0..rows.len());
        for (place, heading) in self.spec.rows.iter().enumerate() {
            if rows.len() == 1 || !rows.iter().map(|row| &row[place]).all_equal() {
                grid = grid.words(&escape(heading), |row| {
                    rows[row][place].as_deref().map(escape)
                });
            }
        }
        for column in self.places(&self.spec.columns) {
            let in_column = self
                .results
                .iter()
                .filter(|own| own.place(&self.spec.columns) == column);
            let cells = BTreeMap::from_iter(in_column.map(|own| (own.place(&self.spec.rows), own)));
            let cell = |row: usize| cells.get(&rows[row]).copied();
            let show = |value| match self.spec.figure {
                TableFigure::Eer => percent(value),
                TableFigure::MinDcf | TableFigure::MinCllr => fixed(value, 3),
            };
            grid = grid
                .numbers(&escape(&self.title(&column)), |row| {
                    Some(show(self.figure(cell(row)?)))
                })
                .numbers(&escape("gain %"), |row| {
                    Some(((100.0 * self.gain(cell(row)?)?).round() as i64).to_string())
                });
            for key in distinct(cells.values().flat_map(|own| own.tuned_keys())) {
                grid = grid.numbers(&escape(key), |row| cell(row)?.tuned(key));
            }
        }
        grid
    }

    /// The distinct places under some `headings`. Values come in the order of their first use.
    fn places(&self, headings: &[String]) -> Vec<Place> {
        let all = Vec::from_iter(self.results.iter().map(|own| own.place(headings)).unique());
        let rank = |place: &Place| {
            let first_use = |(at, value): (usize, &Option<String>)| {
                all.iter().position(|own| own[at] == *value)
            };
            Vec::from_iter(place.iter().enumerate().map(first_use))
        };
        all.iter().cloned().sorted_by_cached_key(rank).collect()
    }

    fn title(&self, column: &Place) -> String {
        let named = self
            .spec
            .columns
            .iter()
            .zip(column)
            .filter_map(|(heading, value)| {
                let value = value.as_ref()?;
                Some(match value.parse() {
                    Ok(count) if heading == "sides" => counted(count, "side"),
                    _ if value.starts_with(char::is_alphabetic) && heading != "sides" => {
                        value.clone()
                    }
                    _ => format!("{heading} {value}"),
                })
            });
        let words = Vec::from_iter(named);
        if words.is_empty() {
            self.figure_name().into()
        } else {
            words.join(", ")
        }
    }

    fn figure(&self, result: &Placed) -> f64 {
        match self.spec.figure {
            TableFigure::Eer => result.metrics.eer,
            TableFigure::MinDcf => result.metrics.min_dcf,
            TableFigure::MinCllr => result.metrics.min_cllr,
        }
    }

    fn figure_name(&self) -> &'static str {
        match self.spec.figure {
            TableFigure::Eer => "EER in percent",
            TableFigure::MinDcf => "minDCF",
            TableFigure::MinCllr => "minCllr",
        }
    }

    /// The share of its baseline's figure that a result saves. Its baseline is the result that has the
    /// baseline's values, and otherwise differs from it in nothing that both have.
    fn gain(&self, result: &Placed) -> Option<f64> {
        let wanted = &self.spec.baseline;
        let is_baseline = |other: &&Placed| {
            let has = |(heading, value): (&String, &String)| {
                other.values.get(heading.as_str()) == Some(value)
            };
            let agrees = |(heading, value): (&&str, &String)| {
                wanted.contains_key(*heading)
                    || result.values.get(heading).is_none_or(|own| own == value)
            };
            wanted.iter().all(has) && other.values.iter().all(agrees)
        };
        let baseline = self.results.iter().filter(is_baseline).exactly_one().ok()?;
        let gain = 1.0 - self.figure(result) / self.figure(baseline);
        (baseline.values != result.values && gain.is_finite()).then_some(gain)
    }

    fn caption(&self, costs: Costs) -> String {
        let mut text = format!("The table gives the {}.", self.figure_name());
        if self.spec.figure == TableFigure::MinDcf {
            text += &format!(" It is normalised, at {costs}.");
        }
        if !self.spec.baseline.is_empty() {
            let baseline = self
                .spec
                .baseline
                .iter()
                .map(|(heading, value)| format!("{heading} {value}"))
                .join(" and ");
            text += &format!(" A gain is the relative improvement on the result with {baseline}.");
        }
        if self
            .results
            .iter()
            .any(|own| own.tuned_keys().next().is_some())
        {
            text += " Tuned values are given for each fold where the folds differ.";
        }
        printable(&text)
    }
}

impl Placed<'_> {
    fn place(&self, headings: &[String]) -> Place {
        headings
            .iter()
            .map(|heading| self.values.get(heading.as_str()).cloned())
            .collect()
    }

    /// The keys that were tuned. A fusion's weights and its parts' values are left to `metrics.json`.
    fn tuned_keys(&self) -> impl Iterator<Item = &str> {
        let folds = self
            .metrics
            .tuned
            .values()
            .filter(|_| self.metrics.model.as_deref() != Some("fusion"));
        folds.flat_map(BTreeMap::keys).map(String::as_str)
    }

    fn tuned(&self, key: &str) -> Option<String> {
        let mut values = self.metrics.tuned.values().filter_map(|fold| fold.get(key));
        match values.clone().all_equal() {
            true => values.next().map(f64::to_string),
            false => Some(values.join("/")),
        }
    }
}
