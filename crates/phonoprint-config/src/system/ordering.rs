//! Checking the systems together, since a fusion names others.

use std::collections::BTreeMap;
use std::sync::Arc;

use phonoprint_extract::Streams;
use phonoprint_keys::{KeyError, NamedTable, Result, all_keys, read_variants};

use super::models::ModelSpec;
use super::spec::{NormSpec, SystemSpec};
use super::stream_key::unknown_name;

/// The most fusions inside one another.
const MAX_DEPTH: usize = 100;
/// The most of those that are normalised or calibrated. Each fits all that is inside it four times.
const MAX_WRAPPED_DEPTH: usize = 3;

/// How many fusions lie inside one another in a system, itself included.
#[derive(Clone, Copy, Default)]
struct Depth {
    all: usize,
    wrapped: usize,
}

/// The systems in the order written. Every fused name is a system, and no fusions form a loop.
pub(crate) fn read_systems(
    tables: Vec<NamedTable>,
    streams: &Streams,
) -> Result<Vec<Arc<SystemSpec>>> {
    let known = all_keys(&SystemSpec::key_groups());
    let names: Vec<String> = tables.iter().map(|table| table.name.clone()).collect();
    let mut waiting = Vec::new();
    let systems = read_variants(&tables, |table| SystemSpec::read(table, &known, streams))?;
    for (NamedTable { path, .. }, system) in tables.into_iter().zip(systems) {
        if let Some(part) = fused(&system).iter().find(|part| !names.contains(part)) {
            let problem = unknown_name("system", part, names.iter());
            return Err(KeyError::new(&path, "fuse", problem));
        }
        waiting.push((path, system));
    }

    let mut done: BTreeMap<String, Arc<SystemSpec>> = BTreeMap::new();
    let mut depths: BTreeMap<String, Depth> = BTreeMap::new();
    while !waiting.is_empty() {
        let is_ready = |system| fused(system).iter().all(|part| done.contains_key(part));
        let Some(ready) = waiting.iter().position(|(_, system)| is_ready(system)) else {
            let (path, _) = waiting.remove(0);
            let problem =
                "is part of a loop of systems that fuse each other; break the loop".into();
            return Err(KeyError { path, problem });
        };
        let (path, mut system) = waiting.remove(ready);
        let parts = Vec::from_iter(fused(&system).iter().map(|part| &done[part]));
        system.outside_scores = match &system.model {
            ModelSpec::Scores(scores) => Some(scores.stream.clone()),
            _ => parts.iter().find_map(|part| part.outside_scores.clone()),
        };
        if system.outside_scores.is_some() && system.norm != NormSpec::None {
            let problem = "cannot apply to another system's scores; normalise them there";
            return Err(KeyError::new(&path, "norm", problem));
        }
        if system.simulate.is_none() && !parts.is_empty() {
            system.simulate = Some(parts.iter().all(|part| part.simulate == Some(true)));
        }
        let mut depth = Depth::default();
        let wrapped = usize::from(system.is_wrapped());
        for part in parts.iter().map(|part| depths[&part.name]) {
            depth.all = depth.all.max(part.all + 1);
            depth.wrapped = depth.wrapped.max(part.wrapped + wrapped);
        }
        if depth.all > MAX_DEPTH || depth.wrapped > MAX_WRAPPED_DEPTH {
            let problem = format!(
                "nests fusions past the limit of {MAX_DEPTH} deep, or {MAX_WRAPPED_DEPTH} that set \
                 `norm` or `calibrate`; fuse the systems at the bottom directly"
            );
            return Err(KeyError::new(&path, "fuse", problem));
        }
        depths.insert(system.name.clone(), depth);
        done.insert(system.name.clone(), Arc::new(system));
    }
    Ok(names.iter().map(|name| done[name].clone()).collect())
}

fn fused(system: &SystemSpec) -> &[String] {
    match &system.model {
        ModelSpec::Fusion(fusion) => &fusion.parts,
        _ => &[],
    }
}
