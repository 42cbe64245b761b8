//! The keys of a stream of CTC posteriors that were made elsewhere.

use std::path::PathBuf;

use ngram_counts::CtcOptions;
use phonoprint_corpus::parse_token_list;
use phonoprint_tokenizers::Posteriors;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::toml;

use super::setup::Setup;
use crate::table::Result;

const USUAL_BLANKS: [&str; 7] = ["<blank>", "<blk>", "<pad>", "[PAD]", "<eps>", "_", "-"];

#[derive(Deserialize, JsonSchema)]
pub(super) struct PosteriorKeys {
    /// The label of each column: one a line, `label index` lines, or a `vocab.json`. Required.
    token_list: PathBuf,
    /// Seconds per frame.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = CtcOptions::default().frame_shift))]
    frame_shift: f64,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct BlankKey {
    /// The blank's label. The default is the first of `<blank>`, `<blk>`, `<pad>`, `[PAD]`,
    /// `<eps>`, `_` and `-` in the list.
    blank: String,
}

/// What all the stream's files have in common: posteriors without frames.
pub(super) fn read(setup: &mut Setup) -> Result<Posteriors> {
    let keys: PosteriorKeys = setup.section.read()?;
    let tokens = setup.attach("token_list", &keys.token_list, parse_token_list)?;
    let listed = |blank: &str| {
        tokens
            .iter()
            .find(|token| token.eq_ignore_ascii_case(blank))
    };
    if let Some(usual) = USUAL_BLANKS.into_iter().find_map(listed) {
        setup.section.underlay(toml! { blank = (usual.as_str()) });
    }
    let BlankKey { blank } = setup.section.read()?;
    let Some(blank) = tokens.iter().position(|token| *token == blank) else {
        let problem = format!("is {blank:?}, which is not in `token_list`");
        return Err(setup.section.error("blank", problem));
    };
    Ok(Posteriors {
        log_probs: Vec::new(),
        tokens,
        blank,
        frame_shift: keys.frame_shift,
    })
}
