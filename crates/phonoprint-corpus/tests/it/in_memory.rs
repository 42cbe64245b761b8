//! The readers, on bytes without a name.

use phonoprint_corpus::*;

fn unnamed(bytes: &[u8]) -> DataFile {
    DataFile::in_memory("", bytes)
}

pub fn parse_manifest(bytes: &[u8]) -> Result<Manifest> {
    read_manifest(unnamed(bytes))
}

pub fn parse_side_list(bytes: &[u8]) -> Result<Vec<ListedSide>> {
    read_side_list(unnamed(bytes))
}

pub fn parse_enrolments(bytes: &[u8]) -> Result<Vec<Enrolment>> {
    read_enrolments(unnamed(bytes))
}

pub fn parse_trials(bytes: &[u8]) -> Result<TrialList> {
    read_trials(unnamed(bytes))
}

pub fn parse_npy(bytes: &[u8]) -> Result<NpyArray> {
    read_npy(unnamed(bytes))
}

pub fn parse_vectors(bytes: &[u8]) -> Result<Vectors> {
    read_vectors(unnamed(bytes))
}

pub fn parse_segments(bytes: &[u8], choice: &SegmentChoice) -> Result<Vec<Span>> {
    read_segments(unnamed(bytes), choice)
}

pub fn parse_scores(bytes: &[u8], column: Option<&str>) -> Result<ScoreFile> {
    read_scores(unnamed(bytes), column)
}

pub fn parse_labelled_scores(
    scores: &[u8],
    key: Option<&[u8]>,
    column: Option<&str>,
) -> Result<LabelledScores> {
    read_labelled_scores(unnamed(scores), key.map(unnamed), column)
}

/// The words of a line of prose.
pub fn split_words(text: &str) -> Vec<String> {
    let options = TranscriptOptions {
        format: Some(TranscriptFormat::TEXT),
        words: true,
        ..Default::default()
    };
    let utterances = parse_transcript(text.as_bytes(), &options)
        .unwrap()
        .utterances;
    let tokens = utterances.iter().flat_map(|utterance| &utterance.tokens);
    tokens.map(|token| token.label.to_string()).collect()
}

pub fn parse_kaldi_directory(
    folder: &std::path::Path,
    files: &[(&str, &[u8])],
) -> Result<Manifest> {
    read_kaldi_directory(folder, |wanted| {
        let (name, bytes) = files.iter().find(|(name, _)| *name == wanted)?;
        Some(DataFile::in_memory(folder.join(name).to_str()?, *bytes))
    })
}
