//! The files of PocketSphinx and wav2vec 2.0 models, and PocketSphinx's best paths.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    if let Some((&choice, bytes)) = data.split_first() {
        phonoprint_tokenizers::parse_recogniser_file(choice, bytes);
    }
});
