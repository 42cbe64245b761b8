//! Finding Sphinx's US English model where package managers put it.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::Error;

const SYSTEM_PREFIXES: [&str; 4] = [
    "/usr",
    "/usr/local",
    "/opt/homebrew",
    "/home/linuxbrew/.linuxbrew",
];
const PREFIX_VARIABLES: [&str; 3] = ["HOMEBREW_PREFIX", "VIRTUAL_ENV", "CONDA_PREFIX"];
/// Under a home folder: pip's `--user` installs on Linux and macOS, and pyenv's Pythons.
const HOME_PREFIXES: [&str; 3] = [".local", "Library/Python/*", ".pyenv/versions/*"];
/// Under a prefix: what Debian, Homebrew and CMake install, then what pip does.
const MODEL_FOLDERS: [&str; 3] = [
    "share/pocketsphinx/model",
    "lib*/python*/*-packages/pocketsphinx/model",
    "Lib/site-packages/pocketsphinx/model",
];

const REMEDY: &str = "install it with `apt-get install pocketsphinx-en-us`, `brew install \
                      pocketsphinx` or `pip install pocketsphinx`, or give its folder as `model`";

static OWN_MODELS: OnceLock<PathBuf> = OnceLock::new();

/// Names a folder like PocketSphinx's `model` that was installed along with this program. It is looked
/// in last, so that a machine's programs agree. Only the first call counts.
pub fn also_find_models_in(folder: PathBuf) {
    OWN_MODELS.get_or_init(|| folder);
}

/// The path that the user chose or, without one, the US English model's file or folder of this
/// name. The installation that `program` belongs to is looked in first.
pub(crate) fn locate(
    chosen: Option<&Path>,
    name: &str,
    program: Option<&Path>,
) -> Result<PathBuf, Error> {
    if let Some(path) = chosen {
        return std::fs::canonicalize(path).map_err(|error| Error::model(path, error));
    }
    let own_prefix = program.and_then(|program| program.ancestors().nth(2));
    let prefixes = own_prefix.map(PathBuf::from).into_iter().chain(prefixes());
    let own = OWN_MODELS
        .get()
        .map(|folder| folder.join("en-us").join(name));
    let found = find(prefixes, name).or(own.filter(|path| path.exists()));
    found.ok_or_else(|| Error::Missing {
        what: format!("Sphinx's US English model ({name})"),
        remedy: REMEDY.to_owned(),
    })
}

fn prefixes() -> Vec<PathBuf> {
    let mut prefixes = Vec::from(SYSTEM_PREFIXES.map(PathBuf::from));
    let named = PREFIX_VARIABLES.into_iter().filter_map(env::var_os);
    prefixes.extend(named.map(PathBuf::from));
    let path = env::var_os("PATH").unwrap_or_default();
    let own_folder = env::current_exe().map(|program| program.with_file_name(""));
    for programs in own_folder.into_iter().chain(env::split_paths(&path)) {
        prefixes.extend(programs.parent().map(PathBuf::from));
    }
    for home in env::home_dir().iter() {
        prefixes.extend(HOME_PREFIXES.iter().flat_map(|rest| matching(home, rest)));
    }
    prefixes.retain(|prefix| prefix.is_absolute());
    prefixes
}

fn find(prefixes: impl Iterator<Item = PathBuf>, name: &str) -> Option<PathBuf> {
    prefixes
        .flat_map(|prefix| MODEL_FOLDERS.map(|rest| matching(&prefix, rest)).concat())
        .map(|folder| folder.join("en-us").join(name))
        .find(|path| path.exists())
}

/// The paths under `folder` that match a pattern, in alphabetical order.
fn matching(folder: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = format!(
        "{}/{pattern}",
        glob::Pattern::escape(&folder.to_string_lossy())
    );
    glob::glob(&pattern)
        .into_iter()
        .flatten()
        .flatten()
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_package_managers_layout_is_found() {
        for folder in [
            "share/pocketsphinx/model",
            "lib/python3.12/site-packages/pocketsphinx/model",
            "lib/python3/dist-packages/pocketsphinx/model",
            "Lib/site-packages/pocketsphinx/model",
        ] {
            let scratch = tempfile::tempdir().unwrap();
            let prefix = scratch.path().join("[odd] name");
            let prefixes = || [scratch.path().into(), prefix.clone()].into_iter();
            assert_eq!(find(prefixes(), "en-us"), None);
            let model = prefix.join(folder).join("en-us/en-us");
            std::fs::create_dir_all(&model).unwrap();
            assert_eq!(find(prefixes(), "en-us"), Some(model));
        }
    }
}
