//! Whole runs, from files to results, with the cache off.

use std::fs;

use anyhow::{Result, ensure};

use crate::measure::{Bench, number};
use crate::workload;

pub fn threads(bench: &Bench) -> Result<()> {
    workload::experiment(bench)?;
    let run = |threads| {
        bench.run(
            &mut bench.phonoprint(
                threads,
                &format!("run nist/experiment.toml --no-cache --out threads-{threads}"),
            ),
            "log.txt",
        )
    };
    let (two, one) = (run(2)?, run(1)?);
    println!(
        "  two threads against one: {:.2}x. Two {two}; one {one}",
        one.seconds / two.seconds
    );
    let [one, two] = [1, 2].map(|threads| {
        fs::read(
            bench
                .folder
                .join(format!("threads-{threads}/scores/svm.8.tsv")),
        )
    });
    ensure!(one? == two?, "the scores depend on the thread count");
    Ok(())
}

/// The first twelve speakers' recordings, to a result, against the decoder alone on ready-made WAV files.
pub fn audio(bench: &Bench) -> Result<()> {
    let rows: Vec<String> = fs::read_to_string(bench.corpus.join("manifest-audio.tsv"))?
        .lines()
        .take(241)
        .map(String::from)
        .collect();
    let without_groups =
        |row: &String| row.split('\t').take(3).collect::<Vec<_>>().join("\t") + "\n";
    let manifest = bench.folder.join("audio.tsv");
    fs::write(
        &manifest,
        rows.iter().map(without_groups).collect::<String>(),
    )?;
    let config = format!(
        "corpus = {{ root = {:?}, manifest = {manifest:?} }}\nstreams.a.audio = 'audio/{{utt}}.ogg'\nsystems.svm = {{ stream = 'a', model = 'svm' }}\n",
        bench.corpus
    );
    fs::write(bench.folder.join("audio.toml"), config)?;
    let ours = bench.run(
        &mut bench.phonoprint(1, "run audio.toml --no-cache --out audio"),
        "log.txt",
    )?;
    let (theirs, answer) = bench.peer("sphinx.py", bench.corpus.join("audio"))?;
    ensure!(
        number(&answer, "lattices")? == 240.0,
        "the decoder left out some recordings"
    );
    println!(
        "  240 recordings: {:.3} times as long as the decoder. Ours {ours}; pocketsphinx_batch {theirs}",
        ours.seconds / theirs.seconds
    );
    Ok(())
}
