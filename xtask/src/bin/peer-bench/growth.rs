//! How time and memory grow past the usual sizes.

use std::fs::{self, File};
use std::io::{BufWriter, Write};

use anyhow::Result;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::measure::{Bench, number};
use crate::workers::bell;
use crate::workload::{self, LATTICES_PER_SIDE};

pub fn linearity(bench: &Bench) -> Result<()> {
    let lattices = bench.lattices()?;
    let sides = |count: usize, length: usize| -> Result<f64> {
        let mut manifest = String::from("side\tspeaker\n");
        fs::create_dir_all(bench.folder.join("growth"))?;
        for side in 0..count {
            let members = lattices
                .iter()
                .cycle()
                .skip(side * length)
                .take(length)
                .map(fs::read);
            fs::write(
                bench.folder.join(format!("growth/{side}.slf.gz")),
                members.collect::<Result<Vec<_>, _>>()?.concat(),
            )?;
            manifest += &format!("{side}\t{}\n", side / 2);
        }
        fs::write(bench.folder.join("growth/manifest.tsv"), manifest)?;
        let config = "corpus.allow_shared_material = true\nstreams.a.lattices = '{side}.slf.gz'\nsystems.a = { stream = 'a', model = 'llr', alpha = 0.5, orders = 3, top = 100 }";
        fs::write(bench.folder.join("growth/growth.toml"), config)?;
        Ok(bench
            .run(
                &mut bench.phonoprint(1, "run growth/growth.toml --no-cache --out growth/results"),
                "log.txt",
            )?
            .seconds)
    };
    let usual = sides(100, LATTICES_PER_SIDE)?;
    let (more, longer) = (
        sides(1000, LATTICES_PER_SIDE)? / usual,
        sides(100, 10 * LATTICES_PER_SIDE)? / usual,
    );
    println!(
        "  trigrams of 100 sides: {usual:.2} s; ten times as many {more:.1}x; ten times as long {longer:.1}x"
    );

    for (what, width, sizes) in [
        ("a chain", 1, [100_000, 1_000_000]),
        ("a lattice of width 5", 5, [20_000, 200_000]),
    ] {
        let [small, large] = sizes.map(|nodes| {
            let mut out = BufWriter::new(File::create(bench.folder.join("long.slf"))?);
            writeln!(out, "N={nodes} L={}", (nodes - 1) * width)?;
            (0..nodes).try_for_each(|node| writeln!(out, "I={node} t={}", node as f64 / 100.0))?;
            for link in 0..(nodes - 1) * width {
                writeln!(
                    out,
                    "J={link} S={} E={} W=p{} a=-{}",
                    link / width,
                    link / width + 1,
                    (link % 41) * (link % 41) % 41,
                    link % 17
                )?;
            }
            out.flush()?;
            bench.best_of(3, &mut bench.phonoprint(1, "count long.slf"), "log.txt")
        });
        println!(
            "  {what}: {} nodes {}; {} nodes {}",
            sizes[0], small?, sizes[1], large?
        );
    }
    Ok(())
}

pub fn memory(bench: &Bench) -> Result<()> {
    let mut random = StdRng::seed_from_u64(4);
    let [mut scores, mut key] = [
        File::create(bench.folder.join("many.scores"))?,
        File::create(bench.folder.join("many.key"))?,
    ]
    .map(BufWriter::new);
    for (model, side) in (0..2000).flat_map(|model| (0..30_000).map(move |side| (model, side))) {
        let is_target = side % 2000 == model;
        writeln!(
            scores,
            "m{model} s{side} {:.5}",
            bell(&mut random) + if is_target { 2.5 } else { 0.0 }
        )?;
        writeln!(
            key,
            "m{model} s{side} {}",
            if is_target { "target" } else { "nontarget" }
        )?;
    }
    scores.flush().and(key.flush())?;
    println!(
        "  eval of 60 million trials with a key: {}",
        bench.run(
            &mut bench.phonoprint(2, "eval many.scores --key many.key"),
            "log.txt"
        )?
    );
    ["many.scores", "many.key"]
        .into_iter()
        .try_for_each(|name| fs::remove_file(bench.folder.join(name)))?;

    workload::vectors(bench)?;
    let (cost, answer) = bench.worker("large-svm")?;
    println!(
        "  100 targets against 50,000 sides: {cost}, of which {:.0} MB are the caller's vectors",
        number(&answer, "input_bytes")? / 1e6
    );
    Ok(())
}
