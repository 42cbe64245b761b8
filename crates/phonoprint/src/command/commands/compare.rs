//! `compare`, with its case report.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{ArgMatches, Args};
use phonoprint_report::printable;
use serde_json::{Value, json};

use crate::command::hints::hint;
use crate::command::options::{Answer, SelectionArgs, StoreOrReadyMade, error_json};
use crate::command::page::{check_outputs, page_path, write_page, write_textgrids};
use crate::command::terminal::{self, print, print_answer};
use crate::{Argument, Costs, Error, ExaminersText, Material, ReportOptions, Store};

const WHAT_TO_ADD: &str = "There is no ratio, since two samples alone cannot show how alike strangers would be. Add --references FOLDER, \
    with one recording each of ten or more other speakers who are like the case in sex, language, style and channel.";

/// Compare a known speaker's speech with questioned speech, and give a likelihood ratio
///
/// The ratio says how many times as likely the evidence is if one person spoke both as if two people
/// did. Nothing is enrolled or cached.
///
/// Without a STORE, the ready-made model for recordings is used, and a ratio needs --references. With
/// neither, the recordings are only described.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(after_help = "\
Examples:
  phonoprint compare --known interview.m4a --questioned note.opus --references others/ --report case.html
  phonoprint compare store --known interview.wav --questioned call.wav --group male
  phonoprint compare store --known day1.wav --known day2.wav --questioned call.wav --channel B --known-channel 1
  phonoprint compare store --known interview.txt --known-speaker-label B --questioned note.txt --report case.html

--channel, --segments and --speaker-label choose from the questioned files, and the --known-... options
from the known ones. --tier applies to both, and so does --channel unless you give --known-channel.
No decision to accept or reject is printed unless you give a prior with --p-target.")]
pub struct Compare {
    #[command(flatten)]
    store: StoreOrReadyMade,
    /// The known speaker's files from one recording; repeat the option for each further recording
    // The derive macro runs the sides together, so they are taken from the matches instead.
    #[arg(id = "known", long, required = true, num_args = 1.., value_name = "FILE")]
    _known: Vec<PathBuf>,
    /// The files whose speaker is in question. Each gets its own result, unless you give --one-sample
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    questioned: Vec<PathBuf>,
    /// Treat all the questioned files as parts of one sample, by one speaker
    #[arg(long)]
    one_sample: bool,
    /// Ten or more other speakers who are like the case in sex, language, style and channel: one file for each, or a
    /// folder with a file or a subfolder for each
    #[arg(long, num_args = 1.., value_name = "PATH", conflicts_with = "group")]
    references: Vec<PathBuf>,
    /// Weigh the case against only this group of the store's background, as the manifest's `group` column names it
    #[arg(long)]
    group: Option<String>,
    #[command(flatten)]
    answer: Answer,
    #[command(flatten)]
    selection: SelectionArgs,
    /// The channel that the known speaker is on [default: that of --channel]
    #[arg(long, value_name = "CHANNEL")]
    known_channel: Option<String>,
    /// Like --segments, for the known speech; give it once for each --known
    #[arg(long, value_name = "FILE")]
    known_segments: Vec<PathBuf>,
    /// Like --speaker-label, for the known transcripts or --known-segments
    #[arg(long, value_name = "NAME")]
    known_speaker_label: Option<String>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
struct ReportArgs {
    /// Write the case report as one self-contained web page. Several results go to FILE-1.html, FILE-2.html and so on
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// Write Praat TextGrids into this folder, which mark the strongest evidence, the phones and the measured points
    #[arg(long, value_name = "DIR")]
    textgrid: Option<PathBuf>,
    /// Leave audio clips and quoted text out of the report, since they are personal data
    #[arg(long)]
    no_clips: bool,
    /// A name for the case, for the report's title
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Who else could have spoken, in your own words, such as "adult male speakers of Scottish English"
    #[arg(long, value_name = "TEXT")]
    population: Option<String>,
    /// Where the background and the references came from, and how they were chosen
    #[arg(long, value_name = "TEXT")]
    sources: Option<String>,
    /// What you were asked to do, and by whom
    #[arg(long, value_name = "TEXT")]
    instructions: Option<String>,
    /// What you found by your own listening and analysis
    #[arg(long, value_name = "TEXT")]
    findings: Option<String>,
    /// The exhibit number of one of the files, spelled as you gave that file; may be repeated
    #[arg(long, value_name = "FILE=NUMBER", value_parser = exhibit)]
    exhibit: Vec<(String, String)>,
}

fn exhibit(text: &str) -> Result<(String, String), &'static str> {
    let (file, number) = text.rsplit_once('=').ok_or("give it as FILE=NUMBER")?;
    Ok((file.into(), number.into()))
}

