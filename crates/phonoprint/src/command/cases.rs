//! Lists of cases for `enrol`, `verify` and `identify`: reading one, and printing what became of it.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::{Error, ErrorKind, Material};
use anyhow::{Result, ensure};
use phonoprint_corpus::{CaseFile, ListedCase, escape_cell, read_cases};
use phonoprint_report::printable;
use serde::Serialize;

use crate::command::options::SelectionArgs;
use crate::command::terminal::{print, print_json};

pub struct CaseList {
    path: PathBuf,
    cases: Vec<ListedCase>,
}

/// An answer that fits in one row of a table.
pub trait Row: Serialize {
    /// The names of its columns, with tabs between them.
    const HEADER: &str;

    /// Its cells, likewise.
    fn cells(&self) -> String;
}

/// One case in JSON: its answer, or why it has none.
#[derive(Serialize)]
struct Answered<'a, T> {
    case: &'a str,
    #[serde(flatten)]
    answer: Option<&'a T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

impl CaseList {
    pub fn read(path: PathBuf) -> Result<Self> {
        Ok(Self {
            cases: read_cases(&path)?,
            path,
        })
    }

    /// Makes a request of each case, answers them all, and prints the answers. A case that makes no
    /// request gets the reason as its answer.
    pub fn answer<Request, T: Row>(
        &self,
        request: impl Fn(&ListedCase, Material) -> crate::Result<Request>,
        answer_all: impl FnOnce(&[Request]) -> crate::Result<Vec<crate::Result<T>>>,
        json: bool,
    ) -> Result<()> {
        let (mut requests, mut faults) = (Vec::new(), Vec::new());
        for (place, case) in self.cases.iter().enumerate() {
            match self
                .material(case)
                .and_then(|material| request(case, material))
            {
                Ok(request) => requests.push(request),
                Err(error) => faults.push((place, error)),
            }
        }
        let mut outcomes = answer_all(&requests)?;
        for (place, error) in faults {
            outcomes.insert(place, Err(error));
        }
        self.print(&outcomes, json)
    }

    /// A case's speech. Its paths start from the list's folder.
    fn material(&self, case: &ListedCase) -> crate::Result<Material> {
        let folder = self.path.parent().unwrap_or(Path::new(""));
        let add = |all: Material, file: &CaseFile| {
            let mut material = Material::from_path(folder.join(&file.path));
            if let Some(stream) = &file.stream {
                material = material.in_stream(stream);
            }
            if file.recording.is_some() && file.segments.is_none() {
                return Err(unanswerable(
                    "a `recording` is chosen among `segments`; name those too",
                ));
            }
            let selection = SelectionArgs {
                channel: file.channel.clone(),
                segments: file.segments.as_ref().map(|path| folder.join(path)),
                speaker_label: file.speaker_label.clone(),
                recording: file.recording.clone(),
                tier: file.tier.clone(),
            };
            Ok(all.and(selection.choose_from(material).map_err(unanswerable)?))
        };
        case.files.iter().try_fold(Material::default(), add)
    }

    /// Prints a row for each case, and then fails if any has no answer.
    fn print<T: Row>(&self, outcomes: &[crate::Result<T>], json: bool) -> Result<()> {
        let both = self.cases.iter().zip(outcomes);
        if json {
            print_json(&Vec::from_iter(both.clone().map(|(case, outcome)| {
                Answered {
                    case: &case.name,
                    answer: outcome.as_ref().ok(),
                    error: outcome.as_ref().err().map(|error| &*error.message),
                }
            })))?;
        } else {
            let mut table = format!("case\t{}\terror\n", T::HEADER);
            let blanks = "\t".repeat(T::HEADER.matches('\t').count());
            for (case, outcome) in both.clone() {
                table += &match outcome {
                    Ok(answer) => format!("{}\t{}\t\n", cell(&case.name), answer.cells()),
                    Err(error) => format!(
                        "{}\t{blanks}\t{}\n",
                        cell(&case.name),
                        cell(&error.message.replace('\n', " "))
                    ),
                };
            }
            print(table)?;
        }
        let failed = Vec::from_iter(
            both.filter_map(|(case, outcome)| Some(self.at(case, outcome.as_ref().err()?))),
        );
        ensure!(
            failed.is_empty(),
            "{} of {} cases have no answer, and their rows say why. The first is {}",
            failed.len(),
            outcomes.len(),
            failed[0]
        );
        Ok(())
    }

    fn at(&self, case: &ListedCase, problem: impl Display) -> String {
        format!("{}:{}: {problem}", self.path.display(), case.line)
    }
}

pub fn speaker_of(case: &ListedCase) -> crate::Result<String> {
    let lacking = || unanswerable("the case has no speaker; name one in a `speaker` column");
    case.speaker.clone().ok_or_else(lacking)
}

fn unanswerable(problem: impl Display) -> Error {
    Error::new(ErrorKind::Request, problem.to_string())
}

impl Row for crate::Enrolled {
    const HEADER: &str = "speaker\tsides\tgroup";

    fn cells(&self) -> String {
        let group = cell(self.group.as_deref().unwrap_or_default());
        format!("{}\t{}\t{group}", cell(&self.speaker), self.sides)
    }
}

impl Row for crate::Verdict {
    const HEADER: &str = "speaker\tscore\tllr\taccept\tnotes";

    fn cells(&self) -> String {
        let (speaker, notes) = (cell(&self.speaker), cell(&self.notes.join(" ")));
        format!(
            "{speaker}\t{:.6}\t{:.6}\t{}\t{notes}",
            self.score, self.llr, self.accept
        )
    }
}

impl Row for crate::Identification {
    const HEADER: &str = "speaker\tfirst\tllr\tposterior\tp_none\tnotes";

    fn cells(&self) -> String {
        let named = cell(self.speaker.as_deref().unwrap_or_default());
        let first = self.ranking.first().and_then(|first| {
            Some(format!(
                "{}\t{:.6}\t{:.6}",
                cell(&first.speaker),
                first.llr?,
                first.posterior?
            ))
        });
        let (first, notes) = (first.unwrap_or("\t\t".into()), cell(&self.notes.join(" ")));
        format!("{named}\t{first}\t{:.6}\t{notes}", self.p_none)
    }
}

/// Text as one cell of a table, which a spreadsheet will not run.
fn cell(text: &str) -> String {
    escape_cell(&printable(text)).into_owned()
}
