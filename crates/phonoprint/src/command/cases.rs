//! Lists of cases for `enrol`, `verify` and `identify`: reading one, and printing what became of it.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use crate::{Error, Material};
use anyhow::{Result, ensure};
use clap::Args;
use phonoprint_corpus::{CaseFile, ListedCase, escape_cell, read_cases};
use phonoprint_report::printable;
use serde::Serialize;

use crate::command::options::{SelectionArgs, error_json};
use crate::command::terminal::{ignoring_closed_pipe, print};

/// A list of sides, in place of one.
#[derive(Args)]
pub struct CasesArgs {
    /// Handle many cases at once, from a table with a row for each file. Its columns are file, speaker and any of case,
    /// group, stream, channel, segments, speaker_label, recording and tier
    #[arg(long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["files", "channel", "segments", "speaker_label", "recording", "tier"])]
    cases: Option<PathBuf>,
}

impl CasesArgs {
    pub fn list(self) -> Result<Option<CaseList>> {
        let Some(path) = self.cases else {
            return Ok(None);
        };
        let cases = read_cases(&path)?;
        Ok(Some(CaseList { path, cases }))
    }
}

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
    answer: T,
}

/// The answers to a list, which are printed in its order.
struct Rows<'a> {
    list: &'a CaseList,
    json: bool,
    /// Why a case made no request, by its place in the list.
    faults: BTreeMap<usize, Error>,
    printed: usize,
    /// The place and the reason of each case that has no answer.
    unanswered: Vec<String>,
    written: Result<()>,
}

impl CaseList {
    /// Makes a request of each case, and prints each answer as soon as `answer_each` hands it over. A
    /// case that makes no request gets the reason as its answer. Fails at the end if any has none.
    pub fn answer<Request, T: Row>(
        &self,
        request: impl Fn(&ListedCase, Material) -> crate::Result<Request>,
        answer_each: impl FnOnce(&[Request], &mut dyn FnMut(crate::Result<T>)) -> crate::Result<()>,
        json: bool,
    ) -> Result<()> {
        let mut requests = Vec::new();
        let mut rows = Rows {
            list: self,
            json,
            faults: BTreeMap::new(),
            printed: 0,
            unanswered: Vec::new(),
            written: Ok(()),
        };
        for (place, case) in self.cases.iter().enumerate() {
            match self.material(case).and_then(|speech| request(case, speech)) {
                Ok(request) => requests.push(request),
                Err(error) => {
                    rows.faults.insert(place, error);
                }
            }
        }
        match json {
            true => rows.write("[\n"),
            false => rows.write(format!("case\t{}\terror\n", T::HEADER)),
        }
        rows.print_faults::<T>();
        let answered = answer_each(&requests, &mut |outcome| {
            rows.print(outcome);
            rows.print_faults::<T>();
        });
        let printed = rows.end();
        answered?;
        printed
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
}

impl Rows<'_> {
    /// Prints the cases that made no request, up to the next that did.
    fn print_faults<T: Row>(&mut self) {
        while let Some(error) = self.faults.remove(&self.printed) {
            self.print::<T>(Err(error));
        }
    }

    fn print<T: Row>(&mut self, outcome: crate::Result<T>) {
        let case = &self.list.cases[self.printed];
        self.printed += 1;
        let name = cell(&case.name);
        let comma = if self.printed > 1 { "," } else { " " };
        self.write(match &outcome {
            Ok(answer) if self.json => format!("{comma}{}\n", case_json(case, answer)),
            Err(error) if self.json => format!("{comma}{}\n", case_json(case, error_json(error))),
            Ok(answer) => format!("{name}\t{}\t\n", answer.cells()),
            Err(error) => {
                let blanks = "\t".repeat(T::HEADER.matches('\t').count());
                let reason = cell(&error.message.replace('\n', " "));
                format!("{name}\t{blanks}\t{reason}\n")
            }
        });
        if let Err(error) = outcome {
            let place = format!("{}:{}", self.list.path.display(), case.line);
            self.unanswered.push(format!("{place}: {error}"));
        }
    }

    /// The work goes on if the output fails, so that a list is never enrolled or judged in part.
    fn write(&mut self, text: impl Display) {
        if self.written.is_ok() {
            self.written = print(text);
        }
    }

    fn end(mut self) -> Result<()> {
        if self.json {
            self.write("]\n");
        }
        ensure!(
            self.unanswered.is_empty(),
            "{} of {} cases have no answer, and their rows say why. The first is {}",
            self.unanswered.len(),
            self.list.cases.len(),
            self.unanswered[0]
        );
        ignoring_closed_pipe(self.written)
    }
}

fn case_json(case: &ListedCase, answer: impl Serialize) -> String {
    let case = &case.name;
    serde_json::to_string(&Answered { case, answer }).expect("an answer is plain data")
}

pub fn speaker_of(case: &ListedCase) -> crate::Result<String> {
    let lacking = || unanswerable("the case has no speaker; name one in a `speaker` column");
    case.speaker.clone().ok_or_else(lacking)
}

fn unanswerable(problem: impl Display) -> Error {
    Error::request(problem)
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
            let (llr, posterior) = (first.llr?, first.posterior?);
            Some(format!(
                "{}\t{llr:.6}\t{posterior:.6}",
                cell(&first.speaker)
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
