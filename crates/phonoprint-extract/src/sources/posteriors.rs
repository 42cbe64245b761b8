//! A CTC model's output, made elsewhere.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use phonoprint_corpus::{Error as FileError, decode_text, normalise_label, read_npy};
use phonoprint_settings::{Key, Kind};
use phonoprint_tokenizers::Posteriors;

use super::{Content, FRAME_SHIFT, Setup, Source, SourceKind, from_files};
use crate::segment::{Body, Entry};
use crate::{Error, Input, Result, Workspace};

const POSTERIORS: Key = Key::new(
    "posteriors",
    Kind::Text,
    "A path pattern of `.npy` matrices of frames by tokens: probabilities, their logs, or logits.",
);
const TOKEN_LIST: Key = Key::new(
    "token_list",
    Kind::Text,
    "The label of each column: one a line, `label index` lines, or a `vocab.json`. Required.",
);
const BLANK: Key = Key::new(
    "blank",
    Kind::Text,
    "The blank's label. Default: the first of `<blank>`, `<blk>`, `<pad>`, `[PAD]`, `<eps>`, `_` and `-` in the list.",
);
const USUAL_BLANKS: [&str; 7] = ["<blank>", "<blk>", "<pad>", "[PAD]", "<eps>", "_", "-"];

pub(super) const SOURCE: SourceKind = SourceKind {
    title: "Posteriors",
    named_by: &[POSTERIORS],
    keys: &[TOKEN_LIST, BLANK],
    read,
};

fn read(setup: &mut Setup) -> phonoprint_settings::Result<Box<dyn Source>> {
    setup.section.required::<String>(&TOKEN_LIST)?;
    let tokens = setup
        .attach(&TOKEN_LIST, |bytes, path| {
            token_list(bytes).map_err(|error| error.in_file(path))
        })?
        .unwrap_or_default();
    let usual = USUAL_BLANKS.iter().find_map(|blank| {
        tokens
            .iter()
            .find(|token| token.eq_ignore_ascii_case(blank))
    });
    let blank: String = match usual {
        Some(usual) => setup.section.or(&BLANK, usual.as_str())?,
        None => setup.section.required(&BLANK)?,
    };
    let position = tokens.iter().position(|token| *token == blank);
    let blank = position.ok_or_else(|| {
        setup.section.error(
            BLANK.name,
            format!("is {blank:?}, which is not in `token_list`"),
        )
    })?;
    let frame_shift = setup.section.or(&FRAME_SHIFT, 0.02)?;
    Ok(Box::new(PosteriorFiles(Posteriors {
        log_probs: Vec::new(),
        tokens,
        blank,
        frame_shift,
    })))
}

fn token_list(bytes: &[u8]) -> std::result::Result<Vec<String>, FileError> {
    let text = decode_text(bytes)?;
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect();
    let numbered = |line: &&str| {
        let (label, index) = line.rsplit_once(char::is_whitespace)?;
        Some((label.trim().to_owned(), index.parse().ok()?))
    };
    let from_json = serde_json::from_str::<BTreeMap<String, usize>>(&text)
        .ok()
        .map(Vec::from_iter);
    let mut labels: Vec<(String, usize)> = from_json
        .or_else(|| lines.iter().map(numbered).collect())
        .unwrap_or_else(|| lines.iter().map(|&line| line.into()).zip(0..).collect());
    if labels.is_empty() {
        return Err(FileError::new(
            "the file is empty",
            "list the label of each column",
        ));
    }
    labels.sort_by_key(|label| label.1);
    match labels
        .iter()
        .enumerate()
        .find(|(column, label)| label.1 != *column)
    {
        Some((column, _)) => Err(FileError::new(
            format!("no one label has the index {column}"),
            "number the labels from 0, once each",
        )),
        None => Ok(labels
            .iter()
            .map(|label| normalise_label(&label.0).into_owned())
            .collect()),
    }
}

/// Holds what all the files have in common.
struct PosteriorFiles(Posteriors);

impl PosteriorFiles {
    fn read_file(&self, path: &Path) -> Result<Vec<Entry>> {
        let mut array = read_npy(path)?;
        let tokens = self.0.tokens.len();
        if array.columns != tokens {
            let remedy = if array.rows == tokens {
                "transpose it to frames by tokens"
            } else {
                "give the model's own `token_list`"
            };
            return Err(Error::in_file(
                path,
                format!(
                    "has {} columns for {tokens} tokens; {remedy}",
                    array.columns
                ),
            ));
        }
        let is_distribution = |frame: &[f32]| {
            frame.iter().all(|&p| p >= 0.0) && (frame.iter().sum::<f32>() - 1.0).abs() < 0.02
        };
        if array.values.chunks(tokens).all(is_distribution) {
            array.values.iter_mut().for_each(|p| *p = p.ln());
        }
        Ok(vec![
            Body::Posteriors(Arc::new(Posteriors {
                log_probs: array.values,
                ..self.0.clone()
            }))
            .into(),
        ])
    }
}

impl Source for PosteriorFiles {
    fn content(&self) -> Content {
        Content::Posteriors
    }

    fn entries(&self, stream: &str, input: &Input, workspace: &Workspace) -> Result<Vec<Entry>> {
        from_files(stream, input, workspace, |path| self.read_file(path))
    }
}

#[cfg(test)]
mod tests {
    use super::token_list;

    #[test]
    fn every_form_of_token_list_gives_the_columns_in_order() {
        for text in [
            "_\r\n1\r\n\r\nb\r\n",
            "b 2\n_ 0\n1\t1\n",
            r#"{"b": 2, "_": 0, "1": 1}"#,
        ] {
            assert_eq!(token_list(text.as_bytes()).unwrap(), ["_", "1", "b"]);
        }
        assert!(token_list(b"a 0\nb 2\n").is_err());
    }
}
