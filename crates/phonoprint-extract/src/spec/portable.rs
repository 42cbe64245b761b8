//! A stream's settings without the paths of this machine, as a store keeps them.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use toml::Value;

use crate::StreamSpec;

/// The keys that name a recogniser's data, which works wherever it lies.
const DATA_KEYS: [&str; 4] = ["model", "dictionary", "extra_dictionary", "language_model"];
/// The keys that name a recogniser's program, and what that needs.
const PROGRAM_KEYS: [&str; 3] = ["program", "command", "depends_on"];
/// The keys that say where in a corpus the speech is.
const CORPUS_KEYS: [&str; 5] = ["test", "anonymised", "missing", "keyed", "find_speech"];

/// A stream's settings, and the files that must go with them.
#[derive(Debug, Clone)]
pub struct PortableStream {
    /// Its keys, as text for [`StreamSpec::from_portable`].
    pub settings: String,
    /// The recogniser's files, to be copied into the folder that becomes the stream's root.
    pub files: Vec<CarriedFile>,
}

/// A file or folder that a recogniser needs.
#[derive(Debug, Clone, PartialEq)]
pub struct CarriedFile {
    /// Where it is now.
    pub from: PathBuf,
    /// Where the settings expect it, relative to the new root.
    pub to: PathBuf,
}

impl StreamSpec {
    /// The stream without its corpus. `label` stands in for its path pattern, and `keyed` settles
    /// what only a manifest can tell.
    ///
    /// A program or a command's file that is named by an absolute path outside the root is taken to
    /// be installed there. It stays as written.
    pub fn to_portable(&self, label: &str, keyed: Option<bool>) -> PortableStream {
        let mut carrier = Carrier {
            root: &self.root,
            files: Vec::new(),
        };
        let mut settings = self.filled.clone();
        settings.remove("test");
        settings.remove("anonymised");
        settings.extend(keyed.map(|keyed| ("keyed".into(), keyed.into())));
        for (key, value) in settings.iter_mut() {
            match value {
                Value::String(text) if *key == self.files_key || key == "transcript" => {
                    *text = label.into();
                }
                Value::String(path) if self.attachments.contains_key(key) => path.clone_from(key),
                // A `model` that is no path is a name on a model hub.
                Value::String(path)
                    if DATA_KEYS.contains(&key.as_str()) && self.root.join(&*path).exists() =>
                {
                    carrier.copy_to(key.into(), path);
                }
                Value::String(path) if key == "program" => carrier.carry_program(path),
                Value::Array(words) if key == "command" => carrier.carry_command(words),
                Value::Array(paths) if key == "depends_on" => {
                    for path in texts(paths) {
                        carrier.carry(path);
                    }
                }
                _ => {}
            }
        }
        PortableStream {
            settings: settings.to_string(),
            files: carrier.files,
        }
    }

    /// The settings that decide what is made of a file, whichever store they are in. The recogniser's
    /// files are left out, since its digest stands for them.
    pub fn feature_settings(&self) -> BTreeMap<String, String> {
        let names_files = |key: &str| {
            key == self.files_key
                || DATA_KEYS.contains(&key)
                || self.attachments.contains_key(key)
                || PROGRAM_KEYS.contains(&key)
                || CORPUS_KEYS.contains(&key)
        };
        let kept = self.filled.iter().filter(|(key, _)| !names_files(key));
        kept.map(|(key, value)| (key.clone(), value.to_string()))
            .collect()
    }
}

/// Rewrites paths to start at a new root, and lists the files to copy there.
struct Carrier<'a> {
    root: &'a Path,
    files: Vec<CarriedFile>,
}

impl Carrier<'_> {
    /// A bare name is looked for on `PATH`.
    fn carry_program(&mut self, path: &mut String) {
        if Path::new(path).components().count() > 1 {
            self.carry(path);
        }
    }

    fn carry_command(&mut self, words: &mut [Value]) {
        let mut words = texts(words);
        if let Some(program) = words.next() {
            self.carry_program(program);
        }
        for word in words {
            // The file may be the value of an option, as in `--model=final.mdl`.
            let start = word.find('=').map_or(0, |sign| sign + 1);
            let mut path = word.split_off(start);
            if self.root.join(&path).is_file() {
                self.carry(&mut path);
            }
            *word += &path;
        }
    }

    /// Files under the root keep their places, since a script may find one from another.
    fn carry(&mut self, path: &mut String) {
        let whole = self.root.join(&*path);
        let stays_inside =
            |rest: &&Path| !rest.components().any(|part| part == Component::ParentDir);
        if let Some(inside) = whole.strip_prefix(self.root).ok().filter(stays_inside) {
            self.copy_to(inside.into(), path);
        } else if Path::new(path).is_relative() {
            let folder = PathBuf::from(format!("outside-{}", self.files.len()));
            self.copy_to(folder.join(whole.file_name().unwrap_or_default()), path);
        }
    }

    fn copy_to(&mut self, to: PathBuf, path: &mut String) {
        let from = self.root.join(&*path);
        *path = Path::new(".").join(&to).to_string_lossy().into();
        self.files.push(CarriedFile { from, to });
    }
}

fn texts(values: &mut [Value]) -> impl Iterator<Item = &mut String> {
    values.iter_mut().filter_map(|value| match value {
        Value::String(text) => Some(text),
        _ => None,
    })
}
