//! `count`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use htk_lattice::Weights;
use phonoprint_corpus::{
    DataFile, TranscriptFormat, TranscriptOptions, escape_cell, parse_symbols, read_bytes,
};
use phonoprint_extract::{CountOptions, count_files};

use crate::command::terminal::print_with;

/// Count the n-grams in lattices or transcripts
///
/// An n-gram is a sequence of n phones or words. The counts of all the files are added together. In a
/// lattice each path counts in proportion to its probability, so counts can be fractions.
#[derive(Args)]
#[command(verbatim_doc_comment)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  phonoprint count --order 3 --acoustic-scale 0.1 lattices/*.slf.gz
  phonoprint count --symbols phones.txt lat.1.gz
  cat interview.txt | phonoprint count --order 1 --words"
)]
pub struct Count {
    /// Lattices or transcripts, whose format is recognised from their content; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Count sequences of 1 to N tokens
    #[arg(long, value_name = "N", default_value_t = 3)]
    order: usize,
    /// Multiply each link's log weight by this; a lower value spreads the counts over more paths [default: 1/lmscale
    /// where the header's lmscale exceeds 1, else 0.1]
    #[arg(long, value_name = "X", help_heading = "Lattices")]
    acoustic_scale: Option<f64>,
    /// Count only the best path
    #[arg(long, help_heading = "Lattices")]
    one_best: bool,
    /// Replace the header's weight of acoustic scores
    #[arg(long, value_name = "X", help_heading = "Lattices")]
    acscale: Option<f64>,
    /// Replace the header's weight of language-model scores
    #[arg(long, value_name = "X", help_heading = "Lattices")]
    lmscale: Option<f64>,
    /// Replace the header's weight of pronunciation scores
    #[arg(long, value_name = "X", help_heading = "Lattices")]
    prscale: Option<f64>,
    /// Replace the header's word penalty
    #[arg(long, value_name = "X", help_heading = "Lattices")]
    wdpenalty: Option<f64>,
    /// A table such as Kaldi's words.txt that names integer labels
    #[arg(long, value_name = "FILE")]
    symbols: Option<PathBuf>,
    /// Read text as ordinary prose: make it lower case and drop its punctuation
    #[arg(long, help_heading = "Transcripts")]
    words: bool,
    /// Count only this speaker, where a transcript names several
    #[arg(long, value_name = "NAME", help_heading = "Transcripts")]
    speaker_label: Option<String>,
    /// Count only this tier, by its name or its number from 1
    #[arg(long, value_name = "NAME", help_heading = "Transcripts")]
    tier: Option<String>,
    /// Count a phone that is written with its neighbours, such as l-c+r, as the middle phone c
    #[arg(long, help_heading = "Transcripts")]
    centre_phones: bool,
    /// State the files' format instead of having it recognised; kaldi is text whose lines start with an utterance's
    /// name
    #[arg(long, help_heading = "Transcripts", ignore_case = true, value_parser = format_parser())]
    format: Option<TranscriptFormat>,
}

impl Count {
    pub fn run(self) -> Result<()> {
        ensure!(
            self.acoustic_scale
                .is_none_or(|scale| scale > 0.0 && scale.is_finite()),
            "--acoustic-scale must be a number above 0"
        );
        let mut symbols = None;
        if let Some(path) = &self.symbols {
            let table = parse_symbols(&read_bytes(path)?).map_err(|error| error.in_file(path))?;
            symbols = Some(Arc::new(table));
        }
        let options = CountOptions {
            order: self.order,
            weights: Weights {
                acoustic_scale: self.acoustic_scale,
                acscale: self.acscale,
                lmscale: self.lmscale,
                prscale: self.prscale,
                wdpenalty: self.wdpenalty,
            },
            one_best: self.one_best,
            speaker_label: self.speaker_label,
            posteriors: None,
            transcripts: TranscriptOptions {
                format: self.format,
                tier: self.tier,
                tier_speaker: None,
                words: self.words,
                centre_phones: self.centre_phones,
                symbols,
            },
        };
        let files: Vec<DataFile> = self.files.into_iter().map(DataFile::at).collect();
        let counts = count_files(&files, &options)?;
        // A token that is a number by itself starts a formula when another follows it.
        let is_plain = |token: &String| !holds_formula(&format!("{token} ="));
        if counts.tokens().iter().all(is_plain) {
            return print_with(|out| counts.write_text(out));
        }
        print_with(|out| {
            counts.write_text(EscapedRows {
                out,
                pending: Vec::new(),
            })
        })
    }
}

/// A quotation mark is an ordinary token, and needs no escaping unless it hides a formula.
fn holds_formula(ngram: &str) -> bool {
    let bare = ngram.replace('"', "");
    escape_cell(&bare) != bare
}

fn format_parser() -> impl TypedValueParser<Value = TranscriptFormat> {
    let names = TranscriptFormat::ALL.iter().map(|format| format.name());
    PossibleValuesParser::new(names).try_map(|name| name.parse::<TranscriptFormat>())
}

/// Passes rows of counts on, with each n-gram as a cell that a spreadsheet keeps as text.
struct EscapedRows<W> {
    out: W,
    /// The start of a row whose end has not come yet.
    pending: Vec<u8>,
}

impl<W: Write> Write for EscapedRows<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.pending.extend_from_slice(bytes);
        let last_end = self.pending.iter().rposition(|byte| *byte == b'\n');
        let rest = self.pending.split_off(last_end.map_or(0, |at| at + 1));
        let mut rows = String::new();
        for row in String::from_utf8_lossy(&self.pending).lines() {
            let (ngram, count) = row.rsplit_once('\t').unwrap_or((row, ""));
            let cell = if holds_formula(ngram) {
                escape_cell(ngram)
            } else {
                ngram.into()
            };
            rows.extend([&*cell, "\t", count, "\n"]);
        }
        self.pending = rest;
        self.out.write_all(rows.as_bytes()).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
