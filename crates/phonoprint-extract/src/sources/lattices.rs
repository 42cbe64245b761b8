//! SLF and Kaldi lattices.

use std::path::Path;
use std::sync::Arc;

use htk_lattice::{Lattice, NodeTime, ReadOptions, Reader, SymbolTable};
use phonoprint_settings::{Key, Kind};

use super::{
    Content, FRAME_SHIFT, SYMBOLS, Setup, Source, SourceKind, from_files, unless_recording,
};
use crate::segment::{Body, Entry};
use crate::{Input, Result, Workspace};

const LATTICES: Key = Key::new(
    "lattices",
    Kind::Text,
    "A path pattern of SLF lattices or Kaldi lattice archives.",
);
const NODE_TIME: Key = Key::new(
    "node_time",
    Kind::Choice(|| vec!["auto", "word-start", "word-end"]),
    "Whether the word on an SLF node starts at the node's time (PocketSphinx) or ends there (HTK). \
     Default `\"auto\"`, which tells from the file.",
);

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Lattices",
    named_by: &[LATTICES],
    keys: &[SYMBOLS, FRAME_SHIFT, NODE_TIME],
    read,
};

fn read(setup: &mut Setup) -> phonoprint_settings::Result<Box<dyn Source>> {
    let symbols = setup.attach(&SYMBOLS, |bytes, path| {
        SymbolTable::parse(bytes).map_err(|error| error.in_file(path))
    })?;
    let node_time = match &*setup.section.or::<String>(&NODE_TIME, "auto")? {
        "word-start" => Some(NodeTime::WordStart),
        "word-end" => Some(NodeTime::WordEnd),
        _ => None,
    };
    let frame_shift = setup.section.or(&FRAME_SHIFT, 0.01)?;
    Ok(Box::new(Lattices(ReadOptions {
        node_time,
        symbols: symbols.map(Arc::new),
        frame_shift,
    })))
}

struct Lattices(ReadOptions);

impl Source for Lattices {
    fn content(&self) -> Content {
        Content::Lattices
    }

    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        from_files(stream, input, workspace, |path| read_file(path, &self.0))
    }
}

pub(super) fn read_file(path: &Path, options: &ReadOptions) -> Result<Vec<Entry>> {
    let reader = if path == Path::new("-") {
        Reader::new(std::io::BufReader::new(std::io::stdin()), options)
    } else {
        Reader::open(path, options)
    };
    let lattices =
        reader.and_then(|reader| reader.map(|lattice| lattice.map(Entry::from)).collect());
    lattices.map_err(|error| unless_recording(path, error.in_file(path)))
}

impl From<Lattice> for Entry {
    fn from(lattice: Lattice) -> Self {
        Self {
            key: lattice.name().map(String::from),
            ..Body::Lattice(Arc::new(lattice)).into()
        }
    }
}
