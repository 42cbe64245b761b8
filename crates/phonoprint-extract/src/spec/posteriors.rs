//! The keys of a stream of CTC posteriors that were made elsewhere.

use std::path::PathBuf;

use ngram_counts::CtcOptions;
use phonoprint_corpus::parse_token_list;
use phonoprint_keys::Result;
use phonoprint_tokenizers::Posteriors;
use schemars::JsonSchema;
use serde::Deserialize;
use toml::toml;

use super::setup::Setup;

const USUAL_BLANKS: [&str; 7] = ["<blank>", "<blk>", "<pad>", "[PAD]", "<eps>", "_", "-"];
/// The blank that is added as the last column to a list that lacks it, as NeMo's lists do.
const UNLISTED_BLANK: &str = "<blank>";

#[derive(Deserialize, JsonSchema)]
pub(super) struct PosteriorKeys {
    /// A file that gives the token of each column. It has one label on each line, or `label index` on each line, or is
    /// a `vocab.json`. Required.
    token_list: PathBuf,
    /// The length of a frame, in seconds.
    #[schemars(range(max = 1), extend("exclusiveMinimum" = 0))]
    #[schemars(extend("default" = CtcOptions::default().frame_shift))]
    frame_shift: f64,
}

#[derive(Deserialize, JsonSchema)]
pub(super) struct BlankKey {
    /// The label of the CTC blank. The default is the first of `<blank>`, `<blk>`, `<pad>`, `[PAD]`, `<eps>`, `_` and
    /// `-` that is in the token list. If the list has none of them, the blank is taken to be one more column after the
    /// listed ones. Setting `<blank>` for a list that lacks it means the same.
    blank: String,
}

/// What all the stream's files have in common: posteriors without frames.
pub(super) fn read(setup: &mut Setup) -> Result<Posteriors> {
    let keys: PosteriorKeys = setup.section.read()?;
    let mut tokens = setup.attach("token_list", &keys.token_list, parse_token_list)?;
    let listed = |blank: &str| {
        tokens
            .iter()
            .find(|token| token.eq_ignore_ascii_case(blank))
    };
    let usual = USUAL_BLANKS.into_iter().find_map(listed);
    let usual = usual.map_or(UNLISTED_BLANK, String::as_str);
    setup.section.underlay(toml! { blank = usual });
    let BlankKey { blank } = setup.section.read()?;
    if blank == UNLISTED_BLANK && !tokens.contains(&blank) {
        tokens.push(blank.clone());
    }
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
