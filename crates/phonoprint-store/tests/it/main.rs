//! Stores that are trained, filled and asked through the library, on made-up speakers.

mod cases;
mod layers;
mod references;
mod words;

use std::path::{Path, PathBuf};

use eval_metrics::Costs;
use phonoprint_config::Config;
use phonoprint_corpus::{DataFile, Identity};
use phonoprint_error::Result;
use phonoprint_extract::{Input, Selection, SideInputs, Workspace};
use phonoprint_store::{Background, Material, ModelPlan, Store, Trained, Verdict, train};
use phonoprint_systems::Plan;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use tempfile::TempDir;

const PHONES: [&str; 10] = ["AA", "IY", "UW", "M", "N", "S", "F", "T", "K", "L"];
const COSINE: &str = "x = { stream = 's', model = 'cosine', orders = [1, 2], norm = 's' }";
const LLR: &str = "x = { stream = 's', model = 'llr', orders = [1], alpha = 0.5 }";

/// So many `lines` of phones. Each speaker has their own liking for each phone.
fn speech(speaker: u64, take: u64, lines: usize) -> String {
    let random = &mut StdRng::seed_from_u64(speaker);
    let likings = PHONES.map(|phone| (phone, random.random_range(1.0..4.0)));
    let random = &mut StdRng::seed_from_u64(1000 * (speaker + 1) + take);
    let mut phone = |_| {
        likings
            .choose_weighted(random, |liking| liking.1)
            .unwrap()
            .0
    };
    (0..lines)
        .map(|_| Vec::from_iter((0..20).map(&mut phone)).join(" ") + "\n")
        .collect()
}

fn side(speaker: u64, take: u64) -> Material {
    Material::from_text(&speech(speaker, take, 30))
}

fn config(systems: &str) -> Config {
    let text =
        format!("streams.s = {{ text = '{{side}}', unit = 'phones' }}\n[systems]\n{systems}");
    Config::from_toml(&text, ".").unwrap()
}

/// Four sides of each speaker, with the `text` of each take.
fn background(
    config: &Config,
    speakers: impl Iterator<Item = u64>,
    text: impl Fn(u64, u64) -> String,
) -> Vec<SideInputs> {
    let one = |speaker: u64, take: u64| {
        let id = format!("{speaker}-{take}");
        let file = DataFile::in_memory(&id, text(speaker, take).into_bytes());
        let inputs = config.streams.values().map(|stream| {
            (
                stream.name.clone(),
                vec![Input::new(stream, file.clone(), &Selection::default())],
            )
        });
        SideInputs {
            inputs: inputs.collect(),
            identity: Identity {
                speaker: speaker.to_string(),
                group: None,
                session: Some(id.clone()),
                id,
            },
            ..SideInputs::default()
        }
    };
    speakers
        .flat_map(|speaker| (0..4).map(move |take| (speaker, take)))
        .map(|(speaker, take)| one(speaker, take))
        .collect()
}

fn train_on(
    config: &Config,
    plan: ModelPlan,
    speakers: impl Iterator<Item = u64>,
    earlier: Option<&Store>,
    folder: &Path,
) -> Result<Trained> {
    let background = Background {
        sides: &background(config, speakers, |speaker, take| speech(speaker, take, 30)),
        enrol_sides: &[1],
        other_files: &[],
    };
    train(
        config,
        plan,
        &background,
        earlier,
        folder,
        &Workspace::default(),
    )
}

/// A store of phones, which gives ratios only on the statement that its samples are like its background.
fn open(folder: PathBuf) -> Store {
    let mut store = Store::open(folder).unwrap();
    store.state_same_conditions();
    store
}

/// A store of the last of some systems, trained on speakers 0 to 17.
struct Fixture {
    store: Store,
    parent: TempDir,
}

impl Fixture {
    fn new(systems: &str) -> Self {
        let (config, parent) = (config(systems), tempfile::tempdir().unwrap());
        let (plan, folder) = (
            Plan::all(&config).pop().unwrap(),
            parent.path().join("store"),
        );
        train_on(&config, ModelPlan::Fit(&plan), 0..18, None, &folder).unwrap();
        Self {
            store: open(folder),
            parent,
        }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.parent.path().join(name)
    }

    /// Enrols the speaker's first side, under their number.
    fn enrol(&self, speaker: u64) {
        self.store
            .enrol(
                &speaker.to_string(),
                None,
                &side(speaker, 0),
                &Workspace::default(),
            )
            .unwrap();
    }
}

fn verify(store: &Store, speaker: u64, material: &Material) -> Result<Verdict> {
    store.verify(
        &speaker.to_string(),
        material,
        Costs::default(),
        &Workspace::default(),
    )
}
