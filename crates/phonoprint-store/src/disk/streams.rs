//! Taking a config's streams into a store, without the paths of this machine, and out again.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::{CarriedFile, Extractor, SideInputs, StreamSpec, Streams, Workspace};
use phonoprint_tokenizers::Settings;

use super::format::Stream;
use super::header::damaged;
use super::new_folder::copy_tree;

/// The records of the streams that `example` has inputs in. Their recognisers' files are copied into
/// the new store in `folder`, and tried there on the example.
pub(crate) fn pack(
    specs: &Streams,
    extractor: &Extractor,
    example: &SideInputs,
    folder: &Path,
) -> Result<BTreeMap<String, Stream>> {
    let mut records = BTreeMap::new();
    let mut to_try = Vec::new();
    for (position, (name, inputs)) in example.inputs.iter().enumerate() {
        let spec = &specs[name];
        // Streams that read the same files get the same label, so one file can serve them all.
        let label = example
            .inputs
            .keys()
            .find(|other| specs[*other].pattern == spec.pattern);
        let keyed = extractor.settle_keyed(name, &inputs[0]);
        let portable = spec.to_portable(label.unwrap_or(name), keyed);
        for file in &portable.files {
            carry(file, spec, &recogniser_folder(folder, position))?;
        }
        let is_moved = |recogniser: &Settings| {
            !portable.files.is_empty() || matches!(recogniser, Settings::Command(_))
        };
        if spec.recogniser().is_some_and(is_moved) {
            to_try.push(name);
        }
        let attachments = spec.attachments.iter();
        let record = Stream {
            settings: portable.settings,
            attachments: attachments
                .map(|(key, bytes)| (key.clone(), bytes.clone().into()))
                .collect(),
            recogniser: extractor.recogniser_digest(name)?,
            outside_root: None,
        };
        records.insert(name.clone(), record);
    }

    let moved = unpack(&records, folder)?;
    let without_cache = Workspace::default();
    let extractor = Extractor::new(&moved, &without_cache);
    for (name, record) in records.iter_mut().filter(|(name, _)| to_try.contains(name)) {
        let readable = example.inputs[name]
            .iter()
            .find(|input| input.files().is_ok());
        extractor.decode(name, readable.as_slice()).map_err(|error| {
            let message = format!(
                "the recogniser of stream {name:?} fails once it is copied into the store; list \
                 every file that it needs in `depends_on`, or name it by an absolute path outside \
                 `corpus.root`: {error}"
            );
            Error::setup(message)
        })?;
        record.recogniser = extractor.recogniser_digest(name)?;
    }
    Ok(records)
}

/// The streams of the store in `folder`, which is absolute.
pub(crate) fn unpack(records: &BTreeMap<String, Stream>, folder: &Path) -> Result<Streams> {
    let mut streams = Streams::new();
    for (position, (name, record)) in records.iter().enumerate() {
        let carried = Some(recogniser_folder(folder, position)).filter(|own| own.exists());
        let root = record
            .outside_root
            .clone()
            .or(carried)
            .unwrap_or(folder.into());
        let attachments = record.attachments.iter();
        let attachments = attachments
            .map(|(key, bytes)| (key.clone(), bytes.to_vec()))
            .collect();
        let stream = StreamSpec::from_portable(name, &record.settings, attachments, &root);
        let stream = stream.map_err(|cause| damaged(folder, cause))?;
        streams.insert(name.clone(), stream);
    }
    Ok(streams)
}

/// A stream's name never becomes part of a path: its position among the streams does.
fn recogniser_folder(store: &Path, position: usize) -> PathBuf {
    store.join("recognisers").join(position.to_string())
}

fn carry(file: &CarriedFile, stream: &StreamSpec, folder: &Path) -> Result<()> {
    let from = file.from.canonicalize().unwrap_or(file.from.clone());
    if stream.root.starts_with(&from) || folder.starts_with(&from) {
        let problem = format!(
            "holds the corpus or the new store, so it cannot be copied into the store with the \
             recogniser of stream {:?}; name only what the recogniser needs",
            stream.name
        );
        return Err(Error::at(ErrorKind::Config, &from, problem));
    }
    copy_tree(&from, &folder.join(&file.to)).map_err(|cause| {
        let problem = format!("cannot be copied into the store: {cause}; free some space");
        Error::at(ErrorKind::Output, &from, problem)
    })
}
