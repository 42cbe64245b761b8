//! The parsers of Sphinx's text files, driven without a model on disk.

use std::collections::BTreeSet;

use super::lexicon::Lexicon;
use super::model::AcousticModel;
use super::{grammar, segmentation};

fn phones() -> Vec<String> {
    ["A", "B"].map(String::from).into()
}

pub(crate) fn parse_model_files(noise_dictionary: &str, feat_params: &str) {
    let _ = AcousticModel::parse("model".into(), phones(), noise_dictionary, feat_params);
}

pub(crate) fn parse_dictionary(dictionary: &str, transcript: &str) {
    let mut lexicon = Lexicon::default();
    let _ = lexicon.add(dictionary, &phones());
    if let Ok(words) = lexicon.pronounce(transcript) {
        grammar::forced(&words, true);
    }
}

pub(crate) fn parse_best_paths(text: &str) {
    let fillers = BTreeSet::from(["<s>".to_owned()]);
    for (_, path) in text
        .lines()
        .filter_map(|line| segmentation::parse(line, 100.0))
    {
        segmentation::phones(path.clone(), &fillers);
        segmentation::words(path, &fillers);
    }
}
