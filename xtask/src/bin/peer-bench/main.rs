//! Races phonoprint against its peers on the same work, and checks that the answers agree.
//!
//! Every contestant is a process of its own, so that its peak memory is its own. Work on data in memory
//! is timed inside the process; this program starts itself as `peer-bench worker NAME` for our side of it.

mod audio;
mod casework;
mod counting;
mod default_run;
mod growth;
mod in_memory;
mod measure;
mod population;
mod stores;
mod whole_run;
mod workers;
mod workload;

use anyhow::{Result, bail};

use crate::measure::Bench;

/// The allocator that the command has.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

type Race = fn(&Bench) -> Result<()>;

const RACES: &[(&str, Race)] = &[
    ("casework", casework::train_and_compare),
    ("embedding", casework::embedding),
    ("verify", stores::small_verify),
    ("identify", stores::identify),
    ("run", default_run::whole),
    ("from-counts", default_run::from_counts),
    ("run-memory", default_run::memory),
    ("counting", counting::race),
    ("svm", in_memory::svm),
    ("rank", in_memory::rank),
    ("metrics", in_memory::metrics),
    ("gmm", in_memory::gmm),
    ("audio", audio::race),
    ("long-recording", audio::long_recording),
    ("threads", whole_run::threads),
    ("growth", growth::linearity),
    ("memory", growth::memory),
    ("large-verify", stores::large_verify),
    ("large-train", stores::large_train),
];

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [first, name] = &arguments[..]
        && first == "worker"
    {
        return workers::run(name);
    }
    let names: Vec<&str> = RACES.iter().map(|&(name, _)| name).collect();
    if let Some(unknown) = arguments
        .iter()
        .find(|name| !names.contains(&name.as_str()))
    {
        bail!("there is no benchmark {unknown:?}; choose among {names:?}");
    }
    let bench = Bench::new()?;
    let (_, kernels) = bench.peer("kernels.py", ".")?;
    println!(
        "kernels: ours {}; the peers' {}",
        our_kernels(),
        kernels["kernels"].as_str().unwrap_or_default()
    );
    for (name, race) in RACES {
        if arguments.is_empty() || arguments.iter().any(|chosen| chosen == name) {
            println!("\n{name}");
            race(&bench)?;
        }
    }
    Ok(())
}

/// The vectors that our kernels choose on this processor.
fn our_kernels() -> String {
    struct Width;
    impl pulp::WithSimd for Width {
        type Output = usize;

        fn with_simd<S: pulp::Simd>(self, _: S) -> usize {
            32 * S::F32_LANES
        }
    }
    format!("{} bits wide", pulp::Arch::new().dispatch(Width))
}
