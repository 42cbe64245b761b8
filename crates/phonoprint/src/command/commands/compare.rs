//! `compare`, with its case report.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use crate::{CaseReport, Costs, ReportOptions};
use anyhow::{Context, Result, ensure};
use clap::{ArgMatches, Args};
use phonoprint_corpus::{check_writable, create_private_folder, write_privately};

use crate::command::options::{Answer, SelectionArgs, StoreOrReadyMade};
use crate::command::page::{page_path, write_page};
use crate::command::terminal::{self, print, print_answer};

/// Compare known and questioned speech, storing and caching nothing
#[derive(Args)]
#[command(after_help = "\
Examples:
  phonoprint compare --known interview.m4a --questioned note.opus --references others/ --report case.html
  phonoprint compare store --known interview.wav --questioned call.wav --group male
  phonoprint compare store --known day1.wav --known day2.wav --questioned call.wav --channel B --known-channel 1
  phonoprint compare store --known interview.txt --known-speaker-label B --questioned note.txt --report case.html

--channel, --segments and --speaker-label choose from the questioned files. --channel and --tier also
hold for the known ones, unless --known-channel is given.")]
pub struct Compare {
    #[command(flatten)]
    store: StoreOrReadyMade,
    /// The files of one known side; repeat the option for more sides
    // The derive macro runs the sides together, so they are taken from the matches instead.
    #[arg(id = "known", long, required = true, num_args = 1.., value_name = "FILE")]
    _known: Vec<PathBuf>,
    /// The files of the questioned side
    #[arg(long, required = true, num_args = 1.., value_name = "FILE")]
    questioned: Vec<PathBuf>,
    /// Ten or more other speakers who are like the case: their files, or a folder with a file or a subfolder for each
    #[arg(long, num_args = 1.., value_name = "PATH", conflicts_with = "group")]
    references: Vec<PathBuf>,
    /// The background's group that the known speaker is to be compared with
    #[arg(long)]
    group: Option<String>,
    #[command(flatten)]
    answer: Answer,
    #[command(flatten)]
    selection: SelectionArgs,
    /// The channel of the known files
    #[arg(long, value_name = "CHANNEL")]
    known_channel: Option<String>,
    /// The times to take from a known side; give it once for each --known
    #[arg(long, value_name = "FILE")]
    known_segments: Vec<PathBuf>,
    /// The speaker, as the known transcripts or --known-segments name them
    #[arg(long, value_name = "NAME")]
    known_speaker_label: Option<String>,
    #[command(flatten)]
    report: ReportArgs,
}

#[derive(Args)]
#[command(next_help_heading = "Report")]
struct ReportArgs {
    /// Write the case report, one self-contained page
    #[arg(long, value_name = "FILE.html", value_parser = page_path)]
    report: Option<PathBuf>,
    /// Write the places of the strongest evidence into this folder, as Praat TextGrids
    #[arg(long, value_name = "DIR")]
    textgrid: Option<PathBuf>,
    /// Leave out clips and quoted text, which are personal data
    #[arg(long)]
    no_clips: bool,
    /// A name for the case
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    /// Who the background's speakers stand for, in words
    #[arg(long, value_name = "TEXT")]
    population: Option<String>,
}

impl Compare {
    pub fn run(self, arguments: &[OsString], matches: &ArgMatches) -> Result<()> {
        let costs = self.answer.costs.or(Costs::default())?;
        let sides = known_sides(matches);
        ensure!(
            self.known_segments.is_empty() || self.known_segments.len() == sides.len(),
            "give --known-segments once for each --known"
        );
        self.report.check()?;
        let has_population = self.store.store.is_some() || !self.references.is_empty();
        let writes_files = self.report.report.is_some() || self.report.textgrid.is_some();
        ensure!(
            has_population || !writes_files,
            "two samples alone give no ratio to report; add --references FOLDER, with a recording each of ten or more other speakers like the case"
        );
        let mut store = self.answer.tell(self.store.open()?);
        let channel = self.known_channel.or(self.selection.channel.clone());
        let mut known = Vec::new();
        for (index, files) in sides.iter().enumerate() {
            let selection = SelectionArgs {
                channel: channel.clone(),
                segments: self.known_segments.get(index).cloned(),
                speaker_label: self.known_speaker_label.clone(),
                recording: None,
                tier: self.selection.tier.clone(),
            };
            known.push(selection.material(&store, files)?);
        }
        let questioned = self.selection.material(&store, &self.questioned)?;
        let group = self.group.as_deref();
        let workspace = terminal::workspace();
        if !has_population {
            let description = store.describe(&known, &questioned, &workspace)?;
            let text = format!(
                "{description}hint: --references FOLDER, with a file or a subfolder for each speaker\n"
            );
            return print_answer(self.answer.json, &description, text);
        }
        if !self.references.is_empty() {
            let references = store.find_references(&self.references)?;
            store = store.with_references(&references, &workspace)?;
        }
        if !self.answer.json && !writes_files {
            return print(store.compare(&known, group, &questioned, costs, &workspace)?);
        }
        let options = ReportOptions {
            title: self.report.title.clone(),
            population: self.report.population.clone(),
            command: Some(command_line(arguments)?),
            omits_clips: self.report.no_clips,
            costs,
        };
        let report = store.report(&known, group, &questioned, &options, &workspace);
        let report = self.answer.print_bare_score(report)?;
        self.report.write(&report)?;
        print_answer(self.answer.json, &report, &report.verdict)
    }
}

impl ReportArgs {
    /// Finds a place that cannot be written to, before the work.
    fn check(&self) -> Result<()> {
        if let Some(folder) = &self.textgrid {
            // The folder is made if it is missing, so the first step down from one that exists is tried.
            let inside = std::path::absolute(folder)?.join("evidence.TextGrid");
            let missing = inside.ancestors().take_while(|path| !path.exists());
            check_writable(missing.last().unwrap_or(&inside))?;
        }
        let is_among_grids = |page: &&PathBuf| page.parent() == self.textgrid.as_deref();
        let page = self
            .report
            .as_ref()
            .filter(|page| page.exists() || !is_among_grids(page));
        Ok(page.map_or(Ok(()), |page| check_writable(page))?)
    }

    fn write(&self, report: &CaseReport) -> Result<()> {
        if let Some(folder) = &self.textgrid {
            let grids = report.textgrids();
            ensure!(
                !grids.is_empty(),
                "the evidence has no places with times, so there is no TextGrid; leave out --textgrid"
            );
            // Someone may have added their own notes to an earlier one.
            for grid in &grids {
                let path = folder.join(&grid.name);
                ensure!(
                    !fs::read(&path).is_ok_and(|earlier| earlier != grid.content.as_bytes()),
                    "{}: exists already, with other content; choose another folder, or remove it",
                    path.display()
                );
            }
            let problem = "cannot make this folder; choose another";
            create_private_folder(folder).context(format!("{}: {problem}", folder.display()))?;
            for grid in grids {
                write_privately(&folder.join(&grid.name), |out| {
                    out.write_all(grid.content.as_bytes())
                })?;
            }
        }
        match &self.report {
            Some(path) => write_page(path, &report.html()),
            None => Ok(()),
        }
    }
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
