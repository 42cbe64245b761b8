//! The environment variables that Python's `huggingface_hub` reads, with the same defaults.

use std::path::PathBuf;

pub(in crate::neural) struct Environment {
    pub(super) endpoint: String,
    /// Where models are kept.
    pub(super) cache: PathBuf,
    pub(super) is_offline: bool,
    token: Option<String>,
    token_file: PathBuf,
}

impl Environment {
    /// Reads the variables through `lookup`. An empty one counts as unset.
    pub(in crate::neural) fn read(lookup: impl Fn(&str) -> Option<String>) -> Result<Self, String> {
        let text = |name: &str| lookup(name).filter(|value| !value.trim().is_empty());
        let user = std::env::home_dir();
        let path = |name: &str| {
            let value = PathBuf::from(text(name)?);
            match value.strip_prefix("~") {
                Ok(rest) => Some(user.as_ref()?.join(rest)),
                Err(_) => Some(value),
            }
        };
        let is_on = |name: &str| {
            text(name)
                .is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.to_lowercase()))
        };
        let home = path("HF_HOME")
            .or_else(|| Some(path("XDG_CACHE_HOME")?.join("huggingface")))
            .or_else(|| Some(user.as_ref()?.join(".cache/huggingface")))
            .ok_or("there is no home folder to keep models in; set HF_HOME")?;
        let endpoint = text("HF_ENDPOINT").unwrap_or("https://huggingface.co".to_owned());
        Ok(Self {
            endpoint: endpoint.trim_end_matches('/').to_owned(),
            cache: path("HF_HUB_CACHE")
                .or_else(|| path("HUGGINGFACE_HUB_CACHE"))
                .unwrap_or(home.join("hub")),
            is_offline: is_on("HF_HUB_OFFLINE") || is_on("TRANSFORMERS_OFFLINE"),
            token: text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")),
            token_file: path("HF_TOKEN_PATH").unwrap_or(home.join("token")),
        })
    }

    /// The access token, if the user has one. No error repeats it.
    pub(super) fn token(&self) -> Result<Option<String>, String> {
        let file = self.token_file.display();
        let token = match &self.token {
            Some(token) => token.clone(),
            None if !self.token_file.exists() => return Ok(None),
            None => std::fs::read_to_string(&self.token_file)
                .map_err(|cause| format!("{file} cannot be read ({cause}); set HF_TOKEN"))?,
        };
        let token = token.trim();
        if !token.chars().all(|letter| letter.is_ascii_graphic()) {
            return Err(format!(
                "the token in HF_TOKEN or {file} has stray characters; copy it again"
            ));
        }
        Ok((!token.is_empty()).then(|| token.to_owned()))
    }
}
