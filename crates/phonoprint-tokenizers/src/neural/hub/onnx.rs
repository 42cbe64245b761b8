//! Finding a model's ONNX file on the hub.

use std::fs;
use std::path::PathBuf;

use phonoprint_process::FileLock;
use serde::Deserialize;

use super::download::{Download, Outcome, cannot_save};
use super::{Environment, Hub, is_plain};

const ENDING: &str = ".onnx";
const ABSENT: &str = "the hub has no such model or file; check the name";

/// What the hub says of a model.
#[derive(Deserialize)]
struct Listing {
    siblings: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    rfilename: String,
}

/// The ONNX file of the `model` on Hugging Face, which is downloaded once. A model that has several needs the
/// name of one `file`. An error gives its cause and remedy.
pub fn onnx_from_hub(model: &str, file: Option<&str>) -> Result<PathBuf, String> {
    let environment = Environment::read(|name| std::env::var(name).ok())?;
    Hub::new(model, "main", environment).onnx(file)
}

impl Hub {
    pub(super) fn onnx(&self, file: Option<&str>) -> Result<PathBuf, String> {
        let file = file.map_or_else(|| self.only_onnx_file(), |file| Ok(file.into()))?;
        if !file.split('/').all(is_plain) {
            return Err(format!(
                "{file:?} is no plain name of a file; download it yourself, and name that copy"
            ));
        }
        match self.at_hand(&file) {
            Some(path) => Ok(path),
            None => self.download(&file)?.ok_or_else(|| ABSENT.into()),
        }
    }

    /// The hub is asked once, and its answer is kept beside the model's files.
    fn only_onnx_file(&self) -> Result<String, String> {
        let path = self.folder.join("phonoprint-listing.json");
        let read = || serde_json::from_slice::<Listing>(&fs::read(&path).ok()?).ok();
        if read().is_none() {
            self.refuse_offline()?;
            fs::create_dir_all(&self.folder).map_err(|cause| cannot_save(&self.folder, cause))?;
            let _lock = FileLock::acquire(&path.with_extension("lock"))
                .map_err(|cause| cause.to_string())?;
            let (endpoint, model, token) = (
                &self.environment.endpoint,
                &self.model,
                self.environment.token()?,
            );
            let download = Download {
                url: &format!("{endpoint}/api/models/{model}/revision/{}", self.revision),
                token: token.as_deref(),
                path: &path,
            };
            if let Outcome::Absent = download.run()? {
                return Err(ABSENT.into());
            }
        }
        let listing =
            read().ok_or("the server lists no files, as a hub does; check HF_ENDPOINT")?;
        let names = listing.siblings.into_iter().map(|file| file.rfilename);
        match &Vec::from_iter(names.filter(|name| name.ends_with(ENDING)))[..] {
            [only] => Ok(only.clone()),
            [] => Err("it has no ONNX file; export it to one, and name that".into()),
            several => Err(format!(
                "it has the ONNX files {several:?}; add one to its name, as in \"{}/{}\"",
                self.model, several[0]
            )),
        }
    }
}
