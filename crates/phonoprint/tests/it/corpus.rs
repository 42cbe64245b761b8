//! A made-up corpus whose speakers differ in the phones they favour.
//!
//! Speaker `sN` has the sides `sN-0` to `sN-3`, each in a session of its own, is in fold 1 + N mod 2,
//! and is in group `f` or `m` by turns of two.

use std::fmt::Write;

use rand::rngs::StdRng;
use rand::{Rng, SeedableRng};

use crate::scratch::Scratch;

pub const SPEAKERS: usize = 24;
pub const SIDES: usize = 4;
const PHONES: [&str; 8] = ["a", "e", "i", "k", "m", "s", "<script>", "=1+1"];

pub const STREAMS: &str = r#"
[streams]
heard = { ctm = "heard/{side}.ctm" }
aligned = { ctm = "aligned/{side}.ctm" }
text = { text = "text/{side}.txt" }
lattice = { lattices = "lattice/{side}.slf" }
vector = { vectors = "vector/{side}.ark" }
"#;

/// The corpus, and `e.toml` with these systems at 1 and 2 sides.
pub fn corpus(systems: &str) -> Scratch {
    let scratch = Scratch::new();
    let mut manifest = String::from("side\tspeaker\tgroup\tsession\tfold\n");
    for (speaker, side) in
        (0..SPEAKERS).flat_map(|speaker| (0..SIDES).map(move |side| (speaker, side)))
    {
        let name = format!("s{speaker}-{side}");
        writeln!(
            manifest,
            "{name}\ts{speaker}\t{}\t{name}\t{}",
            ["f", "m"][speaker / 2 % 2],
            1 + speaker % 2
        )
        .unwrap();
        write_side(
            &scratch,
            &name,
            speaker,
            (100 + speaker * SIDES + side) as u64,
        );
    }
    scratch.write("manifest.tsv", manifest);
    scratch.write(
        "e.toml",
        format!("[protocol]\nenrol_sides = [1, 2]\n{STREAMS}\n[systems]\n{systems}"),
    );
    scratch
}

/// Writes one side into every stream.
pub fn write_side(scratch: &Scratch, name: &str, speaker: usize, seed: u64) {
    let mut own = StdRng::seed_from_u64(speaker as u64);
    let taste: Vec<f64> = PHONES.iter().map(|_| own.random_range(1.0..2.5)).collect();
    let mut random = StdRng::seed_from_u64(seed);
    let draw = |random: &mut StdRng| loop {
        let phone = random.random_range(0..PHONES.len());
        if random.random_range(0.0..2.5) < taste[phone] {
            return PHONES[phone];
        }
    };
    let [mut heard, mut aligned, mut text, mut lattice] = [const { String::new() }; 4];
    for utterance in 0..4 {
        let mut time = 0.0;
        let mut nodes = String::from("I=0 t=0\n");
        let mut links = String::new();
        for at in 0..40 {
            let (phone, other, length) = (
                draw(&mut random),
                draw(&mut random),
                f64::from(random.random_range(3..15)) / 100.0,
            );
            writeln!(heard, "u{utterance} 1 {time:.2} {length:.2} {phone}").unwrap();
            writeln!(
                aligned,
                "u{utterance} 1 {time:.2} {length:.2} {}",
                if at % 3 == 0 { other } else { "a" }
            )
            .unwrap();
            write!(text, "{phone}{}", if at == 39 { "\n" } else { " " }).unwrap();
            time += length;
            writeln!(nodes, "I={} t={time:.2}", at + 1).unwrap();
            for (number, word) in [(2 * at, phone), (2 * at + 1, other)] {
                writeln!(
                    links,
                    "J={number} S={at} E={} W={word} a={:.3}",
                    at + 1,
                    random.random_range(-30.0..0.0)
                )
                .unwrap();
            }
        }
        write!(lattice, "VERSION=1.0\nN=41 L=80\n{nodes}{links}\n").unwrap();
    }
    let vector: Vec<String> = taste
        .iter()
        .map(|taste| format!("{:.3}", taste + random.random_range(-0.6..0.6)))
        .collect();
    scratch.write(
        &format!("vector/{name}.ark"),
        format!("{name} [ {} ]\n", vector.join(" ")),
    );
    for (folder, ending, content) in [
        ("heard", "ctm", heard),
        ("aligned", "ctm", aligned),
        ("text", "txt", text),
        ("lattice", "slf", lattice),
    ] {
        scratch.write(&format!("{folder}/{name}.{ending}"), content);
    }
}

/// One system of every kind that needs no audio or outside scores.
pub const EVERY_KIND: &str = r#"
default = { stream = "lattice" }
words = { stream = "text" }
vectors = { stream = "vector" }
durations = { stream = "heard", recipe = "durations" }
llr = { stream = "lattice", model = "llr" }
symmetric = { stream = "text", alpha = 0.5, symmetric = true }
pronunciation = { stream = "heard", aligned = "aligned" }
tree = { stream = "heard", model = "tree", min_leaf = 200 }
svm = { stream = "lattice", orders = [1, 2], top = 60, scaling = "rank" }
tuned = { stream = "text", scaling = "tfllr", c = "auto", cap = "auto" }
nap = { stream = "text", scaling = "tfidf", nap = 2 }
rbf = { stream = "vector", kernel = "rbf" }
polynomial = { stream = "vector", kernel = "polynomial" }
clustered = { stream = "text", kernel = "clustered" }
sets = { parts = [{ stream = "text" }, { stream = "vector", scaling = "variance" }] }
plda = { stream = "heard", model = "plda", pca = 10, norm = "t" }
s-norm = { stream = "text", model = "svm", norm = "s" }
given = { fuse = ["symmetric", "svm"], weights = [3, 1] }
fused = { fuse = ["llr", "svm", "pronunciation"] }
calibrated = { stream = "heard", model = "svm", calibrate = true }
ratio = { stream = "text", calibrate = true }
ratios = { fuse = ["calibrated", "ratio"], weights = [0.5, 0.5] }
"#;

pub fn every_kind() -> impl Iterator<Item = &'static str> {
    EVERY_KIND
        .lines()
        .filter_map(|line| Some(line.split_once(" = ")?.0))
}
