//! Counting, storing and vectorising one side of phones and one of words.

use criterion::Criterion;
use htk_lattice::{Lattice, ReadOptions, Weights, parse};
use ngram_counts::{Counter, Counts, CtcOptions, TokenRules, VocabularyBuilder, VocabularyOptions};

/// A fixed scramble of `index`, below `range`.
fn noise(index: usize, range: u64) -> u64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 32) % range
}

/// 2,000 slots of six competing phones, about 2.5 minutes of speech.
fn phone_lattice() -> Lattice {
    let mut text = "N=2001 L=12000\n".to_owned();
    text.extend((0..12_000).map(|id| {
        format!(
            "J={id} S={} E={} W=P{} a=-{}\n",
            id / 6,
            id / 6 + 1,
            noise(id, 39),
            noise(id, 50)
        )
    }));
    parse(text.as_bytes(), &ReadOptions::default())
        .unwrap()
        .remove(0)
}

fn count(order: usize, add: impl Fn(&mut Counter) -> Result<(), ngram_counts::Error>) -> Counts {
    let rules = TokenRules::default();
    let mut counter = Counter::new(order, &rules).unwrap();
    add(&mut counter).unwrap();
    counter.finish().unwrap()
}

fn main() {
    let mut criterion = Criterion::default().sample_size(20).configure_from_args();
    let lattice = phone_lattice();
    let phones = |order| {
        count(order, |counter| {
            counter.add_lattice(&lattice, &Weights::default())
        })
    };
    for order in 2..=4 {
        criterion.bench_function(&format!("lattice, order {order}"), |b| {
            b.iter(|| phones(order))
        });
    }
    let text: Vec<String> = (0..100_000)
        .map(|index| format!("w{}", noise(index, 100_000)))
        .collect();
    let words = || {
        count(3, |counter| {
            text.chunks(20)
                .try_for_each(|line| counter.add_tokens(line.iter().map(String::as_str)))
        })
    };
    criterion.bench_function("100,000 words, order 3", |b| b.iter(words));

    let labels: Vec<String> = (0..400).map(|label| label.to_string()).collect();
    let logits: Vec<f32> = (0..500 * 400)
        .map(|index| -0.7 * noise(index, 1000) as f32)
        .collect();
    criterion.bench_function("500 CTC frames of 400 labels, order 3", |b| {
        b.iter(|| {
            count(3, |counter| {
                counter.add_ctc(&logits, &labels, &CtcOptions::default())
            })
        });
    });

    for (name, side) in [("phones", phones(3)), ("words", words())] {
        let mut group = criterion.benchmark_group(name);
        let options = VocabularyOptions {
            orders: vec![1, 2, 3],
            ..VocabularyOptions::default()
        };
        let mut builder = VocabularyBuilder::new(&options).unwrap();
        builder.add(&side).unwrap();
        let (vocabulary, bytes) = (builder.finish().unwrap(), side.to_bytes());
        let mut builder = VocabularyBuilder::new(&options).unwrap();
        group.bench_function("to bytes", |b| b.iter(|| side.to_bytes()));
        group.bench_function("from bytes", |b| {
            b.iter(|| Counts::from_bytes(&bytes).unwrap())
        });
        group.bench_function("write text", |b| {
            b.iter(|| side.write_text(std::io::sink()).unwrap())
        });
        group.bench_function("add to a vocabulary", |b| {
            b.iter(|| builder.add(&side).unwrap())
        });
        group.bench_function("frequencies", |b| b.iter(|| vocabulary.frequencies(&side)));
    }
    criterion.final_summary();
}
