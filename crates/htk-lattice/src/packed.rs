//! A lattice as plain data, which reads back as the very same lattice.

use std::sync::OnceLock;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::error::Error;
use crate::number::log_score;
use crate::words::{Interner, Words};
use crate::{Lattice, Link, Scales};

/// What a [`Lattice`] is serialised as. The form may change between releases.
#[derive(Serialize, Deserialize)]
struct Packed {
    name: Option<String>,
    models: Option<String>,
    scales: Scales,
    words: Vec<String>,
    links: Vec<Link>,
    times: Option<Vec<f64>>,
}

impl Serialize for Lattice {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let packed = Packed {
            name: self.name.clone(),
            models: self.models.clone(),
            scales: self.scales,
            words: self.words().map(String::from).collect(),
            links: self.links.clone(),
            times: self.times.clone(),
        };
        packed.serialize(out)
    }
}

impl<'de> Deserialize<'de> for Lattice {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::unpack(Packed::deserialize(from)?).map_err(D::Error::custom)
    }
}

impl Lattice {
    fn unpack(packed: Packed) -> Result<Self, Error> {
        let require = |holds: bool| {
            let broken = || Error::malformed("the serialised lattice is damaged; make it again");
            holds.then_some(()).ok_or_else(broken)
        };
        let mut words = Interner::default();
        for (word, id) in packed.words.iter().zip(0..) {
            require(words.intern(word.as_bytes())? == id)?;
        }
        let mut first_link = vec![0];
        for (leaving, node) in packed.links.chunk_by(|a, b| a.source == b.source).zip(0..) {
            require(leaving[0].source == node)?;
            first_link.push(first_link[node as usize] + leaving.len() as u32);
        }
        let mut is_entered = vec![false; first_link.len()];
        first_link.push(packed.links.len() as u32);
        for link in &packed.links {
            require(link.source < link.target && (link.target as usize) < is_entered.len())?;
            require((link.word as usize) < words.words.len())?;
            for score in [link.acoustic, link.language, link.pronunciation] {
                require(log_score(score)?.is_finite())?;
            }
            is_entered[link.target as usize] = true;
        }
        require(!is_entered[1..].contains(&false))?;
        if let Some(times) = &packed.times {
            require(times.len() == is_entered.len())?;
        }
        Ok(Self {
            name: packed.name,
            models: packed.models,
            scales: packed.scales,
            words: words.words,
            links: packed.links,
            first_link,
            times: packed.times,
            by_target: OnceLock::new(),
            transitions: OnceLock::new(),
        })
    }
}

/// One node and no links.
impl Default for Lattice {
    fn default() -> Self {
        Self {
            name: None,
            models: None,
            scales: Scales::default(),
            words: Words::default(),
            links: Vec::new(),
            first_link: vec![0, 0],
            times: None,
            by_target: OnceLock::new(),
            transitions: OnceLock::new(),
        }
    }
}
