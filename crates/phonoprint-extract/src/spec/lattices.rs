//! The keys of a stream of lattices.

use htk_lattice::{NodeTime, ReadOptions};
use phonoprint_keys::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::setup::Setup;

#[derive(Deserialize, JsonSchema)]
pub(super) struct LatticeKeys {
    /// Whether the word on an SLF node starts at the node's time, as PocketSphinx writes it, or ends there, as HTK
    /// does. `"auto"` works this out from the file.
    #[schemars(extend("default" = "auto"))]
    node_time: NodeTimeName,
    /// The length of a frame in a Kaldi lattice, in seconds. Kaldi's chain models need 0.03.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = ReadOptions::default().frame_shift))]
    frame_shift: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum NodeTimeName {
    Auto,
    WordStart,
    WordEnd,
}

pub(super) fn read(setup: &mut Setup) -> Result<ReadOptions> {
    let keys: LatticeKeys = setup.section.read()?;
    Ok(ReadOptions {
        node_time: match keys.node_time {
            NodeTimeName::Auto => None,
            NodeTimeName::WordStart => Some(NodeTime::WordStart),
            NodeTimeName::WordEnd => Some(NodeTime::WordEnd),
        },
        symbols: setup.symbols()?,
        frame_shift: keys.frame_shift,
    })
}