/// What is printed of one comparison.
struct Printed {
    json: Value,
    text: String,
}

impl Compare {
    pub fn run(self, arguments: &[OsString], matches: &ArgMatches) -> Result<()> {
        let sides = known_sides(matches);
        ensure!(
            self.known_segments.is_empty() || self.known_segments.len() == sides.len(),
            "give --known-segments once for each --known"
        );
        check_outputs(
            self.report.report.as_deref(),
            self.report.textgrid.as_deref(),
        )?;
        for (file, number) in &self.report.exhibit {
            let mut files = sides.iter().flatten().chain(&self.questioned);
            ensure!(
                files.any(|own| is_argument_for(own, file)),
                "exhibit {number:?} names {file:?}, which is no file of the case; spell it as it is given"
            );
        }
        let mut store = self.answer.tell(self.store.open()?);
        let known = self.known(&store, &sides)?;
        let questioned = match self.one_sample {
            true => vec![(
                "questioned".into(),
                self.selection.clone().material(&store, &self.questioned)?,
            )],
            false => self.selection.each_sample(&store, &self.questioned)?,
        };
        if !self.references.is_empty() {
            let references = store.find_references(&self.references)?;
            store = store.with_references(&references, &terminal::workspace())?;
        } else if self.store.store.is_none() {
            ensure!(
                !self.report.writes_files(),
                "{WHAT_TO_ADD} `phonoprint describe` writes a page without them."
            );
            let names = sides.iter().map(|files| files[0].display().to_string());
            return describe(
                &Vec::from_iter(names.zip(known).chain(questioned)),
                self.answer.json,
            );
        }
        let options = self
            .report
            .options(self.answer.costs.or(Costs::default())?, arguments)?;
        if let [(_, material)] = &questioned[..] {
            let printed = self
                .answer
                .print_bare_score(self.judge(&store, &known, material, &options, None)?)?;
            return print_answer(self.answer.json, &printed.json, printed.text);
        }
        let (mut answers, mut text, mut unanswered) = (Vec::new(), String::new(), 0);
        for (number, (name, material)) in (1..).zip(&questioned) {
            let mut own = self
                .judge(&store, &known, material, &options, Some(number))?
                .unwrap_or_else(|error| {
                    unanswered += 1;
                    Printed {
                        json: error_json(&error),
                        text: with_hint(error),
                    }
                });
            own.json["case"] = json!(name);
            answers.push(own.json);
            text += &format!(
                "{}{}\n{}",
                if number > 1 { "\n" } else { "" },
                printable(name),
                own.text
            );
        }
        print_answer(self.answer.json, &answers, text)?;
        ensure!(
            unanswered == 0,
            "{unanswered} of the {} questioned samples got no ratio, for the reasons that are printed; if they are \
             parts of one sample, give --one-sample",
            questioned.len()
        );
        Ok(())
    }

    fn known(&self, store: &Store, sides: &[Vec<PathBuf>]) -> Result<Vec<Material>> {
        let side = |(index, files): (usize, &Vec<PathBuf>)| {
            let selection = SelectionArgs {
                channel: self
                    .known_channel
                    .clone()
                    .or(self.selection.channel.clone()),
                segments: self.known_segments.get(index).cloned(),
                speaker_label: self.known_speaker_label.clone(),
                recording: None,
                tier: self.selection.tier.clone(),
            };
            selection.material(store, files).map_err(of_known_segments)
        };
        sides.iter().enumerate().map(side).collect()
    }

