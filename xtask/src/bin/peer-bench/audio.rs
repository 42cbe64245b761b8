//! From recordings to results, with the cache off.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::measure::{Bench, Cost, number};

/// The first twelve speakers have this many.
const RECORDINGS: usize = 240;
/// The US English model has 16,128 Gaussians of 13 dimensions, each weighted by three states.
const OPERATIONS_A_FRAME: f64 = 2.0 * 16_128.0 * (2.0 * 13.0 + 3.0);
const FRAMES_A_SECOND: f64 = 100.0;

/// Ogg files to a result, against PocketSphinx alone on ready-made samples.
pub fn race(bench: &Bench) -> Result<()> {
    let rows = rows(bench)?;
    fs::write(
        bench.folder.join("audio.tsv"),
        manifest(bench, &rows[..RECORDINGS]),
    )?;
    let (theirs, answer) = bench.peer("sphinx.py", bench.corpus.join("audio"))?;
    ensure!(
        number(&answer, "lattices")? == RECORDINGS as f64,
        "the decoder left out some recordings"
    );
    let seconds = number(&answer, "audio_seconds")?;
    println!("  {RECORDINGS} recordings, {seconds:.0} s: pocketsphinx_batch {theirs}");
    for (what, stream, system) in [
        ("phones", "", ""),
        ("phones, classic SVM", "", "model = 'svm'"),
        ("traits", "features = 'traits'", ""),
    ] {
        let ours = run(bench, "audio.tsv", stream, system)?;
        println!(
            "  {what}: {:.1}x. Ours {ours}",
            theirs.seconds / ours.seconds
        );
    }
    let gflops = number(&answer, "gflops")?;
    let least = seconds * FRAMES_A_SECOND * OPERATIONS_A_FRAME / (gflops * 1e9);
    println!(
        "  the limit: {gflops:.0} GFLOP/s, at which the Gaussians alone take {least:.2} s, or {:.1}x",
        theirs.seconds / least
    );
    Ok(())
}

/// Runs with one more side, which is one recording of ten hours.
pub fn long_recording(bench: &Bench) -> Result<()> {
    let rows = rows(bench)?;
    let (first, others) = rows.split_at(RECORDINGS);
    let mut join = Command::new("sox");
    join.args(others.iter().map(|row| row.path(bench)));
    bench.run(
        join.args("-V1 long.wav trim 0 3600 repeat 9".split(' ')),
        "log.txt",
    )?;
    let with_long = manifest(bench, first) + "long\tlong\tlong\tlong.wav\n";
    fs::write(bench.folder.join("long.tsv"), with_long)?;
    let voice = format!(
        "features = 'voice'\nmodel = '{}'",
        bench.voice_model().display()
    );
    for (what, stream) in [
        ("phones", ""),
        ("traits", "features = 'traits'"),
        ("voice", &voice),
    ] {
        println!("  {what}: {}", run(bench, "long.tsv", stream, "")?);
    }
    let mut tokenize = bench.phonoprint(1, "tokenize long.wav --no-cache --out long");
    println!("  tokenize: {}", bench.run(&mut tokenize, "log.txt")?);
    bench.remove("long")
}

/// `stream` and `system` are further keys of each.
fn run(bench: &Bench, manifest: &str, stream: &str, system: &str) -> Result<Cost> {
    let config = format!(
        "corpus.manifest = '{manifest}'\n[streams.a]\naudio = '{{path}}'\n{stream}\n\
         [systems.a]\nstream = 'a'\n{system}\n"
    );
    fs::write(bench.folder.join("audio.toml"), config)?;
    let mut command = bench.phonoprint(1, "run audio.toml --no-cache --out audio");
    bench.run(&mut command, "log.txt")
}

struct Row {
    utterance: String,
    /// The side and the speaker, with a tab between them.
    owner: String,
}

impl Row {
    fn path(&self, bench: &Bench) -> String {
        format!("{}/audio/{}.ogg", bench.corpus.display(), self.utterance)
    }
}

fn rows(bench: &Bench) -> Result<Vec<Row>> {
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split('\t'));
        Row {
            utterance: cells[0].into(),
            owner: cells[1..3].join("\t"),
        }
    };
    let manifest = fs::read_to_string(bench.corpus.join("manifest-audio.tsv"))?;
    Ok(manifest.lines().skip(1).map(row).collect())
}

fn manifest(bench: &Bench, rows: &[Row]) -> String {
    let line = |row: &Row| format!("{}\t{}\t{}\n", row.utterance, row.owner, row.path(bench));
    "utt\tside\tspeaker\tpath\n".to_owned() + &String::from_iter(rows.iter().map(line))
}
