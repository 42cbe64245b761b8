//! The default recipe for each kind of stream, as the keys that a system would otherwise spell out.

use phonoprint_extract::{Content, Stream};
use toml::{Table, toml};

pub(crate) fn for_stream(stream: &Stream) -> Table {
    let mut table = match stream.content() {
        Content::Scores => return toml! { model = "scores" },
        Content::Cepstra => return toml! { model = "gmm" norm = "adaptive-s" },
        Content::ClassedCepstra => return toml! { model = "svm" scaling = "none" },
        Content::Vectors | Content::Syllables => toml! { scaling = "variance" },
        _ if stream.has_words() => toml! {
            min_count = 3
            parts = [{ orders = [1], weight = 1 }, { orders = [2], weight = 1 }, { orders = [3], weight = 1 }]
        },
        Content::Posteriors => toml! {
            parts = [{ orders = [2], weight = 1 }, { orders = [1], weight = 0.4 }]
        },
        Content::Lattices | Content::Strings => toml! {
            pauses = "token"
            parts = [
                { orders = [2], weight = 1 },
                { orders = [1], weight = 0.4, durations = [0.035, 0.045, 0.055, 0.075, 0.095, 0.125, 0.165, 0.235] },
                { orders = [2], weight = 1, durations = [0.055, 0.115] },
            ]
        },
    };
    if stream.content().has_tokens() {
        table.extend(toml! { scaling = "tempered-log" emphasis = 1.5 });
    }
    table.extend(
        toml! { model = "cosine" transforms = ["centre", "unit-length", "wccn"] norm = "adaptive-s" },
    );
    table
}
