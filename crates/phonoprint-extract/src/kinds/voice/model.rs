//! Finding a stream's voice model: in a file that the user names, on a hub, or in its makers' repository.
//!
//! The default model is checked by its digest. So it is the same network wherever it was found, and
//! neither the cache nor a store needs to record which.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use phonoprint_corpus::{read_bytes, write_atomically};
use phonoprint_tokenizers::{is_hub_name, onnx_from_hub};
use ureq::tls::{RootCerts, TlsConfig};
use voice_embedding::{MODEL_BYTES, MODEL_URL, Network, OnnxNetwork, Window};

use crate::{Digest, Error, ErrorKind, Result};

const VARIABLE: &str = "PHONOPRINT_VOICE_MODEL";
/// Where a download is kept, in the user's cache folder. It is outside the cache of features, so that
/// clearing or limiting that leaves it alone.
const KEPT_AT: &str = "phonoprint-models/sv_tdnn_tiny_6s.espdl";
/// How a file of Espressif's begins.
const ESPRESSIF_MARK: &[u8] = b"EDL";
const LONGEST_CONNECTING: Duration = Duration::from_secs(20);
const LONGEST_DOWNLOAD: Duration = Duration::from_secs(600);

/// A stream's voice model, which is read when it is first needed.
pub(super) struct Model {
    /// What the stream's keys name: a file from the `root`, or else a model on the hub.
    name: Option<String>,
    root: PathBuf,
    pub window: Window,
    loaded: Mutex<Option<Arc<Loaded>>>,
}

pub(super) enum Loaded {
    Default(Network),
    Onnx {
        network: Box<OnnxNetwork>,
        digest: Digest,
    },
}

impl Model {
    pub fn new(name: Option<String>, root: &Path, window: Window) -> Self {
        Self {
            name,
            root: root.into(),
            window,
            loaded: Mutex::default(),
        }
    }

    pub fn load(&self) -> Result<Arc<Loaded>> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(loaded) = &*loaded {
            return Ok(loaded.clone());
        }
        let found = match &self.name {
            Some(name) => read_any(&self.path_of(name)?)?,
            None => Loaded::Default(default_network()?),
        };
        if matches!(found, Loaded::Default(_)) && self.window == Window::Povey {
            return Err(Error::config(
                "the default voice model was trained with a Hamming window; remove `window`",
            ));
        }
        Ok(loaded.insert(Arc::new(found)).clone())
    }

    /// A name on the hub is `owner/model`, which a file's name may follow. One that starts with a folder of the
    /// root, or that has no third part and a model's ending, is a path even if there is no such file.
    fn path_of(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        let (model, file) = match name.match_indices('/').nth(1) {
            Some((at, _)) => (&name[..at], Some(&name[at + 1..])),
            None => (name, None),
        };
        let is_in_folder = name
            .split('/')
            .next()
            .is_some_and(|first| self.root.join(first).exists());
        if !is_hub_name(model)
            || is_in_folder
            || [".onnx", ".espdl"]
                .iter()
                .any(|ending| model.ends_with(ending))
        {
            return Ok(path);
        }
        onnx_from_hub(model, file).map_err(|cause| {
            Error::setup(format!(
                "the voice model {name:?} is not a file, and cannot be downloaded from Hugging Face: {cause}"
            ))
        })
    }
}

impl Loaded {
    /// There is only one default model, so it needs none.
    pub fn digest(&self) -> Option<Digest> {
        match self {
            Self::Default(_) => None,
            Self::Onnx { digest, .. } => Some(*digest),
        }
    }
}

/// The default model, from the file that the variable names or else from its makers.
pub(super) fn default_network() -> Result<Network> {
    if let Some(path) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) {
        let path = Path::new(&path);
        return Network::from_espressif(&read(path)?).map_err(|error| unusable(path, error));
    }
    let folder =
        dirs::cache_dir().ok_or_else(|| unavailable("there is no folder to keep it in"))?;
    kept_or_downloaded(&folder.join(KEPT_AT), MODEL_URL, Network::from_espressif)
}

