//! A store may come from anyone, so it runs no program of its own choosing without leave.

use std::path::{Path, PathBuf};

use phonoprint_corpus::Argument;
use phonoprint_error::{Error, ErrorKind, Result};
use phonoprint_extract::{Digest, StreamSpec};
use phonoprint_tokenizers::{Settings, SphinxSettings};
use walkdir::WalkDir;

/// What a store holds at its top, which no command of an honest store depends on.
const STORE_FILES: [&str; 8] = [
    "store.json",
    "system.bin",
    "model.bin",
    "population.bin",
    "background.bin",
    "population-hashes.bin",
    "lock",
    "speakers",
];
/// The length of a token in hexadecimal digits. No one can make another command that has it.
const TOKEN_DIGITS: usize = 32;

/// A program that a store names as its recogniser, and that is none of the known ones.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StoredCommand {
    /// The stream that it serves.
    pub stream: String,
    /// The program and its arguments.
    pub words: Vec<String>,
    /// Where its relative paths start.
    pub folder: PathBuf,
    /// What allows it. This changes with the words, and with any file that the store holds for it.
    pub token: String,
}

impl StoredCommand {
    /// `recogniser` is the digest that the store has for it, and which it must match before it runs.
    pub(crate) fn of(stream: &StreamSpec, recogniser: &str, store: &Path) -> Result<Option<Self>> {
        let words = match stream.recogniser() {
            None | Some(Settings::PhoneLoop(_) | Settings::Neural(_)) => return Ok(None),
            Some(Settings::PocketSphinx(sphinx))
                if sphinx.program == SphinxSettings::default().program =>
            {
                return Ok(None);
            }
            Some(Settings::PocketSphinx(sphinx)) => {
                let program = sphinx
                    .program
                    .strip_prefix(&stream.root)
                    .unwrap_or(&sphinx.program);
                vec![program.to_string_lossy().into_owned()]
            }
            Some(Settings::Command(command)) => command.command.clone(),
        };
        let mut digest = words.iter().fold(Digest::of(recogniser), Digest::and);
        digest = digest.and(if stream.root.starts_with(store) {
            *digest_of_files(&stream.root, store)?.as_bytes()
        } else {
            *Digest::of(stream.root.as_os_str().as_encoded_bytes()).as_bytes()
        });
        Ok(Some(Self {
            stream: stream.name.clone(),
            words,
            folder: stream.root.clone(),
            token: digest.to_string()[..TOKEN_DIGITS].into(),
        }))
    }

    pub(crate) fn not_allowed(&self) -> Error {
        let message = format!(
            "stream {:?} of this store runs the command {:?} in {}, which has not been allowed; if \
             you trust it and the files there, allow it by its token {}",
            self.stream,
            self.words,
            self.folder.display(),
            self.token
        );
        Error::request(message).cured_by(Argument::AllowedCommand)
    }
}

fn digest_of_files(folder: &Path, store: &Path) -> Result<Digest> {
    let is_of_store = |path: &Path| STORE_FILES.iter().any(|name| path == store.join(name));
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let mut digest = Digest::of("files");
    for entry in walk.filter_entry(|entry| !is_of_store(entry.path())) {
        let entry = entry.map_err(|cause| Error::unreadable(folder, &cause.into()))?;
        let path = entry.path();
        if entry.file_type().is_dir() {
            continue;
        }
        if !entry.file_type().is_file() {
            let problem = "is a link or a device, which a store never holds; train the store again";
            return Err(Error::at(ErrorKind::Store, path, problem));
        }
        let content = Digest::of_file(path).map_err(|cause| Error::unreadable(path, &cause))?;
        let name = path.strip_prefix(folder).unwrap_or(path).as_os_str();
        digest = digest.and(name.as_encoded_bytes()).and(content.as_bytes());
    }
    Ok(digest)
}
