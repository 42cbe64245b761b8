//! Any number of short phone sides, for the default recipe and for stores.
//!
//! Speakers are made up, so this measures speed and memory only. Each lattice is one of the corpus's with
//! the score of its last link moved, so that no two sides share material.

use std::fmt::Write as _;
use std::fs;
use std::io::{Read, Write};
use std::ops::Range;

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

use crate::measure::Bench;
use crate::workload::LATTICES_PER_VOICE;

pub const SIDES_PER_SPEAKER: usize = 8;
/// Sides from this number on are in no background.
pub const FIRST_CASE: usize = 100_000;
/// Of a side's four lattices, which make a quarter of a minute, so many are its speaker's own voice.
const OWN_LATTICES: usize = 2;
const OTHER_LATTICES: usize = 2;

/// A lattice, as a gzip member of all but its last score, and that score.
struct Template {
    start: Vec<u8>,
    last_score: f64,
}

pub fn path(side: usize) -> String {
    format!("population/{side}.slf.gz")
}

/// Writes those of `sides` that are not there yet.
pub fn write(bench: &Bench, sides: Range<usize>) -> Result<()> {
    let file = |side| bench.folder.join(path(side));
    let missing = Vec::from_iter(sides.filter(|&side| !file(side).exists()));
    if missing.is_empty() {
        return Ok(());
    }
    fs::create_dir_all(bench.folder.join("population"))?;
    let lattices = bench.lattices()?;
    let templates = lattices.iter().map(|path| Template::of(&fs::read(path)?));
    let templates = templates.collect::<Result<Vec<_>>>()?;
    let voices = Vec::from_iter(templates.chunks(LATTICES_PER_VOICE));
    for side in missing {
        let mut random = StdRng::seed_from_u64(side as u64);
        let voice = voices[side / SIDES_PER_SPEAKER % voices.len()];
        let own = voice.choose_multiple(&mut random, OWN_LATTICES);
        let mut bytes = Vec::new();
        for template in own.chain(templates.choose_multiple(&mut random, OTHER_LATTICES)) {
            let score = template.last_score - (side + 1) as f64 / 10_000.0;
            bytes.extend(&template.start);
            bytes.extend(gzip(&format!("{score:.4}\n"))?);
        }
        fs::write(file(side), bytes)?;
    }
    Ok(())
}

/// Writes the first so many sides, with a config of the default recipe, and returns the config's name.
pub fn config(bench: &Bench, sides: usize) -> Result<String> {
    write(bench, 0..sides)?;
    let mut manifest = String::from("side\tspeaker\tfold\n");
    for side in 0..sides {
        let speaker = side / SIDES_PER_SPEAKER;
        writeln!(manifest, "{side}\tp{speaker}\t{}", 1 + speaker % 2)?;
    }
    fs::write(bench.folder.join(format!("{sides}.tsv")), manifest)?;
    let config = format!(
        "corpus.manifest = '{sides}.tsv'\n\
         streams.phones.lattices = 'population/{{side}}.slf.gz'\n\
         systems.default.stream = 'phones'\n"
    );
    let name = format!("{sides}.toml");
    fs::write(bench.folder.join(&name), config)?;
    Ok(name)
}

impl Template {
    fn of(compressed: &[u8]) -> Result<Self> {
        let mut text = String::new();
        GzDecoder::new(compressed).read_to_string(&mut text)?;
        let (start, score) = text.rsplit_once("a=").context("a lattice without scores")?;
        Ok(Self {
            start: gzip(&format!("{start}a="))?,
            last_score: score.trim().parse()?,
        })
    }
}

fn gzip(text: &str) -> Result<Vec<u8>> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes())?;
    Ok(encoder.finish()?)
}
