//! From the model's outputs to posteriors over spoken tokens and one blank.

use std::collections::BTreeMap;

use super::config::Config;
use crate::Posteriors;

const BLANK: &str = "<blank>";

/// The tokens that `transformers` adds to a vocabulary without listing them in `vocab.json`.
const MOST_UNLISTED: usize = 4;

pub(super) struct Vocabulary {
    /// The blank, then the spoken tokens.
    tokens: Vec<String>,
    /// Where in `tokens` each of the model's outputs goes.
    columns: Vec<usize>,
}

impl Vocabulary {
    pub(super) fn checked(ids: &BTreeMap<String, usize>, config: &Config) -> Result<Self, String> {
        let (named, outputs) = (ids.len(), config.vocab_size);
        if outputs > named + MOST_UNLISTED {
            return Err(format!("names {named} tokens, but the model has {outputs}"));
        }
        Ok(Self::new(ids, config.vocab_size, config.pad_token_id))
    }

    fn new(ids: &BTreeMap<String, usize>, outputs: usize, blank: usize) -> Self {
        let labels: BTreeMap<usize, &String> = ids.iter().map(|(label, &id)| (id, label)).collect();
        let (mut tokens, mut columns) = (vec![BLANK.to_owned()], vec![0; outputs]);
        for (&id, label) in labels.range(..outputs) {
            if id != blank && !is_special(label) {
                // Labels end up in files whose fields are separated by spaces.
                let label = label.replace(char::is_whitespace, "|");
                let known = tokens.iter().position(|token| *token == label);
                columns[id] = known.unwrap_or(tokens.len());
                if known.is_none() {
                    tokens.push(label);
                }
            }
        }
        Self { tokens, columns }
    }

    /// The softmax of each frame, summed into this vocabulary's columns, as natural logs.
    pub(super) fn posteriors(&self, logits: &[f32], frame_shift: f64) -> Posteriors {
        let mut log_probs = Vec::new();
        let mut mass = vec![0.0; self.tokens.len()];
        for frame in logits.chunks_exact(self.columns.len()) {
            let highest = frame.iter().copied().fold(f32::MIN, f32::max);
            mass.fill(0.0);
            for (logit, &column) in frame.iter().zip(&self.columns) {
                mass[column] += f64::from(logit - highest).exp();
            }
            let total: f64 = mass.iter().sum();
            for mass in &mass {
                log_probs.push((mass / total).max(f64::MIN_POSITIVE).ln() as f32);
            }
        }
        Posteriors {
            log_probs,
            tokens: self.tokens.clone(),
            blank: 0,
            frame_shift,
        }
    }
}

fn is_special(label: &str) -> bool {
    let names = [
        "", "<pad>", "<s>", "</s>", "<unk>", "<mask>", "<blank>", "[pad]", "[unk]",
    ];
    names.iter().any(|name| name.eq_ignore_ascii_case(label))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_and_unlisted_tokens_join_the_blank() {
        let ids =
            [("a", 0), (" ", 1), ("[UNK]", 2), ("_", 3)].map(|(label, id)| (label.to_owned(), id));
        let logits = [0.1f32, 0.2, 0.15, 0.5, 0.05].map(|p| p.ln() + 7.0);
        let posteriors = Vocabulary::new(&ids.into(), 5, 3).posteriors(&logits, 0.02);
        assert_eq!(posteriors.tokens, [BLANK, "a", "|"]);
        for (log_prob, expected) in posteriors.log_probs.iter().zip([0.7, 0.1, 0.2]) {
            assert!((log_prob.exp() - expected).abs() < 1e-6);
        }
    }
}
