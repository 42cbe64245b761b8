//! A way into the private parsers, for the fuzzer.

/// Reads `bytes` as the kind of recogniser file that `choice` picks, and drops the result.
#[doc(hidden)]
pub fn parse_recogniser_file(choice: u8, bytes: &[u8]) {
    use crate::{neural, sphinx};
    let text = String::from_utf8_lossy(bytes);
    // Parsers of two files get the text before and after a form feed.
    let (first, second) = text.split_once('\u{c}').unwrap_or((&text, ""));
    match choice % 5 {
        0 => drop(phone_loop::mdef_phones(bytes)),
        1 => sphinx::parse_model_files(first, second),
        2 => sphinx::parse_dictionary(first, second),
        3 => sphinx::parse_best_paths(&text),
        _ => neural::parse_model_files(first, second),
    }
}
