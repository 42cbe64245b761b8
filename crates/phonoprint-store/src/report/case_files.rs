//! The files of a case: which they are, and what was taken from each.

use std::collections::BTreeMap;
use std::io;

use phonoprint_corpus::DataFile;
use phonoprint_error::{Error, Result};
use phonoprint_extract::{Exhibit, Extractor, Input, SideInputs};
use phonoprint_report::{CaseInput, Role};
use sha2::{Digest, Sha256};

/// One file, and what each stream that reads it finds there.
pub(crate) struct CaseFile<'a> {
    pub entry: CaseInput,
    pub exhibits: BTreeMap<&'a str, Exhibit<'a>>,
}

/// A file's digest, as `sha256sum` prints it, and its size.
pub(crate) struct Fingerprint {
    pub sha256: String,
    bytes: u64,
}

impl<'a> CaseFile<'a> {
    /// Each file of one side once, however many streams read it.
    pub fn of_side(
        side: &'a SideInputs,
        role: Role,
        sample: &str,
        extractor: &Extractor,
    ) -> Result<Vec<Self>> {
        let mut files: Vec<(&Input, BTreeMap<&str, Exhibit>)> = Vec::new();
        for (stream, inputs) in &side.inputs {
            for input in inputs {
                let exhibit = extractor.exhibit(stream, input)?;
                match files.iter_mut().find(|(known, _)| known.file == input.file) {
                    Some((_, exhibits)) => exhibits.extend([(stream.as_str(), exhibit)]),
                    None => files.push((input, BTreeMap::from([(stream.as_str(), exhibit)]))),
                }
            }
        }
        let mut described = Vec::new();
        for (input, exhibits) in files {
            let Fingerprint { sha256, bytes } = Fingerprint::of(&input.file)?;
            let (selection, speech) = (
                input.selection().clone(),
                exhibits.values().find_map(Exhibit::net_speech),
            );
            let entry = CaseInput {
                role,
                sample: sample.into(),
                file: input.file.path().to_string_lossy().into_owned(),
                exhibit: None,
                coding: exhibits.values().find_map(Exhibit::coding),
                sha256,
                bytes,
                channel: selection.channel,
                tier: selection.tier,
                speaker_label: selection.speaker_label,
                stretches: selection.spans,
                net_speech_seconds: speech.and_then(|speech| speech.seconds),
                tokens: speech.map(|speech| speech.tokens),
            };
            described.push(Self { entry, exhibits });
        }
        Ok(described)
    }
}

impl Fingerprint {
    pub fn of(file: &DataFile) -> Result<Self> {
        let mut hasher = Sha256::new();
        let copied = file
            .open()
            .and_then(|mut content| io::copy(&mut content, &mut hasher));
        Ok(Self {
            bytes: copied.map_err(|cause| Error::unreadable(file.path(), &cause))?,
            sha256: format!("{:x}", hasher.finalize()),
        })
    }
}