/// A store's copy has no ending, so the kinds of model are told apart by their content.
fn read_any(path: &Path) -> Result<Loaded> {
    let bytes = read(path)?;
    let loaded = if bytes.starts_with(ESPRESSIF_MARK) {
        Network::from_espressif(&bytes).map(Loaded::Default)
    } else {
        let digest = Digest::of(&bytes);
        OnnxNetwork::new(bytes).map(|network| Loaded::Onnx {
            network: Box::new(network),
            digest,
        })
    };
    loaded.map_err(|error| unusable(path, error))
}

fn read(path: &Path) -> Result<Vec<u8>> {
    read_bytes(path).map_err(|error| unusable(path, error.cause()))
}

fn unusable(path: &Path, cause: impl std::fmt::Display) -> Error {
    let problem = format!(
        "{cause}; name a copy of the voice model from {MODEL_URL}, or give a stream's `model` a usable ONNX file"
    );
    Error::at(ErrorKind::Setup, path, problem)
}

/// What `parse` makes of the file at `path`, which is first downloaded if it is absent or damaged. Only
/// a download that parses is kept.
fn kept_or_downloaded<T>(
    path: &Path,
    url: &str,
    parse: impl Fn(&[u8]) -> Result<T, voice_embedding::Error>,
) -> Result<T> {
    if let Some(kept) = fs::read(path).ok().and_then(|bytes| parse(&bytes).ok()) {
        return Ok(kept);
    }
    tracing::info!("downloading the voice model into {}", path.display());
    let bytes = download(url).map_err(unavailable)?;
    let parsed = parse(&bytes).map_err(unavailable)?;
    fs::create_dir_all(path.parent().unwrap_or(path)).map_err(unavailable)?;
    write_atomically(path, |out| out.write_all(&bytes)).map_err(unavailable)?;
    Ok(parsed)
}

fn download(url: &str) -> Result<Vec<u8>, ureq::Error> {
    let config = ureq::Agent::config_builder()
        .proxy(ureq::Proxy::try_from_env().filter(|_| !cfg!(test)))
        .tls_config(
            TlsConfig::builder()
                .root_certs(RootCerts::PlatformVerifier)
                .build(),
        )
        .timeout_connect(Some(LONGEST_CONNECTING))
        .timeout_global(Some(LONGEST_DOWNLOAD));
    let response = config.build().new_agent().get(url).call()?;
    let body = response.into_body().into_with_config();
    body.limit(2 * MODEL_BYTES as u64).read_to_vec()
}

fn unavailable(cause: impl std::fmt::Display) -> Error {
    Error::setup(format!(
        "the voice model cannot be downloaded ({cause}); try again, or fetch {MODEL_URL} yourself and set \
         {VARIABLE} to that file"
    ))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use super::*;

    /// The address of a server on loopback that gives each reply in turn, and then closes.
    fn serve(replies: &'static [(u16, usize, &str)]) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/model", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for (status, length, body) in replies {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream)
                    .lines()
                    .find(|line| line.as_ref().unwrap().is_empty());
                write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
            }
        });
        url
    }

    fn parse(bytes: &[u8]) -> Result<(), voice_embedding::Error> {
        match bytes {
            b"model" => Ok(()),
            _ => Network::from_espressif(bytes).map(drop),
        }
    }

    #[test]
    fn the_model_is_downloaded_once_and_again_if_it_is_damaged() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(KEPT_AT);
        let url = serve(&[(200, 5, "model"), (200, 5, "model")]);
        for _ in 0..3 {
            kept_or_downloaded(&path, &url, parse).unwrap();
        }
        fs::write(&path, "mode").unwrap();
        kept_or_downloaded(&path, &url, parse).unwrap();
        assert_eq!(fs::read(&path).unwrap(), b"model");
    }

    #[test]
    fn a_missing_cut_or_other_file_is_refused_and_not_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(KEPT_AT);
        let url = serve(&[(404, 0, ""), (200, 5, "mod"), (200, 5, "other")]);
        for cause in ["404", "cannot be downloaded", "SHA-256"] {
            let message = kept_or_downloaded(&path, &url, parse).unwrap_err().message;
            assert!(
                message.contains(cause) && message.contains(VARIABLE),
                "{message}"
            );
            assert!(!path.exists());
        }
    }
}