    /// One comparison, or why it has no ratio. Its files get its `number`, if there are several.
    fn judge(
        &self,
        store: &Store,
        known: &[Material],
        questioned: &Material,
        options: &ReportOptions,
        number: Option<usize>,
    ) -> Result<Result<Printed, Error>> {
        let (group, workspace) = (self.group.as_deref(), &terminal::workspace());
        let outcome = match self.answer.json || self.report.writes_files() {
            true => store
                .report(known, group, questioned, options, workspace)
                .map(|report| (report.verdict.clone(), Some(report))),
            false => store
                .compare(known, group, questioned, options.costs, workspace)
                .map(|verdict| (verdict, None)),
        };
        let (verdict, report) = match outcome {
            Ok(both) => both,
            Err(refusal) => return Ok(Err(refusal)),
        };
        if let Some((report, folder)) = report.as_ref().zip(self.report.textgrid.as_ref()) {
            let grids = report.textgrids();
            ensure!(
                !grids.is_empty(),
                "the evidence has no places with times, so there is no TextGrid; leave out --textgrid"
            );
            write_textgrids(
                &number.map_or(folder.clone(), |number| folder.join(number.to_string())),
                &grids,
            )?;
        }
        if let Some((report, path)) = report.as_ref().zip(self.report.report.as_ref()) {
            write_page(
                &number.map_or(path.clone(), |number| numbered(path, number)),
                &report.html(),
            )?;
        }
        Ok(Ok(Printed {
            json: serde_json::to_value(&report)?,
            text: match self.answer.costs.has_prior() {
                true => verdict.to_string(),
                false => verdict.without_decision().to_string(),
            },
        }))
    }
}

impl ReportArgs {
    fn writes_files(&self) -> bool {
        self.report.is_some() || self.textgrid.is_some()
    }

    fn options(&self, costs: Costs, arguments: &[OsString]) -> Result<ReportOptions> {
        Ok(ReportOptions {
            title: self.title.clone(),
            population: self.population.clone(),
            examiner: ExaminersText {
                instructions: self.instructions.clone(),
                sources: self.sources.clone(),
                findings: self.findings.clone(),
            },
            exhibits: BTreeMap::from_iter(self.exhibit.clone()),
            command: Some(command_line(arguments)?),
            omits_clips: self.no_clips,
            costs,
        })
    }
}

/// An error in a file of `--known-segments`, with a remedy that works for known speech.
fn of_known_segments(error: anyhow::Error) -> anyhow::Error {
    let mut error = match error.downcast::<phonoprint_corpus::Error>() {
        Ok(error) => Error::from(error).of_known_speech(),
        Err(other) => return other,
    };
    // `--recording` chooses only from the questioned segments.
    if error.argument == Some(Argument::Recording) {
        error.argument = None;
        error.message +=
            ". For known speech, save that recording's segments as a file of their own";
    }
    error.into()
}

/// The lines that stand in place of one of several results.
fn with_hint(error: Error) -> String {
    let message = printable(&error.message);
    let command = Compare::augment_args(clap::Command::new("compare"));
    match hint(&error.into(), &command) {
        Some(hint) => format!("{message}\nhint: {hint}\n"),
        None => format!("{message}\n"),
    }
}

/// Prints what can be said of some samples where there is no population to weigh them against.
fn describe(samples: &[(String, Material)], as_json: bool) -> Result<()> {
    let description = crate::describe(samples, false, &terminal::workspace())?;
    if as_json {
        return terminal::print_json(
            &json!({"samples": description.samples, "llr": null, "notes": [WHAT_TO_ADD]}),
        );
    }
    print(format!("{description}\n{WHAT_TO_ADD}\n"))
}

/// Whether an `argument` is this `file`, perhaps after the name of a stream.
fn is_argument_for(argument: &Path, file: &str) -> bool {
    let argument = argument.to_string_lossy();
    argument == file
        || argument
            .split_once('=')
            .is_some_and(|(_, path)| path == file)
}

/// `case.html` as `case-2.html`.
fn numbered(page: &Path, number: usize) -> PathBuf {
    let mut name = page.file_stem().unwrap_or_default().to_owned();
    name.push(format!("-{number}.html"));
    page.with_file_name(name)
}

/// The files after each `--known`.
fn known_sides(matches: &ArgMatches) -> Vec<Vec<PathBuf>> {
    let (_, own) = matches.subcommand().expect("`compare` is being run");
    let sides = own.get_occurrences("known").into_iter().flatten();
    sides.map(|files| files.cloned().collect()).collect()
}

/// This very command, quoted for a shell.
fn command_line(arguments: &[OsString]) -> Result<String> {
    let words = Vec::from_iter(arguments.iter().map(|word| word.to_string_lossy()));
    let quoted = shlex::try_join(words.iter().map(AsRef::as_ref))?;
    Ok(format!("phonoprint {quoted}"))
}
