//! SLF and Kaldi lattices.

use std::io::BufReader;
use std::sync::Arc;

use htk_lattice::{ReadOptions, Reader};

use super::open_file::OpenFile;
use crate::Result;
use crate::reading::segment::{Body, Segment};

pub(super) fn read(
    file: OpenFile,
    options: &ReadOptions,
    mut add: impl FnMut(Segment) -> Result<()>,
) -> Result<()> {
    let path = file.path().to_owned();
    let reader = match file.whole() {
        Some(bytes) => Reader::from_bytes(bytes, options),
        None => Reader::new(BufReader::new(file.into_reader()), options),
    };
    for lattice in reader.map_err(|error| error.in_file(&path))? {
        let lattice = lattice.map_err(|error| error.in_file(&path))?;
        add(Segment {
            key: lattice.name().map(String::from),
            ..Segment::new(Body::Lattice(Arc::new(lattice)))
        })?;
    }
    Ok(())
}
