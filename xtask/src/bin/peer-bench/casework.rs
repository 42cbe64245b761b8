//! The path that recordings take by default: the voice's embedding, `train` of what `init` writes, and `compare`.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::measure::{Bench, compare, number};

/// The background has two sides of each of this many LibriSpeech readers.
const SPEAKERS: usize = 24;

pub fn embedding(bench: &Bench) -> Result<()> {
    fs::copy(bench.voice_model(), bench.folder.join("voice.espdl"))?;
    let (theirs, _) = bench.peer("embedding.py", bench.corpus.join("../.."))?;
    let (ours, answer) = bench.worker("embedding")?;
    let peer = ("kaldi-native-fbank and onnxruntime", theirs);
    compare(
        "100 recordings of 20 s",
        ours,
        peer,
        number(&answer, "difference")?,
        1e-3,
    )
}

pub fn train_and_compare(bench: &Bench) -> Result<()> {
    let readers = recordings(bench)?;
    for folder in ["readers", "readers-store"] {
        bench.remove(folder)?;
    }
    for (number, own) in readers[..SPEAKERS].iter().enumerate() {
        let folder = bench.folder.join(format!("readers/{number}"));
        fs::create_dir_all(&folder)?;
        for (session, path) in own.iter().enumerate() {
            fs::copy(path, folder.join(format!("{session}.ogg")))?;
        }
    }
    let phonoprint = |arguments| {
        let mut command = bench.phonoprint(1, arguments);
        command.env("PHONOPRINT_VOICE_MODEL", bench.voice_model());
        command
    };
    bench.run(
        &mut phonoprint("init readers --session-per-file"),
        "log.txt",
    )?;
    let cost = bench.run(
        &mut phonoprint("train readers/experiment.toml --no-cache --out readers-store"),
        "log.txt",
    )?;
    println!(
        "  train on {} sides: {cost}, or {:.2} s a side",
        2 * SPEAKERS,
        cost.seconds / (2 * SPEAKERS) as f64
    );
    let [known, questioned] = &readers[SPEAKERS];
    let mut command = phonoprint("compare readers-store --known");
    command.arg(known).arg("--questioned").arg(questioned);
    println!(
        "  compare of two recordings: {}",
        bench.best_of(5, &mut command, "log.txt")?
    );
    Ok(())
}

/// For each reader who has two sessions, a recording of about 30 s from each.
fn recordings(bench: &Bench) -> Result<Vec<[PathBuf; 2]>> {
    let corpus = bench.corpus.join("../librispeech");
    let manifest = fs::read_to_string(corpus.join("manifest.tsv"))?;
    let mut readers: BTreeMap<&str, BTreeMap<&str, PathBuf>> = BTreeMap::new();
    for line in manifest.lines().skip(1) {
        let cells = Vec::from_iter(line.split('\t'));
        let [side, reader, session] = cells
            .first_chunk()
            .context("the manifest has a short row")?;
        let path = corpus.join(format!("audio/{side}.ogg"));
        readers
            .entry(reader)
            .or_default()
            .entry(session)
            .or_insert(path);
    }
    let two = |sessions: BTreeMap<_, _>| {
        Vec::from_iter(sessions.into_values())
            .first_chunk()
            .cloned()
    };
    Ok(readers.into_values().filter_map(two).collect())
}
