//! `count`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use htk_lattice::Weights;
use phonoprint_corpus::{DataFile, TranscriptFormat, TranscriptOptions, parse_symbols, read_bytes};
use phonoprint_extract::{CountOptions, count_files};

use crate::terminal::print_with;

/// Print the summed n-gram counts of lattices or transcripts
#[derive(Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  phonoprint count --order 3 --acoustic-scale 0.1 lattices/*.slf.gz
  phonoprint count --symbols phones.txt lat.1.gz
  cat interview.txt | phonoprint count --order 1 --words"
)]
pub struct Count {
    /// Files of any format that phonoprint reads, told apart by content; - is standard input
    #[arg(value_name = "FILE", default_value = "-")]
    files: Vec<PathBuf>,
    /// Count orders 1 to N
    #[arg(long, value_name = "N", default_value_t = 3)]
    order: usize,
    /// Multiplies a lattice's log weights [default: 1/lmscale where the header's exceeds 1, else 0.1]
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
    /// Read text as prose: lower case, punctuation dropped
    #[arg(long, help_heading = "Transcripts")]
    words: bool,
    /// The TextGrid tier, where there are several
    #[arg(long, value_name = "NAME", help_heading = "Transcripts")]
    tier: Option<String>,
    /// Reduce a phone in context, l-c+r, to its centre
    #[arg(long, help_heading = "Transcripts")]
    centre_phones: bool,
    /// State the format: kaldi for keyed text, or text, ctm, mlf, lab, textgrid or whisper
    #[arg(long, help_heading = "Transcripts")]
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
            transcripts: TranscriptOptions {
                format: self.format,
                tier: self.tier,
                words: self.words,
                centre_phones: self.centre_phones,
                symbols,
            },
        };
        let files: Vec<DataFile> = self.files.into_iter().map(DataFile::at).collect();
        let counts = count_files(&files, &options)?;
        print_with(|out| counts.write_text(out))
    }
}
